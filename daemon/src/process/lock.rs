//! The lock that makes a daemon the only one on its host.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use ctxc_proto::places::Places;
use interprocess::local_socket::{Stream, traits::Stream as _};

/// How long the lock's holder may go without a socket before it counts as stuck.
const HANDOVER: Duration = Duration::from_secs(3);

/// The lock is held until this is dropped.
pub struct DaemonLock {
    _handle: File,
    pub file: OwnFile,
}

/// A file that is this daemon's for as long as its path leads to it.
pub struct OwnFile {
    path: PathBuf,
    inode: Option<u64>,
}

impl OwnFile {
    pub fn at(path: PathBuf) -> Self {
        Self { inode: inode(&path), path }
    }

    pub fn is_in_place(&self) -> bool {
        inode(&self.path) == self.inode
    }

    pub fn remove(&self) {
        if self.is_in_place() {
            let _ = fs::remove_file(&self.path);
        }
    }
}

#[cfg(unix)]
fn inode(path: &Path) -> Option<u64> {
    fs::symlink_metadata(path).ok().map(|found| std::os::unix::fs::MetadataExt::ino(&found))
}

#[cfg(not(unix))]
fn inode(path: &Path) -> Option<u64> {
    if path.exists() { Some(0) } else { None }
}

/// A process that may not connect, as in a sandbox, has no proof that nobody listens.
fn may_be_served(places: &Places) -> Result<bool> {
    Ok(match Stream::connect(places.socket_name()?) {
        Ok(_) => true,
        Err(error) => error.kind() == std::io::ErrorKind::PermissionDenied,
    })
}

/// Takes the lock, or returns `None` when another daemon is serving.
///
/// Nothing says who holds a lock, so a holder that is stuck gets no signal. Its file is replaced,
/// and a daemon leaves when it notices that.
pub fn take(places: &Places) -> Result<Option<DaemonLock>> {
    let path = places.lock_file();
    let context = format!("cannot lock {}", path.display());
    loop {
        let handle = File::options().create(true).truncate(false).write(true).open(&path).context(context.clone())?;
        let file = OwnFile::at(path.clone());
        let waiting_since = Instant::now();
        while file.is_in_place() {
            match handle.try_lock() {
                Ok(()) => return Ok(Some(DaemonLock { _handle: handle, file })),
                Err(TryLockError::Error(error)) => return Err(error).context(context),
                Err(TryLockError::WouldBlock) => {}
            }
            if may_be_served(places)? {
                return Ok(None);
            }
            if waiting_since.elapsed() > HANDOVER {
                fs::remove_file(&path).context(context.clone())?;
                break;
            }
            thread::sleep(Duration::from_millis(10));
        }
    }
}
