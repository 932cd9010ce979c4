//! Frontmatter that Claude Code can't read, made to say to it what it says to a person.

use std::ops::Range;

use ctxc_common::pattern;
use ctxc_project::claude::ClaudeCode;
use ctxc_syntax::frontmatter::edit::{parsed, quoted};
use ctxc_syntax::frontmatter::{self, Cut, State};
use ctxc_syntax::text::lines::line_end;
use ctxc_syntax::text::splice::{Splice, spliced};
use ctxc_syntax::yaml::Value;

const PROSE_FIELDS: [&str; 2] = ["description", "when_to_use"];
const MAY_BE_TEXT: &str = "Some of these lines may be meant as text, which frontmatter hides from the model.";

pub(crate) struct Mended {
    pub text: String,
    pub doubt: Option<&'static str>,
}

/// On line 1, closed, and with whatever breaks or cuts it in quotes.
pub(crate) fn mend(text: &str, claude: &ClaudeCode) -> Option<Mended> {
    let mut yaml = frontmatter::as_meant(text)?;
    let (newline, before, mut doubt) = (line_end(text), parsed(text), None);
    if let Some(body) = body_inside(text, &yaml) {
        (yaml.end, doubt) = (body, Some("The frontmatter is never closed, and where it ends is a guess."));
    }
    let mut requotings = Vec::new();
    for entry in frontmatter::entries(text, yaml.clone()) {
        let written = text[entry.range.clone()].replace("\r\n", "\n");
        let is_cut_prose =
            PROSE_FIELDS.contains(&entry.key) && before.key(entry.key).is_some_and(|key| key.cut == Some(Cut::Comment));
        let is_one_field = matches!(frontmatter::parse_strictly(&written), Ok(Value::Map(fields)) if fields.len() == 1);
        let needs_quotes = is_cut_prose || !is_one_field || written.contains("---");
        if (needs_quotes && !is_plainly_one_value(&written)) || !is_plainly_a_key(entry.key, before.state, claude) {
            doubt.get_or_insert(MAY_BE_TEXT);
        }
        if needs_quotes {
            let range = entry.range.start - yaml.start..entry.range.end - yaml.start;
            requotings.push(Splice { range, replacement: requoted(entry.key, &written)?.replace('\n', newline) });
        }
    }
    let fields = spliced(&text[yaml.clone()], &requotings);
    let (above, opening) = text[..yaml.start].split_at(text[..yaml.start].rfind("---")?);
    let rest = &text[yaml.end..];
    let (closing, body) = match rest.split_inclusive('\n').next().filter(|line| line.trim_end() == "---") {
        Some(line) => (line.to_owned(), &rest[line.len()..]),
        None => (format!("---{newline}"), rest),
    };
    let gap = |text: &str| if text.is_empty() || text.ends_with('\n') { "" } else { newline };
    let above = above.trim_start();
    let after_closing = if above.is_empty() { "" } else { gap(&closing) };
    let mended = [opening, &fields, gap(&fields), &closing, after_closing, above, body].concat();
    let after = parsed(&mended);
    if above.lines().any(|line| line.starts_with('#')) {
        doubt.get_or_insert(MAY_BE_TEXT);
    }
    let is_whole = after.keys.iter().all(|key| key.cut.is_none() || !PROSE_FIELDS.contains(&&*key.name));
    (after.state == State::Valid && is_whole).then_some(Mended { text: mended, doubt })
}

/// Where the body starts, in a block that only a later horizontal rule seems to close: at a heading
/// or a code fence that would become part of a value.
fn body_inside(text: &str, yaml: &Range<usize>) -> Option<usize> {
    frontmatter::entries(text, yaml.clone()).into_iter().find_map(|entry| {
        let written = &text[entry.range.clone()];
        let outside_examples = &written[..written.find("<example").unwrap_or(written.len())];
        let markup = pattern!(r"\n(?:[ \t\r]*\n)+(?:#{1,6} |```)").find(outside_examples)?;
        Some(entry.range.start + markup.start() + 1)
    })
}

/// Apart from whole examples, it has no blank line and no line that stands at the margin.
fn is_plainly_one_value(written: &str) -> bool {
    let bare = pattern!(r"(?s)\s*<example>.*?</example>").replace_all(written, "");
    let is_list = bare.lines().next().is_some_and(|line| line.trim_end().ends_with(':'));
    let continues = |line: &str| line.starts_with([' ', '\t']) || (is_list && line.starts_with("- "));
    bare.lines().skip(1).all(|line| continues(line) && !line.trim().is_empty())
}

/// Where the block isn't even in its place, a sentence with a colon looks like a key too.
fn is_plainly_a_key(key: &str, state: State, claude: &ClaudeCode) -> bool {
    let is_usual = || {
        claude.skill_fields.contains(key)
            || claude.agent_fields.contains(key)
            || ["globs", "applyTo", "alwaysApply", "version", "author", "license", "metadata", "tags"].contains(&key)
    };
    if state == State::Misplaced { is_usual() } else { key.starts_with(|c: char| c.is_ascii_lowercase()) }
}

fn requoted(key: &str, written: &str) -> Option<String> {
    let (_, value) = written.split_once(':')?;
    let value = value.trim_start_matches([' ', '\t']);
    if value.starts_with('\n') && !PROSE_FIELDS.contains(&key) {
        return Some(written.lines().map(requoted_line).collect::<Vec<_>>().join("\n"));
    }
    // A field that lacks its space, or follows an unclosed example, must not become part of the text.
    let is_field = |line: &str| {
        pattern!("^[a-z][A-Za-z_-]*:").is_match(line)
            && !pattern!("^(?:user|assistant|commentary|https?):").is_match(line)
    };
    if value.lines().skip(1).any(is_field) {
        return None;
    }
    if value.starts_with(['"', '\'', '|', '>'])
        && let Ok(fields) = frontmatter::parse_strictly(written)
        && let Some(text) = fields.get(key).and_then(Value::as_string)
    {
        return Some(format!("{key}: {}", quoted(text)));
    }
    let is_list_without_brackets =
        pattern!(r#"\A(?:"[^"\\]*"|'[^']*')(?:, *(?:"[^"\\]*"|'[^']*'))+\s*\z"#).is_match(value);
    if is_list_without_brackets && !PROSE_FIELDS.contains(&key) {
        return Some(format!("{key}: [{}]", value.trim()));
    }
    let text = unquoted(value.trim());
    if text.contains('\n') && !text.contains("---") {
        let lines =
            text.lines().map(|line| if line.trim().is_empty() { String::new() } else { format!("  {}", line.trim()) });
        return Some(format!("{key}: |-\n{}", lines.collect::<Vec<_>>().join("\n")));
    }
    Some(format!("{key}: {}", quoted(text)))
}

/// One line of a nested list or map.
fn requoted_line(line: &str) -> String {
    let content = line.trim_start();
    let indent = line[..line.len() - content.len()].replace('\t', "  ");
    let (lead, value) = match content.strip_prefix("- ") {
        Some(item) => ("- ", item),
        None => content.find(": ").map_or((content, ""), |colon| content.split_at(colon + 2)),
    };
    if !content.contains("---") && frontmatter::parse_strictly(content).is_ok() {
        return format!("{indent}{content}");
    }
    let (value, comment) = value.split_at(value.find(" # ").unwrap_or(value.len()));
    format!("{indent}{lead}{}{comment}", quoted(unquoted(value.trim())))
}

/// Without the quotes that were meant to enclose it, closed or not.
fn unquoted(value: &str) -> &str {
    for quote in ['"', '\''] {
        if let Some(rest) = value.strip_prefix(quote) {
            let is_enclosed = rest.strip_suffix(quote).filter(|inner| {
                inner.split(quote).next().is_some_and(|first| first == *inner || first.ends_with(' ') || quote == '\'')
            });
            return if rest.contains(quote) { is_enclosed.unwrap_or(value) } else { rest };
        }
    }
    value
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mend(text: &str) -> Option<Mended> {
        super::mend(text, &ctxc_project::claude::LATEST)
    }

    #[test]
    fn mending_recovers_what_the_author_wrote() {
        let cases = [
            ("description: Fixes #12 too", "Fixes #12 too"),
            ("description: Plans --- use when scoping", "Plans --- use when scoping"),
            ("description: \"never closed", "never closed"),
            ("description: \"Quoted\" start", "\"Quoted\" start"),
            ("description: \"Say \"hi\" twice\"", "Say \"hi\" twice"),
            (
                "description: Use it.\n\n<example>\nContext: x\nuser: \"hi\"\n</example>",
                "Use it.\n\n<example>\nContext: x\nuser: \"hi\"\n</example>",
            ),
        ];
        for (yaml, description) in cases {
            let mended = mend(&format!("---\nname: a\n{yaml}\nmodel: haiku\n---\nBody\n")).unwrap().text;
            assert_eq!(parsed(&mended).scalar("description"), Some(description));
            assert!(
                mended.starts_with("---\nname: a\n") && mended.ends_with("\nmodel: haiku\n---\nBody\n"),
                "{mended}"
            );
        }
    }

    #[test]
    fn mending_moves_closes_and_quotes_a_scope() {
        assert_eq!(
            mend("# T\n---\npaths:\n  - **/*.ts\n---\nBody").unwrap().text,
            "---\npaths:\n  - \"**/*.ts\"\n---\n# T\nBody"
        );
        assert_eq!(mend("---\npaths: src/**\n\nBody").unwrap().text, "---\npaths: src/**\n---\n\nBody");
    }
}
