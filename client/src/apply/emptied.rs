//! The folders that a move leaves empty. Claude Code ignores one, but to a person it looks like a broken skill.

use std::collections::{BTreeSet, HashSet};
use std::fs;

use camino::{Utf8Path, Utf8PathBuf};
use serde::{Deserialize, Serialize};

use super::attributes::Attributes;

/// A removed folder, as the undo format stores it.
#[derive(Serialize, Deserialize)]
pub struct EmptiedFolder {
    pub path: Utf8PathBuf,
    #[serde(flatten)]
    attributes: Attributes,
}

impl EmptiedFolder {
    /// Returns the folders that these changes leave empty, deepest first.
    pub fn find(written: &[&Utf8Path], deleted: &[&Utf8Path]) -> Vec<Self> {
        // With nothing written nothing has moved, and every folder stays.
        if written.is_empty() {
            return Vec::new();
        }
        let filled: HashSet<_> = written.iter().flat_map(|file| file.ancestors()).collect();
        let above_deleted = deleted.iter().flat_map(|file| file.ancestors().skip(1));
        let candidates: BTreeSet<_> = above_deleted.filter(|dir| !filled.contains(dir)).collect();
        let mut gone: HashSet<_> = deleted.iter().copied().collect();
        let mut emptied = Vec::new();
        for dir in candidates.into_iter().rev() {
            if let Ok(found) = dir.symlink_metadata()
                && found.is_dir()
                && holds_only(dir, &gone)
            {
                gone.insert(dir);
                emptied.push(Self { path: dir.to_owned(), attributes: Attributes::read(dir, &found) });
            }
        }
        emptied
    }

    /// Removes the folder, unless a file has come into it since.
    pub fn remove(&self) {
        let _ = fs::remove_dir(&self.path);
    }

    /// Creates the folder with its old attributes, unless it is there again.
    pub fn restore(&self) {
        if fs::create_dir(&self.path).is_ok() {
            let _ = fs::File::open(&self.path).and_then(|dir| self.attributes.give_to(&dir));
        }
    }
}

fn holds_only(dir: &Utf8Path, paths: &HashSet<&Utf8Path>) -> bool {
    let Ok(mut entries) = dir.read_dir_utf8() else { return false };
    entries.all(|entry| entry.is_ok_and(|entry| paths.contains(entry.path())))
}
