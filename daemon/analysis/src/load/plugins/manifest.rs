//! What defines a plugin: its `plugin.json`, and its entry in a marketplace.

use serde_json::Value;

use crate::claude_code::shape::Misfit;
use crate::claude_code::{ClaudeCode, hook_shape, plugin_shape};
use crate::fs::Found;
use crate::load::hooks;
use crate::load::place::Place;
use crate::load::refusal::JsonFile;
use crate::parse::json::{Node, Schema};
use crate::parse::lines::LineIndex;

pub(crate) const MANIFEST: &str = ".claude-plugin/plugin.json";

pub(super) const HOOKS_FILE: &str = "hooks/hooks.json";

pub(super) struct ManifestSchema;

impl Schema for ManifestSchema {
    fn keeps(keys: &[&str]) -> bool {
        matches!(
            keys,
            ["name" | "version" | "skills" | "commands" | "agents" | "outputStyles" | "workflows" | "hooks"]
                | ["commands", _, "source" | "content" | "description"]
                | ["dependencies"]
                | ["dependencies", "name" | "marketplace" | "version"]
                | ["settings", "agent"]
                | ["mcpServers"]
        )
    }

    fn keeps_masked(keys: &[&str]) -> bool {
        hooks::is_part_of_name(keys)
    }

    fn misfits(manifest: &Value, _: &ClaudeCode) -> Vec<Misfit> {
        plugin_shape::MANIFEST.misfits(manifest)
    }
}

pub(super) struct HooksSchema;

impl Schema for HooksSchema {
    fn keeps(_: &[&str]) -> bool {
        false
    }

    fn keeps_masked(keys: &[&str]) -> bool {
        hooks::is_part_of_name(keys)
    }

    fn misfits(hooks: &Value, _: &ClaudeCode) -> Vec<Misfit> {
        hook_shape::misfits(hooks)
    }
}

/// The `settings.json` in a plugin's root.
pub(super) struct DefaultsSchema;

impl Schema for DefaultsSchema {
    fn keeps(keys: &[&str]) -> bool {
        keys == ["agent"]
    }
}

/// An object in one of these files.
#[derive(Clone, Copy)]
pub(crate) struct Definition<'a> {
    pub file: &'a Found,
    lines: &'a LineIndex,
    node: &'a Node,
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
}
