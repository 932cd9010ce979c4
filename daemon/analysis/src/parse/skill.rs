//! A `SKILL.md` or a command.

use serde::{Deserialize, Serialize};

use super::MAX_MENTIONS;
use super::markdown::Markdown;
use super::outline::Span;
use super::prose::{Prose, ReadAs};
use super::source::shortened;
use super::tokens::Tokens;
use super::{Document, Parser, Storage};
use crate::pattern::pattern;

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct SkillFile {
    pub markdown: Markdown,
    /// Stands in for a missing description.
    pub first_line: Option<String>,
    pub body_tokens: Tokens,
    pub file_lines: usize,
    pub links: Vec<FileLink>,
}

/// A relative path to a file that should exist.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct FileLink {
    pub target: String,
    /// Where it first stands.
    pub span: Span,
}

impl Document for SkillFile {
    const STORAGE: Option<Storage<Self>> = Some(Storage::tagged(b's'));

    fn parse(bytes: &[u8], parser: &Parser) -> Self {
        let prose = Prose::new(bytes, ReadAs::Skill);
        Self {
            first_line: prose.sent.lines().next().map(|line| first_line(line, parser.claude.listing.first_line_cap)),
            body_tokens: Tokens::count(&prose.sent),
            file_lines: prose.source.lines.count(),
            links: file_links(&prose),
            markdown: Markdown::of(prose, parser),
        }
    }
}

impl SkillFile {
    /// `description - when_to_use` on one line, before any cap.
    pub fn summary(&self, in_its_place: Option<&str>, fallback: &str) -> String {
        let description = in_its_place.or(self.markdown.frontmatter.scalar("description"));
        let description = description.or(self.first_line.as_deref()).unwrap_or(fallback);
        let when =
            self.markdown.frontmatter.get("when_to_use").map(|when| when.strings().collect::<Vec<_>>().join(","));
        let mut summary = one_line(description);
        if let Some(when) = when.filter(|when| !when.trim().is_empty()) {
            // Unlike the description, it isn't trimmed before its line ends become spaces.
            summary = format!("{summary} - {}{}", one_line(&when), if when.ends_with('\n') { " " } else { "" });
        }
        escaped(summary)
    }

    pub fn is_described(&self) -> bool {
        let frontmatter = &self.markdown.frontmatter;
        frontmatter.scalar("description").is_some() || frontmatter.get("when_to_use").is_some()
    }

    /// As opposed to a document that happens to lie among the skills.
    pub fn has_skill_frontmatter(&self) -> bool {
        ["description", "name"].iter().any(|key| self.markdown.frontmatter.key(key).is_some())
    }
}

pub(crate) fn escaped(text: String) -> String {
    if text.contains(['<', '>']) { text.replace('<', "&lt;").replace('>', "&gt;") } else { text }
}

fn one_line(text: &str) -> String {
    text.lines().map(str::trim).filter(|line| !line.is_empty()).collect::<Vec<_>>().join(" ")
}

fn first_line(line: &str, cap: usize) -> String {
    let title = line.trim_start_matches('#');
    let text = if title.starts_with([' ', '\t']) { title } else { line };
    shortened(text.trim(), cap, "...")
}

/// The file that a link points to, unless it is a URL, an anchor or a placeholder.
pub(crate) fn relative_target(link: &str) -> Option<String> {
    let path = link.split(['#', '?']).next()?;
    let is_elsewhere = path.contains(':') || path.starts_with(['/', '~', '@']) || path.starts_with("www.");
    let is_placeholder = pattern!(
        r"[{}<>$*\[\]|…]|\.\.\.|path/to|[Xx]{3}|NNN|YYYY|(?:^|/)(?:foo|bar|file(?:name)?|name|url|link)\.[a-z]+$"
    )
    .is_match(path);
    let is_path = path.contains(['.', '/']);
    if !is_path || is_elsewhere || is_placeholder {
        return None;
    }
    Some(percent_encoding::percent_decode_str(path).decode_utf8_lossy().into_owned())
}

fn file_links(prose: &Prose) -> Vec<FileLink> {
    let text = &*prose.source.text;
    let linked = prose.outline.links.iter().take(MAX_MENTIONS).map(|link| (link.span.clone(), link.target.as_str()));
    let in_link = |offset: usize| prose.outline.links.iter().take(MAX_MENTIONS).any(|link| link.span.contains(&offset));
    let mentioned =
        prose.matches(pattern!(r"references/[^\s`'\x22)\]|,;:（）、。]*\.[a-z0-9]{1,5}\b")).filter(|span| {
            let before = text[..span.start].strip_suffix("./").unwrap_or(&text[..span.start]);
            let continues_path =
                before.ends_with(|c: char| c.is_ascii_alphanumeric() || matches!(c, '/' | '.' | '-' | '_'));
            !continues_path && !in_link(span.start)
        });
    let trusted_until = prose.outline.first_nested_fence(text).unwrap_or(text.len());
    let mut links: Vec<_> = linked
        .chain(mentioned.take(MAX_MENTIONS).map(|span| (span.clone(), &text[span])))
        .filter(|(span, _)| span.start < trusted_until)
        .filter_map(|(span, link)| Some(FileLink { target: relative_target(link)?, span }))
        .collect();
    links.sort_by(|a, b| (&a.target, a.span.start).cmp(&(&b.target, b.span.start)));
    links.dedup_by(|a, b| a.target == b.target);
    links
}
