//! A settings file as one syntax tree, for reading and for edits that keep every other byte.

use std::{fmt, fs};

use anyhow::{Context, Result, anyhow, ensure};
use camino::Utf8Path;
use ctxc_common::bom;
use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstNode, CstObject, CstObjectProp, CstRootNode};

/// Displays as the text of the file, with the edits made so far.
pub struct SettingsTree {
    byte_order_mark: String,
    root: CstRootNode,
}

impl SettingsTree {
    /// Takes a blank text for an empty object.
    pub fn parse(file_text: &str) -> Result<Self> {
        let (byte_order_mark, text) = bom::split(file_text);
        let text = if text.trim().is_empty() { "{}\n" } else { text };
        // jsonc-parser accepts more than Claude Code does, so serde_json is the judge of validity.
        serde_json::from_str::<serde_json::Map<_, _>>(text)
            .context("it is not strict JSON, so Claude Code ignores it too")?;
        let root = CstRootNode::parse(text, &ParseOptions::default()).map_err(|error| anyhow!("{error}"))?;
        Ok(Self { byte_order_mark: byte_order_mark.to_owned(), root })
    }

    /// Returns `None` for a file that is missing, or that Claude Code can't use either.
    pub fn read(file: &Utf8Path) -> Option<Self> {
        // Reading a named pipe would hang.
        if !file.is_file() {
            return None;
        }
        Self::parse(&fs::read_to_string(file).ok()?).ok()
    }

    /// Returns the outermost object. An edit to it changes this tree.
    pub fn top(&self) -> CstObject {
        self.root.object_value_or_set()
    }
}

impl fmt::Display for SettingsTree {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}{}", self.byte_order_mark, self.root)
    }
}

/// Returns the value that Claude Code reads, which is the last one if the key is repeated.
pub fn value(object: &CstObject, key: &str) -> Option<CstNode> {
    object.properties().into_iter().rfind(|property| has_key(property, key))?.value()
}

/// Returns the [`value`] of the key, if that is a string.
pub fn string(object: &CstObject, key: &str) -> Option<String> {
    value(object, key)?.as_string_lit()?.decoded_value().ok()
}

/// Returns the objects in the key's list. There are none if its [`value`] is no list.
pub fn listed_objects(object: &CstObject, key: &str) -> Vec<CstObject> {
    match value(object, key).and_then(|list| list.as_array()) {
        Some(list) => list.elements().iter().filter_map(CstNode::as_object).collect(),
        None => Vec::new(),
    }
}

pub fn set(object: &CstObject, key: &str, value: CstInputValue) -> Result<()> {
    ensure_once(object, key)?;
    match object.get(key) {
        Some(property) => property.set_value(value),
        None => _ = object.append(key, value),
    }
    Ok(())
}

pub fn remove(object: &CstObject, key: &str) {
    if let Some(property) = object.get(key) {
        property.remove();
    }
}

/// Refuses a repeated key, since an edit would go to its first occurrence while Claude Code reads the last.
pub fn ensure_once(object: &CstObject, key: &str) -> Result<()> {
    let count = object.properties().iter().filter(|property| has_key(property, key)).count();
    ensure!(count < 2, "it has `{key}` twice, and only the last counts; remove one");
    Ok(())
}

fn has_key(property: &CstObjectProp, key: &str) -> bool {
    property.name().is_some_and(|name| name.decoded_value().is_ok_and(|name| name == key))
}
