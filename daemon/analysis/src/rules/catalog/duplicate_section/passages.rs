//! Sections and paragraphs, fingerprinted so that near copies can be found.

use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::parse::lines::Lines;
use crate::parse::outline::Block;
use crate::parse::script::{is_han, is_kana};
use crate::parse::{sections, tokens};
use crate::rules::prelude::*;

/// Shorter text is too likely to be the same by chance.
pub(super) const MIN_TOKENS: usize = 25;
const WORDS_PER_SHINGLE: usize = 3;

/// For each of a file's sections, its whole body and then its blocks if it has several. Only those
/// long enough to count.
#[derive(Serialize, Deserialize)]
pub(super) struct Passages(pub Vec<Vec<Passage>>);

#[derive(Serialize, Deserialize)]
pub(super) struct Passage {
    pub lines: Lines,
    pub tokens: usize,
    /// Hashes of every run of three words, sorted.
    pub shingles: Vec<u32>,
}

impl Fact for Passages {
    const OF: &[ReadAs] = &[ReadAs::Instructions];

    fn read(prose: &Prose) -> Self {
        let of_section = |blocks: Vec<&Block>| {
            let body = if blocks[0].is_heading() { &blocks[1..] } else { &blocks };
            let mut parts = vec![body];
            if body.len() > 1 {
                parts.extend(body.chunks(1));
            }
            parts.into_iter().filter_map(|part| passage(prose, part)).collect()
        };
        Self(sections::blocks_by_section(prose).into_iter().map(of_section).collect())
    }
}

fn passage(prose: &Prose, blocks: &[&Block]) -> Option<Passage> {
    let text = sections::text_of(prose, blocks).replace('\r', "");
    let tokens = tokens::count(&text);
    if tokens < MIN_TOKENS {
        return None;
    }
    Some(Passage { lines: sections::lines_of(prose, blocks), tokens, shingles: shingles(&text) })
}

fn shingles(text: &str) -> Vec<u32> {
    let text = text.to_lowercase();
    // Japanese and Chinese have no spaces, so each character stands for a word.
    let words =
        text.split(|c: char| !c.is_alphanumeric()).flat_map(|word| word.split_inclusive(|c| is_han(c) || is_kana(c)));
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    let hash = |run: &[&str]| run.iter().fold(0, |seed, word| xxh3_64_with_seed(word.as_bytes(), seed)) as u32;
    let mut hashes: Vec<_> = words.windows(WORDS_PER_SHINGLE).map(hash).collect();
    hashes.sort_unstable();
    hashes.dedup();
    hashes
}
