//! What git tracks, ignores and would commit.

mod committable;
mod ignores;
mod past;

use std::collections::BTreeMap;
use std::ops::Bound;

use camino::{Utf8Path, Utf8PathBuf};
use ctxc_common::repository::{DOT_GIT, goes_through_dot_git};
use ctxc_syntax::text::source::decoded;
use parking_lot::Mutex;

pub use self::committable::{Committable, is_script};
pub use self::ignores::{GITIGNORE, IgnoreStack, Ignores};
pub use self::past::{Past, is_manifest};
use super::{FileSystem, MAX_BYTES, Stat};

/// What only git can say about a work tree.
pub enum GitIndex {
    /// The folder is no repository.
    None,
    /// The folder is a repository, but git gave no answer.
    Unreadable,
    Read {
        /// The tracked files by their paths from the root, with forward slashes.
        entries: BTreeMap<String, Tracked>,
        /// The lines of the user's global ignore file, and then of `.git/info/exclude`.
        excludes: String,
        checkout: Checkout,
        blob: Box<ReadBlob>,
    },
}

/// Reads the object with this id, up to a limit in bytes.
type ReadBlob = dyn Fn(&str, u64) -> Option<Vec<u8>> + Sync;

/// How the files on this machine differ from what a commit would hold.
#[derive(Clone, Copy, Default)]
pub struct Checkout {
    pub ignores_modes: bool,
    pub converts_line_ends: bool,
}

pub struct Tracked {
    pub is_link: bool,
    pub is_executable: bool,
    /// The id of the file's blob, or of a submodule's commit.
    pub id: String,
}

/// What git does with a path, ordered from least to most likely to reach a teammate.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum GitStatus {
    /// The path is ignored, under `.git`, or in a repository of its own.
    Ignored,
    Untracked,
    Tracked,
}

pub struct Repository<'a> {
    fs: &'a dyn FileSystem,
    root: Utf8PathBuf,
    index: GitIndex,
    ignores: Mutex<Ignores>,
}

impl<'a> Repository<'a> {
    pub fn new(fs: &'a dyn FileSystem, root: &Utf8Path, index: GitIndex) -> Self {
        let excludes = if let GitIndex::Read { excludes, .. } = &index { excludes.as_str() } else { "" };
        Self { fs, root: root.to_owned(), ignores: Mutex::new(Ignores::new(root, excludes)), index }
    }

    pub fn root(&self) -> &Utf8Path {
        &self.root
    }

    pub fn object_id(&self, path: &Utf8Path) -> Option<&str> {
        Some(&self.entry(path)?.id)
    }

    /// The file as it was last added, with its line ends as line feeds.
    pub fn staged_text(&self, path: &Utf8Path) -> Option<String> {
        Some(decoded(&self.staged(path)?).replace("\r\n", "\n"))
    }

    fn staged(&self, path: &Utf8Path) -> Option<Vec<u8>> {
        let GitIndex::Read { blob, .. } = &self.index else { return None };
        blob(self.object_id(path)?, MAX_BYTES)
    }

    /// The paths of the tracked files, from the root.
    pub fn tracked_paths(&self) -> impl Iterator<Item = &str> {
        self.entries().into_iter().flat_map(BTreeMap::keys).map(String::as_str)
    }

    pub fn is_unreadable(&self) -> bool {
        matches!(self.index, GitIndex::Unreadable)
    }

    /// What git does with the path. It need not exist, but must have no link on the way.
    pub fn status(&self, path: &Utf8Path, is_dir: bool) -> GitStatus {
        if self.is_gits_own(path) {
            return GitStatus::Ignored;
        }
        if !path.starts_with(&self.root) {
            return GitStatus::Untracked;
        }
        if self.entry(path).is_some() || (is_dir && self.tracks_below(path)) {
            return GitStatus::Tracked;
        }
        let nested = self.nested_repository(path);
        let top = nested.unwrap_or(&self.root);
        if self.ignores.lock().covers(top, path, is_dir, |file| self.ignore_file_text(file)) {
            return GitStatus::Ignored;
        }
        match nested {
            None => GitStatus::Untracked,
            Some(dir) if self.entry(dir).is_some() => GitStatus::Tracked,
            Some(_) => GitStatus::Ignored,
        }
    }

    fn ignore_file_text(&self, file: &Utf8Path) -> Option<String> {
        let Stat::File { .. } = self.fs.stat(file) else { return None };
        match self.fs.read(file, MAX_BYTES) {
            Ok(bytes) => Some(decoded(&bytes)),
            Err(_) => Some(ignores::EVERYTHING.to_owned()),
        }
    }

    /// The outermost submodule or other repository that the path lies in.
    pub fn nested_repository<'p>(&self, path: &'p Utf8Path) -> Option<&'p Utf8Path> {
        let between = path.ancestors().skip(1).take_while(|dir| *dir != self.root && dir.starts_with(&self.root));
        between.filter(|dir| !self.tracks_below(dir) && self.fs.stat(&dir.join(DOT_GIT)) != Stat::Absent).last()
    }

    pub fn tracked_links(&self) -> impl Iterator<Item = Utf8PathBuf> {
        let links = self.entries().into_iter().flatten().filter(|(_, entry)| entry.is_link);
        links.map(|(path, _)| self.root.join(path))
    }

    fn checkout(&self) -> Checkout {
        if let GitIndex::Read { checkout, .. } = self.index { checkout } else { Checkout::default() }
    }

    fn is_gits_own(&self, path: &Utf8Path) -> bool {
        goes_through_dot_git(path.strip_prefix(&self.root).unwrap_or(path))
    }

    fn entries(&self) -> Option<&BTreeMap<String, Tracked>> {
        if let GitIndex::Read { entries, .. } = &self.index { Some(entries) } else { None }
    }

    fn index_key(&self, path: &Utf8Path) -> Option<String> {
        Some(path.strip_prefix(&self.root).ok()?.iter().collect::<Vec<_>>().join("/"))
    }

    fn entry(&self, path: &Utf8Path) -> Option<&Tracked> {
        self.entries()?.get(&self.index_key(path)?)
    }

    fn tracks_below(&self, dir: &Utf8Path) -> bool {
        let (Some(entries), Some(key)) = (self.entries(), self.index_key(dir)) else {
            return false;
        };
        let prefix = key + "/";
        let next = entries.range::<str, _>((Bound::Included(&*prefix), Bound::Unbounded)).next();
        next.is_some_and(|(path, _)| path.starts_with(&prefix))
    }
}
