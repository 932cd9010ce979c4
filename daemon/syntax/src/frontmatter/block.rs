//! Where the frontmatter and its top-level fields stand, whether or not it is valid YAML.

use std::ops::Range;

use ctxc_common::pattern;

const FENCE: &str = "---";

/// Returns the YAML that Claude Code reads: from the first line to the next `---`, even inside a line.
/// A lone CR ends any line but the first.
pub fn as_read(text: &str) -> Option<Range<usize>> {
    let after_fence = text.strip_prefix(FENCE)?;
    let blank = &after_fence[..after_fence.len() - after_fence.trim_start().len()];
    let start = FENCE.len() + blank.rfind('\n')? + 1;
    Some(start..start + text[start..].find(FENCE)?)
}

/// Returns where the text after the frontmatter starts.
pub fn body_start(text: &str) -> usize {
    as_read(text).map_or(0, |yaml| text.len() - text[yaml.end + FENCE.len()..].trim_start().len())
}

/// Returns the YAML that the author meant: between two `---` lines, with at most a title and comments
/// above. An unclosed block ends with the last line that looks like YAML.
pub fn as_meant(text: &str) -> Option<Range<usize>> {
    let opening = pattern!(r"\A(?:[ \t\r\n]|<!--(?s:.)*?-->|# [^\n]*\n)*---[ \t\r]*\n").find(text)?;
    let rest = &text[opening.end()..];
    let length = match pattern!(r"(?m)^---[ \t\r]*$").find(rest) {
        Some(closing) if opening.as_str().starts_with(FENCE) || starts_with_key(rest) => closing.start(),
        None if starts_with_key(rest) => {
            rest.split_inclusive('\n').take_while(|line| looks_like_yaml(line)).map(str::len).sum()
        }
        _ => return None,
    };
    Some(opening.end()..opening.end() + length)
}

fn starts_with_key(text: &str) -> bool {
    text.lines().find(|line| !line.trim().is_empty()).and_then(leading_key).is_some()
}

fn looks_like_yaml(line: &str) -> bool {
    leading_key(line).is_some() || line.starts_with([' ', '\t'])
}

/// Returns the top-level key that the line starts with.
pub(super) fn leading_key(line: &str) -> Option<&str> {
    let (key, rest) = line.split_once(':')?;
    let key = key.trim_end().trim_matches(['"', '\'']);
    let is_name = key.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && key.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '-' | '.'));
    if is_name && rest.chars().next().is_none_or(char::is_whitespace) { Some(key) } else { None }
}

/// A top-level key with all the lines of its value.
pub struct WrittenField<'a> {
    pub key: &'a str,
    /// The range ends before trailing blank lines and comment lines, and before the line end.
    pub range: Range<usize>,
}

/// Returns the fields as a person would see them. It needs no parser, since it must also work on broken YAML.
pub fn entries(text: &str, yaml: Range<usize>) -> Vec<WrittenField<'_>> {
    let mut found = Vec::<WrittenField>::new();
    let mut start = yaml.start;
    let mut in_example = false;
    for line in text[yaml].split_inclusive('\n') {
        let end = start + line.trim_end().len();
        let in_description = found.last().is_some_and(|last| last.key == "description");
        match (leading_key(line), found.last_mut()) {
            (Some(key), _) if !(in_description && (in_example || is_speaker(key))) => {
                found.push(WrittenField { key, range: start..end });
            }
            (_, Some(last)) if end > start && (in_example || !line.starts_with('#')) => last.range.end = end,
            _ => {}
        }
        in_example = (in_example || line.starts_with("<example")) && !line.contains("</example>");
        start += line.len();
    }
    found
}

/// Whether the key is rather a label of dialogue that was pasted into a description.
fn is_speaker(key: &str) -> bool {
    matches!(key, "Context" | "user" | "User" | "assistant" | "Assistant")
}
