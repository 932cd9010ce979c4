//! Fingerprints of a text, by which near copies are found.

use ctxc_syntax::text::writing_system::{is_han, is_kana};
use xxhash_rust::xxh3::xxh3_64_with_seed;

const WORDS_PER_SHINGLE: usize = 3;

/// Returns the hash of every run of three words, sorted and without repeats.
pub(crate) fn shingles(text: &str) -> Vec<u32> {
    let text = text.to_lowercase();
    let words: Vec<_> = words(&text).collect();
    let mut hashes: Vec<_> = words.windows(WORDS_PER_SHINGLE).map(hash_words).collect();
    hashes.sort_unstable();
    hashes.dedup();
    hashes
}

fn hash_words(words: &[&str]) -> u32 {
    words.iter().fold(0, |seed, word| xxh3_64_with_seed(word.as_bytes(), seed)) as u32
}

/// Splits text into words. Japanese and Chinese have no spaces, so there each character stands for a word.
pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> {
    let runs = text.split(|c: char| !c.is_alphanumeric());
    runs.flat_map(|run| run.split_inclusive(|c| is_han(c) || is_kana(c))).filter(|word| !word.is_empty())
}
