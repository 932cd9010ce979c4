//! The only way that analysis reads anything.

mod disk;
mod files;
pub mod git;
mod interruptible;
mod overlay;
mod parallel;
mod record;

use std::io;

use camino::{Utf8Path, Utf8PathBuf};

pub use disk::Disk;
pub use files::{Fault, Files, Found, Parse};
pub use interruptible::Interruptible;
pub use overlay::Overlay;
pub use record::Gist;
pub use record::{Interest, Record};

/// Paths given to these methods hold no links, except as their last part in [`Self::stat`].
pub trait FileSystem: Sync {
    /// Does not follow a link.
    fn stat(&self, path: &Utf8Path) -> Stat;
    fn list(&self, dir: &Utf8Path) -> io::Result<Vec<DirEntry>>;
    /// Reads at most `limit` bytes.
    fn read(&self, file: &Utf8Path, limit: u64) -> io::Result<Vec<u8>>;
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Stat {
    Absent,
    File {
        size: u64,
        stamp: Stamp,
    },
    Dir {
        stamp: Stamp,
    },
    Link(Utf8PathBuf),
    /// A FIFO, socket or device.
    Special,
    Failed(io::ErrorKind),
}

/// Stands for the content: while the stamp is the same and settled, so is the content.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Stamp {
    pub version: u64,
    /// When it was last written, moved or made, in milliseconds since the Unix epoch.
    pub changed_at: u64,
    /// Changed so recently that another write could get the same times.
    pub recent: bool,
    /// Has hard links, through which it can change with no event in this folder.
    pub aliased: bool,
    /// Always, where files have no such mode.
    pub executable: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct DirEntry {
    pub name: String,
    /// A folder, or a link that may lead to one.
    pub may_be_dir: bool,
}

/// See [`Stamp::changed_at`]. `None` for anything but a file or a folder.
pub fn changed_at(fs: &dyn FileSystem, path: &Utf8Path) -> Option<u64> {
    match fs.stat(path) {
        Stat::File { stamp, .. } | Stat::Dir { stamp } => Some(stamp.changed_at),
        _ => None,
    }
}
