//! The smallest change to frontmatter that has the wanted effect.

use ctxc_common::bom;

use super::block::{WrittenField, as_meant, entries};
use super::reading::parse_strictly;
use super::{Frontmatter, FrontmatterState};
use crate::text::lines::line_end;
use crate::text::source::SourceText;
use crate::text::splice::Splice;
use crate::yaml::Value;

pub fn parsed(text: &str) -> Frontmatter {
    Frontmatter::parse(&SourceText::decode(text.as_bytes()))
}

fn find<'a>(text: &'a str, key: &str) -> Option<WrittenField<'a>> {
    entries(text, as_meant(text)?).into_iter().rfind(|entry| entry.key == key)
}

/// Sets one top-level field to a string, and leaves every other byte as it is.
pub fn set_field(text: &str, key: &str, value: &str) -> Result<String, UnreadableFrontmatter> {
    let (bom, text) = bom::split(text);
    if let Some(edited) = with_field(text, key, &scalar(value))
        && parsed(&[bom, &edited].concat()).scalar(key) == Some(value.trim())
    {
        return Ok([bom, &edited].concat());
    }
    Err(UnreadableFrontmatter { key: key.to_owned() })
}

/// Why [`set_field`] could not set a field.
#[derive(Debug)]
pub struct UnreadableFrontmatter {
    key: String,
}

impl std::fmt::Display for UnreadableFrontmatter {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "cannot set `{}`: the frontmatter is not readable; try `ctxc optimize`", self.key)
    }
}

impl std::error::Error for UnreadableFrontmatter {}

/// Returns `text` with the field set to `yaml`, which is written as it is and may start on a line of its own.
pub fn with_field(text: &str, key: &str, yaml: &str) -> Option<String> {
    let newline = line_end(text);
    let field = format!("{key}: {yaml}").replace(" \n", "\n").replace('\n', newline);
    match (parsed(text).state, find(text, key)) {
        (FrontmatterState::Absent, _) => {
            // Formatters want a blank line below the frontmatter.
            let gap = if text.starts_with(newline) { "" } else { newline };
            Some(format!("---{newline}{field}{newline}---{newline}{gap}{text}"))
        }
        (FrontmatterState::Valid | FrontmatterState::Repaired { .. }, Some(entry)) => {
            let comment = trailing_comment(&text[entry.range.clone()]);
            Some(Splice::new(entry.range, field + comment).applied_to(text))
        }
        (FrontmatterState::Valid | FrontmatterState::Repaired { .. }, None) => {
            let end = as_meant(text)?.end;
            Some(Splice::new(end..end, field + newline).applied_to(text))
        }
        _ => None,
    }
}

/// Returns the comment that ends a field's first line, with the space before it.
fn trailing_comment(entry: &str) -> &str {
    let line = entry.lines().next().unwrap_or_default();
    let Ok(value) = parse_strictly(entry) else { return "" };
    for (hash, _) in line.match_indices(" # ") {
        let start = line[..hash].trim_end().len();
        let without_comment = Splice::new(start..line.len(), "").applied_to(entry);
        if parse_strictly(&without_comment).is_ok_and(|rest| rest == value) {
            return &line[start..];
        }
    }
    ""
}

pub fn rename_key(text: &str, from: &str, to: &str) -> Option<String> {
    let field = &text[find(text, from)?.range.start..];
    let start = text.len() - field.trim_start_matches(['"', '\'']).len();
    Some(Splice::new(start..start + from.len(), to).applied_to(text))
}

/// Returns the value as YAML, without quotes where that is safe even when Claude Code is repairing other lines.
pub fn scalar(value: &str) -> String {
    let is_tame = value.chars().all(|c| c.is_alphanumeric() || " ,.-_/()'".contains(c)) && !value.contains("---");
    if is_tame && reads_back_unquoted(value) { value.to_owned() } else { quoted(value) }
}

fn reads_back_unquoted(value: &str) -> bool {
    let Ok(fields) = parse_strictly(&format!("key: {value}")) else { return false };
    fields.get("key").and_then(Value::as_scalar) == Some(value)
}

/// Returns the value as a JSON string, which is YAML too. Three hyphens would end the frontmatter even inside quotes.
pub fn quoted(value: &str) -> String {
    serde_json::Value::from(value).to_string().replace("---", r"-\u002d-")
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
        assert_eq!(set_field("Body", "effort", "low").unwrap(), "---\neffort: low\n---\n\nBody");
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
}
