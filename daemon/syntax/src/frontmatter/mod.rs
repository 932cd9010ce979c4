//! Frontmatter as Claude Code reads it, and as the author meant it.

mod block;
pub mod edit;
mod lists;
pub(crate) mod positions;
mod reading;
pub mod respell;

use std::ops::Range;

use serde::{Deserialize, Serialize};

pub use self::block::{WrittenField, as_meant, as_read, body_start, entries};
pub use self::lists::split_names;
use self::lists::split_patterns;
use self::positions::{YamlNode, YamlText};
pub use self::reading::parse_strictly;
use self::reading::{ReadYaml, Strictness};
use crate::text::lines::Lines;
use crate::text::source::SourceText;
use crate::yaml::{self, Value};

/// Whether Claude Code can read a file's frontmatter.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum FrontmatterState {
    Absent,
    Valid,
    /// Strict YAML rejects this line, but Claude Code reads it after quoting.
    Repaired {
        line: usize,
    },
    /// This line is not YAML even after quoting, and every field is lost.
    Unreadable {
        line: usize,
    },
    /// The YAML is beyond ctxc's limits on size, nesting or aliases.
    OverLimit,
    /// The block is not on the first line, or is never closed, and so is plain text.
    Misplaced,
}

/// A top-level key as written, whether or not Claude Code can read it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct FrontmatterKey {
    pub name: String,
    pub line: usize,
    pub cut: Option<ValueCut>,
    /// The bytes of the key and of all the lines of its value.
    pub bytes: Range<usize>,
}

/// What ended a value before its author did.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum ValueCut {
    Comment,
    Fence,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Frontmatter {
    pub state: FrontmatterState,
    pub keys: Vec<FrontmatterKey>,
    pub lines: Lines,
    /// The fields that have a value, sorted by [`lookup_order`].
    fields: Box<[FrontmatterField]>,
    has_crlf: bool,
    /// The text from which positions are worked out when they are first asked for.
    yaml: Option<Box<YamlText>>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
struct FrontmatterField {
    name: String,
    value: Value,
}

impl Frontmatter {
    pub fn parse(source: &SourceText) -> Self {
        let text = &*source.text;
        let read = as_read(text);
        let meant = as_meant(text);
        let (state, fields) = match (&read, &meant) {
            (Some(yaml), _) => read_fields(&text[yaml.clone()], source.line_at(yaml.start)),
            (None, Some(_)) => (FrontmatterState::Misplaced, Value::Null),
            (None, None) => (FrontmatterState::Absent, Value::Null),
        };
        let written = meant.or(read.clone()).unwrap_or_default();
        let mut frontmatter = Self {
            state,
            keys: Vec::new(),
            lines: Lines { first: 1, last: source.line_at(written.end) },
            fields: sorted_fields(fields),
            has_crlf: text[written.clone()].contains("\r\n"),
            yaml: None,
        };
        for entry in entries(text, written) {
            let cut = if read.as_ref().is_some_and(|read| read.end < entry.range.end) {
                Some(ValueCut::Fence)
            } else if frontmatter.ends_at_comment(entry.key, &text[entry.range.clone()]) {
                Some(ValueCut::Comment)
            } else {
                None
            };
            let line = source.line_at(entry.range.start);
            frontmatter.keys.push(FrontmatterKey { name: entry.key.to_owned(), line, cut, bytes: entry.range });
        }
        frontmatter.yaml = frontmatter.yaml_to_keep(text).map(Box::new);
        frontmatter
    }

    /// Whether a ` #` in the field has cut off a plain value.
    fn ends_at_comment(&self, key: &str, entry: &str) -> bool {
        let value = entry.split_once(':').map_or("", |(_, value)| value.trim());
        let Some((_, comment)) = value.lines().find_map(|line| line.trim_start().split_once(" #")) else {
            return false;
        };
        let is_plain = !value.starts_with(['"', '\'', '|', '>', '[', '{', '#', '-']);
        is_plain && self.scalar(key).is_some_and(|kept| !kept.contains(&format!("#{}", comment.trim_end())))
    }

    /// Returns the YAML of `text`, which is the file that this frontmatter was parsed from, if it is readable.
    fn yaml_in(&self, text: &str) -> Option<YamlText> {
        let strictness = match self.state {
            FrontmatterState::Valid => Strictness::Strict,
            FrontmatterState::Repaired { .. } => Strictness::Repaired,
            _ => return None,
        };
        Some(YamlText::new(text, as_read(text)?, strictness))
    }

    /// Returns the YAML in which findings may need positions. They point only into `hooks` and `paths`.
    fn yaml_to_keep(&self, text: &str) -> Option<YamlText> {
        if self.get("hooks").is_some() {
            return self.yaml_in(text);
        }
        self.get("paths")?;
        // A file without hooks is stored on disk, and a comment elsewhere in it may hold a password.
        let mut yaml = self.yaml_in(text)?;
        yaml.keep_only(&self.key("paths")?.bytes);
        Some(yaml)
    }

    /// Returns the positions of the fields, if the file has `hooks` or `paths`.
    pub(crate) fn positions(&self) -> Option<&YamlNode> {
        Some(self.yaml.as_ref()?.root())
    }

    pub fn is_readable(&self) -> bool {
        matches!(self.state, FrontmatterState::Valid | FrontmatterState::Repaired { .. })
    }

    /// Returns a field's value. A field without a value counts as absent.
    pub fn get(&self, key: &str) -> Option<&Value> {
        let position = self.fields.binary_search_by_key(&lookup_order(key), |field| lookup_order(&field.name)).ok()?;
        Some(&self.fields[position].value)
    }

    /// Returns a field's string, number or boolean, trimmed, unless it is blank.
    pub fn scalar(&self, key: &str) -> Option<&str> {
        let text = trimmed(self.get(key)?.as_scalar()?);
        if text.is_empty() { None } else { Some(text) }
    }

    pub fn is_true(&self, key: &str) -> bool {
        self.scalar(key).is_some_and(is_truthy)
    }

    pub fn key(&self, name: &str) -> Option<&FrontmatterKey> {
        self.keys.iter().rfind(|key| key.name == name)
    }

    /// Returns the line of a field, or the whole frontmatter if the field is absent.
    pub fn field_lines(&self, name: &str) -> Lines {
        self.key(name).map_or(self.lines, |key| Lines::one(key.line))
    }

    /// Returns the line of one of a field's [`patterns`](Self::patterns), or else the line of the field.
    pub fn pattern_line(&self, name: &str, part: &str) -> usize {
        let line = self.yaml.as_ref().and_then(|yaml| yaml.pattern_line(name, part));
        line.unwrap_or_else(|| self.field_lines(name).first)
    }

    /// Returns the path patterns in a string with commas, or in a list of such strings.
    pub fn patterns(&self, key: &str) -> impl Iterator<Item = &str> {
        self.get(key).into_iter().flat_map(Value::strings).flat_map(split_patterns)
    }

    /// Returns the patterns under `key` that match less than everything.
    pub fn narrow_patterns(&self, key: &str) -> Vec<&str> {
        self.patterns(key).filter(|pattern| is_narrow(pattern)).collect()
    }

    pub fn is_scoped(&self) -> bool {
        self.patterns("paths").any(is_narrow)
    }

    /// Whether the YAML needs repair and has CRLF line ends, which makes some versions of Claude Code lose every field.
    pub fn is_repaired_with_crlf(&self) -> bool {
        self.has_crlf && matches!(self.state, FrontmatterState::Repaired { .. })
    }

    /// Returns the names in a string with commas or spaces, or in a list. `None` if the field is absent.
    pub fn names(&self, key: &str) -> Option<Vec<&str>> {
        Some(self.each_name(key)?.collect())
    }

    /// Returns the same as [`Self::names`], one at a time and with no allocation.
    pub fn each_name(&self, key: &str) -> Option<impl Iterator<Item = &str> + Clone + use<'_>> {
        Some(self.get(key)?.strings().flat_map(split_names))
    }
}

pub fn is_truthy(text: &str) -> bool {
    let text = trimmed(text);
    ["true", "yes", "on", "1"].iter().any(|word| text.eq_ignore_ascii_case(word))
}

/// Returns an agent's description with a line break for each literal `\n`, as Claude Code reads it.
pub fn with_line_breaks(description: &str) -> String {
    description.replace("\\n", "\n")
}

/// Does what `str::trim` does, but decodes no character where both ends are visible ASCII, as they nearly always are.
fn trimmed(text: &str) -> &str {
    match text.as_bytes() {
        [first, .., last] if first.is_ascii_graphic() && last.is_ascii_graphic() => text,
        _ => text.trim(),
    }
}

fn is_narrow(pattern: &str) -> bool {
    !matches!(pattern, "**" | "**/**" | "/**")
}

/// Orders names by length first, so that a lookup compares the letters of hardly any other name.
fn lookup_order(name: &str) -> (usize, &str) {
    (name.len(), name)
}

fn sorted_fields(fields: Value) -> Box<[FrontmatterField]> {
    let Value::Map(entries) = fields else { return Box::default() };
    let mut sorted = Vec::with_capacity(entries.len());
    for (name, value) in entries {
        if value != Value::Null {
            sorted.push(FrontmatterField { name, value });
        }
    }
    sorted.sort_by(|a, b| lookup_order(&a.name).cmp(&lookup_order(&b.name)));
    sorted.into()
}

/// Reads the YAML, which starts on `first_line` of its file.
fn read_fields(yaml: &str, first_line: usize) -> (FrontmatterState, Value) {
    match reading::read(yaml) {
        Ok(ReadYaml { fields, rejected_line: None }) => (FrontmatterState::Valid, fields),
        Ok(ReadYaml { fields, rejected_line: Some(line) }) => {
            (FrontmatterState::Repaired { line: first_line + line - 1 }, fields)
        }
        Err(yaml::YamlError::Syntax { line }) => {
            (FrontmatterState::Unreadable { line: first_line + line - 1 }, Value::Null)
        }
        Err(yaml::YamlError::OverLimit) => (FrontmatterState::OverLimit, Value::Null),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Frontmatter {
        Frontmatter::parse(&SourceText::decode(text.as_bytes()))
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
        assert_eq!(cut("description: fixes #12 too"), Some(ValueCut::Comment));
        assert_eq!(cut("description: a --- b"), Some(ValueCut::Fence));
        assert_eq!(cut("name: a --- b\ndescription: c"), Some(ValueCut::Fence));
        for whole in
            ["description: C# tests", "description: \"a #1\"", "description: |\n  a #1", "description: a\n  # note"]
        {
            assert_eq!(cut(whole), None, "{whole}");
        }
    }

    #[test]
    fn a_block_off_the_first_line_is_misplaced_but_a_horizontal_rule_is_not() {
        assert_eq!(parse("\n---\npaths: a\n---\n").state, FrontmatterState::Misplaced);
        assert_eq!(parse("---\npaths: a\nbody").state, FrontmatterState::Misplaced);
        assert_eq!(parse("# Title\n---\nSome text.\n---\n").state, FrontmatterState::Absent);
    }

    #[test]
    fn separators_inside_parentheses_do_not_split_tools() {
        let frontmatter = parse("---\ntools: Read Grep, Bash(git log, -p:*)\n---\n");
        assert_eq!(frontmatter.names("tools").unwrap(), ["Read", "Grep", "Bash(git log, -p:*)"]);
    }

    #[test]
    fn a_pattern_has_the_line_of_its_own_item() {
        let line = |yaml: &str| parse(&format!("---\n{yaml}\n---\n")).pattern_line("paths", "a/*");
        assert_eq!(line("paths:\n  # a/*\n  - b/a/*\n  - a/*"), 5);
        assert_eq!(line("paths: [\r\n  \"한/*\", # a/*\r\n  \"a\\x2f*\"\r\n]"), 4);
        assert_eq!(line("paths: >\n  b/*,\n  a/*"), 4);
        assert_eq!(line("name: a\npaths: b"), 3);
    }

    #[test]
    fn no_text_is_kept_beside_the_patterns() {
        let held = format!("{:?}", parse("---\n# hunter\npaths: a --- b\n# hunter\n---\n"));
        assert!(!held.contains("hunter"), "{held}");
        assert!(parse("---\nname: a\n---\n").yaml.is_none());
    }
}
