//! The smallest change to frontmatter that has the wanted effect.

use std::ops::Range;

use super::{keeping_bom, line_end};
use crate::load::Error;
use crate::parse::frontmatter::{self, Entry, Frontmatter, State};
use crate::parse::pattern;
use crate::parse::source::Source;
use crate::parse::yaml::Value;

const PROSE_FIELDS: [&str; 2] = ["description", "when_to_use"];

pub(super) fn parsed(text: &str) -> Frontmatter {
    Frontmatter::parse(&Source::decode(text.as_bytes()))
}

fn spliced(text: &str, range: Range<usize>, replacement: &str) -> String {
    [&text[..range.start], replacement, &text[range.end..]].concat()
}

fn find<'a>(text: &'a str, key: &str) -> Option<Entry<'a>> {
    frontmatter::entries(text, frontmatter::as_meant(text)?).into_iter().rfind(|entry| entry.key == key)
}

/// Sets one top-level field to a string, and leaves every other byte as it is.
pub fn set_field(text: &str, key: &str, value: &str) -> Result<String, Error> {
    let edited = keeping_bom(text, |text| with_field(text, key, &scalar(value)));
    let reads_back = |edited: &String| parsed(edited).scalar(key) == Some(value.trim());
    edited
        .filter(reads_back)
        .ok_or_else(|| Error(format!("cannot set `{key}`: the frontmatter is not readable; try `ctxc optimize`")))
}

/// `yaml` is the value as it is to be written.
pub(super) fn with_field(text: &str, key: &str, yaml: &str) -> Option<String> {
    let newline = line_end(text);
    match (parsed(text).state, find(text, key)) {
        (State::Absent, _) => Some(format!("---{newline}{key}: {yaml}{newline}---{newline}{text}")),
        (State::Valid | State::Repaired { .. }, Some(entry)) => {
            let comment = trailing_comment(&text[entry.range.clone()]);
            Some(spliced(text, entry.range, &format!("{key}: {yaml}{comment}")))
        }
        (State::Valid | State::Repaired { .. }, None) => {
            let end = frontmatter::as_meant(text)?.end;
            Some(spliced(text, end..end, &format!("{key}: {yaml}{newline}")))
        }
        _ => None,
    }
}

/// The comment that ends a field's first line, with the space before it.
fn trailing_comment(entry: &str) -> &str {
    let line = entry.lines().next().unwrap_or_default();
    let value = frontmatter::parse_strictly(entry);
    let is_comment =
        |start: &usize| value.is_ok() && frontmatter::parse_strictly(&spliced(entry, *start..line.len(), "")) == value;
    line.match_indices(" # ")
        .map(|(start, _)| line[..start].trim_end().len())
        .find(is_comment)
        .map_or("", |start| &line[start..])
}

pub(super) fn rename_key(text: &str, from: &str, to: &str) -> Option<String> {
    let entry = find(text, from)?;
    let start = entry.range.start + text[entry.range].find(from)?;
    Some(spliced(text, start..start + from.len(), to))
}

/// Plain where that is safe, even when Claude Code is repairing other lines.
pub(super) fn scalar(value: &str) -> String {
    let is_tame = value.chars().all(|c| c.is_alphanumeric() || " ,.-_/()'".contains(c)) && !value.contains("---");
    let reads_back = || {
        frontmatter::parse_strictly(&format!("key: {value}"))
            .is_ok_and(|fields| fields.get("key").and_then(Value::as_scalar) == Some(value))
    };
    if is_tame && reads_back() { value.to_owned() } else { quoted(value) }
}

/// JSON strings are YAML too. Three hyphens would end the frontmatter even inside quotes.
pub(super) fn quoted(value: &str) -> String {
    serde_json::Value::from(value).to_string().replace("---", r"-\u002d-")
}

/// Frontmatter that says to Claude Code what it says to a person: on line 1, closed, and with
/// whatever breaks or cuts it in quotes.
pub(super) fn mend(text: &str) -> Option<String> {
    let yaml = frontmatter::as_meant(text)?;
    let newline = line_end(text);
    let before = parsed(text);
    let mut fields = text[yaml.clone()].to_owned();
    for entry in frontmatter::entries(text, yaml.clone()).into_iter().rev() {
        let written = text[entry.range.clone()].replace("\r\n", "\n");
        let is_cut_prose = PROSE_FIELDS.contains(&entry.key)
            && before.key(entry.key).is_some_and(|key| key.cut == Some(frontmatter::Cut::Comment));
        let is_one_field = matches!(frontmatter::parse_strictly(&written), Ok(Value::Map(fields)) if fields.len() == 1);
        if is_cut_prose || !is_one_field || written.contains("---") {
            let range = entry.range.start - yaml.start..entry.range.end - yaml.start;
            fields.replace_range(range, &requoted(entry.key, &written)?.replace('\n', newline));
        }
    }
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
    (after.state == State::Valid
        && after.keys.iter().all(|key| key.cut.is_none() || !PROSE_FIELDS.contains(&&*key.name)))
    .then_some(mended)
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
    let strict = frontmatter::parse_strictly(written).ok().filter(|_| value.starts_with(['"', '\'', '|', '>']));
    if let Some(text) = strict.as_ref().and_then(|fields| fields.get(key)?.as_string()) {
        return Some(format!("{key}: {}", quoted(text)));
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

    #[test]
    fn setting_a_field_keeps_comments_order_line_ends_and_bom() {
        let text = "\u{feff}---\r\n# top\r\nmodel: opus  # why\r\ntools:\r\n  - Read\r\n\r\n# end\r\n---\r\nBody\r\n";
        assert_eq!(set_field(text, "model", "haiku").unwrap(), text.replace("opus", "haiku"));
        assert_eq!(set_field(text, "tools", "Read, Grep").unwrap(), text.replace("\r\n  - Read", " Read, Grep"));
        assert_eq!(set_field(text, "effort", "low").unwrap(), text.replace("# end\r\n", "# end\r\neffort: low\r\n"));
        assert_eq!(set_field("Body", "effort", "low").unwrap(), "---\neffort: low\n---\nBody");
    }

    #[test]
    fn any_value_stays_text() {
        for value in ["a: b #1", "x --- y ---- z", "\"q\"\nmodel: opus", "*", "null", "[a]", "한국어"] {
            let edited = set_field("---\nname: a\n---\n", "description", value).unwrap();
            assert_eq!(parsed(&edited).scalar("description"), Some(value));
            assert_eq!(parsed(&edited).keys.len(), 2);
        }
    }

    #[test]
    fn unreadable_frontmatter_is_refused() {
        assert!(set_field("---\na: \"open\n---\n", "effort", "low").is_err());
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
            let mended = mend(&format!("---\nname: a\n{yaml}\nmodel: haiku\n---\nBody\n")).unwrap();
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
            mend("# T\n---\npaths:\n  - **/*.ts\n---\nBody").unwrap(),
            "---\npaths:\n  - \"**/*.ts\"\n---\n# T\nBody"
        );
        assert_eq!(mend("---\npaths: src/**\n\nBody").unwrap(), "---\npaths: src/**\n---\n\nBody");
    }
}
