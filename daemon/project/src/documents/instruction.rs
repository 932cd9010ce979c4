//! A `CLAUDE.md`, a rule file, an import or `MEMORY.md`.

use ctxc_syntax::markdown::limits::Limit;
use ctxc_syntax::markdown::links::{self, FileLink};
use ctxc_syntax::markdown::outline::{Span, covers};
use ctxc_syntax::markdown::prose::{Prose, ReadAs};
use ctxc_syntax::markdown::sections::{self, MarkdownSection};
use ctxc_syntax::text::lines::Lines;
use ctxc_syntax::text::source::SourceText;
use ctxc_syntax::text::writing_system::ScriptLines;
use ctxc_syntax::tokens::Tokens;
use serde::{Deserialize, Serialize};

use super::imports::{self, Import};
use super::markdown::Markdown;
use super::references::{self, Reference};
use super::{Document, Parser, Storage};
use crate::claude::ClaudeCode;

/// The lines at the top of a file that decide its language.
const OPENING_LINES: usize = 30;

#[derive(Debug, Serialize, Deserialize)]
pub struct InstructionFile {
    pub markdown: Markdown,
    /// What the model gets: no frontmatter, no block comments, trimmed.
    pub text: String,
    pub tokens: Tokens,
    /// How many lines `text` has.
    pub loaded_lines: usize,
    pub file_lines: usize,
    /// Lines of the file that are not in `text`, in order.
    dropped: Vec<Lines>,
    pub imports: Vec<Import>,
    pub links: Vec<FileLink>,
    pub references: Vec<Reference>,
    pub sections: Vec<MarkdownSection>,
    pub opening_script: ScriptLines,
    pub script: ScriptLines,
}

impl Document for InstructionFile {
    const STORAGE: Option<Storage<Self>> = Some(Storage::tagged(b'i', |file| file.markdown.has_arguments()));

    fn max_bytes(claude: &ClaudeCode) -> u64 {
        claude.max_instruction_bytes
    }

    fn parse(bytes: &[u8], parser: &Parser) -> Self {
        let prose = Prose::new(bytes, ReadAs::Instructions);
        let source = &prose.source;
        let scripts: Vec<_> = prose_lines(&source.text, &prose.not_prose()).map(ScriptLines::for_line).collect();
        let text = prose.sent.clone();
        Self {
            loaded_lines: prose.sent.lines().count(),
            file_lines: source.lines.count().max(1),
            dropped: prose.unsent().filter_map(|span| whole_lines(source, &span)).collect(),
            imports: prose.exceeded.take(Limit::Imports, imports::each(source, prose.start, parser.claude)),
            references: references::find(&prose),
            links: links::in_instructions(&prose),
            sections: sections::find(&prose),
            opening_script: scripts.iter().copied().take(OPENING_LINES).sum(),
            script: scripts.into_iter().sum(),
            markdown: Markdown::new(prose, parser),
            // Last, since another thread may still be loading the tokenizer.
            tokens: Tokens::count(&text),
            text,
        }
    }
}

impl InstructionFile {
    pub fn imports_a_file(&self) -> bool {
        self.imports.iter().any(|import| import.looks_like_file)
    }

    /// Where a line of the loaded text stands in the file.
    pub fn file_line(&self, loaded_line: usize) -> usize {
        let mut line = loaded_line;
        for gap in &self.dropped {
            if gap.first <= line {
                line += gap.last - gap.first + 1;
            }
        }
        line.min(self.file_lines)
    }

    /// The lines of the file past a limit on those that load.
    pub fn beyond(&self, limit: usize) -> Lines {
        Lines { first: self.file_line(limit + 1), last: self.file_lines }
    }
}

fn whole_lines(source: &SourceText, span: &Span) -> Option<Lines> {
    let first = source.line_at(span.start);
    let next = source.line_at(span.end);
    if next <= first {
        return None;
    }
    Some(Lines { first, last: next - 1 })
}

fn prose_lines<'a>(text: &'a str, ignored: &'a [Span]) -> impl Iterator<Item = &'a str> {
    let mut end = 0;
    text.split_inclusive('\n').filter(move |line| {
        end += line.len();
        !line.trim().is_empty() && !covers(ignored, end - line.trim_start().len())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> InstructionFile {
        crate::documents::parsed(text.as_bytes())
    }

    #[test]
    fn only_top_level_block_comments_are_removed() {
        assert_eq!(parse("---\na: b\n---\n<!-- x -->\n\none\n\n<!--\ny\n--> two\n").text, "one\n\n two");
        for kept in
            ["a <!-- x -->", "- a\n  <!-- x -->", "> <!-- x -->", "```\n<!-- x -->\n```", "<!-- x", "a\n  <!-- x -->"]
        {
            assert_eq!(parse(kept).text, kept);
        }
        assert_eq!(parse("\u{feff}<!-- x -->").text, "<!-- x -->");
    }

    #[test]
    fn loaded_lines_map_back_to_the_file() {
        let file = parse("---\na: b\n---\n\none\n<!--\nx\n-->\n\ntwo\n");
        assert_eq!((file.loaded_lines, file.file_line(1), file.file_line(2)), (2, 5, 10));
    }
}
