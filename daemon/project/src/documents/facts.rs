//! What rules learn from a file's text.
//!
//! Bodies are not kept in memory, so a rule that reads one names a [`Fact`]. Those that every status needs are worked
//! out when the file is parsed, and the others [on request](super::requested_facts). Nothing here knows what any
//! fact means.

use std::any::type_name;
use std::sync::{Arc, OnceLock};

use ctxc_syntax::markdown::prose::{Prose, ReadAs};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

pub trait Fact: Serialize + DeserializeOwned {
    /// The kinds of file that can have it.
    const KINDS: &[ReadAs];

    fn read(prose: &Prose) -> Self;
}

/// Reads one [`Fact`] from some kinds of file. The fact's type is erased, so that scanners fit in one list.
pub struct Scanner {
    pub name: fn() -> &'static str,
    kinds: &'static [ReadAs],
    scan: fn(&Prose) -> Vec<u8>,
}

impl Scanner {
    pub const fn new<F: Fact>() -> Self {
        Self { name: type_name::<F>, kinds: F::KINDS, scan: |prose| encoded(&F::read(prose)) }
    }

    pub fn id(&self) -> FactId {
        id((self.name)())
    }
}

type FactId = [u8; 4];

/// Which facts are worked out, and when.
#[derive(Default)]
pub struct Scanners {
    pub at_parsing: Vec<&'static Scanner>,
    pub on_request: Vec<&'static Scanner>,
}

impl Scanners {
    pub(super) fn read_at_parsing(&self, prose: &Prose) -> Facts {
        Facts::read(prose, &self.at_parsing, Vec::new())
    }

    pub(super) fn read_on_request(&self, prose: &Prose) -> Facts {
        let earlier = self.at_parsing.iter().filter(|scanner| scanner.kinds.contains(&prose.read_as));
        Facts::read(prose, &self.on_request, earlier.map(|scanner| scanner.id()).collect())
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Facts {
    /// Each fact's id and then its bytes. They stay encoded, which takes a fraction of the memory.
    encoded: Box<[u8]>,
    /// The hash of the text that they were read from.
    text_hash: u64,
    /// The facts that were read from the same text on request.
    #[serde(skip)]
    requested: OnceLock<Arc<Facts>>,
}

impl Facts {
    /// Reads each fact once, and none that is `known`.
    fn read(prose: &Prose, scanners: &[&Scanner], mut known: Vec<FactId>) -> Self {
        let mut all = Vec::new();
        for scanner in scanners.iter().filter(|scanner| scanner.kinds.contains(&prose.read_as)) {
            let id = scanner.id();
            if !known.contains(&id) {
                known.push(id);
                all.extend(encoded(&(id, (scanner.scan)(prose))));
            }
        }
        Self { encoded: all.into(), text_hash: xxh3_64(prose.source.text.as_bytes()), requested: OnceLock::new() }
    }

    /// Panics unless the running rule lists `F` among its needs, which that rule's examples would show.
    pub fn get<F: Fact>(&self) -> F {
        let id = id(type_name::<F>());
        let Some(bytes) = self.bytes(id).or_else(|| self.requested.get()?.bytes(id)) else {
            panic!("{} was not read from this file", type_name::<F>())
        };
        postcard::from_bytes(bytes).expect("this build encoded it")
    }

    /// Whether a fact that is read at parsing came out the same for another text.
    pub fn agrees_with(&self, other: &Self, scanner: &Scanner) -> bool {
        self.bytes(scanner.id()) == other.bytes(scanner.id())
    }

    pub(super) fn has_requested(&self) -> bool {
        self.requested.get().is_some()
    }

    /// Says whether it took them, which it does only if they are from the same text.
    pub(super) fn add_requested(&self, requested: &Arc<Self>) -> bool {
        if self.text_hash != requested.text_hash {
            return false;
        }
        self.requested.get_or_init(|| requested.clone());
        true
    }

    fn bytes(&self, wanted: FactId) -> Option<&[u8]> {
        let mut rest = &*self.encoded;
        while let Ok(((id, bytes), after)) = postcard::take_from_bytes::<(FactId, &[u8])>(rest) {
            if id == wanted {
                return Some(bytes);
            }
            rest = after;
        }
        None
    }
}

fn id(name: &str) -> FactId {
    (xxh3_64(name.as_bytes()) as u32).to_le_bytes()
}

fn encoded(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("facts are plain data")
}
