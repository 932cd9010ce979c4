//! A `marketplace.json`, and its entries.

use ctxc_syntax::json::Node;
use ctxc_syntax::json::shape::{Misfit, Step};
use ctxc_syntax::paths::normalized;
use serde_json::Value;

use super::manifest::ManifestSchema;
use crate::claude::{ClaudeCode, plugin_shape};
use crate::documents::Files;
use crate::documents::json::Schema;
use crate::fs::Found;
use crate::load::definition::Definition;
use crate::load::place::Place;
use crate::load::refusal::{JsonFile, Refusal};

pub const MARKETPLACE: &str = ".claude-plugin/marketplace.json";

struct MarketplaceSchema;

impl Schema for MarketplaceSchema {
    fn keeps(keys: &[&str]) -> bool {
        match keys {
            ["name"] | ["metadata", "pluginRoot"] | ["plugins", "source"] => true,
            ["plugins", of_entry @ ..] => ManifestSchema::keeps(of_entry),
            _ => false,
        }
    }

    fn misfits(marketplace: &Value, _: &ClaudeCode) -> Vec<Misfit> {
        plugin_shape::MARKETPLACE.misfits(marketplace)
    }
}

pub struct Marketplace {
    root: Found,
    file: JsonFile<MarketplaceSchema>,
}

/// One plugin of a marketplace.
pub struct Listed<'a> {
    pub name: &'a str,
    /// `None` when it is refused. It then still lists the plugin, but says nothing more about it.
    pub entry: Option<Definition<'a>>,
    /// Its source is the marketplace's own folder.
    pub is_at_root: bool,
    position: usize,
    node: &'a Node,
}

impl Marketplace {
    /// `location` is its folder, or for one that came from a URL the file itself.
    pub fn read(files: &mut Files, location: &Found) -> Option<Result<Self, Refusal>> {
        let file = if location.is_dir {
            JsonFile::read(files, location, MARKETPLACE)?
        } else {
            let dir = files.find(location.path.parent()?).ok()?;
            JsonFile::read(files, &dir, location.path.file_name()?)?
        };
        Some(file.map(|file| Self { root: location.clone(), file }))
    }

    /// For a bad value outside its entries.
    pub fn refusal(&self) -> Option<Refusal> {
        self.file.refusal(|misfit| position_of(misfit).is_none())
    }

    pub fn refusal_of(&self, listed: &Listed) -> Option<Refusal> {
        self.file.refusal(|misfit| position_of(misfit) == Some(listed.position))
    }

    pub fn name(&self) -> &str {
        self.file.json.get(&["name"]).and_then(Node::as_str).unwrap_or_default()
    }

    pub fn plugins(&self) -> impl Iterator<Item = Listed<'_>> {
        let entries = self.file.json.get(&["plugins"]).and_then(Node::as_list).unwrap_or_default();
        entries.iter().enumerate().map(|(position, node)| {
            let is_refused = self.file.json.misfits.iter().any(|(misfit, _)| position_of(misfit) == Some(position));
            Listed {
                name: node.get("name").and_then(Node::as_str).unwrap_or_default(),
                entry: (!is_refused).then(|| Definition::of(&self.file, node)),
                is_at_root: matches!(node.get("source").and_then(Node::as_str), Some("." | "./")),
                position,
                node,
            }
        })
    }

    /// `None` for a plugin that is kept elsewhere, and an error at its `source` if the folder isn't there.
    pub fn folder_of(&self, files: &mut Files, listed: &Listed) -> Option<Result<Found, Place>> {
        let source = listed.node.get("source")?;
        let path = source.as_str()?;
        let plugin_root = self.file.json.get(&["metadata", "pluginRoot"]).and_then(Node::as_str);
        let base = plugin_root.filter(|_| !path.starts_with('.')).unwrap_or_default();
        let folder = inside(files, &self.root, &format!("./{base}/{path}")).filter(|folder| folder.is_dir);
        Some(folder.ok_or_else(|| self.file.place(&source.bytes)))
    }
}

fn position_of(misfit: &Misfit) -> Option<usize> {
    let [_, Step::Item(position), ..] = misfit.way[..] else { return None };
    Some(position)
}

/// What a relative path leads to, unless it leaves the folder.
pub(super) fn inside(files: &mut Files, dir: &Found, path: &str) -> Option<Found> {
    let target = normalized(&dir.path.join(path));
    match target.strip_prefix(normalized(&dir.path)).ok()?.as_str() {
        "" => Some(dir.clone()),
        relative => files.find_in(dir, relative).ok(),
    }
}
