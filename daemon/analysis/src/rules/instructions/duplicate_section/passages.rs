//! Sections and paragraphs, fingerprinted so that near copies can be found.

use ctxc_syntax::markdown::outline::Block;
use ctxc_syntax::markdown::sections;
use ctxc_syntax::text::lines::Lines;
use ctxc_syntax::tokens;

use crate::fix::pointer::is_pointer;
use crate::prose::shingles::shingles;
use crate::rules::prelude::*;

/// Text with fewer tokens than this is too likely to be the same by chance.
pub(super) const MIN_TOKENS: usize = 25;

/// For each of a file's sections, its whole body and then its blocks if it has several. Short ones are left out.
#[derive(Serialize, Deserialize)]
pub(super) struct Passages(pub Vec<Vec<HashedPassage>>);

#[derive(Serialize, Deserialize)]
pub(super) struct HashedPassage {
    pub lines: Lines,
    pub tokens: usize,
    /// Whether most of the passage is fenced code.
    pub is_code: bool,
    pub shingles: Vec<u32>,
}

impl Fact for Passages {
    const KINDS: &[ReadAs] = &[ReadAs::Instructions];

    fn read(prose: &Prose) -> Self {
        Self(sections::blocks_by_section(prose).iter().map(|blocks| section_passages(prose, blocks)).collect())
    }
}

fn section_passages(prose: &Prose, blocks: &[&Block]) -> Vec<HashedPassage> {
    let body = if blocks[0].is_heading() { &blocks[1..] } else { blocks };
    let mut own_text = body.to_vec();
    own_text.retain(|block| !only_leads_elsewhere(prose.source.text[block.span.clone()].trim()));

    let mut passages = Vec::from_iter(passage(prose, &own_text));
    if body.len() > 1 {
        for block in own_text {
            passages.extend(passage(prose, &[block]));
        }
    }
    passages
}

/// Returns `None` if the blocks are too short to count.
fn passage(prose: &Prose, blocks: &[&Block]) -> Option<HashedPassage> {
    let text = sections::joined_text(prose, blocks).replace('\r', "");
    let tokens = tokens::count(&text);
    if tokens < MIN_TOKENS {
        return None;
    }
    let fenced = blocks.iter().filter(|block| prose.outline.in_fence(block.span.start));
    let fenced_bytes: usize = fenced.map(|block| block.span.len()).sum();
    Some(HashedPassage {
        lines: sections::block_lines(prose, blocks),
        tokens,
        is_code: fenced_bytes * 2 > text.len(),
        shingles: shingles(&text),
    })
}

/// Whether the block is a pointer to moved text or a list of imports. Pointers are alike by design, and the same
/// imports may lead to other files from each folder.
fn only_leads_elsewhere(block: &str) -> bool {
    is_pointer(block) || pattern!(r"\A(?:\s*(?:[-*+] )?@\S+)+\z").is_match(block)
}
