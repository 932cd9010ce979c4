//! `@path` mentions, found where Claude Code finds them.

use ctxc_common::pattern;
use ctxc_syntax::markdown::outline::{self, Span};
use ctxc_syntax::text::source::{SourceText, first_characters};
use pulldown_cmark::{Event, Tag, TagEnd};
use serde::{Deserialize, Serialize};

use crate::claude::ClaudeCode;

/// How many characters a path can have after its first space.
const MAX_PATH_REST: usize = 120;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Import {
    pub target: String,
    pub line: usize,
    /// Where the path is written, after the `@`.
    pub span: Span,
    /// The import is in a code span of a list item. Claude Code follows it, though nobody meant it to.
    pub accidental: bool,
    /// The author must have meant a file, so it is a fault if there is none.
    pub looks_like_file: bool,
    /// Punctuation was dropped from its end.
    pub is_punctuated: bool,
    /// The path as it would be if the spaces after it belonged to it, as in `@docs/Team Rules.md`.
    pub with_spaces: Option<String>,
}

impl Import {
    /// Returns the target without words that a language with no spaces has run into it.
    pub fn meant_target(&self) -> &str {
        pattern!(r"^(.+\.[A-Za-z]{1,5})[^\x00-\x7f]")
            .captures(&self.target)
            .and_then(|found| found.get(1))
            .map_or(&self.target, |path| path.as_str())
    }
}

/// Whether the target is a file, as opposed to `@Test`, `@someone`, `@types/node` or the alias `@/lib/x.ts`.
pub fn looks_like_file(target: &str, claude: &ClaudeCode) -> bool {
    let extension = camino::Utf8Path::new(target).extension().map(str::to_ascii_lowercase);
    let is_document = matches!(extension.as_deref(), Some("md" | "mdx" | "mdc" | "txt" | "rst"));
    let is_data = matches!(extension.as_deref(), Some("json" | "yaml" | "yml" | "toml"));
    let is_source_path =
        extension.is_some() && claude.imports.is_text_type(extension.as_deref()) && target.contains('/');
    let is_explicit = ["./", "../", "~/"].iter().any(|start| target.starts_with(start));
    let is_template =
        target.contains(['*', '{', '<', '[', '$']) || target.contains("path/to/") || target.contains("...");
    !is_template && (is_document || is_explicit || !target.starts_with('/') && (is_data || is_source_path))
}

pub fn find(source: &SourceText, body_start: usize, claude: &ClaudeCode) -> Vec<Import> {
    each(source, body_start, claude).collect()
}

/// Finds the imports one at a time, for a caller that stops at a limit.
pub(super) fn each<'a>(
    source: &'a SourceText,
    body_start: usize,
    claude: &'a ClaudeCode,
) -> impl Iterator<Item = Import> + 'a {
    let runs = if source.text[body_start..].contains('@') { text_runs(&source.text, body_start) } else { Vec::new() };
    runs.into_iter().flat_map(move |run| mentions(source, run, claude))
}

/// A stretch of a file that Claude Code searches for imports.
struct TextRun {
    span: Span,
    /// Whether it is a code span in a list item, which Claude Code reads as text.
    is_code: bool,
}

fn text_runs(text: &str, body_start: usize) -> Vec<TextRun> {
    let mut runs = Vec::<TextRun>::new();
    let mut follows_text = false;
    let mut open_items = 0_usize;
    // Claude Code looks into no code block and no image.
    let mut hidden = 0_usize;
    for (event, mut span) in outline::events(text, body_start) {
        let is_text = matches!(event, Event::Text(_));
        match event {
            Event::Start(Tag::CodeBlock(_) | Tag::Image { .. }) => hidden += 1,
            Event::End(TagEnd::CodeBlock | TagEnd::Image) => hidden -= 1,
            Event::Start(Tag::Item) => open_items += 1,
            Event::End(TagEnd::Item) => open_items -= 1,
            Event::Start(Tag::HtmlBlock) => {
                let comments = outline::comments_in(text, &span);
                let next_starts = comments.iter().skip(1).map(|comment| comment.start).chain([span.end]);
                for (comment, next) in comments.iter().zip(next_starts) {
                    runs.push(TextRun { span: comment.end..next, is_code: false });
                }
            }
            Event::Code(_) if open_items > 0 && hidden == 0 => runs.push(TextRun { span, is_code: true }),
            Event::Text(_) if hidden == 0 => match runs.last_mut() {
                Some(run) if follows_text && run.span.end == span.start => run.span.end = span.end,
                _ => {
                    // An escaped character is a run of its own.
                    if text[..span.start].ends_with('\\')
                        && text[span.clone()].starts_with(|c: char| c.is_ascii_punctuation())
                    {
                        span.start += 1;
                    }
                    runs.push(TextRun { span, is_code: false });
                }
            },
            _ => {}
        }
        follows_text = is_text;
    }
    runs
}

fn mentions<'a>(
    source: &'a SourceText,
    TextRun { span: run, is_code: accidental }: TextRun,
    claude: &'a ClaudeCode,
) -> impl Iterator<Item = Import> + 'a {
    let found = pattern!(r"(?:^|\s)@((?:[^\s\\]|\\ )+)").captures_iter(&source.text[run.clone()]);
    found.filter_map(move |mention| {
        let written = mention.get(1)?;
        let path = written.as_str().split('#').next()?.trim_end_matches(claude.imports.trailing_punctuation);
        let starts_well = path.starts_with(|c: char| c.is_ascii_alphanumeric() || matches!(c, '.' | '_' | '-' | '/'))
            || path.starts_with("~/");
        if !starts_well || path == "/" {
            return None;
        }
        let start = run.start + written.start();
        let mut import = Import {
            target: path.replace("\\ ", " "),
            line: source.line_at(start),
            span: start..start + path.len(),
            accidental,
            looks_like_file: false,
            is_punctuated: !written.as_str().contains('#') && path.len() < written.len(),
            with_spaces: None,
        };
        import.looks_like_file = !accidental && looks_like_file(import.meant_target(), claude);
        if !accidental && !is_named_in_full(path, claude) {
            let rest = rest_of_path(&source.text[import.span.end..], claude);
            import.with_spaces = rest.map(|rest| [&import.target, rest].concat());
        }
        Some(import)
    })
}

fn is_named_in_full(path: &str, claude: &ClaudeCode) -> bool {
    let extension = camino::Utf8Path::new(path).extension();
    extension.is_some() && claude.imports.is_text_type(extension)
}

/// Returns the next few words on the line, up to one that ends like the name of a text file.
fn rest_of_path<'t>(after: &'t str, claude: &ClaudeCode) -> Option<&'t str> {
    let line = first_characters(after, MAX_PATH_REST).lines().next()?;
    if !line.starts_with(' ') {
        return None;
    }
    let ends = line.match_indices(' ').skip(1).map(|(end, _)| end).chain([line.len()]);
    let mut starts = ends.map(|end| line[..end].trim_end_matches(claude.imports.trailing_punctuation));
    starts.find(|rest| is_named_in_full(rest, claude))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn imports(text: &str) -> Vec<Import> {
        find(&SourceText::decode(text.as_bytes()), 0, &crate::claude::LATEST)
    }

    #[test]
    fn mentions_that_import() {
        let forms = [
            "@a.md",
            "see @a.md.",
            "**@a.md**",
            "[@a.md](x)",
            "> @a.md#part",
            "`x`@a.md",
            "<!-- c -->@a.md",
            "- `x @a.md y`",
            "見る\u{3000}@a.md",
        ];
        for text in forms {
            assert_eq!(imports(text).iter().map(|import| &import.target).collect::<Vec<_>>(), ["a.md"], "{text}");
        }
        assert_eq!(imports(r"@my\ a_b_c.md")[0].target, "my a_b_c.md");
    }

    #[test]
    fn mentions_that_do_not() {
        let forms = [
            "(@a.md)",
            "me@a.md",
            "`x @a.md`",
            "```\n@a.md\n```",
            "<!-- @a.md -->",
            "<div>\n@a.md\n</div>",
            r"\@a.md",
            "~~@a.md~~",
            "[x]@a.md",
            "@문서.md",
        ];
        for text in forms {
            assert!(imports(text).is_empty(), "{text}");
        }
    }

    #[test]
    fn handles_packages_and_aliases_are_not_files() {
        let files = |text| imports(text).iter().filter(|import| import.looks_like_file).count();
        assert_eq!(files("@Test @types/node @example.org @/lib/a.ts @docs/*.md @pytest.mark"), 0);
        assert_eq!(files("@docs/a.md @./x @src/a.ts @package.json @a.md를"), 5);
    }
}
