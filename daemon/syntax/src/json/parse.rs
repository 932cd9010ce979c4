//! From text to a tree. serde_json judges whether the text is valid, and jsonc-parser gives the positions.

use std::borrow::Cow;
use std::ops::Range;

use ctxc_common::pattern;
use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions, ast};
use regex::Captures;

use super::node::{JsonMember, JsonNode, JsonObject, NodeValue};
use crate::text::lines::Lines;
use crate::text::source::{Encoding, SourceText};

/// Why a file is not a JSON object. A file that holds another JSON value has this error too.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct SyntaxError {
    pub line: usize,
    pub slip: SyntaxCause,
}

/// The cause of a syntax error, where it is hard to see in an editor.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum SyntaxCause {
    Utf16,
    /// A string has a single backslash, as in a Windows path.
    Backslash,
    /// This character stands outside any string, as a no-break space or a curly quote may.
    NotAscii(char),
    Other,
}

impl SyntaxError {
    fn new(error: &serde_json::Error, source: &SourceText) -> Self {
        let line = error.line().max(1);
        let offset = source.lines.bytes_of(Lines::one(line)).start + error.column().saturating_sub(1);
        let slip = match source.text[source.text.floor_char_boundary(offset)..].chars().next() {
            _ if source.encoding == Encoding::Utf16 => SyntaxCause::Utf16,
            _ if error.to_string().starts_with("invalid escape") => SyntaxCause::Backslash,
            Some(found) if error.is_syntax() && !found.is_ascii() => SyntaxCause::NotAscii(found),
            _ => SyntaxCause::Other,
        };
        Self { line, slip }
    }
}

/// Parses a file as Claude Code does, for which an empty file is an empty object.
pub fn parse_object(source: &SourceText) -> Result<JsonNode, SyntaxError> {
    let text = &*without_half_pairs(&source.text);
    if text.trim().is_empty() {
        return Ok(JsonNode { bytes: 0..0, value: NodeValue::Object(JsonObject::new(Vec::new())) });
    }
    serde_json::from_str::<serde_json::Map<_, _>>(text).map_err(|error| SyntaxError::new(&error, source))?;
    parse_valid(text).ok_or(SyntaxError { line: 1, slip: SyntaxCause::Other })
}

/// Parses any strict JSON value.
pub(super) fn parse_value(text: &str) -> Option<JsonNode> {
    serde_json::from_str::<serde_json::Value>(text).ok()?;
    parse_valid(text)
}

/// jsonc-parser is lenient and recurses deeply, so it gets only text that serde_json has accepted.
fn parse_valid(text: &str) -> Option<JsonNode> {
    let parsed = jsonc_parser::parse_to_ast(text, &CollectOptions::default(), &ParseOptions::default()).ok()?;
    Some(to_node(parsed.value?))
}

fn to_node(parsed: ast::Value) -> JsonNode {
    let bytes = byte_range(&parsed);
    let value = match parsed {
        ast::Value::NullKeyword(_) => NodeValue::Null,
        ast::Value::BooleanLit(boolean) => NodeValue::Bool(boolean.value),
        ast::Value::NumberLit(number) => NodeValue::Number(number.value.to_owned()),
        ast::Value::StringLit(string) => NodeValue::String(string.value.into_owned()),
        ast::Value::Array(list) => {
            let mut items = Vec::with_capacity(list.elements.len());
            items.extend(list.elements.into_iter().map(to_node));
            NodeValue::List(items)
        }
        ast::Value::Object(object) => {
            let mut members = Vec::with_capacity(object.properties.len());
            for property in object.properties {
                let key = property.name.as_str().into();
                members.push(JsonMember { key, key_bytes: byte_range(&property.name), node: to_node(property.value) });
            }
            NodeValue::Object(JsonObject::new(members))
        }
    };
    JsonNode { bytes, value }
}

fn byte_range(parsed: &impl Ranged) -> Range<usize> {
    parsed.start()..parsed.end()
}

/// Replaces each half of a surrogate pair that stands alone, which JavaScript reads and no `String` holds.
/// Every offset stays as it is.
fn without_half_pairs(text: &str) -> Cow<'_, str> {
    if !text.contains(r"\u") {
        return text.into();
    }
    let escape =
        pattern!(r"(?i-u)\\\\|\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|(?<half>(?-i:\\u)d[89a-f][0-9a-f]{2})");
    escape.replace_all(text, |found: &Captures| found.name("half").map_or(&found[0], |_| r"\ufffd").to_owned())
}
