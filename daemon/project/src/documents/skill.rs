//! A `SKILL.md` or a command.

use ctxc_syntax::markdown::links::{self, FileLink};
use ctxc_syntax::markdown::prose::{Prose, ReadAs};
use ctxc_syntax::text::source::shortened;
use ctxc_syntax::tokens::Tokens;
use serde::{Deserialize, Serialize};

use super::markdown::Markdown;
use super::{Document, Parser, Storage};

#[derive(Debug, Serialize, Deserialize)]
pub struct SkillFile {
    pub markdown: Markdown,
    /// The body's first line, which stands in for a missing description.
    pub first_line: Option<String>,
    pub body_tokens: Tokens,
    pub file_lines: usize,
    pub links: Vec<FileLink>,
}

impl Document for SkillFile {
    const STORAGE: Option<Storage<Self>> = Some(Storage::tagged(b's', |file| file.markdown.has_arguments()));

    fn parse(bytes: &[u8], parser: &Parser) -> Self {
        let prose = Prose::new(bytes, ReadAs::Skill);
        Self {
            first_line: prose.sent.lines().next().map(|line| first_line(line, parser.claude.listing.first_line_cap)),
            body_tokens: Tokens::count(&prose.sent),
            file_lines: prose.source.lines.count(),
            links: links::in_skill(&prose),
            markdown: Markdown::new(prose, parser),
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

    /// Whether it is meant as a skill, and is not a document that happens to lie among the skills.
    pub fn has_skill_frontmatter(&self) -> bool {
        ["description", "name"].iter().any(|key| self.markdown.frontmatter.key(key).is_some())
    }
}

pub fn escaped(text: String) -> String {
    if text.contains(['<', '>']) { text.replace('<', "&lt;").replace('>', "&gt;") } else { text }
}

fn one_line(text: &str) -> String {
    text.lines().map(str::trim).filter(|line| !line.is_empty()).collect::<Vec<_>>().join(" ")
}

fn first_line(line: &str, cap: usize) -> String {
    let title = line.trim_start_matches('#');
    let text = if title.starts_with([' ', '\t']) { title } else { line };
    shortened(&text.trim().replace('\r', " "), cap, "...")
}
