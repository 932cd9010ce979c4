//! What holds several blocks of a file together, and so must not be cut: pairs of tags, and fences that went wrong.

use ctxc_common::pattern;
use ctxc_syntax::markdown::outline::{self, MarkdownOutline, Span};
use rustc_hash::FxHashMap;

use crate::prose::intent::block_mark_word;

#[derive(Default)]
pub(crate) struct Wrappers {
    /// Each entry has an offset and the opening tag of the innermost pair from there on. The offsets ascend.
    innermost: Vec<(usize, Option<Span>)>,
    /// The spans, in order, in which the author's idea of what is code differs from Markdown's.
    broken_fences: Vec<Span>,
}

impl Wrappers {
    pub fn find(text: &str, outline: &MarkdownOutline) -> Self {
        Self { innermost: innermost_tags(tag_pairs(text, outline)), broken_fences: broken_fences(text, outline) }
    }

    /// Returns the opening tag of the innermost pair around the offset.
    pub fn tag_around(&self, offset: usize) -> Option<&Span> {
        let position = self.innermost.partition_point(|(start, _)| *start <= offset);
        self.innermost[..position].last()?.1.as_ref()
    }

    pub fn overlaps_broken_fence(&self, span: &Span) -> bool {
        let next = self.broken_fences.partition_point(|fence| fence.end <= span.start);
        self.broken_fences.get(next).is_some_and(|fence| fence.start < span.end)
    }
}

struct TagPair {
    opening: Span,
    /// The end of the closing tag.
    end: usize,
}

struct Tag<'t> {
    name: &'t str,
    span: Span,
    is_closing: bool,
}

fn innermost_tags(pairs: Vec<TagPair>) -> Vec<(usize, Option<Span>)> {
    let mut innermost = Vec::new();
    let mut open = Vec::<TagPair>::new();
    for pair in pairs {
        while let Some(closed) = open.pop_if(|outer| outer.end <= pair.opening.start) {
            innermost.push((closed.end, open.last().map(|outer| outer.opening.clone())));
        }
        innermost.push((pair.opening.start + 1, Some(pair.opening.clone())));
        open.push(pair);
    }
    while let Some(closed) = open.pop() {
        innermost.push((closed.end, open.last().map(|outer| outer.opening.clone())));
    }
    innermost
}

/// Prompts use tags such as `<critical_rules>` that are no HTML, so all text is searched. The comments between which
/// a tool writes count as tags too.
fn tags<'t>(text: &'t str, outline: &MarkdownOutline) -> Vec<Tag<'t>> {
    let mut all = Vec::new();
    for found in pattern!(r"(?s)<!--.*?-->|</?([\p{L}_][\w:-]*)(?:\s[^<>]*)?>").captures_iter(text) {
        let whole = &found[0];
        let span = found.get_match().range();
        if outline.in_code(span.start) {
            continue;
        }
        if let Some(name) = found.get(1) {
            all.push(Tag { name: name.as_str(), span, is_closing: whole.starts_with("</") });
        } else if let Some(word) = block_mark_word(whole) {
            all.push(Tag { name: "!--", span, is_closing: word.eq_ignore_ascii_case("end") });
        }
    }
    all
}

/// Returns the pairs in the order of their opening tags.
fn tag_pairs(text: &str, outline: &MarkdownOutline) -> Vec<TagPair> {
    let mut pairs = Vec::new();
    let mut open = Vec::<Tag>::new();
    let mut open_counts = FxHashMap::<&str, usize>::default();
    for tag in tags(text, outline) {
        if !tag.is_closing {
            *open_counts.entry(tag.name).or_default() += 1;
            open.push(tag);
            continue;
        }
        // A tag that is never closed, such as `<br>` or the placeholder `<name>`, wraps nothing.
        while open_counts.get(tag.name).is_some_and(|count| *count > 0) {
            let Some(opening) = open.pop() else { break };
            *open_counts.entry(opening.name).or_default() -= 1;
            if opening.name == tag.name {
                pairs.push(TagPair { opening: opening.span, end: tag.span.end });
                break;
            }
        }
    }
    pairs.sort_by_key(|pair| pair.opening.start);
    pairs
}

/// A fence inside one of the same length ends the outer one early, whose real end then opens another.
fn broken_fences(text: &str, outline: &MarkdownOutline) -> Vec<Span> {
    let mut broken = Vec::new();
    let mut fences = outline.fenced_code.iter();
    while let Some(fence) = fences.next() {
        let code = text[fence.clone()].trim_end();
        if outline::nests_a_fence(code) {
            let real_end = fences.find(|next| pattern!(r"\A```\s*?\n").is_match(&text[(*next).clone()]));
            broken.push(fence.start..real_end.map_or(fence.end, |next| next.end));
        } else if !code.contains('\n') || !(code.ends_with("```") || code.ends_with("~~~")) {
            broken.push(fence.clone());
        }
    }
    broken
}

#[cfg(test)]
mod tests {
    use super::*;

    fn wrappers(text: &str) -> Wrappers {
        Wrappers::find(text, &MarkdownOutline::parse(text, 0))
    }

    #[test]
    fn only_tags_that_are_closed_wrap_anything() {
        let text = "1 <my_rules>\n\n2 <name> <b>3</b> `</my_rules>` 4\n\n</my_rules>\n\n5";
        let wrappers = wrappers(text);
        let around = |mark| wrappers.tag_around(text.find(mark).unwrap()).map_or("", |tag| &text[tag.clone()]);
        assert_eq!(['1', '2', '3', '4', '5'].map(around), ["", "<my_rules>", "<b>", "<my_rules>", ""]);
    }

    #[test]
    fn a_nested_or_unclosed_fence_is_broken_up_to_where_the_text_is_in_step_again() {
        let text = "```\n1\n```\n```md\n```sh\n```\n2\n```\n3\n```sh\n```\n4\n```\n5";
        let wrappers = wrappers(text);
        let is_broken = |mark| text.find(mark).is_some_and(|at| wrappers.overlaps_broken_fence(&(at..at + 1)));
        assert_eq!(['1', '2', '3', '4', '5'].map(is_broken), [false, true, true, false, true]);
    }
}
