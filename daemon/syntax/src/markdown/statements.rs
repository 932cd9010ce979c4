//! A Markdown body in the smallest parts that say something: paragraphs, list items, table rows and code blocks.

use ctxc_common::pattern;
use pulldown_cmark::{Event, Tag, TagEnd};

use super::outline::{self, Span};

pub struct Statement {
    /// A list item has its marker, but not the blocks below its first paragraph.
    pub span: Span,
    pub kind: StatementKind,
    /// The position of what introduces it: a lead-in, an outer list item, a table's head or a heading.
    pub parent: Option<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum StatementKind {
    Heading(u8),
    Paragraph,
    ListItem,
    TableHead,
    TableRow,
    Code,
}

impl Statement {
    pub fn is_heading(&self) -> bool {
        matches!(self.kind, StatementKind::Heading(_))
    }

    /// Returns the statement's words on one line, without the marker of a list item or a heading.
    pub fn on_one_line(&self, text: &str) -> String {
        let lines =
            without_marker(&text[self.span.clone()]).lines().map(|line| line.trim_start_matches([' ', '\t', '>']));
        lines.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
    }
}

/// Returns the line without the marks of a quote, a list item or a heading at its start.
pub fn without_marker(line: &str) -> &str {
    let marker = pattern!(r"\A[\s>]*(?:(?:[-*+]|[0-9]+[.)]|#+)\s+)*(?:\[[ xX]\] )?").find(line);
    &line[marker.map_or(0, |marker| marker.end())..]
}

/// Splits a text that is on one line into sentences. Each keeps the mark that ends it.
pub fn sentences(text: &str) -> impl Iterator<Item = &str> {
    let mut all = Vec::new();
    let mut start = 0;
    for end in
        pattern!(r"(?i-u:\b(?:e\.g|i\.e|vs|etc)\. )|([.!?][*_]* |。)").captures_iter(text).filter_map(|end| end.get(1))
    {
        all.push(&text[start..end.end()]);
        start = end.end();
    }
    all.push(&text[start..]);
    all.into_iter().map(str::trim).filter(|sentence| !sentence.is_empty())
}

/// Returns the statements from `start` on, in order and without comments.
pub fn find(text: &str, start: usize) -> Vec<Statement> {
    let mut finder = StatementFinder { text, ..StatementFinder::default() };
    for (event, span) in outline::events(text, start) {
        finder.read(&event, span);
    }
    finder.all
}

#[derive(Default)]
struct StatementFinder<'t> {
    text: &'t str,
    all: Vec<Statement>,
    /// The levels and positions of the headings above, outermost first.
    headings: Vec<(u8, usize)>,
    /// For each open list, item, table or quote, the parent of the statements in it.
    containers: Vec<Option<usize>>,
    /// A paragraph that introduces the next block.
    lead_in: Option<usize>,
    /// Where the open list item starts, until it has its first statement.
    item_start: Option<usize>,
    /// Whether inline text belongs to the last statement.
    is_in_statement: bool,
}

impl StatementFinder<'_> {
    fn read(&mut self, event: &Event, span: Span) {
        match event {
            Event::Start(Tag::Heading { level, .. }) => self.add_heading(*level as u8, span),
            Event::Start(Tag::Paragraph) => self.add_text(span),
            Event::Start(Tag::CodeBlock(_)) => self.add(StatementKind::Code, span),
            Event::Start(Tag::TableRow) => self.add(StatementKind::TableRow, span),
            Event::Start(Tag::TableHead) => {
                self.add(StatementKind::TableHead, span);
                self.make_last_the_parent();
            }
            Event::Start(Tag::HtmlBlock) => self.add_html(span),
            Event::Start(Tag::List(_) | Tag::Table(_) | Tag::BlockQuote(_)) => self.open_container(),
            Event::Start(Tag::Item) => {
                self.open_container();
                self.item_start = Some(span.start);
            }
            Event::End(TagEnd::List(_) | TagEnd::Table | TagEnd::BlockQuote(_) | TagEnd::Item) => {
                self.containers.pop();
                self.lead_in = None;
                self.item_start = None;
                self.is_in_statement = false;
            }
            Event::End(TagEnd::Heading(_) | TagEnd::Paragraph | TagEnd::CodeBlock | TagEnd::HtmlBlock)
            | Event::Rule => self.is_in_statement = false,
            Event::Html(_) | Event::TaskListMarker(_) | Event::End(_) => {}
            // The text of an item in a tight list comes with no paragraph around it.
            _ if !self.is_in_statement => self.add_text(span),
            _ => {
                if let Some(last) = self.all.last_mut() {
                    last.span.end = last.span.end.max(span.end);
                }
            }
        }
    }

    fn take_parent(&mut self) -> Option<usize> {
        let heading = self.headings.last().map(|(_, position)| *position);
        self.lead_in.take().or(self.containers.last().copied().unwrap_or(heading))
    }

    fn open_container(&mut self) {
        let parent = self.take_parent();
        self.containers.push(parent);
        self.is_in_statement = false;
    }

    fn make_last_the_parent(&mut self) {
        if let Some(parent) = self.containers.last_mut() {
            *parent = Some(self.all.len() - 1);
        }
    }

    fn add(&mut self, kind: StatementKind, span: Span) {
        let parent = self.take_parent();
        self.all.push(Statement { span, kind, parent });
        self.item_start = None;
        self.is_in_statement = true;
    }

    fn add_heading(&mut self, level: u8, span: Span) {
        self.lead_in = None;
        self.headings.retain(|(outer, _)| *outer < level);
        self.add(StatementKind::Heading(level), span);
        self.headings.push((level, self.all.len() - 1));
    }

    fn add_text(&mut self, span: Span) {
        if let Some(start) = self.item_start {
            self.add(StatementKind::ListItem, start..span.end);
            self.make_last_the_parent();
            return;
        }
        let is_lead_in = pattern!(r"[:：][*_]*\s*\z|\A\*\*[^*]+\*\*\s*\z").is_match(&self.text[span.clone()]);
        self.add(StatementKind::Paragraph, span);
        if is_lead_in {
            self.lead_in = Some(self.all.len() - 1);
        }
    }

    /// Markdown isn't parsed inside such a block, so each line with text outside its tags stands for itself.
    fn add_html(&mut self, block: Span) {
        let comments = outline::comments_in(self.text, &block);
        let mut start = block.start;
        for line in self.text[block].split_inclusive('\n') {
            let has_text = pattern!(r"<[^<>]*>").replace_all(line, "").contains(char::is_alphanumeric);
            if has_text && !outline::covers(&comments, start + line.len() - line.trim_start().len()) {
                self.add(StatementKind::Paragraph, start..start + line.len());
            }
            start += line.len();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns each statement as `parent > text`.
    fn described(text: &str) -> Vec<String> {
        let all = find(text, 0);
        let describe = |statement: &Statement| {
            let parent = statement.parent.map(|parent| all[parent].on_one_line(text));
            format!("{} > {}", parent.unwrap_or_default(), statement.on_one_line(text))
        };
        all.iter().map(describe).collect()
    }

    #[test]
    fn each_statement_knows_what_introduces_it() {
        let text = "# T\nOne\ntwo:\n\n- **a** b\n  - c\n- [x] d\n\n> e\n> f\n\n## U\n| g |\n|---|\n| h |\n\n<!--\nx\n-->\n\n<p>\ni\n</p>\n";
        let expected = [
            " > T",
            "T > One two:",
            "One two: > **a** b",
            "**a** b > c",
            "One two: > d",
            "T > e f",
            "T > U",
            "U > | g |",
            "| g | > | h |",
            "U > i",
        ];
        assert_eq!(described(text), expected);
        assert_eq!(described(&text.replace('\n', "\r\n")), expected);
    }
}
