//! Sections and paragraphs, fingerprinted so that near copies can be found.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::lines::Lines;
use super::outline::{Block, BlockKind, Outline, Span, comments_in};
use super::script::{is_han, is_kana};
use super::source::Source;
use super::tokens;

/// Shorter text is too likely to be the same by chance.
pub(crate) const MIN_TOKENS: usize = 25;
const WORDS_PER_SHINGLE: usize = 3;

/// A heading and what follows, up to the next heading of any level.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Section {
    /// Empty, with level 0, for text above the first heading.
    pub title: String,
    pub level: u8,
    /// With the heading.
    pub lines: Lines,
    pub tokens: usize,
    /// The whole body first, then its blocks if it has several. Only those long enough to count.
    pub passages: Vec<Passage>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Passage {
    pub lines: Lines,
    pub tokens: usize,
    /// Hashes of every run of three words, sorted.
    pub shingles: Vec<u32>,
}

pub(crate) fn sections(source: &Source, outline: &Outline) -> Vec<Section> {
    let text = &*source.text;
    let is_comment = |block: &Block| block.kind == BlockKind::Html && !comments_in(text, &block.span).is_empty();
    let blocks: Vec<_> = outline.blocks.iter().filter(|block| !is_comment(block)).collect();
    let mut titles = outline.headings(text).map(|(_, _, title)| title);
    let joined = |blocks: &[&Block]| {
        blocks.iter().map(|block| text[block.span.clone()].trim_end()).collect::<Vec<_>>().join("\n\n")
    };
    let passage = |blocks: &[&Block]| {
        let (span, text) = (extent(blocks)?, joined(blocks).replace('\r', ""));
        let tokens = tokens::count(&text);
        (tokens >= MIN_TOKENS).then(|| Passage { lines: source.lines_of(&span), tokens, shingles: shingles(&text) })
    };
    let section = |blocks: &[&Block]| {
        let (level, title, body) = match blocks[0].kind {
            BlockKind::Heading(level) => (level, titles.next()?, &blocks[1..]),
            _ => (0, "", blocks),
        };
        let parts = body.chunks(1).filter(|_| body.len() > 1);
        Some(Section {
            title: title.to_owned(),
            level,
            lines: source.lines_of(&extent(blocks)?),
            tokens: tokens::count(&joined(blocks)),
            passages: [body].into_iter().chain(parts).filter_map(passage).collect(),
        })
    };
    blocks.chunk_by(|_, next| !matches!(next.kind, BlockKind::Heading(_))).filter_map(section).collect()
}

fn extent(blocks: &[&Block]) -> Option<Span> {
    Some(blocks.first()?.span.start..blocks.last()?.span.end)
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
