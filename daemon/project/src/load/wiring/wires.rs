//! The hooks and servers that some files define, and the files that define none though they try to.

use camino::Utf8Path;
use ctxc_syntax::json::Node;

use super::events::{self, Event};
use super::servers::{self, SERVERS_KEY, ServersSchema, Setup};
use crate::claude::hook_shape;
use crate::documents::Files;
use crate::documents::markdown::Markdown;
use crate::fs::Found;
use crate::load::definition::Definition;
use crate::load::place::Place;
use crate::load::plugins::manifest::HooksSchema;
use crate::load::refusal::{Cause, JsonFile, Refusal};

#[derive(Clone, Default)]
pub struct Wires {
    pub events: Vec<Event>,
    pub servers: Vec<(Setup, Place)>,
    pub dead_hooks: Vec<(DeadFile, Place)>,
    pub dead_servers: Vec<(DeadFile, Place)>,
}

/// Why none of a file's hooks or servers count.
#[derive(Clone)]
pub enum DeadFile {
    Refused(Cause),
    /// They don't stand by name under `hooks` or `mcpServers`.
    Unwrapped,
    Bom,
}

impl Wires {
    /// `hooks` is what stands under that key.
    pub fn of_hooks(hooks: Option<Definition>) -> Self {
        let Some(hooks) = hooks.filter(|hooks| hooks.node.has_content()) else { return Self::default() };
        if hooks.node.entries().is_empty() {
            return Self::without_hooks(DeadFile::Unwrapped, hooks.start_of(hooks.node));
        }
        Self { events: events::all_in(hooks), ..Self::default() }
    }

    /// Of a plugin.
    pub fn of_hook_file(file: &Result<JsonFile<HooksSchema>, Refusal>) -> Self {
        let file = match file {
            Ok(file) => file,
            Err(Refusal { place, cause }) => {
                return Self::without_hooks(DeadFile::Refused(cause.clone()), place.clone());
            }
        };
        let is_wrapped = file.json.get(&["hooks"]).is_some();
        let has_lists =
            || file.json.get(&[]).is_some_and(|top| top.entries().iter().any(|(_, value)| value.as_list().is_some()));
        if file.json.had_bom {
            Self::without_hooks(DeadFile::Bom, Place::start_of(file.path()))
        } else if !is_wrapped && has_lists() {
            Self::without_hooks(DeadFile::Unwrapped, Place::start_of(file.path()))
        } else {
            Self::of_hooks(Definition::at(file, &["hooks"]))
        }
    }

    /// A malformed hook that guards a tool takes the others with it.
    pub fn of_frontmatter(file: &Found, markdown: &Markdown) -> Self {
        let Some(node) = markdown.hooks().filter(|node| node.has_content()) else {
            return Self::default();
        };
        let hooks = Definition { file, lines: &markdown.lines, node };
        match hook_shape::misfit_of_agent(node.outline()).filter(|misfit| misfit.way.len() > 1) {
            Some(misfit) => {
                let place = hooks.start_of(node.nearest(&misfit.way[1..]));
                Self::without_hooks(DeadFile::Refused(Cause::of(&misfit)), place)
            }
            None => Self::of_hooks(Some(hooks)),
        }
    }

    /// Unlike a project's, a plugin's file may have them at its top.
    pub fn of_server_file(files: &mut Files, dir: &Found, name: &str, is_of_plugin: bool) -> Self {
        let dead = |why, place| Self { dead_servers: vec![(why, place)], ..Self::default() };
        let file = match JsonFile::<ServersSchema>::read(files, dir, name) {
            Some(Ok(file)) => file,
            Some(Err(Refusal { place, cause })) => return dead(DeadFile::Refused(cause), place),
            None => return Self::default(),
        };
        let wrapped = Definition::at(&file, &[SERVERS_KEY]);
        let Some(top) = Definition::at(&file, &[]) else { return Self::default() };
        let has_servers = |node: &Node| node.as_list().is_none() || !node.has_content();
        let first_filled = top
            .node
            .entries()
            .into_iter()
            .map(|(_, value)| value)
            .find(|value| value.has_content() && value.outline().as_str().is_none());
        match (wrapped, first_filled) {
            (Some(servers), _) if has_servers(servers.node) => Self::of_servers(servers),
            (None, _) if is_of_plugin => Self::of_servers(top),
            (_, Some(value)) => dead(DeadFile::Unwrapped, top.start_of(value)),
            (_, None) => Self::default(),
        }
    }

    pub fn of_servers(servers: Definition) -> Self {
        Self { servers: servers::all_in(servers), ..Self::default() }
    }

    fn without_hooks(why: DeadFile, place: Place) -> Self {
        Self { dead_hooks: vec![(why, place)], ..Self::default() }
    }

    pub fn extend(&mut self, other: Self) {
        self.events.extend(other.events);
        self.servers.extend(other.servers);
        self.dead_hooks.extend(other.dead_hooks);
        self.dead_servers.extend(other.dead_servers);
    }

    pub fn has_server(&self, name: &str) -> bool {
        self.servers.iter().any(|(setup, _)| setup.name == name)
    }

    pub fn is_from(&self, file: &Utf8Path) -> bool {
        let mut places =
            self.events.iter().map(|event| &event.name.place).chain(self.servers.iter().map(|(_, place)| place));
        places.any(|place| place.path == file)
    }
}
