//! Counts once what several transcripts hold, as a fork and its parent do.

use rustc_hash::FxHashMap;

/// Bounds the memory.
const IDS_AT_ONCE: usize = 500_000;

/// Only the ids that occur more than once are kept, each with the amounts counted for it so far.
pub(super) struct Repeats(FxHashMap<u64, Option<[u32; 2]>>);

pub(super) struct Sighting {
    pub is_first: bool,
    /// What its amounts add. A copy made in the middle of a reply has less than the whole.
    pub more: [usize; 2],
}

impl Repeats {
    pub fn among(ids: impl Iterator<Item = u64> + Clone) -> Self {
        let (passes, mut repeated) = (ids.clone().count().div_ceil(IDS_AT_ONCE) as u64, FxHashMap::default());
        for pass in 0..passes {
            let mut some: Vec<_> = ids.clone().filter(|id| id % passes == pass).collect();
            some.sort_unstable();
            repeated.extend(some.array_windows().filter(|[a, b]| a == b).map(|[id, _]| (*id, None)));
        }
        Self(repeated)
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

#[test]
fn every_repeat_is_found_however_many_passes_it_takes() {
    let repeats = Repeats::among((0..IDS_AT_ONCE as u64).chain([4, 7, 7]));
    assert_eq!(repeats.0, [(4, None), (7, None)].into_iter().collect());
}
