//! The real file system.

use std::fs::{self, Metadata};
use std::hash::{Hash, Hasher};
use std::io::{self, ErrorKind, Read};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use camino::Utf8Path;
use xxhash_rust::xxh3::Xxh3Default;

use super::{DirEntry, FileStamp, FileSystem, Stat};

pub struct Disk;

impl FileSystem for Disk {
    fn stat(&self, path: &Utf8Path) -> Stat {
        match fs::symlink_metadata(path) {
            Ok(found) if found.is_file() => Stat::File { size: found.len(), stamp: stamp(&found) },
            Ok(found) if found.is_dir() => Stat::Dir { stamp: stamp(&found) },
            Ok(found) if found.is_symlink() => match fs::read_link(path) {
                Ok(target) => Stat::Link(dunce::simplified(&target).to_string_lossy().into_owned().into()),
                Err(error) => Stat::Failed(error.kind()),
            },
            Ok(found) if is_placeholder(path, &found) => Stat::Absent,
            Ok(_) => Stat::Special,
            Err(error) => match error.kind() {
                ErrorKind::NotFound
                | ErrorKind::NotADirectory
                | ErrorKind::InvalidFilename
                | ErrorKind::InvalidInput => Stat::Absent,
                kind => Stat::Failed(kind),
            },
        }
    }

    fn list(&self, dir: &Utf8Path) -> io::Result<Vec<DirEntry>> {
        let mut entries = Vec::new();
        for entry in fs::read_dir(dir)? {
            let entry = entry?;
            entries.push(DirEntry {
                name: entry.file_name().to_string_lossy().into_owned(),
                may_be_dir: entry.file_type().is_ok_and(|kind| kind.is_dir() || kind.is_symlink()),
            });
        }
        Ok(entries)
    }

    fn read(&self, file: &Utf8Path, limit: u64) -> io::Result<Vec<u8>> {
        let mut options = fs::File::options();
        // A file swapped for a FIFO after its stat must not block the reader.
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::custom_flags(
            &mut options,
            rustix::fs::OFlags::NONBLOCK.bits().cast_signed(),
        );
        let file = options.read(true).open(file)?;
        let mut bytes = Vec::with_capacity(file.metadata()?.len().min(limit) as usize + 1);
        file.take(limit).read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}

/// Claude Code's sandbox mounts `/dev/null` on configuration that is absent, so that no command can create it.
#[cfg(unix)]
fn is_placeholder(path: &Utf8Path, found: &Metadata) -> bool {
    use std::os::unix::fs::{FileTypeExt, MetadataExt};
    found.file_type().is_char_device()
        && !path.starts_with("/dev")
        && fs::metadata("/dev/null").is_ok_and(|null| null.rdev() == found.rdev())
}

#[cfg(not(unix))]
fn is_placeholder(_: &Utf8Path, _: &Metadata) -> bool {
    false
}

#[cfg(unix)]
fn stamp(found: &Metadata) -> FileStamp {
    use std::os::unix::fs::MetadataExt;
    let modified = found.modified().unwrap_or(UNIX_EPOCH);
    let changed = UNIX_EPOCH + Duration::new(found.ctime().max(0).cast_unsigned(), found.ctime_nsec() as u32);
    FileStamp {
        aliased: found.is_file() && found.nlink() > 1,
        executable: found.mode() & 0o100 != 0,
        ..stamp_from_times((found.dev(), found.ino()), modified, changed)
    }
}

#[cfg(not(unix))]
fn stamp(found: &Metadata) -> FileStamp {
    let modified = found.modified().unwrap_or(UNIX_EPOCH);
    stamp_from_times(found.created().ok(), modified, modified)
}

/// `identity` tells a file from another that was moved into its place.
fn stamp_from_times(identity: impl Hash, modified: SystemTime, changed: SystemTime) -> FileStamp {
    let mut version = Xxh3Default::new();
    (identity, modified, changed).hash(&mut version);
    let changed_at = changed.max(modified).duration_since(UNIX_EPOCH).unwrap_or_default().as_millis() as u64;
    FileStamp { version: version.finish(), changed_at, recent: is_recent(changed), aliased: false, executable: true }
}

fn is_recent(changed: SystemTime) -> bool {
    // Whole seconds betray a file system with a coarse clock; FAT's ticks every two.
    let coarse = changed.duration_since(UNIX_EPOCH).is_ok_and(|time| time.subsec_nanos() == 0);
    let tick = Duration::from_millis(if coarse { 2500 } else { 50 });
    changed.elapsed().unwrap_or_default() < tick
}
