//! Finds the files and folders of a plugin's skills, commands, agents, styles and workflows, and reads its hooks
//! and servers.

use std::sync::Arc;

use ctxc_common::project::MCP_FILE;
use ctxc_proto::entry::Scope;
use ctxc_syntax::json::JsonNode;
use ctxc_syntax::names::Names;

use super::manifest::{DefaultsSchema, HOOKS_FILE, PluginDefinition};
use super::marketplace::inside;
use crate::documents::Files;
use crate::fs::Found;
use crate::load::hooks::HookReader;
use crate::load::json_file::JsonFile;
use crate::load::placed_node::PlacedNode;
use crate::load::servers::{SERVERS_KEY, ServerReader};
use crate::model::hook::Hooks;
use crate::model::owner::{OwnerKind, PluginName, WiringOwner};
use crate::model::place::PlacedText;
use crate::model::plugin::{DeadPath, ManifestCommand, PluginParts, ReplacedDir};
use crate::model::server::Servers;
use crate::model::skill::SKILL_FILE;

/// What a plugin can hold whose use no transcript shows: programs, language servers, monitors, themes and settings.
const TRACELESS_PATHS: [&str; 5] = ["bin", ".lsp.json", "monitors", "themes", "settings.json"];
/// The keys of a manifest that only describe the plugin, or whose use a transcript shows. A newer key may do anything.
const TRACED_KEYS: Names = Names(
    "$schema name displayName version description author homepage repository license keywords category tags source strict metadata defaultEnabled dependencies userConfig skills commands agents workflows mcpServers",
);

pub(super) fn read(
    files: &mut Files,
    root: &Found,
    name: &Arc<PluginName>,
    definition: PluginDefinition,
) -> PluginParts {
    let owner = Arc::new(WiringOwner {
        plugin: Some(name.clone()),
        folder: Some(root.clone()),
        ..WiringOwner::new(OwnerKind::EnabledPlugin, Scope::Plugin)
    });
    let mut search = PartSearch { files, root, definition, dead_paths: Vec::new(), replaced_dirs: Vec::new() };
    let servers = search.servers(owner.clone());
    let hooks = search.hooks(owner);
    let has_hooks = hooks.all().next().is_some();
    PluginParts {
        has_traceless: has_hooks || search.has_traceless(),
        skills: search.skills(),
        commands: search.places("commands", "commands"),
        named_commands: definition.both().flat_map(|source| search.named_commands(source)).collect(),
        agents: search.places("agents", "agents"),
        styles: search.places("outputStyles", "output-styles"),
        workflows: search.places("workflows", "workflows"),
        hooks,
        servers,
        agent: search.agent(),
        dead_paths: search.dead_paths,
        replaced_dirs: search.replaced_dirs,
    }
}

struct PartSearch<'s, 'f> {
    files: &'s mut Files<'f>,
    root: &'s Found,
    definition: PluginDefinition<'s>,
    dead_paths: Vec<DeadPath>,
    replaced_dirs: Vec<ReplacedDir>,
}

impl PartSearch<'_, '_> {
    /// The manifest's paths replace the usual folder, and the entry's add to either.
    fn places(&mut self, key: &str, usual_name: &str) -> Vec<Found> {
        let PluginDefinition { manifest, entry, .. } = self.definition;
        let usual = self.files.dir_in(self.root, usual_name);
        let mut places = match manifest.and_then(|manifest| manifest.child(key)) {
            Some(paths) => {
                self.replaced_dirs.extend(usual.map(|dir| ReplacedDir { dir, by: paths.place(paths.node) }));
                self.named(manifest, key)
            }
            None => Vec::from_iter(usual),
        };
        places.extend(self.named(entry, key));
        places
    }

    /// Unlike other components, the skills that the manifest names add to the usual folder.
    fn skills(&mut self) -> Vec<Found> {
        let PluginDefinition { manifest, entry, is_marketplace_root } = self.definition;
        let from_entry = self.named(entry, "skills");
        // Several plugins can share one marketplace's `skills/`, each with its own part of it.
        if is_marketplace_root && from_entry.iter().any(|place| place != self.root) {
            return from_entry;
        }
        let mut places = Vec::from_iter(self.files.dir_in(self.root, "skills"));
        let names_skills = manifest.is_some_and(|manifest| manifest.get("skills").is_some());
        if places.is_empty() && !names_skills && self.files.find_in(self.root, SKILL_FILE).is_ok() {
            places.push(self.root.clone());
        }
        places.extend(self.named(manifest, "skills"));
        places.extend(from_entry);
        places
    }

    /// Returns what the paths under `key` lead to.
    fn named(&mut self, source: Option<PlacedNode>, key: &str) -> Vec<Found> {
        let Some(source) = source else { return Vec::new() };
        let paths = source.get(key).into_iter().flat_map(JsonNode::one_or_many);
        paths.filter_map(|path| self.find(source.part(path), key == "skills")).collect()
    }

    /// Notes the path as dead if it gives nothing.
    fn find(&mut self, written: PlacedNode, wants_folder: bool) -> Option<Found> {
        let path = written.node.as_str()?;
        match inside(self.files, self.root, path) {
            Some(found) if found.is_dir || !wants_folder => Some(found),
            found => {
                let place = written.place(written.node);
                self.dead_paths.push(DeadPath { path: path.into(), place, is_file: found.is_some() });
                None
            }
        }
    }

    fn named_commands(&mut self, source: PlacedNode) -> Vec<ManifestCommand> {
        let mut commands = Vec::new();
        for (name, command) in source.get("commands").map(JsonNode::entries).unwrap_or_default() {
            let file = match command.get("source") {
                Some(path) => self.find(source.part(path), false),
                None => Some(source.file.clone()),
            };
            let Some(file) = file else { continue };
            commands.push(ManifestCommand {
                name: name.to_owned(),
                description: command.get("description").and_then(JsonNode::as_str).map(str::to_owned),
                file,
                content: command.get("content").and_then(JsonNode::as_str).map(str::to_owned),
            });
        }
        commands
    }

    fn hooks(&mut self, owner: Arc<WiringOwner>) -> Hooks {
        let reader = HookReader { known: &self.files.parser.claude.names, owner };
        let mut hooks = Hooks::default();
        if let Some(manifest) = self.definition.manifest {
            for item in manifest.get("hooks").into_iter().flat_map(JsonNode::one_or_many) {
                if item.as_str().is_some() {
                    // This only notes a dead path. The file is read below.
                    self.find(manifest.part(item), false);
                } else {
                    hooks.append(reader.read(manifest.part(item)));
                }
            }
        }
        for path in self.definition.file_paths("hooks", HOOKS_FILE) {
            if let Some(file) = JsonFile::read(self.files, self.root, path) {
                hooks.append(reader.read_plugin_file(file));
            }
        }
        hooks
    }

    fn servers(&mut self, owner: Arc<WiringOwner>) -> Servers {
        let reader = ServerReader { owner };
        let mut servers = Servers::default();
        for inline in self.definition.both().filter_map(|source| source.child(SERVERS_KEY)) {
            servers.append(reader.read(inline));
        }
        for path in self.definition.file_paths(SERVERS_KEY, MCP_FILE) {
            servers.append(reader.read_file(self.files, self.root, path));
        }
        servers
    }

    fn has_traceless(&mut self) -> bool {
        let mut members = self.definition.both().flat_map(|source| source.node.entries());
        members.any(|(key, value)| !TRACED_KEYS.contains(key) && value.has_content())
            || TRACELESS_PATHS.iter().any(|path| self.files.find_in(self.root, path).is_ok())
    }

    /// The plugin's own `settings.json` wins over its manifest.
    fn agent(&mut self) -> Option<PlacedText> {
        if let Some(Ok(file)) = JsonFile::<DefaultsSchema>::read(self.files, self.root, "settings.json")
            && file.json.get(&["agent"]).is_some()
        {
            return PlacedNode::at(&file, &[])?.text("agent");
        }
        self.definition.manifest?.child("settings")?.text("agent")
    }
}
