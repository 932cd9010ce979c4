//! Reading with a memory: each path is looked at once, and written into the [`Record`].

use std::any::{Any, TypeId};
use std::io;
use std::sync::Arc;

use camino::{Utf8Component, Utf8Path, Utf8PathBuf};
use xxhash_rust::xxh3::{xxh3_64, xxh3_128};

use super::record::{Content, PartHasher, RelevantPart, Seen, sorted_listing};
use super::{DirEntry, FileSystem, Record, Stat, parallel};

const MAX_LINK_HOPS: usize = 40;

/// A file or folder that exists.
#[derive(Debug, Clone, PartialEq)]
pub struct Found {
    /// The path as Claude Code names it.
    pub path: Utf8PathBuf,
    /// The path with every link followed.
    pub real: Utf8PathBuf,
    pub is_dir: bool,
}

impl Found {
    /// Stands for a file whose path has no link on its way, or is not to be followed.
    pub fn real_file(path: &Utf8Path) -> Self {
        Self { path: path.to_owned(), real: path.to_owned(), is_dir: false }
    }
}

/// Why a path gives no text.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ReadFault {
    Absent,
    DeadLink,
    LinkLoop,
    NotAFile,
    NameNotUtf8,
    TooLarge { limit: u64 },
    TooMany { limit: usize },
    Io(io::ErrorKind),
}

/// How bytes become a `D`.
pub trait Parse<D>: Sync {
    const RELEVANT_PART: Option<PartHasher>;

    fn max_bytes(&self) -> u64;
    fn parse(&self, hash: u128, bytes: &[u8]) -> Arc<D>;
}

/// What the record can hold.
pub trait Parsed: Any + Send + Sync {}

impl<T: Any + Send + Sync> Parsed for T {}

pub struct Files<'a, P> {
    fs: &'a dyn FileSystem,
    pub parser: P,
    /// What the last load saw and still holds. Whatever isn't asked for again is dropped.
    earlier: Record,
    record: Record,
    /// When set, nothing exists outside this folder and the way to it.
    confined_to: Option<Utf8PathBuf>,
}

impl<'a, P: Copy> Files<'a, P> {
    pub fn new(fs: &'a dyn FileSystem, parser: P, earlier: Record) -> Self {
        let mut record = Record::empty(earlier.parser_key);
        record.paths.reserve(earlier.paths.len());
        Self { fs, parser, earlier, record, confined_to: None }
    }

    /// Adds to a record, and drops nothing from it.
    pub fn resume(fs: &'a dyn FileSystem, parser: P, record: Record) -> Self {
        Self { fs, parser, earlier: Record::default(), record, confined_to: None }
    }

    pub fn confine_to(&mut self, root: &Utf8Path) {
        self.confined_to = Some(root.to_owned());
    }

    pub fn into_record(self) -> Record {
        self.record
    }

    /// Follows an absolute path.
    pub fn find(&mut self, path: &Utf8Path) -> Result<Found, ReadFault> {
        let (real, is_dir) = self.follow(Utf8PathBuf::new(), path, &mut 0)?;
        Ok(Found { path: path.to_owned(), real, is_dir })
    }

    pub fn find_in(&mut self, dir: &Found, relative: &str) -> Result<Found, ReadFault> {
        let (real, is_dir) = self.follow(dir.real.clone(), relative.into(), &mut 0)?;
        Ok(Found { path: dir.path.join(relative), real, is_dir })
    }

    pub fn dir_in(&mut self, dir: &Found, relative: &str) -> Option<Found> {
        self.find_in(dir, relative).ok().filter(|found| found.is_dir)
    }

    /// The parsed file, or nothing for any fault.
    pub fn document_in<D: Parsed>(&mut self, dir: &Found, relative: &str) -> Option<Arc<D>>
    where
        P: Parse<D>,
    {
        let file = self.find_in(dir, relative).ok()?;
        self.document(&file).ok()
    }

    /// Where a link leads, whether or not anything is there.
    pub fn link_target(&mut self, link: &Utf8Path) -> Option<Utf8PathBuf> {
        let dir = self.find(link.parent()?).ok()?.real;
        let Stat::Link(target) = &self.seen(&dir.join(link.file_name()?)).stat else { return None };
        Some(ctxc_syntax::paths::normalized(&dir.join(target)))
    }

    pub fn is_executable(&mut self, file: &Found) -> bool {
        matches!(self.seen(&file.real).stat, Stat::File { stamp, .. } if stamp.executable)
    }

    /// The folder's entries, sorted by name.
    pub fn list(&mut self, dir: &Found) -> Result<Arc<[DirEntry]>, ReadFault> {
        let fs = self.fs;
        let seen = self.seen(&dir.real);
        if let Content::Listing(entries) = &seen.content {
            return Ok(entries.clone());
        }
        let listing = sorted_listing(fs, &dir.real).map_err(|error| error.kind());
        seen.content = listing.clone().map_or_else(Content::Failed, Content::Listing);
        listing.map_err(ReadFault::Io)
    }

    pub fn document<D: Parsed>(&mut self, file: &Found) -> Result<Arc<D>, ReadFault>
    where
        P: Parse<D>,
    {
        let fs = self.fs;
        let parser = self.parser;
        let seen = self.seen(&file.real);
        match held(seen) {
            Some(document) => Ok(document),
            None => keep(seen, read(fs, &parser, &file.real, &seen.stat)),
        }
    }

    /// Parses on all cores whichever of these files need it, ahead of [`Self::document`].
    pub fn preload<'f, D: Parsed>(&mut self, files: impl IntoIterator<Item = &'f Found>)
    where
        P: Parse<D>,
    {
        let mut missing = Vec::new();
        for file in files {
            let seen = self.seen(&file.real);
            if held::<D>(seen).is_none() && !matches!(seen.content, Content::TooLarge | Content::Failed(_)) {
                missing.push((&file.real, seen.stat.clone()));
            }
        }
        // A few edits aren't worth a thread.
        if missing.len() < 4 {
            return;
        }
        let fs = self.fs;
        let parser = self.parser;
        let results = parallel::map(&missing, |(path, stat)| read(fs, &parser, path, stat));
        for ((path, _), result) in missing.iter().zip(results) {
            // The fault comes up again when the document is asked for.
            let _ = keep(self.seen(path), result);
        }
    }

    /// What `work` makes of a text that is put together from files, taken from the last load if it had it.
    pub fn remembered<T: Parsed + Clone>(&mut self, text: &str, work: impl Fn(&str) -> T) -> T {
        let key = (TypeId::of::<T>(), xxh3_64(text.as_bytes()));
        let result = self.record.results.entry(key).or_insert_with(|| match self.earlier.results.remove(&key) {
            Some(earlier) => earlier,
            None => Arc::new(work(text)),
        });
        result.downcast_ref::<T>().expect("the type is in the key").clone()
    }

    fn seen(&mut self, real: &Utf8Path) -> &mut Seen {
        let key = real.as_str();
        if !self.record.paths.contains_key(key) {
            let (key, seen) = match self.earlier.paths.remove_entry(key) {
                Some(earlier) => earlier,
                None => (key.into(), Seen { stat: self.fs.stat(real), content: Content::Unread }),
            };
            self.record.paths.insert(key, seen);
        }
        self.record.paths.get_mut(key).expect("it was there or has just been added")
    }

    /// Walks one part at a time, so that every link and the first missing folder are recorded.
    fn follow(
        &mut self,
        mut real: Utf8PathBuf,
        path: &Utf8Path,
        hops: &mut usize,
    ) -> Result<(Utf8PathBuf, bool), ReadFault> {
        let mut is_dir = true;
        for part in path.components() {
            if !is_dir {
                return Err(ReadFault::Absent);
            }
            match part {
                Utf8Component::CurDir => {}
                Utf8Component::ParentDir => _ = real.pop(),
                Utf8Component::Prefix(_) | Utf8Component::RootDir => real.push(part),
                Utf8Component::Normal(name) => {
                    real.push(name);
                    (real, is_dir) = self.step(real, hops)?;
                }
            }
        }
        Ok((real, is_dir))
    }

    fn step(&mut self, mut path: Utf8PathBuf, hops: &mut usize) -> Result<(Utf8PathBuf, bool), ReadFault> {
        if self.confined_to.as_ref().is_some_and(|root| !path.starts_with(root) && !root.starts_with(&path)) {
            return Err(ReadFault::Absent);
        }
        match self.seen(&path).stat.clone() {
            Stat::Dir { .. } => Ok((path, true)),
            Stat::File { .. } | Stat::Special => Ok((path, false)),
            Stat::Absent if path.file_name().is_some_and(|name| name.contains('\u{fffd}')) => {
                Err(ReadFault::NameNotUtf8)
            }
            Stat::Absent => Err(ReadFault::Absent),
            Stat::Failed(kind) => Err(ReadFault::Io(kind)),
            Stat::Link(_) if *hops == MAX_LINK_HOPS => Err(ReadFault::LinkLoop),
            Stat::Link(target) => {
                *hops += 1;
                path.pop();
                match self.follow(path, &target, hops) {
                    Err(ReadFault::Absent) => Err(ReadFault::DeadLink),
                    result => result,
                }
            }
        }
    }
}

fn held<D: Parsed>(seen: &Seen) -> Option<Arc<D>> {
    let Content::Parsed { documents, .. } = &seen.content else {
        return None;
    };
    documents.iter().find_map(|document| document.clone().downcast().ok())
}

struct FreshRead<D> {
    hash: u128,
    relevant_part: Option<RelevantPart>,
    document: Arc<D>,
}

fn read<D: Parsed, P: Parse<D>>(
    fs: &dyn FileSystem,
    parser: &P,
    path: &Utf8Path,
    stat: &Stat,
) -> Result<FreshRead<D>, ReadFault> {
    let limit = parser.max_bytes();
    let too_large = ReadFault::TooLarge { limit };
    match stat {
        Stat::File { size, .. } if *size > limit => return Err(too_large),
        Stat::File { .. } => {}
        _ => return Err(ReadFault::NotAFile),
    }
    let bytes = fs.read(path, limit + 1).map_err(|error| ReadFault::Io(error.kind()))?;
    if bytes.len() as u64 > limit {
        return Err(too_large);
    }
    let hash = xxh3_128(&bytes);
    let relevant_part = P::RELEVANT_PART.map(|hasher| RelevantPart { hasher, hash: hasher(&bytes) });
    Ok(FreshRead { hash, relevant_part, document: parser.parse(hash, &bytes) })
}

fn keep<D: Parsed>(seen: &mut Seen, result: Result<FreshRead<D>, ReadFault>) -> Result<Arc<D>, ReadFault> {
    match (&result, &mut seen.content) {
        (_, Content::Torn) => {}
        (Ok(reading), Content::Parsed { hash, documents, .. }) if !documents.is_empty() && *hash != reading.hash => {
            seen.content = Content::Torn
        }
        (Ok(reading), Content::Parsed { relevant_part, documents, .. }) if !documents.is_empty() => {
            *relevant_part = None;
            documents.push(reading.document.clone());
        }
        (Ok(FreshRead { hash, relevant_part, document }), content) => {
            *content = Content::Parsed { hash: *hash, relevant_part: *relevant_part, documents: vec![document.clone()] }
        }
        (Err(ReadFault::Io(kind)), content) => *content = Content::Failed(*kind),
        (Err(ReadFault::TooLarge { .. }), content) => *content = Content::TooLarge,
        (Err(_), _) => {}
    }
    result.map(|reading| reading.document)
}
