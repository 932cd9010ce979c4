//! A Markdown file while it is being parsed: its text, frontmatter and outline together.

use std::cell::OnceCell;

use ctxc_common::pattern::Pattern;

use super::comments;
use super::limits::Exceeded;
use super::outline::{MarkdownOutline, Span};
use crate::frontmatter::{self, Frontmatter};
use crate::text::source::SourceText;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ReadAs {
    /// A `CLAUDE.md`, a rule file, an import or `MEMORY.md`.
    Instructions,
    /// A skill or a command.
    Skill,
    Agent,
}

pub struct Prose<'a> {
    pub read_as: ReadAs,
    pub source: SourceText<'a>,
    pub frontmatter: Frontmatter,
    pub outline: MarkdownOutline,
    /// The whole file with ASCII in lower case, so that offsets still hold.
    pub lower: String,
    /// The offset at which the body starts.
    pub start: usize,
    /// The comments that Claude Code removes, which it does only from instructions.
    pub comments: Vec<Span>,
    /// What the model gets: the body without those comments, trimmed.
    pub sent: String,
    pub exceeded: Exceeded,
    labels: OnceCell<String>,
}

impl<'a> Prose<'a> {
    pub fn new(bytes: &'a [u8], read_as: ReadAs) -> Self {
        let source = SourceText::decode(bytes);
        let start = frontmatter::body_start(&source.text);
        let outline = MarkdownOutline::parse(&source.text, start);
        let comments = if read_as == ReadAs::Instructions { comments::removed(&source, &outline) } else { Vec::new() };
        Self {
            frontmatter: Frontmatter::parse(&source),
            lower: source.text.to_ascii_lowercase(),
            sent: comments::without(&source.text, start, &comments),
            exceeded: Exceeded::default(),
            labels: OnceCell::new(),
            read_as,
            source,
            outline,
            start,
            comments,
        }
    }

    /// Returns a field in lower case, or `""`. Its words are quoted one by one later, so its secrets are masked here.
    pub fn field(&self, key: &str) -> String {
        ctxc_common::secrets::masked(self.frontmatter.scalar(key).unwrap_or_default()).to_lowercase()
    }

    /// Returns the spans that the model doesn't get: all before the first text, and the removed comments.
    pub fn unsent(&self) -> impl Iterator<Item = Span> {
        let text = &self.source.text;
        std::iter::once(0..text.len() - text[self.start..].trim_start().len()).chain(self.comments.iter().cloned())
    }

    /// Returns the unsent spans and the fenced code, in order.
    pub fn not_prose(&self) -> Vec<Span> {
        let mut spans: Vec<_> = self.unsent().chain(self.outline.fenced_code.iter().cloned()).collect();
        spans.sort_by_key(|span| span.start);
        spans
    }

    /// Returns the start of the body, in lower case.
    pub fn opening(&self, bytes: usize) -> &str {
        &self.lower[self.start..self.lower.floor_char_boundary(self.start + bytes)]
    }

    /// Returns the pattern's matches in the body, outside fenced code.
    pub fn matches(&self, pattern: &'static Pattern) -> impl Iterator<Item = Span> {
        let spans = pattern
            .find_iter(&self.lower[self.start..])
            .map(|found| self.start + found.start()..self.start + found.end());
        spans.filter(|span| !self.outline.in_fence(span.end - 1))
    }

    pub fn says(&self, pattern: &'static Pattern) -> bool {
        self.matches(pattern).next().is_some()
    }

    /// Returns the headings, and the bold labels and XML tags that stand in for them, one to a line.
    pub fn labels(&self) -> &str {
        self.labels.get_or_init(|| self.find_labels())
    }

    fn find_labels(&self) -> String {
        let headings = self.outline.headings(&self.lower).map(|(_, _, title)| title);
        let lines = self.lower[self.start..].lines().map(str::trim).filter(|line| line.len() < 80);
        let stand_ins =
            lines.filter(|line| line.starts_with("**") || line.starts_with('<') || line.ends_with([':', '：']));
        headings.chain(stand_ins).collect::<Vec<_>>().join("\n").replace('_', " ")
    }
}
