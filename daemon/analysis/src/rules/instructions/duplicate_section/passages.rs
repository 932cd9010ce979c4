//! Sections and paragraphs, fingerprinted so that near copies can be found.

use ctxc_syntax::markdown::outline::Block;
use ctxc_syntax::markdown::sections;
use ctxc_syntax::text::lines::Lines;
use ctxc_syntax::tokens;

use crate::fix::pointer::is_pointer;
use crate::prose::shingles::shingles;
use crate::rules::prelude::*;

/// Shorter text is too likely to be the same by chance.
pub(super) const MIN_TOKENS: usize = 25;

/// For each of a file's sections, its whole body and then its blocks if it has several. Only those
/// long enough to count.
#[derive(Serialize, Deserialize)]
pub(super) struct Passages(pub Vec<Vec<Passage>>);

#[derive(Serialize, Deserialize)]
pub(super) struct Passage {
    pub lines: Lines,
    pub tokens: usize,
    /// Most of it is fenced.
    pub is_code: bool,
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
    let is_own_text = |block: &&Block| !only_leads_elsewhere(prose.source.text[block.span.clone()].trim());
    let blocks = &blocks.iter().copied().filter(is_own_text).collect::<Vec<_>>();
    let text = sections::text_of(prose, blocks).replace('\r', "");
    let tokens = tokens::count(&text);
    if tokens < MIN_TOKENS {
        return None;
    }
    let fenced = blocks.iter().filter(|block| prose.outline.in_fence(block.span.start));
    let is_code = fenced.map(|block| block.span.len()).sum::<usize>() * 2 > text.len();
    Some(Passage { lines: sections::lines_of(prose, blocks), tokens, is_code, shingles: shingles(&text) })
}

/// The lines that stand for moved texts are alike by design, and the same imports may lead to other files from each folder.
fn only_leads_elsewhere(block: &str) -> bool {
    is_pointer(block) || pattern!(r"\A(?:\s*(?:[-*+] )?@\S+)+\z").is_match(block)
}
