//! A file in sections: each heading with what follows, up to the next heading of any level.

use serde::{Deserialize, Serialize};

use super::outline::{Block, BlockKind, comments_in};
use super::prose::Prose;
use crate::text::lines::Lines;
use crate::tokens;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct MarkdownSection {
    /// The title is empty, and the level is 0, for text above the first heading.
    pub title: String,
    pub level: u8,
    /// The section's lines, its heading included.
    pub lines: Lines,
    pub tokens: usize,
}

pub fn find(prose: &Prose) -> Vec<MarkdownSection> {
    let mut headings = prose.outline.headings(&prose.source.text);
    let mut sections = Vec::new();
    for blocks in blocks_by_section(prose) {
        let heading = if blocks[0].is_heading() { headings.next() } else { None };
        let (level, title) = heading.map_or((0, ""), |(level, _, title)| (level, title));
        let tokens = tokens::count(&joined_text(prose, &blocks));
        sections.push(MarkdownSection { title: title.to_owned(), level, lines: block_lines(prose, &blocks), tokens });
    }
    sections
}

/// Returns the blocks of each section, without comments. No section is empty.
pub fn blocks_by_section<'p>(prose: &'p Prose) -> Vec<Vec<&'p Block>> {
    let blocks: Vec<_> = prose.outline.blocks.iter().filter(|block| !is_comment(prose, block)).collect();
    blocks.chunk_by(|_, next| !next.is_heading()).map(<[_]>::to_vec).collect()
}

fn is_comment(prose: &Prose, block: &Block) -> bool {
    block.kind == BlockKind::Html && !comments_in(&prose.source.text, &block.span).is_empty()
}

pub fn joined_text(prose: &Prose, blocks: &[&Block]) -> String {
    blocks.iter().map(|block| prose.source.text[block.span.clone()].trim_end()).collect::<Vec<_>>().join("\n\n")
}

/// Returns the lines from the first block to the last. There must be at least one.
pub fn block_lines(prose: &Prose, blocks: &[&Block]) -> Lines {
    prose.source.lines_of(&(blocks[0].span.start..blocks[blocks.len() - 1].span.end))
}
