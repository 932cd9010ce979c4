//! Where ctxc keeps its socket, state and configuration.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use directories::ProjectDirs;
use interprocess::local_socket::Name;
use xxhash_rust::xxh3::xxh3_64;

#[derive(Debug, Clone)]
pub struct Places {
    state: PathBuf,
    config_dir: PathBuf,
}

impl Places {
    pub fn from_env() -> io::Result<Self> {
        if let Some(home) = env::var_os("CTXC_HOME").filter(|home| !home.is_empty()) {
            let state = std::path::absolute(home)?;
            return Ok(Self { config_dir: state.clone(), state });
        }
        let dirs = ProjectDirs::from("", "", "ctxc")
            .ok_or_else(|| io::Error::other("there is no home folder; set HOME or CTXC_HOME"))?;
        Ok(Self {
            state: dirs.state_dir().unwrap_or(dirs.data_local_dir()).to_owned(),
            config_dir: dirs.config_dir().to_owned(),
        })
    }

    pub fn state(&self) -> &Path {
        &self.state
    }

    pub fn config_file(&self) -> PathBuf {
        self.config_dir.join("config.toml")
    }

    pub fn log_file(&self) -> PathBuf {
        self.state.join("ctxcd.log")
    }

    /// Beside the state, since `XDG_RUNTIME_DIR` is missing under cron and ssh.
    pub fn run_dir(&self) -> PathBuf {
        self.state.join("run")
    }

    /// Locked by the running daemon, and holds its process id.
    pub fn lock_file(&self) -> PathBuf {
        self.run_dir().join("ctxcd.lock")
    }

    fn state_id(&self) -> u64 {
        // Spellings such as a trailing slash must lead to the same daemon.
        let state: PathBuf = self.state.components().collect();
        xxh3_64(state.as_os_str().as_encoded_bytes())
    }
}

#[cfg(unix)]
impl Places {
    pub fn socket(&self) -> PathBuf {
        const MAX_SOCKET_PATH: usize = 100;
        let socket = self.run_dir().join("ctxcd.sock");
        if socket.as_os_str().len() <= MAX_SOCKET_PATH {
            return socket;
        }
        // Not TMPDIR: it differs between one user's sessions, and is itself long on macOS.
        let user = rustix::process::geteuid().as_raw();
        format!("/tmp/ctxc-{user}/{:016x}.sock", self.state_id()).into()
    }

    pub fn socket_name(&self) -> io::Result<Name<'static>> {
        use interprocess::local_socket::{GenericFilePath, ToFsName};
        self.socket().to_fs_name::<GenericFilePath>()
    }
}

#[cfg(windows)]
impl Places {
    pub fn socket(&self) -> PathBuf {
        format!(r"\\.\pipe\ctxc-{:016x}", self.state_id()).into()
    }

    pub fn socket_name(&self) -> io::Result<Name<'static>> {
        use interprocess::local_socket::ToFsName;
        self.socket().to_fs_name::<interprocess::os::windows::local_socket::NamedPipe>()
    }
}

/// Creates a folder that only this user can enter, and refuses one that is someone else's.
pub fn create_private_dir(dir: &Path) -> io::Result<()> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
        fs::DirBuilder::new().recursive(true).mode(0o700).create(dir)?;
        let found = fs::symlink_metadata(dir)?;
        if !found.is_dir() || found.uid() != rustix::process::geteuid().as_raw() {
            return Err(io::Error::other(format!("{} is not a folder of this user", dir.display())));
        }
        if found.mode() & 0o077 != 0 {
            fs::set_permissions(dir, fs::Permissions::from_mode(0o700))?;
        }
        Ok(())
    }
    #[cfg(not(unix))]
    fs::create_dir_all(dir)
}
