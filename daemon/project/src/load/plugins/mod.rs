//! Finds the plugins that are switched on, and reads each from its manifest and its marketplace's entry.

mod dependencies;
mod installed;
pub mod manifest;
pub mod marketplace;
mod parts;
mod seeds;

use std::sync::Arc;

use self::manifest::{HOOKS_FILE, MANIFEST, ManifestSchema, PluginDefinition};
use self::marketplace::MarketplaceEntry;
use super::hooks::HooksSchema;
use super::json_file::JsonFile;
use super::placed_node::PlacedNode;
use super::reader::MAX_ENTRIES;
use super::settings::Settings;
use super::site::Site;
use crate::documents::Files;
use crate::fs::Found;
use crate::model::owner::PluginName;
use crate::model::place::Place;
use crate::model::plugin::{DropCause, Dropped, Plugin, Plugins, SwitchedOffPlugin};
use crate::model::refusal::Refusal;

pub const INSTALLED_FILE: &str = "installed_plugins.json";
/// With any of these keys in its entry, a marketplace that isn't `strict` speaks for the plugin.
const COMPONENT_KEYS: [&str; 5] = ["skills", "commands", "agents", "hooks", "outputStyles"];

impl Plugins {
    pub(super) fn read(files: &mut Files, site: &Site, settings: &Settings) -> Self {
        let mut plugins = installed::read(files, site, settings);
        if let Some(dir) = site.config.as_ref().and_then(|config| files.dir_in(config, "skills")) {
            plugins.add_from_skills_dir(files, settings, &dir, true);
        }
        if let Some(dir) = files.dir_in(&site.dir, ".claude/skills")
            && !site.is_home(&site.dir)
        {
            plugins.add_from_skills_dir(files, settings, &dir, settings.user_state.trusts(site.project_key()));
        }
        dependencies::drop_unmet(&mut plugins.enabled);
        plugins
    }

    /// In the user's `skills/` and in the launch directory's, a folder with a manifest is a plugin.
    fn add_from_skills_dir(&mut self, files: &mut Files, settings: &Settings, dir: &Found, is_trusted: bool) {
        let entries = files.list(dir).unwrap_or_default();
        for entry in entries.iter().filter(|entry| entry.may_be_dir).take(MAX_ENTRIES) {
            let Some(root) = files.dir_in(dir, &entry.name) else { continue };
            let Ok(manifest) = files.find_in(&root, MANIFEST) else { continue };
            let mut plugin = Plugin::read(files, root.clone(), |name| format!("{name}@skills-dir"), None);
            let switch = settings.plugin_switch(&plugin.name.id);
            if !switch.map_or(plugin.is_on_by_default, |switch| switch.value) {
                let switch = switch.map(|switch| switch.place());
                self.switched_off.push(SwitchedOffPlugin { real_root: root.real, switch });
                continue;
            }
            if plugin.dropped.is_none() {
                let cause = if is_trusted { self.name_conflict(&plugin) } else { Some(DropCause::Untrusted) };
                plugin.dropped = cause.map(|cause| Dropped { cause, place: Place::start_of(&manifest.path) });
            }
            self.enabled.push(plugin);
        }
    }

    fn name_conflict(&self, plugin: &Plugin) -> Option<DropCause> {
        let namesake = self.loaded().find(|other| other.name.prefix == plugin.name.prefix)?;
        Some(DropCause::NameTaken(namesake.name.id.clone()))
    }
}

impl Plugin {
    /// `id` makes the plugin's id from its name.
    pub(super) fn read(
        files: &mut Files,
        root: Found,
        id: impl FnOnce(&str) -> String,
        entry: Option<&MarketplaceEntry>,
    ) -> Self {
        let read = JsonFile::<ManifestSchema>::read(files, &root, MANIFEST);
        let (manifest, refusal) = match &read {
            Some(Ok(file)) => (PlacedNode::at(file, &[]), file.refusal()),
            Some(Err(refusal)) => (None, Some(refusal.clone())),
            None => (None, None),
        };
        let definition = PluginDefinition {
            manifest,
            entry: entry.and_then(|entry| entry.definition),
            is_marketplace_root: entry.is_some_and(|entry| entry.is_at_root),
        };
        let name = definition.text("name").or(entry.map(|entry| entry.name)).or(root.path.file_name());
        let prefix = name.unwrap_or_default().to_owned();
        let name = Arc::new(PluginName { id: id(&prefix), prefix });
        let refusal = refusal.or_else(|| hooks_refusal(files, &root, definition));
        Self {
            version: definition.text("version").map(str::to_owned),
            parts: parts::read(files, &root, &name, definition),
            dependencies: manifest.or(definition.entry).map(dependencies::read).unwrap_or_default(),
            is_on_by_default: manifest.and_then(|manifest| manifest.get("defaultEnabled")?.as_bool()).unwrap_or(true),
            dropped: refusal.map(Dropped::from).or_else(|| two_definitions(definition)),
            root: Some(root),
            name,
        }
    }
}

fn hooks_refusal(files: &mut Files, root: &Found, definition: PluginDefinition) -> Option<Refusal> {
    let mut paths = definition.file_paths("hooks", HOOKS_FILE).into_iter();
    paths.find_map(|path| JsonFile::<HooksSchema>::read(files, root, path)?.ok()?.refusal())
}

fn two_definitions(definition: PluginDefinition) -> Option<Dropped> {
    let entry = definition.entry?;
    let strict = entry.get("strict")?;
    let has_components = COMPONENT_KEYS.iter().any(|key| entry.get(key).is_some());
    if definition.manifest.is_some() && strict.as_bool() == Some(false) && has_components {
        return Some(Dropped { cause: DropCause::TwoDefinitions, place: entry.place(strict) });
    }
    None
}
