//! The only way that analysis reads anything.

mod disk;
mod files;
pub mod git;
mod interruptible;
mod overlay;
mod parallel;
mod record;
pub mod walk;

use std::io;

use camino::{Utf8Path, Utf8PathBuf};

pub use disk::Disk;
pub use files::{Files, Found, Parse, ReadFault};
pub use interruptible::Interruptible;
pub use overlay::Overlay;
pub use record::{Interest, PartHasher, Record, RewrittenFile};

/// No larger file is read, unless its kind says so.
pub const MAX_BYTES: u64 = 4 << 20;

/// Paths given to these methods hold no links, except as their last part in [`Self::stat`].
pub trait FileSystem: Sync {
    /// What is at the path. A link is not followed.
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
        stamp: FileStamp,
    },
    Dir {
        stamp: FileStamp,
    },
    Link(Utf8PathBuf),
    /// A FIFO, socket or device.
    Special,
    Failed(io::ErrorKind),
}

/// A stand-in for the content of a file or folder: while the stamp is the same and not recent, so is the content.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct FileStamp {
    pub version: u64,
    /// When the file was last written, moved or made, in milliseconds since the Unix epoch.
    pub changed_at: u64,
    /// The file changed so recently that another write could get the same times.
    pub recent: bool,
    /// The file has hard links, through which it can change with no event in its folder.
    pub aliased: bool,
    /// The owner may run the file. This is always true on a system whose files have no such mode.
    pub executable: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct DirEntry {
    pub name: String,
    /// The entry is a folder, or a link that may lead to one.
    pub may_be_dir: bool,
}

/// The [`FileStamp::changed_at`] of a file or a folder, or `None` for anything else.
pub fn changed_at(fs: &dyn FileSystem, path: &Utf8Path) -> Option<u64> {
    match fs.stat(path) {
        Stat::File { stamp, .. } | Stat::Dir { stamp } => Some(stamp.changed_at),
        _ => None,
    }
}
