//! What rules learn from a file's text.
//!
//! Bodies are not kept in memory, so a rule that reads one names a [`Fact`]. It is worked out when the
//! file is parsed, and cached with the document. Nothing here knows what any fact means.

use std::any::type_name;

use ctxc_syntax::markdown::prose::{Prose, ReadAs};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

pub trait Fact: Serialize + DeserializeOwned {
    /// The files that have it.
    const OF: &[ReadAs];

    fn read(prose: &Prose) -> Self;
}

/// A [`Fact`] with its type erased.
pub struct Scanner {
    pub name: fn() -> &'static str,
    of: &'static [ReadAs],
    scan: fn(&Prose) -> Vec<u8>,
}

impl Scanner {
    pub const fn new<F: Fact>() -> Self {
        Self { name: type_name::<F>, of: F::OF, scan: |prose| encoded(&F::read(prose)) }
    }

    pub fn id(&self) -> [u8; 4] {
        id((self.name)())
    }
}

/// Each fact's id and then its bytes. They stay encoded, which takes a fraction of the memory.
#[derive(Debug, Serialize, Deserialize)]
pub struct Facts(Box<[u8]>);

impl Facts {
    pub(super) fn read(prose: &Prose, scanners: &[&Scanner]) -> Self {
        let wanted = scanners.iter().filter(|scanner| scanner.of.contains(&prose.read_as));
        Self(wanted.flat_map(|scanner| encoded(&(scanner.id(), (scanner.scan)(prose)))).collect())
    }

    /// Panics unless some rule lists `F` in its `facts`, which that rule's examples would show.
    pub fn get<F: Fact>(&self) -> F {
        let (wanted, mut rest) = (id(type_name::<F>()), &*self.0);
        while let Ok(((id, bytes), after)) = postcard::take_from_bytes::<([u8; 4], &[u8])>(rest) {
            if id == wanted {
                return postcard::from_bytes(bytes).expect("this build encoded it");
            }
            rest = after;
        }
        panic!("{} was not read from this file", type_name::<F>())
    }
}

fn id(name: &str) -> [u8; 4] {
    (xxh3_64(name.as_bytes()) as u32).to_le_bytes()
}

fn encoded(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("facts are plain data")
}
