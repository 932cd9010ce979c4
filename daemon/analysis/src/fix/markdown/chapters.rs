//! A file's sections, each with its subsections.

use ctxc_common::pattern;
use ctxc_syntax::markdown::outline::{Block, BlockKind, MarkdownOutline, Span};

use crate::fix::pointer::is_pointer;
use crate::prose::intent::is_block_mark;

/// A section with all its subsections.
#[derive(Clone)]
pub(crate) struct Chapter {
    pub title: String,
    pub level: u8,
    /// The span runs from the heading, or from an anchor right above it, to the end of the last line.
    pub span: Span,
    /// The offset at which the heading starts.
    pub heading: usize,
    /// The position of the chapter that this one lies in.
    pub parent: Option<usize>,
    /// Whether the heading stands above all others, and so is the file's title.
    pub is_title: bool,
}

/// Returns a chapter for each heading, in order.
pub(super) fn find(text: &str, outline: &MarkdownOutline) -> Vec<Chapter> {
    let blocks = &outline.blocks;
    let heading_blocks = (0..blocks.len()).filter(|&position| blocks[position].is_heading());
    let mut all = Vec::<Chapter>::new();
    let mut open = Vec::<usize>::new();
    for (position, (level, heading, title)) in heading_blocks.zip(outline.headings(text)) {
        while let Some(ended) = open.pop_if(|outer| all[*outer].level >= level) {
            all[ended].span.end = end_of_own_text(text, &blocks[..position]);
        }
        let start = match blocks[..position].last() {
            Some(above) if is_anchor(&text[above.span.clone()]) => above.span.start,
            _ => heading.start,
        };
        let parent = open.last().copied();
        open.push(all.len());
        all.push(Chapter {
            title: title.to_owned(),
            level,
            span: start..start,
            heading: heading.start,
            parent,
            is_title: false,
        });
    }
    for &position in &open {
        all[position].span.end = end_of_own_text(text, blocks);
    }
    if open.first() == Some(&0) && (all[0].level == 1 || all.len() > 1) {
        all[0].is_title = true;
    }
    all
}

/// Returns the end of the chapter that these blocks close.
fn end_of_own_text(text: &str, blocks: &[Block]) -> usize {
    let last = blocks.iter().rfind(|block| !is_between_chapters(text, blocks, block));
    last.map_or(0, |block| text[..block.span.end].trim_end().len())
}

/// Whether the block belongs to no chapter: it is the anchor of the next heading, a mark or tag around several
/// chapters, or the line that stands for one that has left.
fn is_between_chapters(text: &str, blocks: &[Block], block: &Block) -> bool {
    let own = text[block.span.clone()].trim();
    if block.kind == BlockKind::Other || block.is_heading() {
        return false;
    }
    if let Some(tag) = pattern!(r"\A</([\w:-]+)>\z").captures(own) {
        let mut under_last_heading = blocks.iter().rev().take_while(|block| !block.is_heading());
        let opening = format!("<{}", &tag[1]);
        return !under_last_heading.any(|block| text[block.span.clone()].contains(&opening));
    }
    let opens =
        pattern!(r"\A<[\w:-]+(?:\s[^<>]*)?>(?:\s*<summary>.*</summary>)?\z").is_match(own) && !own.contains("src=");
    opens || is_block_mark(own) || is_anchor(own) || is_pointer(own)
}

fn is_anchor(block: &str) -> bool {
    pattern!(r"\A\s*<a\s+(?:id|name)=[^<>]*>(?:</a>)?\s*\z").is_match(block)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn texts(text: &str) -> Vec<&str> {
        let chapters = find(text, &MarkdownOutline::parse(text, 0));
        chapters.into_iter().filter(|chapter| !chapter.is_title).map(|chapter| &text[chapter.span]).collect()
    }

    #[test]
    fn a_chapter_has_its_subsections_and_its_anchor_but_nothing_of_its_neighbours() {
        assert_eq!(texts("# T\n## A\na\n### B\nb\n\n---\n\n## C\n"), ["## A\na\n### B\nb", "### B\nb", "## C"]);
        assert_eq!(texts("## A\na\n\n<a id=\"b\"></a>\n## B\nb\n"), ["## A\na", "<a id=\"b\"></a>\n## B\nb"]);
        assert_eq!(texts("## A\na\n\n<details>\n\n## B\nb\n\n</details>\n"), ["## A\na", "## B\nb"]);
        assert_eq!(texts("## A\n<details>\n\na\n\n</details>\n"), ["## A\n<details>\n\na\n\n</details>"]);
        assert_eq!(texts("## A\na\n\nRead `b.md` when you need: B.\n"), ["## A\na"]);
    }
}
