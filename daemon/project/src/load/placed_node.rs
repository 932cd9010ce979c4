//! A value in a JSON file or in frontmatter, with what it takes to point at its parts.

use ctxc_syntax::json::JsonNode;
use ctxc_syntax::text::lines::LineIndex;

use super::json_file::JsonFile;
use crate::fs::Found;
use crate::model::place::{Place, PlacedText};

#[derive(Clone, Copy)]
pub struct PlacedNode<'a> {
    pub file: &'a Found,
    pub lines: &'a LineIndex,
    pub node: &'a JsonNode,
}

impl<'a> PlacedNode<'a> {
    /// Returns the value that `keys` lead to from the top of the file.
    pub(super) fn at<S>(file: &'a JsonFile<S>, keys: &[&str]) -> Option<Self> {
        Some(Self::new(file, file.json.get(keys)?))
    }

    pub(super) fn new<S>(file: &'a JsonFile<S>, node: &'a JsonNode) -> Self {
        Self { file: &file.file, lines: &file.json.lines, node }
    }

    pub fn get(self, key: &str) -> Option<&'a JsonNode> {
        self.node.get(key)
    }

    /// Returns the value under `key`, still with its file.
    pub fn child(self, key: &str) -> Option<Self> {
        Some(self.part(self.get(key)?))
    }

    /// Returns the string under `key`, with its place.
    pub fn text(self, key: &str) -> Option<PlacedText> {
        let node = self.get(key)?;
        Some(PlacedText { text: node.as_str()?.to_owned(), place: self.place(node) })
    }

    /// Returns another value of the same file.
    pub fn part(self, node: &'a JsonNode) -> Self {
        Self { node, ..self }
    }

    pub fn place(self, node: &JsonNode) -> Place {
        Place::from_bytes(&self.file.path, self.lines, node.bytes.clone())
    }

    /// Points at only the start of a value, which may have many lines.
    pub fn start(self, node: &JsonNode) -> Place {
        Place::from_bytes(&self.file.path, self.lines, node.bytes.start..node.bytes.start)
    }
}
