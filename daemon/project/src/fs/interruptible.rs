//! A way to end work that is no longer wanted.

use std::io::{self, ErrorKind};
use std::sync::atomic::{AtomicBool, Ordering};

use camino::Utf8Path;

use super::{DirEntry, FileSystem, Stat};

/// A file system that fails every call once it is told to, which ends whatever work reads it.
pub struct Interruptible<'a> {
    pub base: &'a dyn FileSystem,
    pub interrupted: &'a AtomicBool,
}

impl Interruptible<'_> {
    fn check(&self) -> io::Result<()> {
        if self.interrupted.load(Ordering::Relaxed) { Err(ErrorKind::Interrupted.into()) } else { Ok(()) }
    }
}

impl FileSystem for Interruptible<'_> {
    fn stat(&self, path: &Utf8Path) -> Stat {
        match self.check() {
            Ok(()) => self.base.stat(path),
            Err(error) => Stat::Failed(error.kind()),
        }
    }

    fn list(&self, dir: &Utf8Path) -> io::Result<Vec<DirEntry>> {
        self.check()?;
        self.base.list(dir)
    }

    fn read(&self, file: &Utf8Path, limit: u64) -> io::Result<Vec<u8>> {
        self.check()?;
        self.base.read(file, limit)
    }
}
