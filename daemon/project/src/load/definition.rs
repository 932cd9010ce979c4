//! A value in a JSON file or in frontmatter, with what it takes to point at its parts.

use ctxc_syntax::json::Node;
use ctxc_syntax::text::lines::LineIndex;

use super::place::Place;
use super::refusal::JsonFile;
use crate::fs::Found;

/// A string, and where it stands.
#[derive(Clone)]
pub struct Written {
    pub text: String,
    pub place: Place,
}

#[derive(Clone, Copy)]
pub struct Definition<'a> {
    pub file: &'a Found,
    pub lines: &'a LineIndex,
    pub node: &'a Node,
}

impl<'a> Definition<'a> {
    pub(super) fn at<S>(file: &'a JsonFile<S>, keys: &[&str]) -> Option<Self> {
        Some(Self::of(file, file.json.get(keys)?))
    }

    pub(super) fn of<S>(file: &'a JsonFile<S>, node: &'a Node) -> Self {
        Self { file: &file.file, lines: &file.json.lines, node }
    }

    pub fn get(self, key: &str) -> Option<&'a Node> {
        self.node.get(key)
    }

    /// The files that a key names, and then the usual one.
    pub(super) fn paths(definition: Option<Self>, key: &str, usual: &'a str) -> Vec<&'a str> {
        let named = definition.and_then(|definition| definition.get(key)).into_iter().flat_map(Node::one_or_many);
        let named = named.filter_map(Node::as_str).map(|path| path.trim_start_matches("./"));
        named.filter(|path| *path != usual).chain([usual]).collect()
    }

    pub fn place(self, node: &Node) -> Place {
        Place::of_bytes(&self.file.path, self.lines, node.bytes.clone())
    }

    /// For a value of many lines.
    pub fn start_of(self, node: &Node) -> Place {
        Place::of_bytes(&self.file.path, self.lines, node.bytes.start..node.bytes.start)
    }

    pub fn part(self, node: &'a Node) -> Self {
        Self { node, ..self }
    }

    pub fn written(self, key: &str) -> Option<Written> {
        let node = self.get(key)?;
        Some(Written { text: node.as_str()?.to_owned(), place: self.place(node) })
    }
}
