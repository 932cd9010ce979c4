//! Counts once what several transcripts hold, as a fork and its parent do.

use rustc_hash::FxHashMap;

/// Only the ids that occur more than once are kept, each with the amounts counted for it so far.
pub(super) struct Repeats(FxHashMap<u64, Option<[u32; 2]>>);

pub(super) struct Sighting {
    pub is_first: bool,
    /// What its amounts add. A copy made in the middle of a reply has less than the whole.
    pub more: [usize; 2],
}

impl Repeats {
    pub fn among(ids: impl Iterator<Item = u64>) -> Self {
        let mut ids: Vec<_> = ids.collect();
        ids.sort_unstable();
        Self(ids.array_windows().filter(|[a, b]| a == b).map(|[id, _]| (*id, None)).collect())
    }

    pub fn see(&mut self, id: u64, amounts: [u32; 2]) -> Sighting {
        let larger = |counted: [u32; 2]| [0, 1].map(|side| counted[side].max(amounts[side]));
        let earlier = self.0.get_mut(&id).and_then(|counted| counted.replace(larger(counted.unwrap_or_default())));
        let counted = earlier.unwrap_or_default();
        Sighting {
            is_first: earlier.is_none(),
            more: [0, 1].map(|side| amounts[side].saturating_sub(counted[side]) as usize),
        }
    }
}
