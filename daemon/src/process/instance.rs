//! This daemon's claim to be the one on its host, and the signs that it should leave.

use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{fs, io};

use ctxc_proto::host;
use tokio::sync::Notify;
use xxhash_rust::xxh3::Xxh3Default;

use crate::process::lock::OwnFile;

pub struct Instance {
    lock: OwnFile,
    /// A pipe has no file.
    socket: Option<OwnFile>,
    /// Under a new name, clients look for the socket elsewhere.
    host: String,
    program: PathBuf,
    /// Tells builds of the program apart. `None` when it couldn't be looked at.
    pub build: Option<u64>,
    pub stop: Notify,
}

impl Instance {
    pub fn new(lock: OwnFile, socket: PathBuf, program: PathBuf) -> Self {
        Self {
            lock,
            socket: cfg!(unix).then(|| OwnFile::at(socket)),
            host: host::name(),
            build: build(&program).ok(),
            program,
            stop: Notify::new(),
        }
    }

    pub fn remove_socket(&self) {
        if let Some(socket) = &self.socket {
            socket.remove();
        }
    }

    pub fn stop_if_evicted(&self) {
        let is_in_place = self.lock.is_in_place() && self.socket.as_ref().is_none_or(OwnFile::is_in_place);
        if !is_in_place || host::name() != self.host {
            self.stop.notify_one();
        }
    }

    /// Catches an upgrade that keeps the version number, in place or at a new path.
    pub fn is_outdated(&self) -> bool {
        match build(&self.program) {
            Ok(build) => Some(build) != self.build,
            Err(error) => error.kind() == io::ErrorKind::NotFound && self.build.is_some(),
        }
    }
}

fn build(program: &Path) -> io::Result<u64> {
    let found = fs::metadata(program)?;
    let mut hasher = Xxh3Default::new();
    (found.len(), found.modified().ok()).hash(&mut hasher);
    Ok(hasher.finish())
}
