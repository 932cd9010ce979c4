//! A JSON file, read against the schema of its kind.
//!
//! Such files hold tokens and keys. So a string or a number is held in memory only where its [`Schema`] asks for
//! it, and no JSON document can be stored.

#[cfg(test)]
mod tests;

use std::marker::PhantomData;
use std::ops::Range;

use ctxc_common::secrets::credentials::{self, Credential};
use ctxc_syntax::json::shape::BadValue;
use ctxc_syntax::json::{JsonNode, SyntaxError, parse_object};
use ctxc_syntax::text::lines::LineIndex;
use ctxc_syntax::text::source::SourceText;

use super::{Document, Parser};
use crate::claude::ClaudeCode;

/// One kind of JSON file.
pub trait Schema: Send + Sync + 'static {
    /// Whether the file is searched for credentials.
    const MAY_BE_SHARED: bool = false;

    /// Whether a string or a number is held in memory. `keys` lead from the top to it, and a list adds no key.
    fn keeps(keys: &[&str]) -> bool;

    /// Returns the values that Claude Code refuses.
    fn bad_values(_document: &JsonNode, _: &ClaudeCode) -> Vec<BadValue> {
        Vec::new()
    }
}

/// The schema of a file of which only the structure matters.
pub struct OnlyKeys;

impl Schema for OnlyKeys {
    fn keeps(_: &[&str]) -> bool {
        false
    }
}

pub struct Json<S> {
    /// An empty file is an empty object.
    pub root: Result<JsonNode, SyntaxError>,
    /// The refused values in the order of the file, each with its bytes or those of the object that lacks it.
    pub bad_values: Vec<(BadValue, Range<usize>)>,
    pub credentials: Vec<Credential>,
    pub had_bom: bool,
    pub lines: LineIndex,
    schema: PhantomData<S>,
}

impl<S: Schema> Document for Json<S> {
    fn parse(bytes: &[u8], parser: &Parser) -> Self {
        let source = SourceText::decode(bytes);
        let mut bad_values = Vec::new();
        let root = parse_object(&source).map(|mut root| {
            for bad_value in S::bad_values(&root, parser.claude) {
                let bytes = root.nearest(&bad_value.way).bytes.clone();
                bad_values.push((bad_value, bytes));
            }
            root.withhold(S::keeps);
            root
        });
        bad_values.sort_by_key(|(_, bytes)| bytes.start);
        let credentials = if S::MAY_BE_SHARED { credentials::find(&source.text) } else { Vec::new() };
        Self { root, bad_values, credentials, had_bom: source.had_bom, lines: source.lines, schema: PhantomData }
    }
}

impl<S> Json<S> {
    pub fn get(&self, keys: &[&str]) -> Option<&JsonNode> {
        keys.iter().try_fold(self.root.as_ref().ok()?, |node, key| node.get(key))
    }
}
