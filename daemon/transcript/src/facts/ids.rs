//! Ids for what happened, which are the same in every transcript that holds a copy of the row.

use xxhash_rust::xxh3::Xxh3Default;

use crate::row::TranscriptRow;
use crate::thing::{Sort, Thing};

/// Ids are stored, so this must give the same in every release.
pub(super) fn stable_id(parts: &[&str]) -> u64 {
    let mut hasher = Xxh3Default::new();
    for part in parts {
        hasher.update(part.as_bytes());
        hasher.update(&[0]);
    }
    hasher.digest()
}

pub(super) fn row_id<'r>(row: &'r TranscriptRow) -> &'r str {
    row.uuid.as_deref().or(row.timestamp.as_deref()).unwrap_or_default()
}

/// Returns the id of a use. `occasion` is the id of a call or a row.
pub(crate) fn use_id(occasion: &str, thing: &Thing) -> u64 {
    // A call starts one agent at most, so the id of the call finds it.
    stable_id(&[occasion, if thing.sort == Sort::Agent { "" } else { &thing.name }])
}
