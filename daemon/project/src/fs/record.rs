//! Every path that an answer depends on, and what was seen there.

use std::any::{Any, TypeId};
use std::io;
use std::sync::Arc;

use camino::Utf8Path;
use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_128;

use super::{DirEntry, FileSystem, Stat, parallel};

/// From this many paths on, they are worth looking at on all cores.
const MANY_PATHS: usize = 500;

/// The daemon watches and revalidates this record, and the next load reuses what still holds.
#[derive(Clone, Default)]
pub struct Record {
    /// What was seen at each real path. Strings hash much faster than paths.
    pub(super) paths: FxHashMap<Arc<str>, Seen>,
    /// The results of work on text that is put together from files, by their type and the text's hash.
    pub(super) results: FxHashMap<(TypeId, u64), Arc<dyn Any + Send + Sync>>,
    /// Stands for the way that the documents were parsed.
    pub(super) parser_key: u64,
    /// The paths that no longer held when they were revalidated, with what had been seen there.
    outdated: Vec<(Arc<str>, Seen)>,
}

#[derive(Clone)]
pub(super) struct Seen {
    pub stat: Stat,
    pub content: Content,
}

#[derive(Clone)]
pub(super) enum Content {
    /// Only the kind of thing at the path matters.
    Unread,
    Listing(Arc<[DirEntry]>),
    Parsed {
        hash: u128,
        /// Set while the file has only one role, and that role needs only a part of it.
        relevant_part: Option<RelevantPart>,
        /// One for each role: a `SKILL.md` can also be imported.
        documents: Vec<Arc<dyn Any + Send + Sync>>,
    },
    /// Two reads of one load gave different bytes. That never holds, even once the first bytes are back.
    Torn,
    TooLarge,
    /// Reading failed. That holds only for as long as it fails again.
    Failed(io::ErrorKind),
}

/// Hashes the part of a file that matters.
pub type PartHasher = fn(&[u8]) -> u128;

#[derive(Clone, Copy)]
pub(super) struct RelevantPart {
    pub hasher: PartHasher,
    pub hash: u128,
}

/// A file whose bytes have changed, and of which the last load used nothing but one document.
pub struct RewrittenFile {
    pub real: Arc<str>,
    pub old_document: Arc<dyn Any + Send + Sync>,
}

/// What about a path matters to the answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Interest {
    Existence,
    Entries,
    Bytes,
}

impl Record {
    /// Forgets whatever no longer holds, and says whether there was any such thing.
    pub fn revalidate(&mut self, fs: &dyn FileSystem) -> bool {
        if self.paths.len() < MANY_PATHS {
            return self.revalidate_where(fs, |_| true);
        }
        let all: Vec<_> = self.paths.iter().collect();
        let untouched = parallel::map(&all, |(path, seen)| seen.is_untouched(fs, Utf8Path::new(&***path)));
        let mut suspects = FxHashSet::default();
        for ((path, _), is_untouched) in all.into_iter().zip(untouched) {
            if !is_untouched {
                suspects.insert(Arc::clone(path));
            }
        }
        !suspects.is_empty() && self.revalidate_where(fs, |path| suspects.contains(path))
    }

    /// Like [`Self::revalidate`], for a caller who knows that nothing has changed but these paths and what is in them.
    pub fn revalidate_around(&mut self, fs: &dyn FileSystem, touched: &[String]) -> bool {
        let parents: Vec<_> =
            touched.iter().filter_map(|path| Utf8Path::new(path).parent()).map(Utf8Path::as_str).collect();
        self.revalidate_where(fs, |path| {
            parents.contains(&path) || touched.iter().any(|touched| path.starts_with(touched))
        })
    }

    fn revalidate_where(&mut self, fs: &dyn FileSystem, is_suspect: impl Fn(&str) -> bool) -> bool {
        let before = self.paths.len();
        let outdated = self.paths.extract_if(|path, seen| is_suspect(path) && !seen.renew(fs, Utf8Path::new(&**path)));
        self.outdated.extend(outdated);
        self.paths.len() < before
    }

    /// Takes the files that have changed since the last load. `None` if anything else has, such as a folder's
    /// entries or a file's mode.
    pub fn take_rewritten_files(&mut self, fs: &dyn FileSystem) -> Option<Vec<RewrittenFile>> {
        let mut rewritten = Vec::new();
        for (real, seen) in std::mem::take(&mut self.outdated) {
            let Content::Parsed { documents, .. } = seen.content else { return None };
            let [old_document] = documents.try_into().ok()?;
            match (seen.stat, fs.stat(Utf8Path::new(&*real))) {
                (Stat::File { stamp: old, .. }, Stat::File { stamp: new, .. })
                    if old.executable == new.executable && old.aliased == new.aliased => {}
                _ => return None,
            }
            rewritten.push(RewrittenFile { real, old_document });
        }
        Some(rewritten)
    }

    /// Keeps only what revalidation needs. The next load gets its documents from the cache.
    pub fn forget_documents(&mut self) {
        self.results = FxHashMap::default();
        self.paths.shrink_to_fit();
        let outdated = self.outdated.iter_mut().map(|(_, seen)| seen);
        for seen in self.paths.values_mut().chain(outdated) {
            if let Content::Parsed { documents, .. } = &mut seen.content {
                *documents = Vec::new();
            }
        }
    }

    pub fn interests(&self) -> impl Iterator<Item = (&Arc<str>, Interest)> {
        self.paths.iter().map(|(path, seen)| match (&seen.content, &seen.stat) {
            (Content::Unread, _) => (path, Interest::Existence),
            (_, Stat::Dir { .. }) => (path, Interest::Entries),
            _ => (path, Interest::Bytes),
        })
    }

    /// Whether a change to the file could change the answer.
    pub fn depends_on(&self, file: &Utf8Path) -> bool {
        self.paths.contains_key(file.as_str())
    }

    /// Whether a file that was read can change with no event in its own folder.
    pub fn has_hard_links(&self) -> bool {
        let mut read = self.paths.values().filter(|seen| !matches!(seen.content, Content::Unread));
        read.any(|seen| matches!(seen.stat, Stat::File { stamp, .. } if stamp.aliased))
    }

    /// Whether something failed that may work the next time, with no change to the file.
    pub fn has_passing_fault(&self) -> bool {
        self.failures().any(|kind| kind != io::ErrorKind::PermissionDenied)
    }

    /// Whether a file was written between two reads of it.
    pub fn has_torn_file(&self) -> bool {
        self.paths.values().any(|seen| matches!(seen.content, Content::Torn))
    }

    /// Whether the load was cut short by an [`Interruptible`](super::Interruptible).
    pub fn was_interrupted(&self) -> bool {
        self.failures().any(|kind| kind == io::ErrorKind::Interrupted)
    }

    fn failures(&self) -> impl Iterator<Item = io::ErrorKind> {
        self.paths.values().filter_map(|seen| match (&seen.stat, &seen.content) {
            (Stat::Failed(kind), _) | (_, Content::Failed(kind)) => Some(*kind),
            _ => None,
        })
    }

    /// The record itself if it was made with that parser, or else an empty one.
    pub fn for_parser(self, parser_key: u64) -> Self {
        if self.parser_key == parser_key { self } else { Self::empty(parser_key) }
    }

    pub(super) fn empty(parser_key: u64) -> Self {
        Self { parser_key, ..Self::default() }
    }

    pub fn path_count(&self) -> usize {
        self.paths.len()
    }

    pub fn content_hash(&self, real: &Utf8Path) -> Option<u128> {
        match self.paths.get(real.as_str())?.content {
            Content::Parsed { hash, .. } => Some(hash),
            _ => None,
        }
    }

    pub fn content_hashes(&self) -> impl Iterator<Item = (&str, u128)> {
        self.paths.iter().filter_map(|(path, seen)| match seen.content {
            Content::Parsed { hash, .. } => Some((&**path, hash)),
            _ => None,
        })
    }
}

impl Seen {
    /// Whether it holds without a look at the content.
    fn is_untouched(&self, fs: &dyn FileSystem, path: &Utf8Path) -> bool {
        let is_settled = !matches!(self.stat, Stat::File { stamp, .. } | Stat::Dir { stamp } if stamp.recent);
        is_settled && !matches!(self.content, Content::Failed(_) | Content::Torn) && fs.stat(path) == self.stat
    }

    /// Says whether it still holds, and if so takes the path's new stamp.
    fn renew(&mut self, fs: &dyn FileSystem, path: &Utf8Path) -> bool {
        let now = fs.stat(path);
        let holds = match (&self.stat, &now) {
            _ if matches!(self.content, Content::Torn) || !self.fails_as_before(fs, path) => false,
            (Stat::File { stamp: old, .. }, Stat::File { stamp: new, .. }) if old.executable != new.executable => false,
            (Stat::File { stamp: old, .. }, Stat::File { stamp: new, .. })
            | (Stat::Dir { stamp: old }, Stat::Dir { stamp: new }) => {
                (old.version == new.version && !old.recent) || self.has_same_content(fs, path, &now)
            }
            (before, now) => before == now,
        };
        if holds {
            self.stat = now;
        }
        holds
    }

    fn fails_as_before(&self, fs: &dyn FileSystem, path: &Utf8Path) -> bool {
        let Content::Failed(kind) = self.content else {
            return true;
        };
        let error = match self.stat {
            Stat::File { size, .. } => fs.read(path, size + 1).err(),
            _ => fs.list(path).err(),
        };
        error.is_some_and(|error| error.kind() == kind)
    }

    fn has_same_content(&self, fs: &dyn FileSystem, path: &Utf8Path, now: &Stat) -> bool {
        match (&self.content, &self.stat, now) {
            (Content::Unread, ..) => true,
            (Content::Listing(entries), ..) => sorted_listing(fs, path).is_ok_and(|now| now == *entries),
            (Content::Parsed { relevant_part: Some(part), .. }, _, Stat::File { size, .. }) => {
                fs.read(path, size + 1).is_ok_and(|bytes| (part.hasher)(&bytes) == part.hash)
            }
            (Content::Parsed { hash, .. }, Stat::File { size: old, .. }, Stat::File { size, .. }) => {
                old == size && fs.read(path, size + 1).is_ok_and(|bytes| xxh3_128(&bytes) == *hash)
            }
            _ => false,
        }
    }
}

pub(super) fn sorted_listing(fs: &dyn FileSystem, dir: &Utf8Path) -> io::Result<Arc<[DirEntry]>> {
    let mut entries = fs.list(dir)?;
    entries.sort_unstable();
    Ok(entries.into())
}
