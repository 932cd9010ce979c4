//! A `CLAUDE.md`, a rule, an import or `MEMORY.md`.

use serde::{Deserialize, Serialize};

use super::frontmatter::{self, Frontmatter};
use super::imports::{self, Import};
use super::lines::Lines;
use super::markdown::{BlockKind, Outline, Span, comments_in, covers};
use super::passages::{self, Section};
use super::references::{self, Reference};
use super::script::ScriptLines;
use super::source::{Encoding, Source};
use super::tokens::Tokens;
use super::{Document, Parser, Storage};
use crate::claude_code::ClaudeCode;
use crate::pattern::pattern;

/// The lines at the top of a file that decide its language.
const OPENING_LINES: usize = 30;

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct InstructionFile {
    pub encoding: Encoding,
    pub frontmatter: Frontmatter,
    /// What the model gets: no frontmatter, no block comments, trimmed.
    pub text: String,
    pub tokens: Tokens,
    /// Lines of `text`.
    pub loaded_lines: usize,
    pub file_lines: usize,
    /// Lines of the file that are not in `text`, in order.
    dropped: Vec<Lines>,
    pub imports: Vec<Import>,
    pub references: Vec<Reference>,
    pub sections: Vec<Section>,
    pub opening_script: ScriptLines,
    pub script: ScriptLines,
    pub has_see_also: bool,
    pub has_firm_words: bool,
    pub says_to_use_scratch: bool,
}

impl Document for InstructionFile {
    const STORAGE: Option<Storage<Self>> = Some(Storage::tagged(b'i'));

    fn max_bytes(claude: &ClaudeCode) -> u64 {
        claude.max_instruction_bytes
    }

    fn parse(bytes: &[u8], parser: &Parser) -> Self {
        let source = Source::decode(bytes);
        let whole = &*source.text;
        let body_start = frontmatter::body_start(whole);
        let outline = Outline::parse(whole, body_start);
        let comments = removed_comments(&source, &outline);
        let text = without(whole, body_start, &comments);
        let lower = text.to_lowercase();

        let blank_start = whole.len() - whole[body_start..].trim_start().len();
        let mut unloaded: Vec<_> = std::iter::once(0..blank_start).chain(comments).collect();
        let dropped = unloaded.iter().filter_map(|span| whole_lines(&source, span)).collect();
        unloaded.extend(outline.fenced_code.iter().cloned());
        unloaded.sort_by_key(|span| span.start);
        let scripts: Vec<_> = prose_lines(whole, &unloaded).map(ScriptLines::of).collect();

        Self {
            encoding: source.encoding,
            frontmatter: Frontmatter::parse(&source),
            tokens: Tokens::count(&text),
            loaded_lines: text.lines().count(),
            file_lines: source.lines.count().max(1),
            dropped,
            imports: imports::find(&source, body_start, parser.claude),
            references: references::find(&source, &unloaded),
            sections: passages::sections(&source, &outline),
            opening_script: scripts.iter().copied().take(OPENING_LINES).sum(),
            script: scripts.into_iter().sum(),
            has_see_also: pattern!(r"(?m)^[ \t]*> ?[*_]*(?:see also|심화)").is_match(&lower),
            has_firm_words: has_firm_words(&lower),
            says_to_use_scratch: lower.lines().any(says_to_use_scratch),
            text,
        }
    }
}

impl InstructionFile {
    /// Where a line of the loaded text stands in the file.
    pub fn file_line(&self, loaded_line: usize) -> usize {
        let shift = |line, gap: &Lines| if gap.first <= line { line + gap.last - gap.first + 1 } else { line };
        self.dropped.iter().fold(loaded_line, shift).min(self.file_lines)
    }

    pub fn all_lines(&self) -> Lines {
        Lines { first: 1, last: self.file_lines }
    }

    /// The lines past a limit, and their share of the tokens.
    pub fn beyond(&self, limit: usize) -> (Lines, usize) {
        let kept: usize = self.text.split_inclusive('\n').take(limit).map(str::len).sum();
        let tokens = self.tokens.current * (self.text.len() - kept) / self.text.len().max(1);
        (Lines { first: self.file_line(limit + 1), last: self.file_lines }, tokens)
    }
}

/// Top-level block comments. One that is all of its block takes the blank lines after it along.
fn removed_comments(source: &Source, outline: &Outline) -> Vec<Span> {
    let text = &*source.text;
    let mut removed = Vec::new();
    for block in outline.blocks.iter().filter(|block| block.kind == BlockKind::Html) {
        let start = source.line_around(block.span.start).start;
        let follows_text = || start > 0 && !text[source.line_around(start - 1)].trim().is_empty();
        let continues_paragraph = text[start..].starts_with([' ', '\t']) && follows_text();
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

fn without(text: &str, mut start: usize, comments: &[Span]) -> String {
    let mut kept = String::with_capacity(text.len() - start);
    for comment in comments {
        kept += &text[start..comment.start.max(start)];
        start = comment.end;
    }
    kept += &text[start..];
    // Claude Code rebuilds a text that had comments from its Markdown tokens, which have no CR.
    if comments.is_empty() { kept.trim().to_owned() } else { kept.trim().replace("\r\n", "\n") }
}

fn whole_lines(source: &Source, span: &Span) -> Option<Lines> {
    let (first, next) = (source.line_at(span.start), source.line_at(span.end));
    (next > first).then(|| Lines { first, last: next - 1 })
}

fn prose_lines<'a>(text: &'a str, ignored: &'a [Span]) -> impl Iterator<Item = &'a str> {
    let mut end = 0;
    text.split_inclusive('\n').filter(move |line| {
        end += line.len();
        !line.trim().is_empty() && !covers(ignored, end - line.trim_start().len())
    })
}

fn has_firm_words(lower: &str) -> bool {
    pattern!(
        r"\b(?:must|should|never|always|mustn|shouldn)\b",
        "|반드시|필수|금지|절대|항상|야 한다|야 합니다|야 함|지 마|안 된다|안 됩니다",
        "|必ず|必須|禁止|絶対|常に|決して|べき|なければ|てはいけ|てはなら|ないこと|すること",
        "|必须|务必|应该|应当|始终|总是|永远|绝不|不得|严禁|不要|切勿|一定要|務必|應該",
    )
    .is_match(lower)
}

fn says_to_use_scratch(line: &str) -> bool {
    pattern!(r"\.claude[/\\]scratch|\bscratch(?:/| dir| folder)").is_match(line)
        && pattern!(r"\b(?:sav|writ|stor|put|dump|redirect|keep|output|go(?:es)?\b|pipe|place)|저장|기록|保存|出力|書|写|输出|存").is_match(line)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> InstructionFile {
        crate::tests::parsed(text.as_bytes())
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
