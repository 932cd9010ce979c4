//! A file system as it would be after some edits, on which a fix is measured before it is offered.

use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};
use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_64;

use super::{DirEntry, FileStamp, FileSystem, Stat};

#[derive(Clone)]
pub struct Overlay<'a> {
    base: &'a dyn FileSystem,
    /// The edited files. A deleted one has `None`.
    files: FxHashMap<Utf8PathBuf, Option<OverlaidFile>>,
    /// Every folder above an edited file, with the names in it that lead to one.
    dirs: FxHashMap<Utf8PathBuf, FxHashSet<String>>,
    /// Whether any file was written. Only then can one have moved, and have taken its folder along.
    has_writes: bool,
    /// The names of deleted files that were executable, since a file that moves keeps its mode.
    deleted_scripts: FxHashSet<String>,
}

#[derive(Clone)]
struct OverlaidFile {
    text: Arc<str>,
    /// The hash of the text is kept, since a plan looks at a file once for each of its fixes.
    hash: u64,
}

impl<'a> Overlay<'a> {
    pub fn new(base: &'a dyn FileSystem) -> Self {
        Self {
            base,
            files: FxHashMap::default(),
            dirs: FxHashMap::default(),
            has_writes: false,
            deleted_scripts: FxHashSet::default(),
        }
    }

    /// Writes the text to the file, or deletes the file if there is no text.
    pub fn set(&mut self, file: &Utf8Path, text: Option<&str>) {
        for path in file.ancestors() {
            if let (Some(dir), Some(name)) = (path.parent(), path.file_name()) {
                self.dirs.entry(dir.to_owned()).or_default().insert(name.to_owned());
            }
        }
        if text.is_none() && self.is_executable(file) {
            self.deleted_scripts.extend(file.file_name().map(str::to_owned));
        }
        self.has_writes |= text.is_some();
        let written = text.map(|text| OverlaidFile { text: text.into(), hash: xxh3_64(text.as_bytes()) });
        self.files.insert(file.to_owned(), written);
    }

    pub fn edited_files(&self) -> impl Iterator<Item = &Utf8Path> {
        self.files.keys().map(|path| &**path)
    }

    fn is_executable(&self, file: &Utf8Path) -> bool {
        match self.base.stat(file) {
            Stat::File { stamp, .. } => stamp.executable,
            _ => file.file_name().is_some_and(|name| self.deleted_scripts.contains(name)),
        }
    }

    /// Whether the path is a deleted file, or a folder that held nothing but such files.
    fn is_gone(&self, path: &Utf8Path) -> bool {
        let Some(names) = self.dirs.get(path) else { return matches!(self.files.get(path), Some(None)) };
        self.has_writes
            && names.iter().all(|name| self.is_gone(&path.join(name)))
            && self.base.list(path).unwrap_or_default().iter().all(|entry| names.contains(&entry.name))
    }
}

impl FileSystem for Overlay<'_> {
    fn stat(&self, path: &Utf8Path) -> Stat {
        match self.files.get(path) {
            Some(Some(OverlaidFile { text, hash })) => {
                let executable = self.is_executable(path);
                let stamp = FileStamp { version: *hash, executable, ..FileStamp::default() };
                Stat::File { size: text.len() as u64, stamp }
            }
            Some(None) => Stat::Absent,
            None if self.is_gone(path) => Stat::Absent,
            None if self.dirs.contains_key(path) => {
                Stat::Dir { stamp: FileStamp { recent: true, ..FileStamp::default() } }
            }
            None => self.base.stat(path),
        }
    }

    fn list(&self, dir: &Utf8Path) -> io::Result<Vec<DirEntry>> {
        let Some(names) = self.dirs.get(dir) else {
            return self.base.list(dir);
        };
        let below = self.base.list(dir).unwrap_or_default();
        let mut entries: BTreeMap<_, _> = below.into_iter().map(|entry| (entry.name, entry.may_be_dir)).collect();
        for name in names {
            let path = dir.join(name);
            if self.is_gone(&path) {
                entries.remove(name);
            } else {
                entries.insert(name.clone(), !self.files.contains_key(&path));
            }
        }
        Ok(entries.into_iter().map(|(name, may_be_dir)| DirEntry { name, may_be_dir }).collect())
    }

    fn read(&self, file: &Utf8Path, limit: u64) -> io::Result<Vec<u8>> {
        match self.files.get(file) {
            Some(Some(written)) => Ok(written.text.bytes().take(limit as usize).collect()),
            Some(None) => Err(io::ErrorKind::NotFound.into()),
            None => self.base.read(file, limit),
        }
    }
}
