//! The structure of a Markdown body, as byte ranges of the whole file.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Options, Parser, Tag, TagEnd};

pub type Span = Range<usize>;

pub fn events(text: &str, start: usize) -> impl Iterator<Item = (Event<'_>, Span)> {
    let parser = Parser::new_ext(&text[start..], Options::ENABLE_TABLES | Options::ENABLE_TASKLISTS);
    parser.into_offset_iter().map(move |(event, span)| (event, start + span.start..start + span.end))
}

#[derive(Default)]
pub struct MarkdownOutline {
    /// The top-level blocks, headings included.
    pub blocks: Vec<Block>,
    pub fenced_code: Vec<Span>,
    pub inline_code: Vec<Span>,
    /// The HTML blocks and inline tags, comments among them.
    pub html: Vec<Span>,
    pub links: Vec<MarkdownLink>,
    /// The length of the longest numbered list.
    pub most_steps: usize,
}

pub struct Block {
    pub span: Span,
    pub kind: BlockKind,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BlockKind {
    Heading(u8),
    Paragraph,
    Html,
    Other,
}

pub struct MarkdownLink {
    pub span: Span,
    pub target: String,
}

impl MarkdownOutline {
    pub fn parse(text: &str, start: usize) -> Self {
        let mut outline = Self::default();
        let mut depth = 0_usize;
        // For each open list that is numbered, this holds the steps so far.
        let mut lists = Vec::<Option<usize>>::new();
        for (event, span) in events(text, start) {
            match event {
                Event::Start(tag) => {
                    if depth == 0 {
                        outline.blocks.push(Block { span: span.clone(), kind: BlockKind::from_tag(&tag) });
                    }
                    depth += 1;
                    match tag {
                        Tag::CodeBlock(CodeBlockKind::Fenced(_)) => outline.fenced_code.push(span),
                        Tag::Link { link_type, dest_url, .. } | Tag::Image { link_type, dest_url, .. }
                            if link_type != LinkType::Email =>
                        {
                            outline.links.push(MarkdownLink { span, target: dest_url.into_string() });
                        }
                        Tag::HtmlBlock => outline.html.push(span),
                        Tag::List(first) => lists.push(first.map(|_| 0)),
                        Tag::Item => {
                            if let Some(Some(steps)) = lists.last_mut() {
                                *steps += 1;
                                outline.most_steps = outline.most_steps.max(*steps);
                            }
                        }
                        _ => {}
                    }
                }
                Event::End(tag) => {
                    depth -= 1;
                    if matches!(tag, TagEnd::List(_)) {
                        lists.pop();
                    }
                }
                Event::InlineHtml(_) => outline.html.push(span),
                Event::Code(_) => outline.inline_code.push(span),
                _ => {}
            }
        }
        outline
    }

    /// Returns where a fence is first nested in one of the same length. That doesn't work, so from there
    /// on what is code and what is prose is no longer as the author meant it.
    pub fn first_nested_fence(&self, text: &str) -> Option<usize> {
        self.fenced_code.iter().find(|fence| nests_a_fence(&text[(*fence).clone()])).map(|fence| fence.start)
    }

    pub fn in_fence(&self, offset: usize) -> bool {
        covers(&self.fenced_code, offset)
    }

    pub fn in_code(&self, offset: usize) -> bool {
        self.in_fence(offset) || covers(&self.inline_code, offset)
    }

    /// Returns the level, span and title of each top-level heading.
    pub fn headings<'a>(&'a self, text: &'a str) -> impl Iterator<Item = (u8, &'a Span, &'a str)> {
        self.blocks.iter().filter_map(move |block| match block.kind {
            BlockKind::Heading(level) => {
                let line = text[block.span.clone()].lines().next().unwrap_or_default();
                Some((level, &block.span, line.trim_matches(['#', ' ', '\t', '\r'])))
            }
            _ => None,
        })
    }
}

impl Block {
    pub fn is_heading(&self) -> bool {
        matches!(self.kind, BlockKind::Heading(_))
    }
}

impl BlockKind {
    fn from_tag(tag: &Tag) -> Self {
        match tag {
            Tag::Heading { level, .. } => Self::Heading(*level as u8),
            Tag::Paragraph => Self::Paragraph,
            Tag::HtmlBlock => Self::Html,
            _ => Self::Other,
        }
    }
}

/// Whether a fenced block holds the opening of another with a fence of the same length.
pub fn nests_a_fence(block: &str) -> bool {
    let mut lines = block.lines().map(str::trim);
    !lines.next().is_some_and(|opening| opening.starts_with("````") || opening.starts_with('~'))
        && lines.any(|line| line.strip_prefix("```").is_some_and(|rest| rest.starts_with(char::is_alphabetic)))
}

/// Whether one of the spans holds the offset. They must be in order, and must not overlap.
pub fn covers(spans: &[Span], offset: usize) -> bool {
    spans.get(spans.partition_point(|span| span.end <= offset)).is_some_and(|span| span.start <= offset)
}

/// Whether a fenced block is labelled as shell code. `fence` is its text from the opening fence on.
pub fn is_shell(fence: &str) -> bool {
    ctxc_common::pattern!(r"\A[`~]+ *(?:(?:ba|z)?sh|shell|console)\b").is_match(fence)
}

/// Returns the closed comments in an HTML block that starts with one.
pub fn comments_in(text: &str, block: &Span) -> Vec<Span> {
    let html = &text[block.clone()];
    if !html.trim_start().starts_with("<!--") {
        return Vec::new();
    }
    let comments = ctxc_common::pattern!(r"(?s)<!--.*?-->").find_iter(html);
    comments.map(|comment| block.start + comment.start()..block.start + comment.end()).collect()
}
