//! Comments that switch a rule off in their file: `<!-- ctxc-disable NAME: why -->`, or in the
//! frontmatter `# ctxc-disable NAME: why`.

use ctxc_common::pattern;
use ctxc_common::pattern::Pattern;
use serde::{Deserialize, Serialize};

use super::limits::Limit;
use super::outline::{Span, covers};
use super::prose::Prose;
use crate::frontmatter;
use crate::text::source::first_characters;

const KEYWORD: &str = "ctxc-disable";

const MAX_NAME_LENGTH: usize = 60;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Disabled {
    /// The name as written, which may be no rule's. It is empty for a comment that names none.
    pub name: String,
    pub span: Span,
}

/// Matches from the start of a comment to the end of its names. A reason may follow after a colon or a dash.
/// Spaces, commas and colons may be those of any keyboard.
fn directive() -> &'static Pattern {
    pattern!(
        r"(?mR)(<!--\s*|^#[\t\p{Zs}]*)ctxc-disable",
        r"(?:[:：]?((?:[\t\p{Zs},，、]+[^\s,，、:：>–—-](?:-?[^\s,，、:：>–—-])*)+))?",
    )
}

pub fn find(prose: &Prose) -> Vec<Disabled> {
    let text = &*prose.source.text;
    if !text.contains(KEYWORD) {
        return Vec::new();
    }
    let yaml = frontmatter::as_meant(text).or_else(|| frontmatter::as_read(text)).unwrap_or_default();
    let mut disabled = Vec::new();
    for found in directive().captures_iter(text) {
        let whole = found.get_match();
        // Outside the frontmatter and HTML, the match is an example in code, or a heading.
        let is_comment = if found[1].starts_with('#') {
            yaml.contains(&whole.start())
        } else {
            covers(&prose.outline.html, whole.start())
        };
        if !is_comment {
            continue;
        }
        let Some(names) = found.get(2) else {
            disabled.push(Disabled { name: String::new(), span: whole.range() });
            continue;
        };
        for name in pattern!(r"[^\s,，、]+").find_iter(names.as_str()) {
            let start = names.start() + name.start();
            disabled.push(Disabled {
                name: first_characters(name.as_str(), MAX_NAME_LENGTH).to_owned(),
                span: start..start + name.len(),
            });
        }
    }
    prose.exceeded.take(Limit::DisabledRules, disabled.into_iter())
}

/// Returns what a comment says besides any directive.
pub fn remark_in(comment: &str) -> &str {
    match directive().find(comment) {
        Some(found) if found.start() == 0 => {
            comment[found.end()..].trim_end_matches("-->").trim_matches([' ', ':', '：', '-', '–', '—'])
        }
        _ => comment,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::markdown::prose::ReadAs;

    fn names(text: &str) -> Vec<String> {
        find(&Prose::new(text.as_bytes(), ReadAs::Instructions)).into_iter().map(|one| one.name).collect()
    }

    #[test]
    fn comments_that_disable() {
        for text in [
            "<!-- ctxc-disable rule-size 13 -->",
            "\u{feff}<!--ctxc-disable rule-size,13-->",
            "Text.\r\n\r\n<!--\r\nctxc-disable: rule-size, 13\r\nIt is a table.\r\n-->",
            "- Text <!-- ctxc-disable rule-size 13: it is a table -->",
            "<!-- ctxc-disable rule-size --><!-- ctxc-disable 13 -- no skill has it -->",
            "---\r\nname: a\r\n# ctxc-disable rule-size 13\r\n---\r\n",
            "---\nname: a\r# ctxc-disable rule-size 13\r---\r",
            "<!-- ctxc-disable\u{a0}rule-size,\u{a0}13 — it is a table -->",
            "<!--\u{3000}ctxc-disable\u{3000}rule-size、13：表なので -->",
        ] {
            assert_eq!(names(text), ["rule-size", "13"], "{text:?}");
        }
    }

    #[test]
    fn text_that_only_shows_one() {
        for text in [
            "`<!-- ctxc-disable twin -->`",
            "```\n<!-- ctxc-disable twin -->\n```",
            "Text.\n\n    <!-- ctxc-disable twin -->",
            "# ctxc-disable twin",
            "<!-- Write ctxc-disable twin -->",
            "---\ndescription: |\n  # ctxc-disable twin\n---\n",
        ] {
            assert!(names(text).is_empty(), "{text:?}");
        }
    }

    #[test]
    fn another_form_disables_nothing_but_is_noticed() {
        for text in ["<!-- ctxc-disable -->", "<!-- ctxc-disable-next-line twin -->"] {
            assert_eq!(names(text), [""], "{text}");
        }
    }
}
