//! The files and folders that a plugin's skills, commands, agents, styles and workflows are in, and its hooks
//! and servers.

use camino::Utf8PathBuf;
use ctxc_common::project::MCP_FILE;
use ctxc_syntax::json::Node;
use ctxc_syntax::names::Names;

use super::manifest::{DefaultsSchema, HOOKS_FILE, HooksSchema};
use super::marketplace::inside;
use crate::documents::Files;
use crate::fs::Found;
use crate::load::definition::Definition;
use crate::load::hooks::{self, Hook};
use crate::load::place::Place;
use crate::load::refusal::JsonFile;
use crate::load::skills::SKILL_FILE;
use crate::load::wiring::servers::SERVERS_KEY;
use crate::load::wiring::wires::Wires;

/// What a plugin can hold whose use no transcript shows: programs, language servers, monitors, themes and settings.
const TRACELESS_PATHS: [&str; 5] = ["bin", ".lsp.json", "monitors", "themes", "settings.json"];
/// The keys of a manifest that only describe the plugin, or whose use a transcript shows. A newer key may do anything.
const TRACED_KEYS: Names = Names(
    "$schema name displayName version description author homepage repository license keywords category tags source strict metadata defaultEnabled dependencies userConfig skills commands agents workflows mcpServers",
);

#[derive(Default)]
pub struct Parts {
    /// Whether it has a part that can be of use with no trace in a transcript.
    pub has_traceless: bool,
    /// Each is a skill's folder, or a folder of those.
    pub skills: Vec<Found>,
    pub commands: Vec<Found>,
    pub named_commands: Vec<NamedCommand>,
    pub agents: Vec<Found>,
    pub styles: Vec<Found>,
    pub workflows: Vec<Found>,
    pub hooks: Vec<Hook>,
    pub wires: Wires,
    /// The agent that it makes the session run as.
    pub agent: Option<(String, Place)>,
    /// The paths in its definitions that give nothing.
    pub dead_paths: Vec<DeadPath>,
    /// The usual folders that the manifest's own paths take the place of, with where it says so.
    pub replaced_dirs: Vec<(Found, Place)>,
}

/// One that `commands` defines in its object form.
pub struct NamedCommand {
    pub name: String,
    pub description: Option<String>,
    /// Its `source`, or else the file that holds its `content`.
    pub file: Found,
    pub content: Option<String>,
}

pub struct DeadPath {
    pub path: Utf8PathBuf,
    pub place: Place,
    /// It is there, but `skills` takes only folders.
    pub is_file: bool,
}

impl Parts {
    /// Every file and folder that something is taken from.
    pub fn places(&self) -> impl Iterator<Item = &Found> {
        let lists = [&self.skills, &self.commands, &self.agents, &self.styles, &self.workflows];
        lists.into_iter().flatten().chain(self.named_commands.iter().map(|command| &command.file))
    }

    pub(super) fn read(
        files: &mut Files,
        root: &Found,
        manifest: Option<Definition>,
        entry: Option<Definition>,
        is_marketplace_root: bool,
    ) -> Self {
        let mut search = Search { files, root, manifest, entry, parts: Self::default() };
        search.add_servers();
        let hooks = search.hooks();
        Self {
            has_traceless: !hooks.is_empty() || search.has_traceless(),
            skills: search.skills(is_marketplace_root),
            commands: search.places("commands", "commands"),
            named_commands: manifest.into_iter().chain(entry).flat_map(|from| search.named_commands(from)).collect(),
            agents: search.places("agents", "agents"),
            styles: search.places("outputStyles", "output-styles"),
            workflows: search.places("workflows", "workflows"),
            hooks,
            agent: search.agent(),
            ..search.parts
        }
    }
}

struct Search<'s, 'f> {
    files: &'s mut Files<'f>,
    root: &'s Found,
    manifest: Option<Definition<'s>>,
    entry: Option<Definition<'s>>,
    parts: Parts,
}

impl Search<'_, '_> {
    /// The manifest's paths replace the usual folder, and the entry's add to either.
    fn places(&mut self, key: &str, usual_name: &str) -> Vec<Found> {
        let usual = self.files.dir_in(self.root, usual_name);
        let mut places = match self.manifest.and_then(|manifest| Some(manifest.place(manifest.get(key)?))) {
            Some(place) => {
                self.parts.replaced_dirs.extend(usual.map(|usual| (usual, place)));
                self.named(self.manifest, key)
            }
            None => Vec::from_iter(usual),
        };
        places.extend(self.named(self.entry, key));
        places
    }

    fn skills(&mut self, is_marketplace_root: bool) -> Vec<Found> {
        let of_entry = self.named(self.entry, "skills");
        // Several plugins can share one marketplace's `skills/`, each with its own part of it.
        if is_marketplace_root && of_entry.iter().any(|place| place != self.root) {
            return of_entry;
        }
        let names_skills = self.manifest.is_some_and(|manifest| manifest.get("skills").is_some());
        let usual = self.files.dir_in(self.root, "skills").or_else(|| {
            (!names_skills && self.files.find_in(self.root, SKILL_FILE).is_ok()).then(|| self.root.clone())
        });
        usual.into_iter().chain(self.named(self.manifest, "skills")).chain(of_entry).collect()
    }

    fn named(&mut self, definition: Option<Definition>, key: &str) -> Vec<Found> {
        let Some(definition) = definition else { return Vec::new() };
        let paths = definition.get(key).into_iter().flat_map(Node::one_or_many);
        paths.filter_map(|path| self.find(definition, path, key == "skills")).collect()
    }

    fn find(&mut self, definition: Definition, node: &Node, wants_folder: bool) -> Option<Found> {
        let path = node.as_str()?;
        match inside(self.files, self.root, path) {
            Some(found) if found.is_dir || !wants_folder => Some(found),
            found => {
                let dead = DeadPath { path: path.into(), place: definition.place(node), is_file: found.is_some() };
                self.parts.dead_paths.push(dead);
                None
            }
        }
    }

    fn named_commands(&mut self, definition: Definition) -> Vec<NamedCommand> {
        let command = |(name, command): (&str, &Node)| {
            let text = |key| command.get(key).and_then(Node::as_str).map(str::to_owned);
            let file = match command.get("source") {
                Some(source) => self.find(definition, source, false)?,
                None => definition.file.clone(),
            };
            Some(NamedCommand {
                name: name.to_owned(),
                description: text("description"),
                file,
                content: text("content"),
            })
        };
        definition.get("commands").map(Node::entries).unwrap_or_default().into_iter().filter_map(command).collect()
    }

    fn hooks(&mut self) -> Vec<Hook> {
        let mut all = Vec::new();
        if let Some(manifest) = self.manifest {
            for events in manifest.get("hooks").into_iter().flat_map(Node::one_or_many) {
                if events.as_str().is_some() {
                    self.find(manifest, events, false);
                } else {
                    all.extend(hooks::all_in(events, &manifest.file.path));
                    self.parts.wires.extend(Wires::of_hooks(Some(manifest.part(events))));
                }
            }
        }
        for path in Definition::paths(self.manifest, "hooks", HOOKS_FILE) {
            let Some(file) = JsonFile::<HooksSchema>::read(self.files, self.root, path) else { continue };
            self.parts.wires.extend(Wires::of_hook_file(&file));
            let Ok(file) = file else { continue };
            all.extend(file.json.get(&["hooks"]).into_iter().flat_map(|events| hooks::all_in(events, file.path())));
        }
        all
    }

    fn has_traceless(&mut self) -> bool {
        let mut members = self.manifest.into_iter().chain(self.entry).flat_map(|definition| definition.node.entries());
        members.any(|(key, value)| !TRACED_KEYS.contains(key) && value.has_content())
            || TRACELESS_PATHS.iter().any(|path| self.files.find_in(self.root, path).is_ok())
    }

    fn add_servers(&mut self) {
        for definition in self.manifest.into_iter().chain(self.entry) {
            let inline = definition.get(SERVERS_KEY).map(|servers| Wires::of_servers(definition.part(servers)));
            self.parts.wires.extend(inline.unwrap_or_default());
        }
        for path in Definition::paths(self.manifest, SERVERS_KEY, MCP_FILE) {
            self.parts.wires.extend(Wires::of_server_file(self.files, self.root, path, true));
        }
    }

    fn agent(&mut self) -> Option<(String, Place)> {
        let file = JsonFile::<DefaultsSchema>::read(self.files, self.root, "settings.json").and_then(Result::ok);
        let in_file = file.as_ref().and_then(|file| Some((Definition::at(file, &[])?, file.json.get(&["agent"])?)));
        let in_manifest =
            || self.manifest.and_then(|manifest| Some((manifest, manifest.get("settings")?.get("agent")?)));
        let (definition, name) = in_file.or_else(in_manifest)?;
        Some((name.as_str()?.to_owned(), definition.place(name)))
    }
}
