//! This daemon's claim to be the one on its host, and the signs that it should leave.

use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{fs, io};

use ctxc_proto::host;
use tokio::sync::Notify;
use xxhash_rust::xxh3::Xxh3Default;

use super::lock::{DaemonLock, OwnFile};

pub struct Instance {
    lock: DaemonLock,
    /// This is `None` on Windows, where a pipe has no file.
    socket: Option<OwnFile>,
    /// The machine's name at the start. Under a new name, clients look for the socket elsewhere.
    host: String,
    program: PathBuf,
    /// A hash that tells builds of the program apart, or `None` if the program couldn't be looked at.
    pub build: Option<u64>,
    pub stop: Notify,
}

impl Instance {
    pub fn new(lock: DaemonLock, socket: PathBuf, program: PathBuf) -> Self {
        Self {
            lock,
            socket: if cfg!(unix) { Some(OwnFile::at(socket)) } else { None },
            host: host::name(),
            build: build_hash(&program).ok(),
            program,
            stop: Notify::new(),
        }
    }

    pub fn remove_socket(&self) {
        if let Some(socket) = &self.socket {
            socket.remove();
        }
    }

    /// Stops the daemon if clients can no longer find it, or if another daemon has taken its lock.
    pub fn stop_if_evicted(&self) {
        let is_in_place = self.lock.file.is_in_place() && self.socket.as_ref().is_none_or(OwnFile::is_in_place);
        if !is_in_place || host::name() != self.host {
            self.stop.notify_one();
        }
    }

    /// Whether the program has been replaced or removed. This catches an upgrade that keeps the version number.
    pub fn is_outdated(&self) -> bool {
        match build_hash(&self.program) {
            Ok(build) => Some(build) != self.build,
            Err(error) => error.kind() == io::ErrorKind::NotFound && self.build.is_some(),
        }
    }
}

fn build_hash(program: &Path) -> io::Result<u64> {
    let found = fs::metadata(program)?;
    let mut hasher = Xxh3Default::new();
    (found.len(), found.modified().ok()).hash(&mut hasher);
    Ok(hasher.finish())
}
