//! A `marketplace.json`, and its entries.

use ctxc_syntax::json::JsonNode;
use ctxc_syntax::json::shape::{BadValue, JsonStep};
use ctxc_syntax::paths::normalized;

use super::manifest::ManifestSchema;
use crate::claude::{ClaudeCode, plugin_shape};
use crate::documents::Files;
use crate::documents::json::Schema;
use crate::fs::Found;
use crate::load::json_file::JsonFile;
use crate::load::placed_node::PlacedNode;
use crate::model::place::Place;
use crate::model::refusal::Refusal;

pub const MARKETPLACE: &str = ".claude-plugin/marketplace.json";

struct MarketplaceSchema;

impl Schema for MarketplaceSchema {
    fn keeps(keys: &[&str]) -> bool {
        match keys {
            ["name"] | ["metadata", "pluginRoot"] | ["plugins", "source"] => true,
            ["plugins", entry_keys @ ..] => ManifestSchema::keeps(entry_keys),
            _ => false,
        }
    }

    fn bad_values(marketplace: &JsonNode, _: &ClaudeCode) -> Vec<BadValue> {
        plugin_shape::MARKETPLACE.bad_values(marketplace)
    }
}

pub struct Marketplace {
    root: Found,
    file: JsonFile<MarketplaceSchema>,
}

/// One plugin of a marketplace.
pub struct MarketplaceEntry<'a> {
    pub name: &'a str,
    /// `None` when the entry is refused. It then still lists the plugin, but says nothing more about it.
    pub definition: Option<PlacedNode<'a>>,
    /// Whether the plugin's source is the marketplace's own folder.
    pub is_at_root: bool,
    position: usize,
    node: &'a JsonNode,
}

impl Marketplace {
    /// `location` is the marketplace's folder, or for one that came from a URL the file itself.
    pub fn read(files: &mut Files, location: &Found) -> Option<Result<Self, Refusal>> {
        let file = if location.is_dir {
            JsonFile::read(files, location, MARKETPLACE)?
        } else {
            let dir = files.find(location.path.parent()?).ok()?;
            JsonFile::read(files, &dir, location.path.file_name()?)?
        };
        Some(file.map(|file| Self { root: location.clone(), file }))
    }

    /// Returns a refusal for a bad value outside the entries.
    pub fn refusal(&self) -> Option<Refusal> {
        self.file.refusal_for(|bad_value| entry_position(bad_value).is_none())
    }

    pub fn entry_refusal(&self, entry: &MarketplaceEntry) -> Option<Refusal> {
        self.file.refusal_for(|bad_value| entry_position(bad_value) == Some(entry.position))
    }

    pub fn name(&self) -> &str {
        self.file.json.get(&["name"]).and_then(JsonNode::as_str).unwrap_or_default()
    }

    pub fn entries(&self) -> impl Iterator<Item = MarketplaceEntry<'_>> {
        let entries = self.file.json.get(&["plugins"]).and_then(JsonNode::as_list).unwrap_or_default();
        entries.iter().enumerate().map(|(position, node)| {
            let is_refused =
                self.file.json.bad_values.iter().any(|(bad_value, _)| entry_position(bad_value) == Some(position));
            MarketplaceEntry {
                name: node.get("name").and_then(JsonNode::as_str).unwrap_or_default(),
                definition: if is_refused { None } else { Some(PlacedNode::new(&self.file, node)) },
                is_at_root: matches!(node.get("source").and_then(JsonNode::as_str), Some("." | "./")),
                position,
                node,
            }
        })
    }

    /// Returns `None` for a plugin that is kept elsewhere, and an error at its `source` if the folder isn't there.
    pub fn plugin_folder(&self, files: &mut Files, entry: &MarketplaceEntry) -> Option<Result<Found, Place>> {
        let source = entry.node.get("source")?;
        let path = source.as_str()?;
        let plugin_root = self.file.json.get(&["metadata", "pluginRoot"]).and_then(JsonNode::as_str);
        let base = if path.starts_with('.') { "" } else { plugin_root.unwrap_or_default() };
        match inside(files, &self.root, &format!("./{base}/{path}")) {
            Some(folder) if folder.is_dir => Some(Ok(folder)),
            _ => Some(Err(self.file.place(&source.bytes))),
        }
    }
}

/// Returns which entry a bad value lies in.
fn entry_position(bad_value: &BadValue) -> Option<usize> {
    let [_, JsonStep::Item(position), ..] = bad_value.way[..] else { return None };
    Some(position)
}

/// Returns what a relative path leads to, unless it leaves the folder.
pub(super) fn inside(files: &mut Files, dir: &Found, path: &str) -> Option<Found> {
    let target = normalized(&dir.path.join(path));
    match target.strip_prefix(normalized(&dir.path)).ok()?.as_str() {
        "" => Some(dir.clone()),
        relative => files.find_in(dir, relative).ok(),
    }
}
