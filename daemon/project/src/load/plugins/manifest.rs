//! What defines a plugin: its `plugin.json`, and its entry in a marketplace.

use ctxc_syntax::json::JsonNode;
use ctxc_syntax::json::shape::BadValue;

use crate::claude::{ClaudeCode, plugin_shape};
use crate::documents::json::Schema;
use crate::load::hooks::HooksSchema;
use crate::load::placed_node::PlacedNode;
use crate::load::servers::ServersSchema;

pub const MANIFEST: &str = ".claude-plugin/plugin.json";

pub(super) const HOOKS_FILE: &str = "hooks/hooks.json";

#[derive(Clone, Copy)]
pub(super) struct PluginDefinition<'a> {
    pub manifest: Option<PlacedNode<'a>>,
    pub entry: Option<PlacedNode<'a>>,
    /// Whether the plugin's folder is the marketplace's own.
    pub is_marketplace_root: bool,
}

impl<'a> PluginDefinition<'a> {
    /// Returns the manifest and then the entry, as far as they exist.
    pub fn both(self) -> impl Iterator<Item = PlacedNode<'a>> {
        self.manifest.into_iter().chain(self.entry)
    }

    /// Returns the string under `key`. The manifest wins over the entry.
    pub fn text(self, key: &str) -> Option<&'a str> {
        self.both().find_map(|definition| definition.get(key)?.as_str())
    }

    /// Returns the files that the manifest names under `key`, and then the usual one.
    pub fn file_paths(self, key: &str, usual: &'a str) -> Vec<&'a str> {
        let named = self.manifest.and_then(|manifest| manifest.get(key)).into_iter().flat_map(JsonNode::one_or_many);
        let named = named.filter_map(JsonNode::as_str).map(|path| path.trim_start_matches("./"));
        named.filter(|path| *path != usual).chain([usual]).collect()
    }
}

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
        ) || HooksSchema::keeps(keys)
            || ServersSchema::keeps(keys)
    }

    fn bad_values(manifest: &JsonNode, _: &ClaudeCode) -> Vec<BadValue> {
        plugin_shape::MANIFEST.bad_values(manifest)
    }
}

/// The `settings.json` in a plugin's root.
pub(super) struct DefaultsSchema;

impl Schema for DefaultsSchema {
    fn keeps(keys: &[&str]) -> bool {
        keys == ["agent"]
    }
}
