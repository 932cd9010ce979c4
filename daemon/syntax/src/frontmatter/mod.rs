//! Frontmatter as Claude Code reads it, and as the author meant it.

pub mod edit;
pub mod respell;

use std::ops::Range;

use ctxc_common::pattern;
use serde::{Deserialize, Serialize};

use crate::text::lines::Lines;
use crate::text::source::Source;
use crate::yaml::{self, Value};

const FENCE: &str = "---";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum State {
    Absent,
    Valid,
    /// Strict YAML rejects this line, but Claude Code reads it after quoting.
    Repaired {
        line: usize,
    },
    /// Every field is lost.
    Unreadable {
        line: usize,
    },
    /// Beyond ctxc's limits on size, nesting or aliases.
    OverLimit,
    /// Not on the first line, or never closed, and so plain text.
    Misplaced,
}

/// A top-level key as written, whether or not Claude Code can read it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Key {
    pub name: String,
    pub line: usize,
    pub cut: Option<Cut>,
    /// With all the lines of its value.
    pub bytes: Range<usize>,
    /// Those bytes, for the fields whose parts a finding can point to.
    pub text: Option<Box<str>>,
}

/// What ended a value before its author did.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Cut {
    Comment,
    Fence,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Frontmatter {
    pub state: State,
    pub keys: Vec<Key>,
    pub lines: Lines,
    fields: Value,
    has_crlf: bool,
}

impl Frontmatter {
    pub fn parse(source: &Source) -> Self {
        let text = &*source.text;
        let (read, meant) = (as_read(text), as_meant(text));
        let (state, fields) = match (&read, &meant) {
            (Some(yaml), _) => read_fields(&text[yaml.clone()], source.line_at(yaml.start)),
            (None, Some(_)) => (State::Misplaced, Value::Null),
            (None, None) => (State::Absent, Value::Null),
        };
        let written = meant.or(read.clone()).unwrap_or_default();
        let lines = Lines { first: 1, last: source.line_at(written.end) };
        let has_crlf = text[written.clone()].contains("\r\n");
        let mut frontmatter = Self { state, keys: Vec::new(), lines, fields, has_crlf };
        for entry in entries(text, written) {
            let cut = if read.as_ref().is_some_and(|read| read.end < entry.range.end) {
                Some(Cut::Fence)
            } else {
                frontmatter.ends_at_comment(entry.key, &text[entry.range.clone()]).then_some(Cut::Comment)
            };
            frontmatter.keys.push(Key {
                name: entry.key.to_owned(),
                line: source.line_at(entry.range.start),
                cut,
                text: matches!(entry.key, "hooks" | "paths").then(|| text[entry.range.clone()].into()),
                bytes: entry.range,
            });
        }
        frontmatter
    }

    fn ends_at_comment(&self, key: &str, entry: &str) -> bool {
        let value = entry.split_once(':').map_or("", |(_, value)| value.trim());
        let Some((_, comment)) = value.lines().find_map(|line| line.trim_start().split_once(" #")) else {
            return false;
        };
        let is_plain = !value.starts_with(['"', '\'', '|', '>', '[', '{', '#', '-']);
        is_plain && self.scalar(key).is_some_and(|kept| !kept.contains(&format!("#{}", comment.trim_end())))
    }

    pub fn is_readable(&self) -> bool {
        matches!(self.state, State::Valid | State::Repaired { .. })
    }

    /// A field without a value counts as absent.
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.fields.get(key).filter(|value| **value != Value::Null)
    }

    /// A string, number or boolean that isn't blank, trimmed.
    pub fn scalar(&self, key: &str) -> Option<&str> {
        self.get(key)?.as_scalar().map(str::trim).filter(|text| !text.is_empty())
    }

    pub fn is_true(&self, key: &str) -> bool {
        self.scalar(key).is_some_and(is_truthy)
    }

    pub fn key(&self, name: &str) -> Option<&Key> {
        self.keys.iter().rev().find(|key| key.name == name)
    }

    /// Where a field is, or would go.
    pub fn lines_of(&self, name: &str) -> Lines {
        self.key(name).map_or(self.lines, |key| Lines::one(key.line))
    }

    /// Where a part of a field is, or else the field.
    pub fn line_of_part(&self, name: &str, part: &str) -> usize {
        let below = |key: &Key| key.text.as_ref()?.lines().position(|line| line.contains(part));
        self.key(name).map_or(1, |key| key.line + below(key).unwrap_or(0))
    }

    pub fn patterns(&self, key: &str) -> impl Iterator<Item = &str> {
        self.get(key).into_iter().flat_map(Value::strings).flat_map(|text| split_outside(text, &[','], '{', '}'))
    }

    /// The patterns under `key` that match less than everything.
    pub fn narrow_patterns(&self, key: &str) -> Vec<&str> {
        self.patterns(key).filter(|pattern| !matches!(*pattern, "**" | "**/**" | "/**")).collect()
    }

    pub fn is_scoped(&self) -> bool {
        !self.narrow_patterns("paths").is_empty()
    }

    /// Whether this version of Claude Code loses every field, which later ones can repair.
    pub fn is_repaired_with_crlf(&self) -> bool {
        self.has_crlf && matches!(self.state, State::Repaired { .. })
    }

    /// Names from a comma string, a space string or a list.
    pub fn names(&self, key: &str) -> Option<Vec<&str>> {
        Some(self.get(key)?.strings().flat_map(split_names).collect())
    }
}

pub fn split_names(list: &str) -> impl Iterator<Item = &str> {
    split_outside(list, &[',', ' ', '\n'], '(', ')')
}

pub fn is_truthy(text: &str) -> bool {
    ["true", "yes", "on", "1"].iter().any(|word| text.trim().eq_ignore_ascii_case(word))
}

fn split_outside<'a>(text: &'a str, separators: &'a [char], open: char, close: char) -> impl Iterator<Item = &'a str> {
    let mut depth = 0_usize;
    let parts = text.split(move |c| {
        depth = (depth + usize::from(c == open)).saturating_sub(usize::from(c == close));
        depth == 0 && separators.contains(&c)
    });
    parts.map(str::trim).filter(|part| !part.is_empty())
}

/// The YAML that Claude Code reads: from the first line to the next `---`, even inside a line.
/// A lone CR ends any line but the first.
pub fn as_read(text: &str) -> Option<Range<usize>> {
    let after_fence = text.strip_prefix(FENCE)?;
    let blank = &after_fence[..after_fence.len() - after_fence.trim_start().len()];
    let start = FENCE.len() + blank.rfind('\n')? + 1;
    Some(start..start + text[start..].find(FENCE)?)
}

/// Where the text after the frontmatter starts.
pub fn body_start(text: &str) -> usize {
    as_read(text).map_or(0, |yaml| text.len() - text[yaml.end + FENCE.len()..].trim_start().len())
}

/// The YAML that the author meant: between two `---` lines, with at most a title and comments
/// above. An unclosed block ends with the last line that looks like YAML.
pub fn as_meant(text: &str) -> Option<Range<usize>> {
    let opening = pattern!(r"\A(?:[ \t\r\n]|<!--(?s:.)*?-->|# [^\n]*\n)*---[ \t\r]*\n").find(text)?;
    let rest = &text[opening.end()..];
    let starts_with_key = || rest.lines().find(|line| !line.trim().is_empty()).and_then(key_of).is_some();
    let length = match pattern!(r"(?m)^---[ \t\r]*$").find(rest) {
        Some(closing) if opening.as_str().starts_with(FENCE) || starts_with_key() => closing.start(),
        None if starts_with_key() => {
            let is_yaml = |line: &&str| key_of(line).is_some() || line.starts_with([' ', '\t']);
            rest.split_inclusive('\n').take_while(is_yaml).map(str::len).sum()
        }
        _ => return None,
    };
    Some(opening.end()..opening.end() + length)
}

fn key_of(line: &str) -> Option<&str> {
    let (key, rest) = line.split_once(':')?;
    let key = key.trim_end().trim_matches(['"', '\'']);
    let is_name = key.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && key.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '-' | '.'));
    (is_name && rest.chars().next().is_none_or(char::is_whitespace)).then_some(key)
}

/// A top-level key with all the lines of its value.
pub struct Entry<'a> {
    pub key: &'a str,
    /// Ends before trailing blank lines and comment lines, and before the line end.
    pub range: Range<usize>,
}

pub fn entries(text: &str, yaml: Range<usize>) -> Vec<Entry<'_>> {
    let mut found = Vec::<Entry>::new();
    let mut start = yaml.start;
    let mut in_example = false;
    for line in text[yaml].split_inclusive('\n') {
        let end = start + line.trim_end().len();
        // Dialogue pasted into a description looks like keys.
        let is_dialogue = |key| in_example || matches!(key, "Context" | "user" | "User" | "assistant" | "Assistant");
        match (key_of(line), found.last_mut()) {
            (Some(key), last) if last.as_ref().is_none_or(|last| last.key != "description" || !is_dialogue(key)) => {
                found.push(Entry { key, range: start..end });
            }
            (_, Some(last)) if end > start && (in_example || !line.starts_with('#')) => last.range.end = end,
            _ => {}
        }
        in_example = (in_example || line.starts_with("<example")) && !line.contains("</example>");
        start += line.len();
    }
    found
}

fn read_fields(yaml: &str, first_line: usize) -> (State, Value) {
    // Claude Code's parser takes a lone CR for a line end, and lets control characters pass.
    let is_tolerated = |c: char| c.is_control() && !matches!(c, '\0' | '\t' | '\n');
    let yaml = yaml.replace("\r\n", "\n").replace('\r', "\n").replace(is_tolerated, "\u{fffd}");
    let in_file = |line: usize| first_line + line.clamp(1, yaml.lines().count().max(1)) - 1;
    match parse_strictly(&yaml) {
        Ok(fields) => (State::Valid, fields),
        Err(yaml::Error::OverLimit) => (State::OverLimit, Value::Null),
        Err(yaml::Error::Syntax { line }) => match parse_strictly(&repaired(&yaml)) {
            Ok(fields) => (State::Repaired { line: in_file(line) }, fields),
            Err(yaml::Error::OverLimit) => (State::OverLimit, Value::Null),
            Err(yaml::Error::Syntax { line }) => (State::Unreadable { line: in_file(line) }, Value::Null),
        },
    }
}

/// libyaml lets a quoted string or a `[list]` go on unindented; Claude Code's parser doesn't.
pub fn parse_strictly(yaml: &str) -> Result<Value, yaml::Error> {
    let fields = yaml::parse(yaml)?;
    let is_stray = |line: &str| {
        let is_field = line
            .match_indices(':')
            .any(|(colon, _)| fields.get(line[..colon].trim_end().trim_matches(['"', '\''])).is_some());
        !line.is_empty() && !line.starts_with([' ', '\t', '#', '-', ']', '}']) && !is_field
    };
    match yaml.lines().position(is_stray) {
        Some(index) if matches!(fields, Value::Map(_)) && !yaml.starts_with('{') => {
            Err(yaml::Error::Syntax { line: index + 1 })
        }
        _ => Ok(fields),
    }
}

/// Claude Code's second try: one-line values with special characters are quoted, and leading
/// tabs become spaces.
fn repaired(yaml: &str) -> String {
    let repair = |line: &str| {
        if let Some(field) = pattern!(r"^([A-Za-z_-]+):[ \t]+(\S.*)$").captures(line) {
            let value = field[2].trim_end();
            let is_special = value.contains(['{', '}', '[', ']', '*', '&', '#', '!', '|', '>', '%', '@', '`'])
                || value.contains(": ");
            let is_list = || value.starts_with('[') && matches!(yaml::parse(value), Ok(Value::List(_)));
            if is_special && !value.starts_with(['"', '\'']) && !is_list() {
                return format!("{}: '{}'\n", &field[1], value.replace('\'', "''"));
            }
        }
        let rest = line.trim_start_matches('\t');
        format!("{}{rest}\n", "  ".repeat(line.len() - rest.len()))
    };
    yaml.lines().map(repair).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Frontmatter {
        Frontmatter::parse(&Source::decode(text.as_bytes()))
    }

    #[test]
    fn descriptions_are_read_as_claude_code_reads_them() {
        let cases = [
            ("description: Use when: x", Some("Use when: x")),
            ("description: **bold** it's", Some("**bold** it's")),
            ("description: a #1 b", Some("a")),
            ("description: a #1 b\nhint: [a] [b]", Some("a #1 b")),
            ("description: a --- b", Some("a")),
            ("description: >\n  a\n  b", Some("a b")),
            ("description: >\n  a\nhint: [a] [b]", None),
            ("description: \"a\" or \"b\"", None),
            ("description: \"a\nb\"", None),
            ("description: \"a\nContext: b\"", None),
            ("description: ends with:", None),
            ("description: a\x1bb", Some("a\u{fffd}b")),
            ("description: a\nmeta:\n\tb: c", Some("a")),
        ];
        for (yaml, expected) in cases {
            for text in [format!("---\n{yaml}\n---\n"), format!("\u{feff}---\n{yaml}\n---\n").replace('\n', "\r\n")] {
                assert_eq!(parse(&text).scalar("description"), expected, "{text:?}");
            }
        }
    }

    #[test]
    fn a_lone_carriage_return_ends_any_line_but_the_first() {
        assert_eq!(parse("---\nname: a\rdescription: b\r---\r").scalar("description"), Some("b"));
        assert_eq!(parse("---\rname: a\ndescription: b\n---\n").scalar("description"), None);
    }

    #[test]
    fn cuts_are_noticed_only_where_text_is_lost() {
        let cut = |yaml| parse(&format!("---\n{yaml}\n---\nbody")).key("description").unwrap().cut;
        assert_eq!(cut("description: fixes #12 too"), Some(Cut::Comment));
        assert_eq!(cut("description: a --- b"), Some(Cut::Fence));
        assert_eq!(cut("name: a --- b\ndescription: c"), Some(Cut::Fence));
        for whole in
            ["description: C# tests", "description: \"a #1\"", "description: |\n  a #1", "description: a\n  # note"]
        {
            assert_eq!(cut(whole), None, "{whole}");
        }
    }

    #[test]
    fn a_block_off_the_first_line_is_misplaced_but_a_horizontal_rule_is_not() {
        assert_eq!(parse("\n---\npaths: a\n---\n").state, State::Misplaced);
        assert_eq!(parse("---\npaths: a\nbody").state, State::Misplaced);
        assert_eq!(parse("# Title\n---\nSome text.\n---\n").state, State::Absent);
    }

    #[test]
    fn separators_inside_parentheses_do_not_split_tools() {
        let frontmatter = parse("---\ntools: Read Grep, Bash(git log, -p:*)\n---\n");
        assert_eq!(frontmatter.names("tools").unwrap(), ["Read", "Grep", "Bash(git log, -p:*)"]);
    }
}
