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
    path.exists().then_some(0)
}

/// A process that may not connect, as in a sandbox, has no proof that nobody listens.
fn may_be_served(places: &Places) -> Result<bool> {
    Ok(match Stream::connect(places.socket_name()?) {
        Ok(_) => true,
        Err(error) => error.kind() == std::io::ErrorKind::PermissionDenied,
    })
}

/// The locked file, or `None` when another daemon is serving.
///
/// Nothing says who holds a lock, so a holder that is stuck gets no signal. Its file is replaced,
/// and a daemon leaves when it notices that.
pub fn take(places: &Places) -> Result<Option<(File, OwnFile)>> {
    let path = places.lock_file();
    let context = || format!("cannot lock {}", path.display());
    loop {
        let file = File::options().create(true).truncate(false).write(true).open(&path).with_context(context)?;
        let (entry, since) = (OwnFile::at(path.clone()), Instant::now());
        while entry.is_in_place() {
            match file.try_lock() {
                Ok(()) => return Ok(Some((file, entry))),
                Err(TryLockError::Error(error)) => return Err(error).with_context(context),
                Err(TryLockError::WouldBlock) if may_be_served(places)? => return Ok(None),
                Err(TryLockError::WouldBlock) if since.elapsed() > HANDOVER => {
                    fs::remove_file(&path).with_context(context)?;
                    break;
                }
                Err(TryLockError::WouldBlock) => thread::sleep(Duration::from_millis(10)),
            }
        }
    }
}
