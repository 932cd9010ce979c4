//! A file in sections: each heading with what follows, up to the next heading of any level.

use serde::{Deserialize, Serialize};

use super::outline::{Block, BlockKind, comments_in};
use super::prose::Prose;
use crate::text::lines::Lines;
use crate::tokens;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Section {
    /// Empty, with level 0, for text above the first heading.
    pub title: String,
    pub level: u8,
    /// With the heading.
    pub lines: Lines,
    pub tokens: usize,
}

pub fn find(prose: &Prose) -> Vec<Section> {
    let mut headings = prose.outline.headings(&prose.source.text);
    let section = |blocks: Vec<&Block>| {
        let heading = if blocks[0].is_heading() { headings.next() } else { None };
        let (level, title) = heading.map_or((0, ""), |(level, _, title)| (level, title));
        let tokens = tokens::count(&text_of(prose, &blocks));
        Section { title: title.to_owned(), level, lines: lines_of(prose, &blocks), tokens }
    };
    blocks_by_section(prose).into_iter().map(section).collect()
}

/// Less comments. No section is empty.
pub fn blocks_by_section<'p>(prose: &'p Prose) -> Vec<Vec<&'p Block>> {
    let is_comment =
        |block: &Block| block.kind == BlockKind::Html && !comments_in(&prose.source.text, &block.span).is_empty();
    let blocks: Vec<_> = prose.outline.blocks.iter().filter(|block| !is_comment(block)).collect();
    blocks.chunk_by(|_, next| !next.is_heading()).map(<[_]>::to_vec).collect()
}

pub fn text_of(prose: &Prose, blocks: &[&Block]) -> String {
    blocks.iter().map(|block| prose.source.text[block.span.clone()].trim_end()).collect::<Vec<_>>().join("\n\n")
}

/// Of at least one block.
pub fn lines_of(prose: &Prose, blocks: &[&Block]) -> Lines {
    prose.source.lines_of(&(blocks[0].span.start..blocks[blocks.len() - 1].span.end))
}
