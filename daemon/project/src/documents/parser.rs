//! What a document is a function of, besides its bytes.

use std::any::Any;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use xxhash_rust::xxh3::Xxh3Default;

use super::cache::{Cache, Storage};
use super::facts::Scanners;
use crate::claude::ClaudeCode;
use crate::fs::{self, FileSystem, MAX_BYTES, Parse, PartHasher, Record};

/// What is known about a file from its bytes alone. Parsing never fails.
pub trait Document: Any + Send + Sync + Sized {
    /// How it is kept across restarts. `None` for files that are cheap to read or private.
    const STORAGE: Option<Storage<Self>> = None;
    /// Set for a file that changes all the time in parts that don't matter.
    const RELEVANT_PART: Option<PartHasher> = None;

    fn max_bytes(_: &ClaudeCode) -> u64 {
        MAX_BYTES
    }

    fn parse(bytes: &[u8], parser: &Parser) -> Self;
}

pub type Files<'a> = fs::Files<'a, Parser<'a>>;

#[derive(Clone, Copy)]
pub struct Parser<'a> {
    pub claude: &'static ClaudeCode,
    pub(super) scanners: &'a Scanners,
    cache: &'a Cache,
    /// A hash of all that can make the same bytes give another document.
    key: u64,
}

impl<'a> Parser<'a> {
    pub fn new(cache: &'a Cache, claude: &'static ClaudeCode, scanners: &'a Scanners) -> Self {
        let mut key = Xxh3Default::new();
        claude.hash(&mut key);
        for list in [&scanners.at_parsing, &scanners.on_request] {
            list.len().hash(&mut key);
            for scanner in list {
                (scanner.name)().hash(&mut key);
            }
        }
        Self { claude, scanners, cache, key: key.finish() }
    }

    /// Starts a load. `earlier` is what the last load saw, revalidated.
    pub fn files(self, fs: &'a dyn FileSystem, earlier: Record) -> Files<'a> {
        Files::new(fs, self, earlier.for_parser(self.key))
    }
}

impl<D: Document> Parse<D> for Parser<'_> {
    const RELEVANT_PART: Option<PartHasher> = D::RELEVANT_PART;

    fn max_bytes(&self) -> u64 {
        D::max_bytes(self.claude)
    }

    fn parse(&self, hash: u128, bytes: &[u8]) -> Arc<D> {
        self.cache.document(hash ^ u128::from(self.key), D::STORAGE, || D::parse(bytes, self))
    }
}
