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
pub use self::ignores::{IgnoreStack, Ignores};
pub use self::past::{Past, is_manifest};
use super::{FileSystem, Stat};
use crate::documents::MAX_BYTES;

/// What only git can say about a work tree.
pub enum Index {
    /// The folder is no repository.
    None,
    /// It is one, but git gave no answer.
    Unreadable,
    Read {
        /// By path from the root, with forward slashes.
        entries: BTreeMap<String, Tracked>,
        /// The lines of the user's global ignore file, and then of `.git/info/exclude`.
        excludes: String,
        checkout: Checkout,
        blob: Box<ReadBlob>,
    },
}

/// At most so many bytes of the object with this id.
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
    /// Of a blob, or for a submodule of a commit.
    pub id: String,
}

/// From least to most likely to reach a teammate.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    /// Also what is under `.git`, or in a repository of its own.
    Ignored,
    Untracked,
    Tracked,
}

pub struct Repository<'a> {
    fs: &'a dyn FileSystem,
    root: Utf8PathBuf,
    index: Index,
    ignores: Mutex<Ignores>,
}

impl<'a> Repository<'a> {
    pub fn new(fs: &'a dyn FileSystem, root: &Utf8Path, index: Index) -> Self {
        let excludes = if let Index::Read { excludes, .. } = &index { excludes.as_str() } else { "" };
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
        let Index::Read { blob, .. } = &self.index else { return None };
        blob(self.object_id(path)?, MAX_BYTES)
    }

    /// From the root.
    pub fn tracked_paths(&self) -> impl Iterator<Item = &str> {
        self.entries().into_iter().flat_map(BTreeMap::keys).map(String::as_str)
    }

    pub fn is_unreadable(&self) -> bool {
        matches!(self.index, Index::Unreadable)
    }

    /// Of a path with no link on the way, which need not exist.
    pub fn status(&self, path: &Utf8Path, is_dir: bool) -> Status {
        if self.is_gits_own(path) {
            return Status::Ignored;
        }
        if !path.starts_with(&self.root) {
            return Status::Untracked;
        }
        if self.entry(path).is_some() || (is_dir && self.tracks_below(path)) {
            return Status::Tracked;
        }
        let nested = self.nested_repository(path);
        let read = |file: &Utf8Path| match self.fs.stat(file) {
            Stat::File { .. } => match self.fs.read(file, MAX_BYTES) {
                Ok(bytes) => Some(decoded(&bytes)),
                Err(_) => Some(ignores::EVERYTHING.to_owned()),
            },
            _ => None,
        };
        if self.ignores.lock().covers(nested.unwrap_or(&self.root), path, is_dir, read) {
            return Status::Ignored;
        }
        match nested {
            None => Status::Untracked,
            Some(dir) if self.entry(dir).is_some() => Status::Tracked,
            Some(_) => Status::Ignored,
        }
    }

    /// The outermost submodule or other repository that the path lies in.
    pub fn nested_repository<'p>(&self, path: &'p Utf8Path) -> Option<&'p Utf8Path> {
        let between = path.ancestors().skip(1).take_while(|dir| *dir != self.root && dir.starts_with(&self.root));
        let is_repository =
            |dir: &&Utf8Path| !self.tracks_below(dir) && self.fs.stat(&dir.join(DOT_GIT)) != Stat::Absent;
        between.filter(is_repository).last()
    }

    pub fn tracked_links(&self) -> impl Iterator<Item = Utf8PathBuf> {
        let links = self.entries().into_iter().flatten().filter(|(_, entry)| entry.is_link);
        links.map(|(path, _)| self.root.join(path))
    }

    fn checkout(&self) -> Checkout {
        if let Index::Read { checkout, .. } = self.index { checkout } else { Checkout::default() }
    }

    fn is_gits_own(&self, path: &Utf8Path) -> bool {
        goes_through_dot_git(path.strip_prefix(&self.root).unwrap_or(path))
    }

    fn entries(&self) -> Option<&BTreeMap<String, Tracked>> {
        if let Index::Read { entries, .. } = &self.index { Some(entries) } else { None }
    }

    fn key(&self, path: &Utf8Path) -> Option<String> {
        Some(path.strip_prefix(&self.root).ok()?.iter().collect::<Vec<_>>().join("/"))
    }

    fn entry(&self, path: &Utf8Path) -> Option<&Tracked> {
        self.entries()?.get(&self.key(path)?)
    }

    fn tracks_below(&self, dir: &Utf8Path) -> bool {
        let (Some(entries), Some(key)) = (self.entries(), self.key(dir)) else {
            return false;
        };
        let prefix = key + "/";
        let next = entries.range::<str, _>((Bound::Included(&*prefix), Bound::Unbounded)).next();
        next.is_some_and(|(path, _)| path.starts_with(&prefix))
    }
}
