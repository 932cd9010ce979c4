//! Where ctxc keeps its socket, state and configuration.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use directories::ProjectDirs;
use interprocess::local_socket::Name;
use xxhash_rust::xxh3::xxh3_64;

use crate::host;

#[derive(Debug, Clone)]
pub struct Places {
    state: PathBuf,
    config_dir: PathBuf,
    host_dir: PathBuf,
}

impl Places {
    pub fn from_env() -> io::Result<Self> {
        if let Some(home) = env::var_os("CTXC_HOME").filter(|home| !home.is_empty()) {
            let state = std::path::absolute(home)?;
            return Ok(Self::new(&state, &state));
        }
        let dirs = ProjectDirs::from("", "", "ctxc")
            .ok_or_else(|| io::Error::other("there is no home folder; set HOME or CTXC_HOME"))?;
        Ok(Self::new(dirs.state_dir().unwrap_or(dirs.data_local_dir()), dirs.config_dir()))
    }

    fn new(state: &Path, config_dir: &Path) -> Self {
        Self { state: state.to_owned(), config_dir: config_dir.to_owned(), host_dir: state.to_owned() }.for_this_host()
    }

    /// Returns the same places with `host_dir` chosen again, since another host may have claimed the state folder.
    #[must_use]
    pub fn for_this_host(&self) -> Self {
        let first = fs::read_to_string(self.first_host_file()).unwrap_or_default();
        let this = host::name();
        let host_dir = if first.is_empty() || first == this {
            self.state.clone()
        } else {
            self.later_hosts_dir().join(format!("{:08x}", xxh3_64(this.as_bytes()) as u32))
        };
        Self { host_dir, ..self.clone() }
    }

    /// Returns the folder for what machines can't share: the socket, the lock, sled and the list of projects.
    /// The first host to use the state folder keeps them at its top.
    pub fn host_dir(&self) -> &Path {
        &self.host_dir
    }

    pub fn first_host_file(&self) -> PathBuf {
        self.state.join("host")
    }

    pub fn later_hosts_dir(&self) -> PathBuf {
        self.state.join("hosts")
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

    /// Returns the folder of the socket and the lock. It is beside the state, since
    /// `XDG_RUNTIME_DIR` is missing under cron and ssh.
    pub fn run_dir(&self) -> PathBuf {
        self.host_dir.join("run")
    }

    /// Returns the file that the running daemon holds a lock on.
    pub fn lock_file(&self) -> PathBuf {
        self.run_dir().join("ctxcd.lock")
    }

    fn state_id(&self) -> u64 {
        // Spellings such as a trailing slash must lead to the same daemon.
        let state: PathBuf = self.host_dir.components().collect();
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
        // TMPDIR won't do: it differs between one user's sessions, and is itself long on macOS.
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
