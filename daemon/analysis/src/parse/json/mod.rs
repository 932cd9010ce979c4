//! Strict JSON, in which every value knows where it stands.
//!
//! Such files hold tokens and keys. So a string or a number is held in memory only where its [`Schema`] asks for
//! it, and no JSON document can be stored.

mod from_yaml;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::ops::Range;

use ctxc_common::pattern;
use ctxc_common::secrets::credentials::{self, Credential};
use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions, ast};
use regex::Captures;

use super::lines::{LineIndex, Lines};
use super::source::{Encoding, Source};
use super::{Document, Parser};
use crate::claude_code::ClaudeCode;
use crate::claude_code::shape::{Misfit, Step};

/// One kind of JSON file.
pub(crate) trait Schema: Send + Sync + 'static {
    /// Whether the file is searched for credentials.
    const MAY_BE_SHARED: bool = false;

    /// `keys` lead from the top to a value. A list adds no key.
    fn keeps(keys: &[&str]) -> bool;

    /// The values that Claude Code refuses.
    fn misfits(_document: &serde_json::Value, _: &ClaudeCode) -> Vec<Misfit> {
        Vec::new()
    }
}

/// For a file of which only the structure matters.
pub(crate) struct OnlyKeys;

impl Schema for OnlyKeys {
    fn keeps(_: &[&str]) -> bool {
        false
    }
}

pub(crate) struct Json<S> {
    /// An empty file is an empty object.
    pub root: Result<Node, SyntaxError>,
    /// In the order of the file, each with its bytes, or those of the object that lacks it.
    pub misfits: Vec<(Misfit, Range<usize>)>,
    pub credentials: Vec<Credential>,
    pub had_bom: bool,
    pub lines: LineIndex,
    schema: PhantomData<S>,
}

/// Also for a file that is JSON, but no object.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct SyntaxError {
    pub line: usize,
    pub slip: Slip,
}

/// The causes that are hard to see in an editor.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Slip {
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
pub(crate) struct Node {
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

impl<S: Schema> Document for Json<S> {
    fn parse(bytes: &[u8], parser: &Parser) -> Self {
        let source = Source::decode(bytes);
        let mut misfits = Vec::new();
        let root = parse_object::<S>(&source).map(|(root, whole)| {
            for misfit in S::misfits(&whole, parser.claude) {
                let bytes = root.nearest(&misfit.way).bytes.clone();
                misfits.push((misfit, bytes));
            }
            root
        });
        misfits.sort_by_key(|(_, bytes)| bytes.start);
        let credentials = if S::MAY_BE_SHARED { credentials::find(&source.text) } else { Vec::new() };
        Self { root, misfits, credentials, had_bom: source.had_bom, lines: source.lines, schema: PhantomData }
    }
}

impl<S> Json<S> {
    pub fn get(&self, keys: &[&str]) -> Option<&Node> {
        keys.iter().try_fold(self.root.as_ref().ok()?, |node, key| node.get(key))
    }
}

/// What is kept, and the whole value.
fn parse_object<S: Schema>(source: &Source) -> Result<(Node, serde_json::Value), SyntaxError> {
    let text = &*without_half_pairs(&source.text);
    if text.trim().is_empty() {
        return Ok((Node { bytes: 0..0, value: Value::Object(BTreeMap::new()) }, serde_json::Map::new().into()));
    }
    // The parser that knows positions is lenient, and has no limit on depth.
    let whole: serde_json::Map<_, _> = serde_json::from_str(text).map_err(|error| SyntaxError::of(&error, source))?;
    let parsed = jsonc_parser::parse_to_ast(text, &CollectOptions::default(), &ParseOptions::default());
    let root = parsed.ok().and_then(|parsed| parsed.value).ok_or(SyntaxError { line: 1, slip: Slip::Other })?;
    Ok((Node::of::<S>(&root, &mut Vec::new()), whole.into()))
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
    fn of<'a, S: Schema>(parsed: &'a ast::Value, keys: &mut Vec<&'a str>) -> Self {
        let value = match parsed {
            ast::Value::NullKeyword(_) => Value::Null,
            ast::Value::BooleanLit(boolean) => Value::Bool(boolean.value),
            ast::Value::NumberLit(number) if S::keeps(keys) => Value::Number(number.value.to_owned()),
            ast::Value::StringLit(string) if S::keeps(keys) => Value::String(string.value.to_string()),
            ast::Value::StringLit(_) => Value::WithheldString,
            ast::Value::NumberLit(_) => Value::WithheldNumber,
            ast::Value::Array(list) => {
                Value::List(list.elements.iter().map(|item| Self::of::<S>(item, keys)).collect())
            }
            ast::Value::Object(object) => {
                let mut entries = BTreeMap::new();
                for entry in &object.properties {
                    keys.push(entry.name.as_str());
                    entries.insert(entry.name.as_str().to_owned(), Self::of::<S>(&entry.value, keys));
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

#[cfg(test)]
mod tests {
    use super::*;

    struct OnlyNames;

    impl Schema for OnlyNames {
        fn keeps(keys: &[&str]) -> bool {
            keys == ["people", "name"]
        }
    }

    fn parse(text: &str) -> Json<OnlyNames> {
        crate::tests::parsed(text.as_bytes())
    }

    #[test]
    fn a_value_knows_its_bytes_and_the_last_duplicate_wins() {
        let text = "{\r\n\"people\": [{\"name\": \"a\",\r\n\"name\": \"\\uac00\"}]}";
        let json = parse(&format!("\u{feff}{text}"));
        let name = json.get(&["people"]).unwrap().one_or_many()[0].get("name").unwrap();
        assert_eq!((name.as_str(), &text[name.bytes.clone()]), (Some("가"), "\"\\uac00\""));
        assert_eq!(json.lines.line_at(name.bytes.start), 3);
    }

    #[test]
    fn half_of_a_surrogate_pair_voids_nothing() {
        let json = parse(r#"{"people": {"name": "\ud83d \uDE00 \ud83d\ud83d\ude00 \\ud83d"}}"#);
        assert_eq!(json.get(&["people", "name"]).unwrap().as_str(), Some("\u{fffd} \u{fffd} \u{fffd}😀 \\ud83d"));
    }

    #[test]
    fn what_the_schema_does_not_ask_for_is_not_kept() {
        let json = parse(r#"{"people": {"name": "shown", "token": "hidden", "pin": 987654}, "name": ["hidden"]}"#);
        let held = format!("{:?}", json.root);
        assert!(held.contains("shown") && !held.contains("hidden") && !held.contains("987654"), "{held}");
    }

    #[test]
    fn anything_but_a_strict_object_is_an_error_with_its_line() {
        let deep = format!("\n{{\"a\": {}", "[".repeat(100_000));
        for text in ["{\n\"a\": 1,}", "{\n// note\n}", "{\n'a': 1}", "\n[]", &deep] {
            assert_eq!(parse(text).root.err(), Some(SyntaxError { line: 2, slip: Slip::Other }), "{text:.20}");
        }
        assert!(parse(" \n").root.is_ok());
    }

    #[test]
    fn a_slip_that_is_hard_to_see_is_named() {
        let cases = [
            ("{\"한\": 1,\r\n\u{a0}\"a\": 1}", Slip::NotAscii('\u{a0}')),
            ("{\"한\": “b”}", Slip::NotAscii('“')),
            ("{\"a\": 1，\"b\": 2}", Slip::NotAscii('，')),
            ("\u{feff}\u{feff}{}", Slip::NotAscii('\u{feff}')),
            (r#"{"a": "C:\users"}"#, Slip::Backslash),
            (r#"{"a": "C:\문서"}"#, Slip::Backslash),
            ("{\"a\": \"한", Slip::Other),
        ];
        for (text, slip) in cases {
            assert_eq!(parse(text).root.unwrap_err().slip, slip, "{text}");
        }
        for bytes in [&b"\xff\xfe{\0}\0"[..], b"\xfe\xff\0{\0}", b"{\0}\0"] {
            assert_eq!(crate::tests::parsed::<Json<OnlyKeys>>(bytes).root.unwrap_err().slip, Slip::Utf16);
        }
    }
}
