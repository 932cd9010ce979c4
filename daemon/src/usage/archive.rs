//! The index on disk: `usage/<profile>/<folder>/<session>.bin`.
//!
//! It outlives the transcripts, so it stays out of sled. A file is [`MAGIC`], the format, a checksum, and a [`Record`]
//! in postcard. Its time of change is that of its newest transcript.

use std::fs::{self, File};
use std::io::{self, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use camino::Utf8Path;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{Xxh3Default, xxh3_64};

use super::cursor::Cursor;
use super::finder::nanoseconds;
use super::scope::Origin;
use crate::state_file::DAY;

const MAGIC: &[u8] = b"ctxc usage\n";
const FORMAT: u32 = 1;
const HEAD_BYTES: usize = MAGIC.len() + size_of::<u32>() + size_of::<u64>();
/// For one name, or one block of events.
const MAX_FIELD_BYTES: u64 = 256 << 10;
const EXTENSION: &str = ".bin";
/// In seconds.
pub const KEPT_FOR: u64 = 400 * DAY;
pub const MAX_BYTES: u64 = 64 << 20;

/// All that is kept of one session.
#[derive(Default, Serialize, Deserialize)]
pub struct Record {
    pub origin: Origin,
    /// Also for the transcripts that are gone.
    pub cursors: Vec<Cursor>,
}

pub enum Stored {
    Whole(Record),
    /// Absent or damaged.
    Nothing,
    /// By a newer ctxc, or unreadable for now. It must not be written over.
    Closed,
}

pub struct Archive(PathBuf);

/// The part for one folder of transcripts.
pub struct Shelf(PathBuf);

impl Archive {
    pub fn new(state: &Path) -> Self {
        Self(state.join("usage"))
    }

    pub fn dir(&self) -> &Path {
        &self.0
    }

    /// `profile` is `~/.claude`, or what stands in for it.
    pub fn folders(&self, profile: &Utf8Path) -> Vec<String> {
        children(&self.of_profile(profile)).filter_map(|entry| entry.file_name().into_string().ok()).collect()
    }

    pub fn shelf(&self, profile: &Utf8Path, folder: &str) -> Shelf {
        Shelf(self.of_profile(profile).join(folder))
    }

    fn of_profile(&self, profile: &Utf8Path) -> PathBuf {
        let plain: camino::Utf8PathBuf = profile.components().collect();
        self.0.join(format!("{:016x}", xxh3_64(plain.as_str().as_bytes())))
    }

    /// Each with its time and size, newest first.
    pub fn files(&self) -> Vec<(SystemTime, u64, PathBuf)> {
        let shelves = children(&self.0).flat_map(|profile| children(&profile.path()));
        let describe = |file: fs::DirEntry| {
            let found = file.metadata().ok()?;
            Some((found.modified().ok()?, found.len(), file.path()))
        };
        let mut files: Vec<_> = shelves.flat_map(|shelf| children(&shelf.path())).filter_map(describe).collect();
        files.sort_by(|a, b| b.cmp(a));
        files
    }

    /// Keeps the newest sessions that fit.
    pub fn trim(&self, max_bytes: u64) {
        let mut bytes = 0;
        for (changed, size, path) in self.files() {
            if bytes + size > max_bytes || changed.elapsed().is_ok_and(|age| age.as_secs() > KEPT_FOR) {
                let _ = remove(&path);
            } else {
                bytes += size;
            }
        }
    }
}

impl Shelf {
    pub fn sessions(&self) -> impl Iterator<Item = String> + use<> {
        children(&self.0).filter_map(|file| Some(file.file_name().to_str()?.strip_suffix(EXTENSION)?.to_owned()))
    }

    /// In nanoseconds since the Unix epoch.
    pub fn changed(&self, session: &str) -> u64 {
        nanoseconds(self.path(session).metadata().and_then(|file| file.modified()))
    }

    pub fn load(&self, session: &str) -> Stored {
        match File::open(self.path(session)).and_then(|file| read(&file)) {
            Ok(stored) => stored,
            Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {
                Stored::Nothing
            }
            Err(_) => Stored::Closed,
        }
    }

    /// Not synced: a record is written only while its transcripts are there to rebuild it.
    pub fn save(&self, session: &str, record: &Record) -> io::Result<()> {
        if !self.0.is_dir() {
            // Not the state folder itself: one that the user has deleted stays deleted.
            let dirs: Vec<_> = self.0.ancestors().take(3).collect();
            dirs.into_iter().rev().for_each(|dir| _ = fs::create_dir(dir));
        }
        let file = tempfile::NamedTempFile::new_in(&self.0)?;
        write(record, file.as_file())?;
        if let Some(changed @ 1..) = record.cursors.iter().map(|cursor| cursor.stamp.changed).max() {
            file.as_file().set_modified(UNIX_EPOCH + Duration::from_nanos(changed))?;
        }
        file.persist(self.path(session))?;
        Ok(())
    }

    pub fn remove(&self, session: &str) -> io::Result<()> {
        remove(&self.path(session))
    }

    fn path(&self, session: &str) -> PathBuf {
        self.0.join(format!("{session}{EXTENSION}"))
    }
}

/// A record can be tens of megabytes, so its bytes are never all in memory beside it.
fn write(record: &Record, mut file: &File) -> io::Result<()> {
    file.seek(SeekFrom::Start(HEAD_BYTES as u64))?;
    postcard::to_io(record, BufWriter::new(file)).map_err(io::Error::other)?.flush()?;
    let checksum = checksum_of_body(file)?;
    file.rewind()?;
    file.write_all(&[MAGIC, &FORMAT.to_le_bytes(), &checksum].concat())
}

fn read(file: &File) -> io::Result<Stored> {
    let mut head = Vec::with_capacity(HEAD_BYTES);
    file.take(HEAD_BYTES as u64).read_to_end(&mut head)?;
    let Some((format, checksum)) = head.strip_prefix(MAGIC).and_then(<[u8]>::split_first_chunk) else {
        return Ok(Stored::Nothing);
    };
    if u32::from_le_bytes(*format) > FORMAT {
        return Ok(Stored::Closed);
    }
    if checksum != checksum_of_body(file)? {
        return Ok(Stored::Nothing);
    }
    let mut field = vec![0; file.metadata()?.len().min(MAX_FIELD_BYTES) as usize];
    Ok(postcard::from_io((body(file)?, &mut field)).map_or(Stored::Nothing, |(record, _)| Stored::Whole(record)))
}

fn checksum_of_body(file: &File) -> io::Result<[u8; 8]> {
    let mut hasher = Xxh3Default::new();
    io::copy(&mut body(file)?, &mut hasher)?;
    Ok(hasher.digest().to_le_bytes())
}

fn body(mut file: &File) -> io::Result<BufReader<&File>> {
    file.seek(SeekFrom::Start(HEAD_BYTES as u64))?;
    Ok(BufReader::new(file))
}

/// With its folder if that is then empty, since the name is a project's path.
fn remove(file: &Path) -> io::Result<()> {
    fs::remove_file(file)?;
    let _ = file.parent().map(fs::remove_dir);
    Ok(())
}

fn children(dir: &Path) -> impl Iterator<Item = fs::DirEntry> + use<> {
    fs::read_dir(dir).into_iter().flatten().flatten()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_oldest_sessions_go_when_they_are_too_old_or_too_many() {
        let state = tempfile::tempdir().unwrap();
        let archive = Archive::new(state.path());
        let shelf = archive.shelf("/h/.claude".into(), "-p");
        for (session, days) in [("new", 1), ("older", 399), ("expired", 401)] {
            shelf.save(session, &Record::default()).unwrap();
            let file = File::options().write(true).open(shelf.path(session)).unwrap();
            file.set_modified(SystemTime::now() - Duration::from_secs(days * DAY)).unwrap();
        }
        fs::write(shelf.path("too large"), [0; 1001]).unwrap();
        archive.trim(1000);
        assert_eq!(shelf.sessions().count(), 2);
        archive.trim(archive.files()[0].1);
        assert_eq!(shelf.sessions().collect::<Vec<_>>(), ["new"]);
    }
}
