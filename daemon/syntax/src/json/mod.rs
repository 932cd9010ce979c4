//! Strict JSON, in which every value knows where it stands.

pub mod edit;
mod from_yaml;
pub mod shape;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;

use ctxc_common::pattern;
use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions, ast};
use regex::Captures;

use self::shape::Step;
use crate::text::lines::Lines;
use crate::text::source::{Encoding, Source};

/// Also for a file that is JSON, but no object.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct SyntaxError {
    pub line: usize,
    pub slip: Slip,
}

/// The causes that are hard to see in an editor.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Slip {
    Utf16,
    /// A single one, as in a Windows path.
    Backslash,
    /// Outside any string, such as a no-break space or a curly quote.
    NotAscii(char),
    Other,
}

impl SyntaxError {
    fn of(error: &serde_json::Error, source: &Source) -> Self {
        let line = error.line().max(1);
        let offset = source.lines.bytes_of(Lines::one(line)).start + error.column().saturating_sub(1);
        let slip = match source.text[source.text.floor_char_boundary(offset)..].chars().next() {
            _ if source.encoding == Encoding::Utf16 => Slip::Utf16,
            _ if error.to_string().starts_with("invalid escape") => Slip::Backslash,
            Some(found) if error.is_syntax() && !found.is_ascii() => Slip::NotAscii(found),
            _ => Slip::Other,
        };
        Self { line, slip }
    }
}

#[derive(Debug)]
pub struct Node {
    pub bytes: Range<usize>,
    value: Value,
}

#[derive(Debug)]
enum Value {
    Null,
    Bool(bool),
    /// As written.
    Number(String),
    String(String),
    /// Those that the schema doesn't keep.
    WithheldNumber,
    WithheldString,
    List(Vec<Node>),
    /// The last duplicate wins.
    Object(BTreeMap<String, Node>),
}

/// What is kept, and the whole value.
pub fn parse_object(source: &Source, keeps: fn(&[&str]) -> bool) -> Result<(Node, serde_json::Value), SyntaxError> {
    let text = &*without_half_pairs(&source.text);
    if text.trim().is_empty() {
        return Ok((Node { bytes: 0..0, value: Value::Object(BTreeMap::new()) }, serde_json::Map::new().into()));
    }
    // The parser that knows positions is lenient, and has no limit on depth.
    let whole: serde_json::Map<_, _> = serde_json::from_str(text).map_err(|error| SyntaxError::of(&error, source))?;
    let parsed = jsonc_parser::parse_to_ast(text, &CollectOptions::default(), &ParseOptions::default());
    let root = parsed.ok().and_then(|parsed| parsed.value).ok_or(SyntaxError { line: 1, slip: Slip::Other })?;
    Ok((Node::of(&root, keeps, &mut Vec::new()), whole.into()))
}

/// JavaScript writes and reads half of a surrogate pair, which no `String` holds. Every offset stays as it is.
fn without_half_pairs(text: &str) -> Cow<'_, str> {
    if !text.contains(r"\u") {
        return text.into();
    }
    let escape =
        pattern!(r"(?i-u)\\\\|\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|(?<half>(?-i:\\u)d[89a-f][0-9a-f]{2})");
    escape.replace_all(text, |found: &Captures| found.name("half").map_or(&found[0], |_| r"\ufffd").to_owned())
}

impl Node {
    fn of<'a>(parsed: &'a ast::Value, keeps: fn(&[&str]) -> bool, keys: &mut Vec<&'a str>) -> Self {
        let value = match parsed {
            ast::Value::NullKeyword(_) => Value::Null,
            ast::Value::BooleanLit(boolean) => Value::Bool(boolean.value),
            ast::Value::NumberLit(number) if keeps(keys) => Value::Number(number.value.to_owned()),
            ast::Value::StringLit(string) if keeps(keys) => Value::String(string.value.to_string()),
            ast::Value::StringLit(_) => Value::WithheldString,
            ast::Value::NumberLit(_) => Value::WithheldNumber,
            ast::Value::Array(list) => {
                Value::List(list.elements.iter().map(|item| Self::of(item, keeps, keys)).collect())
            }
            ast::Value::Object(object) => {
                let mut entries = BTreeMap::new();
                for entry in &object.properties {
                    keys.push(entry.name.as_str());
                    entries.insert(entry.name.as_str().to_owned(), Self::of(&entry.value, keeps, keys));
                    keys.pop();
                }
                Value::Object(entries)
            }
        };
        Self { bytes: parsed.start()..parsed.end(), value }
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        let Value::Object(entries) = &self.value else { return None };
        entries.get(key)
    }

    /// The value at the end of the way, or the last one on it.
    pub fn nearest(&self, way: &[Step]) -> &Self {
        let next = match way.first() {
            Some(Step::Key(key)) => self.get(key),
            Some(Step::Item(index)) => self.as_list().and_then(|items| items.get(*index)),
            None => None,
        };
        next.map_or(self, |next| next.nearest(&way[1..]))
    }

    /// Of an object, in the order of the file.
    pub fn entries(&self) -> Vec<(&str, &Self)> {
        let Value::Object(entries) = &self.value else { return Vec::new() };
        let mut entries: Vec<_> = entries.iter().map(|(key, node)| (key.as_str(), node)).collect();
        entries.sort_by_key(|(_, node)| node.bytes.start);
        entries
    }

    pub fn as_list(&self) -> Option<&[Self]> {
        let Value::List(items) = &self.value else { return None };
        Some(items)
    }

    /// A list's items, or anything else as a list of one.
    pub fn one_or_many(&self) -> &[Self] {
        self.as_list().unwrap_or(std::slice::from_ref(self))
    }

    pub fn as_str(&self) -> Option<&str> {
        let Value::String(text) = &self.value else { return None };
        Some(text)
    }

    pub fn as_bool(&self) -> Option<bool> {
        let Value::Bool(boolean) = self.value else { return None };
        Some(boolean)
    }

    pub fn as_number<N: std::str::FromStr>(&self) -> Option<N> {
        let Value::Number(number) = &self.value else { return None };
        number.parse().ok()
    }

    /// Anything but null, or an empty list or object.
    pub fn has_content(&self) -> bool {
        match &self.value {
            Value::Null => false,
            Value::List(items) => !items.is_empty(),
            Value::Object(entries) => !entries.is_empty(),
            _ => true,
        }
    }

    /// For a look at its shape. A value that is withheld keeps only its type.
    pub fn outline(&self) -> serde_json::Value {
        match &self.value {
            Value::Null => serde_json::Value::Null,
            Value::Bool(boolean) => (*boolean).into(),
            Value::Number(number) => number.parse().unwrap_or_default(),
            Value::String(text) => text.as_str().into(),
            Value::WithheldNumber => 1.into(),
            Value::WithheldString => "…".into(),
            Value::List(items) => items.iter().map(Self::outline).collect(),
            Value::Object(entries) => entries.iter().map(|(key, node)| (key, node.outline())).collect(),
        }
    }

    /// A string, number or boolean as it would stand in the environment. Empty for anything else.
    pub fn printed(&self) -> &str {
        match &self.value {
            Value::String(text) | Value::Number(text) => text,
            Value::Bool(true) => "true",
            Value::Bool(false) => "false",
            _ => "",
        }
    }
}
