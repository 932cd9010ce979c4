//! The view of a work tree that `check` judges: only what a commit would hold.

use std::io;

use camino::{Utf8Path, Utf8PathBuf};
use ctxc_common::repository::DOT_GIT;
use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::{GitIndex, GitStatus, Repository};
use crate::fs::{DirEntry, FileStamp, FileSystem, Files, Record, Stat};

/// The work tree as a clone would have it after `git add -A` and a commit.
pub struct Committable<'a> {
    repository: &'a Repository<'a>,
    /// For each untracked folder that was asked about, whether anything in it would be committed.
    has_files: Mutex<FxHashMap<Utf8PathBuf, bool>>,
}

impl<'a> Committable<'a> {
    pub fn new(repository: &'a Repository<'a>) -> Self {
        Self { repository, has_files: Mutex::default() }
    }

    fn would_be_committed(&self, path: &Utf8Path, stat: &Stat) -> bool {
        let repository = self.repository;
        if repository.root.starts_with(path) {
            return true;
        }
        // In a copy of the staged files, what `.gitignore` names was added on purpose.
        if matches!(repository.index, GitIndex::None) {
            return !repository.is_gits_own(path);
        }
        let is_dir = matches!(stat, Stat::Dir { .. });
        match repository.status(path, is_dir) {
            GitStatus::Ignored => false,
            GitStatus::Untracked if is_dir => self.has_files(path),
            GitStatus::Untracked | GitStatus::Tracked => true,
        }
    }

    fn has_files(&self, dir: &Utf8Path) -> bool {
        if let Some(known) = self.has_files.lock().get(dir) {
            return *known;
        }
        let entries = self.repository.fs.list(dir).unwrap_or_default();
        let has_files = entries.iter().any(|entry| self.stat(&dir.join(&entry.name)) != Stat::Absent);
        self.has_files.lock().insert(dir.to_owned(), has_files);
        has_files
    }

    /// Whether a tracked link leads to something untracked.
    ///
    /// A pull request can commit a link, and must not reach by it what only this checkout has.
    fn leaves_what_is_tracked(&self, link: &Utf8Path) -> bool {
        let repository = self.repository;
        if !repository.entry(link).is_some_and(|entry| entry.is_link) {
            return false;
        }
        let mut files = Files::new(repository.fs, (), Record::default());
        // What git ignores is absent here anyway, and a link to it is how some installers leave a skill.
        if let Some(first_step) = files.link_target(link)
            && first_step.starts_with(&repository.root)
            && !repository.is_gits_own(&first_step)
            && repository.status(&first_step, true) == GitStatus::Ignored
            && self.stat(&first_step) == Stat::Absent
        {
            return false;
        }
        let Ok(target) = files.find(link) else { return false };
        target.real != repository.root && repository.status(&target.real, target.is_dir) != GitStatus::Tracked
    }
}

impl FileSystem for Committable<'_> {
    fn stat(&self, path: &Utf8Path) -> Stat {
        let stat = self.repository.fs.stat(path);
        let dot_git = self.repository.root.join(DOT_GIT);
        match stat {
            Stat::Absent => stat,
            // An empty `.git` still marks the root.
            _ if path == dot_git => Stat::Dir { stamp: FileStamp::default() },
            _ if !self.would_be_committed(path, &stat) => Stat::Absent,
            Stat::Link(_) if self.leaves_what_is_tracked(path) => Stat::Link(dot_git.join("nothing")),
            Stat::File { size, stamp } if self.repository.checkout().ignores_modes => {
                let executable = self.repository.entry(path).is_some_and(|entry| entry.is_executable);
                Stat::File { size, stamp: FileStamp { executable, ..stamp } }
            }
            _ => stat,
        }
    }

    fn list(&self, dir: &Utf8Path) -> io::Result<Vec<DirEntry>> {
        if self.repository.is_gits_own(dir) {
            return Ok(Vec::new());
        }
        let mut entries = self.repository.fs.list(dir)?;
        // A name that isn't UTF-8 can't be looked up, and is reported as such.
        entries.retain(|entry| entry.name.contains('\u{fffd}') || self.stat(&dir.join(&entry.name)) != Stat::Absent);
        Ok(entries)
    }

    fn read(&self, file: &Utf8Path, limit: u64) -> io::Result<Vec<u8>> {
        let mut bytes = self.repository.fs.read(file, limit)?;
        // Only in a script do line ends change an answer.
        if is_script(file, &bytes)
            && self.repository.checkout().converts_line_ends
            && self.repository.staged(file).is_none_or(|staged| !staged.contains(&b'\r'))
        {
            bytes.retain(|byte| *byte != b'\r');
        }
        Ok(bytes)
    }
}

pub fn is_script(file: &Utf8Path, bytes: &[u8]) -> bool {
    bytes.starts_with(b"#!") || file.extension() == Some("sh")
}
