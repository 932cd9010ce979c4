//! How Claude Code reads the YAML of frontmatter: strictly at first, and after a repair if that fails.

use std::ops::Range;

use ctxc_common::pattern;
use serde::{Deserialize, Serialize};

use crate::yaml::{self, Value};

/// What the repair puts in the place of each tab at the start of a line.
pub(super) const TAB_REPLACEMENT: &str = "  ";

/// Which of Claude Code's two tries has read the YAML.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) enum Strictness {
    Strict,
    Repaired,
}

pub(super) struct ReadYaml {
    pub fields: Value,
    /// The line that made a repair necessary, counted from the start of the YAML.
    pub rejected_line: Option<usize>,
}

pub(super) fn read(yaml: &str) -> Result<ReadYaml, yaml::YamlError> {
    // Claude Code's parser takes a lone CR for a line end.
    let yaml = yaml.replace("\r\n", "\n").replace('\r', "\n").replace(is_tolerated_control, "\u{fffd}");
    let rejected_line = match parse_strictly(&yaml) {
        Ok(fields) => return Ok(ReadYaml { fields, rejected_line: None }),
        Err(yaml::YamlError::Syntax { line }) => line,
        Err(error) => return Err(error),
    };
    let last_line = yaml.lines().count().max(1);
    match parse_strictly(&repaired(&yaml)) {
        Ok(fields) => Ok(ReadYaml { fields, rejected_line: Some(rejected_line.clamp(1, last_line)) }),
        Err(yaml::YamlError::Syntax { line }) => Err(yaml::YamlError::Syntax { line: line.clamp(1, last_line) }),
        Err(error) => Err(error),
    }
}

/// Whether Claude Code's parser lets this control character pass, which YAML forbids.
pub(super) fn is_tolerated_control(c: char) -> bool {
    c.is_control() && !matches!(c, '\0' | '\t' | '\n')
}

/// Parses YAML with no repair. libyaml lets a quoted string or a `[list]` go on unindented; Claude Code's parser doesn't.
pub fn parse_strictly(yaml: &str) -> Result<Value, yaml::YamlError> {
    let fields = yaml::parse(yaml)?;
    if matches!(fields, Value::Map(_))
        && !yaml.starts_with('{')
        && let Some(index) = yaml.lines().position(|line| is_unindented_continuation(line, &fields))
    {
        return Err(yaml::YamlError::Syntax { line: index + 1 });
    }
    Ok(fields)
}

fn is_unindented_continuation(line: &str, fields: &Value) -> bool {
    if line.is_empty() || line.starts_with([' ', '\t', '#', '-', ']', '}']) {
        return false;
    }
    let mut possible_keys =
        line.match_indices(':').map(|(colon, _)| line[..colon].trim_end().trim_matches(['"', '\'']));
    !possible_keys.any(|key| fields.get(key).is_some())
}

/// Returns the text of Claude Code's second try: one-line values with special characters are quoted, and leading
/// tabs become spaces.
fn repaired(yaml: &str) -> String {
    let mut repaired = String::with_capacity(yaml.len());
    for line in yaml.lines() {
        if let Some(value) = value_to_quote(line) {
            repaired += &format!("{} '{}'\n", line[..value.start].trim_end(), line[value].replace('\'', "''"));
        } else {
            let rest = line.trim_start_matches('\t');
            repaired.extend([&TAB_REPLACEMENT.repeat(line.len() - rest.len()), rest, "\n"]);
        }
    }
    repaired
}

/// Returns the part of the line that the repair puts in quotes.
pub(super) fn value_to_quote(line: &str) -> Option<Range<usize>> {
    let start = pattern!(r"^[A-Za-z_-]+:[ \t]+").find(line)?.end();
    let value = line[start..].trim_end();
    let is_special =
        value.contains(['{', '}', '[', ']', '*', '&', '#', '!', '|', '>', '%', '@', '`']) || value.contains(": ");
    if !is_special || value.starts_with(['"', '\'']) || value.starts_with(char::is_whitespace) {
        return None;
    }
    if value.starts_with('[') && matches!(yaml::parse(value), Ok(Value::List(_))) {
        return None;
    }
    Some(start..start + value.len())
}
