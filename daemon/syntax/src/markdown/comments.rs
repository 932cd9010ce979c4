//! The comments that Claude Code takes out of instructions.

use super::outline::{BlockKind, MarkdownOutline, Span, comments_in};
use crate::text::source::SourceText;

/// Returns the top-level block comments. One that is all of its block takes the blank lines after it along.
pub fn removed(source: &SourceText, outline: &MarkdownOutline) -> Vec<Span> {
    let text = &*source.text;
    let mut removed = Vec::new();
    for block in outline.blocks.iter().filter(|block| block.kind == BlockKind::Html) {
        let start = source.line_around(block.span.start).start;
        let is_indented = text[start..].starts_with([' ', '\t']);
        let continues_paragraph = is_indented && start > 0 && !text[source.line_around(start - 1)].trim().is_empty();
        if (source.had_bom && start == 0) || continues_paragraph {
            continue;
        }
        let comments = comments_in(text, &block.span);
        if !comments.is_empty() && without(&text[..block.span.end], block.span.start, &comments).is_empty() {
            let blank = text[block.span.end..].split_inclusive('\n').take_while(|line| line.trim().is_empty());
            removed.push(block.span.start..block.span.end + blank.map(str::len).sum::<usize>());
        } else {
            removed.extend(comments);
        }
    }
    removed
}

/// Returns the text from `start` on, without the comments, and trimmed.
pub fn without(text: &str, mut start: usize, comments: &[Span]) -> String {
    let mut kept = String::with_capacity(text.len() - start);
    for comment in comments {
        kept += &text[start..comment.start.max(start)];
        start = comment.end;
    }
    kept += &text[start..];
    // Claude Code rebuilds a text that had comments from its Markdown tokens, which have no CR.
    if comments.is_empty() { kept.trim().to_owned() } else { kept.trim().replace("\r\n", "\n") }
}
