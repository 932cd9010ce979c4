//! The search for passages that repeat one in an earlier file. A shingle is the hash of a run of words.

use ctxc_syntax::text::lines::Lines;
use rustc_hash::FxHashMap;

use super::passages::{HashedPassage, MIN_TOKENS, Passages};

/// The share of shingles that two passages must have in common. One changed word in thirty leaves about 90%.
const SHARED_PERCENT: usize = 78;
/// A copy that shares this much has next to no words of its own.
const VERBATIM_PERCENT: usize = 93;
/// With this many shingles, a passage counts even when it is only a part of the other. Anything shorter may be a
/// command or a name, which can stand inside any sentence.
const MIN_EXCERPT_SHINGLES: usize = 16;
/// A shingle in this many passages is a stock phrase. Noting no more of them keeps the search linear.
const MAX_HOLDERS: usize = 32;

/// Where a passage stands.
#[derive(Clone, Copy)]
pub(super) struct Occurrence {
    /// The file's position among the shared instructions.
    pub file: usize,
    /// The section's position in that file.
    pub section: usize,
    pub lines: Lines,
    /// Whether the passage is all of its section but the heading.
    pub is_whole_body: bool,
    pub is_code: bool,
    /// A hash of the passage's words, which keeps a fix's id the same when lines move.
    pub fingerprint: u32,
}

#[derive(Clone, Copy)]
pub(super) struct Duplicate {
    pub copy: Occurrence,
    pub original: Occurrence,
    /// How many of the copy's tokens repeat the original.
    pub tokens: usize,
    pub is_nearly_verbatim: bool,
}

/// Returns the copies in the order of their files and sections. Each file comes with its position.
pub(super) fn find(files: impl Iterator<Item = (usize, Passages)>) -> Vec<Duplicate> {
    let mut index = PassageIndex::default();
    let mut duplicates = Vec::new();
    for (file, Passages(sections)) in files {
        // A file's passages join the index only at its end, so that repeats within one file don't count.
        let mut originals = Vec::new();
        for (section, passages) in sections.iter().enumerate() {
            let Some((body, blocks)) = passages.split_first() else { continue };
            let body_at = occurrence(file, section, body, body);
            let body_duplicate = index.duplicate(body_at, body);
            if body_duplicate.is_some_and(|duplicate| duplicate.tokens * 100 >= body.tokens * SHARED_PERCENT) {
                duplicates.extend(body_duplicate);
                continue;
            }
            originals.push((body_at, body));

            let found_before = duplicates.len();
            for block in blocks {
                let block_at = occurrence(file, section, block, body);
                match index.duplicate(block_at, block) {
                    Some(duplicate) => duplicates.push(duplicate),
                    None => originals.push((block_at, block)),
                }
            }
            // A body that is only partly a copy is reported if none of its blocks shows the place more exactly.
            if duplicates.len() == found_before {
                duplicates.extend(body_duplicate);
            }
        }
        for (at, passage) in originals {
            index.add(at, passage);
        }
    }
    duplicates
}

fn occurrence(file: usize, section: usize, passage: &HashedPassage, body: &HashedPassage) -> Occurrence {
    Occurrence {
        file,
        section,
        lines: passage.lines,
        is_whole_body: passage.lines == body.lines,
        is_code: passage.is_code,
        fingerprint: passage.shingles.iter().fold(0, |all, shingle| all ^ shingle),
    }
}

/// The passages of the files that have been searched.
#[derive(Default)]
struct PassageIndex {
    originals: Vec<IndexedPassage>,
    /// For each shingle, the positions in `originals` of the passages that have it.
    holders: FxHashMap<u32, Vec<usize>>,
}

struct IndexedPassage {
    at: Occurrence,
    shingle_count: usize,
}

impl PassageIndex {
    fn add(&mut self, at: Occurrence, passage: &HashedPassage) {
        for &shingle in &passage.shingles {
            let holders = self.holders.entry(shingle).or_default();
            if holders.len() < MAX_HOLDERS {
                holders.push(self.originals.len());
            }
        }
        self.originals.push(IndexedPassage { at, shingle_count: passage.shingles.len() });
    }

    /// Pairs the passage with the original that it repeats, if there is one.
    fn duplicate(&self, copy: Occurrence, passage: &HashedPassage) -> Option<Duplicate> {
        let size = passage.shingles.len();
        let mut shared_by_holder = self.count_shared_shingles(passage);
        shared_by_holder.retain(|&holder, shared| are_alike(size, self.originals[holder].shingle_count, *shared));
        // The fewest differing shingles win, so that a paragraph is paired with a paragraph and not with its section.
        let (holder, shared) = shared_by_holder
            .into_iter()
            .min_by_key(|&(holder, shared)| (size + self.originals[holder].shingle_count - 2 * shared, holder))?;
        let tokens = passage.tokens * shared / size;
        if tokens * 100 < MIN_TOKENS * SHARED_PERCENT {
            return None;
        }
        let is_nearly_verbatim = shared * 100 >= size * VERBATIM_PERCENT;
        Some(Duplicate { copy, original: self.originals[holder].at, tokens, is_nearly_verbatim })
    }

    /// Returns how many shingles the passage shares with each original, by that original's position.
    fn count_shared_shingles(&self, passage: &HashedPassage) -> FxHashMap<usize, usize> {
        let mut counts = FxHashMap::default();
        for shingle in &passage.shingles {
            let Some(holders) = self.holders.get(shingle) else { continue };
            for &holder in holders {
                *counts.entry(holder).or_default() += 1;
            }
        }
        counts
    }
}

/// Whether two passages with so many shingles, of which `shared` are in both, count as the same text.
fn are_alike(size: usize, other_size: usize, shared: usize) -> bool {
    let shorter = size.min(other_size);
    let compared_size = if shorter >= MIN_EXCERPT_SHINGLES { shorter } else { size.midpoint(other_size) };
    shared * 100 >= compared_size * SHARED_PERCENT
}
