//! Passages that repeat one in an earlier file.

use ctxc_syntax::text::lines::Lines;
use rustc_hash::FxHashMap;

use super::passages::{MIN_TOKENS, Passage, Passages};

/// Of the shorter passage's word runs. One changed word in thirty leaves about 90%.
const SHARED_PERCENT: usize = 78;
const ALL_PERCENT: usize = 93;
/// Word runs from which a passage counts even when it is only part of the other. A command or a
/// name can stand inside any sentence.
const MIN_EXCERPT: usize = 16;
/// A run of words in this many passages is a stock phrase. Skipping it keeps the search linear.
const MAX_HOLDERS: usize = 32;

/// Where a passage stands.
#[derive(Clone, Copy)]
pub(super) struct Occurrence {
    /// Positions among the shared instructions, and among that file's sections.
    pub file: usize,
    pub section: usize,
    pub lines: Lines,
    /// It is all of its section but the heading.
    pub is_whole_body: bool,
    pub is_code: bool,
    /// The same for the same words.
    pub fingerprint: u32,
}

#[derive(Clone, Copy)]
pub(super) struct Duplicate {
    pub copy: Occurrence,
    pub original: Occurrence,
    pub tokens: usize,
    /// The copy has next to no words of its own.
    pub is_all: bool,
}

/// In order.
pub(super) fn find(files: impl Iterator<Item = (usize, Passages)>) -> Vec<Duplicate> {
    let (mut index, mut duplicates) = (Index::default(), Vec::new());
    for (file, Passages(sections)) in files {
        let mut fresh = Vec::new();
        for (section, passages) in sections.iter().enumerate() {
            let Some((whole, parts)) = passages.split_first() else { continue };
            let located = |passage: &Passage| Occurrence {
                file,
                section,
                lines: passage.lines,
                is_whole_body: passage.lines == whole.lines,
                is_code: passage.is_code,
                fingerprint: passage.shingles.iter().fold(0, |all, shingle| all ^ shingle),
            };
            let of_whole = index.original_of(located(whole), whole);
            if of_whole.is_some_and(|duplicate| duplicate.tokens * 100 >= whole.tokens * SHARED_PERCENT) {
                duplicates.extend(of_whole);
                continue;
            }
            let known = duplicates.len();
            fresh.push((located(whole), whole));
            for part in parts {
                match index.original_of(located(part), part) {
                    Some(duplicate) => duplicates.push(duplicate),
                    None => fresh.push((located(part), part)),
                }
            }
            if duplicates.len() == known {
                duplicates.extend(of_whole);
            }
        }
        fresh.into_iter().for_each(|(occurrence, passage)| index.add(occurrence, passage));
    }
    duplicates
}

#[derive(Default)]
struct Index {
    /// Each with the number of its shingles.
    originals: Vec<(Occurrence, usize)>,
    holders: FxHashMap<u32, Vec<usize>>,
}

impl Index {
    fn add(&mut self, occurrence: Occurrence, passage: &Passage) {
        for &shingle in &passage.shingles {
            let holders = self.holders.entry(shingle).or_default();
            if holders.len() < MAX_HOLDERS {
                holders.push(self.originals.len());
            }
        }
        self.originals.push((occurrence, passage.shingles.len()));
    }

    fn original_of(&self, copy: Occurrence, passage: &Passage) -> Option<Duplicate> {
        let size = passage.shingles.len();
        let mut shared = FxHashMap::<usize, usize>::default();
        for &holder in passage.shingles.iter().filter_map(|shingle| self.holders.get(shingle)).flatten() {
            *shared.entry(holder).or_default() += 1;
        }
        let size_of = |holder: usize| self.originals[holder].1;
        let close = shared.into_iter().filter(|&(holder, count)| {
            let (shorter, longer) = (size.min(size_of(holder)), size.max(size_of(holder)));
            count * 100 >= if shorter >= MIN_EXCERPT { shorter } else { shorter.midpoint(longer) } * SHARED_PERCENT
        });
        // The tightest match, so that a paragraph is paired with a paragraph and not its section.
        let (holder, count) = close.min_by_key(|&(holder, count)| (size + size_of(holder) - 2 * count, holder))?;
        let (original, _) = self.originals[holder];
        let tokens = passage.tokens * count / size;
        (tokens * 100 >= MIN_TOKENS * SHARED_PERCENT).then_some(Duplicate {
            copy,
            original,
            tokens,
            is_all: count * 100 >= size * ALL_PERCENT,
        })
    }
}
