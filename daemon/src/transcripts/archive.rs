//! The index on disk: `usage/<profile>/<folder>/<session>.bin`.
//!
//! It outlives the transcripts, so it stays out of sled. A file is [`MAGIC`], the format, a checksum, and a [`Record`]
//! in postcard. Its time of change is that of its newest transcript.

use std::fs::{self, File};
use std::io::{self, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use camino::Utf8Path;
use ctxc_proto::usage::KEPT_DAYS;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{Xxh3Default, xxh3_64};

use super::cursor::Cursor;
use super::finder::nanoseconds;
use super::scope::Origin;
use crate::store::calendar::Calendar;

const MAGIC: &[u8] = b"ctxc usage\n";
/// Format 1 has the same types, but names each hook by its whole command.
const FORMAT: u32 = 2;
const HEAD_BYTES: usize = MAGIC.len() + size_of::<u32>() + size_of::<u64>();
/// For one name, or one block of events.
const MAX_FIELD_BYTES: u64 = 256 << 10;
const EXTENSION: &str = ".bin";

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
    Absent,
    Damaged,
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
    pub fn trim(&self, max_bytes: u64, calendar: &Calendar) {
        let mut bytes = 0;
        for (changed, size, path) in self.files() {
            let changed = changed.duration_since(UNIX_EPOCH).unwrap_or_default().as_secs();
            if bytes + size > max_bytes || calendar.days_since(changed) > KEPT_DAYS {
                let _ = remove(&path);
            } else {
                bytes += size;
            }
        }
    }

    /// Rewrites every file of format 1, whose hooks' arguments can be passwords. Each keeps its time.
    pub fn migrate(&self) {
        for (changed, _, path) in self.files() {
            if let Err(error) = migrate(&path, changed) {
                tracing::warn!("cannot migrate {}: {error}", path.display());
            }
        }
    }

    pub fn damaged_files(&self) -> Vec<PathBuf> {
        let paths = self.files().into_iter().map(|(_, _, path)| path);
        paths.filter(|path| is_session(path) && matches!(load(path), Stored::Damaged)).collect()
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
        load(&self.path(session))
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

fn is_session(path: &Path) -> bool {
    path.as_os_str().as_encoded_bytes().ends_with(EXTENSION.as_bytes())
}

fn load(path: &Path) -> Stored {
    match File::open(path).and_then(|file| read(&file)) {
        Ok(stored) => stored,
        Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => Stored::Absent,
        Err(_) => Stored::Closed,
    }
}

/// A damaged file is emptied. No count can be had from it, but a password can.
fn migrate(path: &Path, changed: SystemTime) -> io::Result<()> {
    // A daemon was killed while it wrote this.
    if !is_session(path) {
        return remove(path);
    }
    let old = File::open(path)?;
    if old.metadata()?.len() == 0 || read_head(&old)?.is_some_and(|head| head.format >= FORMAT) {
        return Ok(());
    }
    let new = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(path))?;
    if let Stored::Whole(record) = read(&old)? {
        write(&record, new.as_file())?;
    }
    drop(old);
    new.as_file().set_modified(changed)?;
    // Its transcripts may be gone, so nothing could rebuild it.
    new.as_file().sync_all()?;
    new.persist(path)?;
    Ok(())
}

/// A record can be tens of megabytes, so its bytes are never all in memory beside it.
fn write(record: &Record, mut file: &File) -> io::Result<()> {
    file.seek(SeekFrom::Start(HEAD_BYTES as u64))?;
    postcard::to_io(record, BufWriter::new(file)).map_err(io::Error::other)?.flush()?;
    let checksum = checksum_of_body(file)?;
    file.rewind()?;
    file.write_all(&[MAGIC, &FORMAT.to_le_bytes(), &checksum].concat())
}

struct Head {
    format: u32,
    checksum: Vec<u8>,
}

/// `None` for a file that doesn't start with one.
fn read_head(mut file: &File) -> io::Result<Option<Head>> {
    let mut head = Vec::with_capacity(HEAD_BYTES);
    file.rewind()?;
    file.take(HEAD_BYTES as u64).read_to_end(&mut head)?;
    let parts = head.strip_prefix(MAGIC).and_then(<[u8]>::split_first_chunk);
    Ok(parts.map(|(format, checksum)| Head { format: u32::from_le_bytes(*format), checksum: checksum.to_vec() }))
}

fn read(file: &File) -> io::Result<Stored> {
    let Some(head) = read_head(file)? else { return Ok(Stored::Damaged) };
    if head.format > FORMAT {
        return Ok(Stored::Closed);
    }
    if head.checksum != checksum_of_body(file)? {
        return Ok(Stored::Damaged);
    }
    let mut field = vec![0; file.metadata()?.len().min(MAX_FIELD_BYTES) as usize];
    let Ok((mut record, _)) = postcard::from_io::<Record, _>((body(file)?, &mut field)) else {
        return Ok(Stored::Damaged);
    };
    if head.format == 1 {
        for cursor in &mut record.cursors {
            cursor.digest.drop_hook_arguments();
        }
    }
    Ok(Stored::Whole(record))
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
    use crate::store::state_file::DAY;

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
        archive.trim(1000, &Calendar::of_last_days(1));
        assert_eq!(shelf.sessions().count(), 3, "the clock alone ages nothing");
        let calendar = Calendar::of_last_days(500);
        archive.trim(1000, &calendar);
        assert_eq!(shelf.sessions().count(), 2);
        archive.trim(archive.files()[0].1, &calendar);
        assert_eq!(shelf.sessions().collect::<Vec<_>>(), ["new"]);
    }
}
