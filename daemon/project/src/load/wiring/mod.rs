//! Hooks, MCP servers and permission rules, read far enough to tell whether each does anything.

pub mod commands;
pub mod events;
pub mod permissions;
pub mod servers;
pub mod strays;
pub mod wires;

use camino::Utf8Path;
use ctxc_common::project::MCP_FILE;
use ctxc_proto::context::{Kind, Scope};
use rustc_hash::FxHashSet;

use self::commands::{Commands, DeadCommand, Home, User};
use self::permissions::Permission;
use self::servers::ServersSchema;
use self::strays::Stray;
use self::wires::Wires;
use super::agents::Agent;
use super::definition::Written;
use super::place::Place;
use super::plugins::{Plugin, Plugins};
use super::published::Published;
use super::refusal::credentials_in;
use super::settings::Settings;
use super::site::Site;
use super::skills::{Skill, Skills};
use super::uncommitted::Uncommitted;
use crate::documents::Files;
use crate::fs::Found;

#[derive(Default)]
pub struct Wiring {
    /// From every file.
    pub wires: Wires,
    pub dead_commands: Vec<DeadCommand>,
    pub permissions: Vec<Permission>,
    pub strays: Vec<Stray>,
    /// In the files that go to everyone who clones the project, each by its kind.
    pub credentials: Vec<Written>,
}

/// All that can hold wiring.
pub(super) struct Sources<'a> {
    pub site: &'a Site,
    pub settings: &'a Settings,
    pub plugins: &'a Plugins,
    pub published: &'a Published,
    pub skills: &'a Skills,
    pub agents: &'a [Agent],
}

impl Wiring {
    pub(super) fn read(files: &mut Files, sources: &Sources) -> Self {
        let Sources { site, settings, .. } = *sources;
        let plugins = sources.plugins();
        let mut strays = strays::of_project(files, site);
        strays.extend(strays::of_user(files, site));
        strays.extend(sources.own_plugins().flat_map(|plugin| strays::of_plugin(files, plugin)));
        // A plugin can name any file, and has a `settings.json` of its own.
        let is_read = |stray: &Stray| {
            plugins.iter().any(|(plugin, root)| {
                plugin.parts.wires.is_from(&stray.place.path) || stray.place.path == root.path.join("settings.json")
            })
        };
        strays.retain(|stray| !is_read(stray));

        let project_servers: Vec<_> =
            sources.server_dirs(&plugins).map(|dir| Wires::of_server_file(files, dir, MCP_FILE, false)).collect();
        let mut wiring = Self {
            strays,
            permissions: permissions::read(files, site, settings),
            credentials: credentials(files, sources),
            ..Self::default()
        };
        let mut commands = Commands::new(files, site);
        project_servers.into_iter().for_each(|wires| wiring.add(wires, Home::Project, &mut commands));
        wiring.add_settings(sources, &mut commands);
        for (plugin, root) in &plugins {
            wiring.add(plugin.parts.wires.clone(), Home::Plugin(root), &mut commands);
        }
        wiring.add_frontmatter(sources, &plugins, &mut commands);
        Self { dead_commands: commands.dead, ..wiring }
    }

    fn add_settings(&mut self, Sources { site, settings, .. }: &Sources, commands: &mut Commands) {
        for (scope, top) in settings.files().filter(|(scope, _)| *scope != Scope::Managed) {
            let home = if scope == Scope::User { Home::User } else { Home::Project };
            self.add(Wires::of_hooks(top.get("hooks").map(|hooks| top.part(hooks))), home, commands);
            if let Some(command) = top.get("statusLine").and_then(|line| top.part(line).written("command")) {
                commands.check_line(&command.text, &command.place, &User::StatusLine, home);
            }
        }
        let Some(state_file) = &site.state_file else { return };
        for (project, home) in [(Some(site.project_key()), Home::Project), (None, Home::User)] {
            let setups = settings
                .user_state
                .servers(project)
                .filter(|setup| !settings.user_state.disables_server(site.project_key(), &setup.name));
            let servers = setups.map(|setup| (setup.clone(), Place::start_of(state_file))).collect();
            self.add(Wires { servers, ..Wires::default() }, home, commands);
        }
    }

    fn add_frontmatter(&mut self, sources: &Sources, plugins: &[(&Plugin, &Found)], commands: &mut Commands) {
        let own = &sources.published.plugins;
        let skills = sources.skills.all.iter().chain(own.iter().flat_map(|own| &own.skills.all));
        let mut seen = FxHashSet::default();
        let has_hooks = |skill: &&Skill| skill.is_callable() && skill.doc.markdown.frontmatter.get("hooks").is_some();
        for skill in skills.filter(has_hooks).filter(|skill| seen.insert(&skill.file.real)) {
            let dir = skill.file.real.parent().unwrap_or(Utf8Path::new(""));
            let dir = Found { is_dir: true, ..Found::real_file(dir) };
            let home = match &skill.plugin {
                Some(name) => match plugins.iter().find(|(plugin, _)| plugin.name.id == name.id) {
                    Some((_, root)) => Home::Plugin(root),
                    None => continue,
                },
                None if skill.kind == Kind::Skill => Home::Skill(&dir, skill.scope == Scope::Project),
                None => home_of(skill.scope),
            };
            self.add(Wires::of_frontmatter(&skill.file, &skill.doc.markdown), home, commands);
        }
        for agent in sources.agents.iter().filter(|agent| agent.is_loaded() && agent.plugin.is_none()) {
            self.add(Wires::of_frontmatter(&agent.file, &agent.doc.markdown), home_of(agent.scope), commands);
        }
    }

    fn add(&mut self, wires: Wires, home: Home, commands: &mut Commands) {
        for event in &wires.events {
            let user = User::Hook(event.name.text.clone());
            for handler in event.groups.iter().flat_map(|group| &group.handlers) {
                let Some(Written { text, place }) = &handler.command else { continue };
                match &handler.arguments {
                    Some(arguments) => {
                        let words: Vec<_> = [text].into_iter().chain(arguments).map(String::as_str).collect();
                        commands.check_words(&words, place, &user, home);
                    }
                    None => commands.check_line(text, place, &user, home),
                }
            }
        }
        for (setup, place) in
            wires.servers.iter().filter(|(setup, _)| setup.misfit.is_none() && !setup.is_meant_to_be_off)
        {
            let words: Vec<_> = setup.command.iter().map(String::as_str).collect();
            commands.check_words(&words, place, &User::Server(setup.name.clone()), home);
        }
        self.wires.extend(wires);
    }
}

impl<'a> Sources<'a> {
    fn own_plugins(&self) -> impl Iterator<Item = &'a Plugin> {
        self.published.plugins.iter().map(|own| &own.plugin).filter(|plugin| plugin.dropped.is_none())
    }

    /// Each with its root. One of the project's own takes the place of a copy that the user has installed.
    fn plugins(&self) -> Vec<(&'a Plugin, &'a Found)> {
        let is_copy = |plugin: &Plugin| self.own_plugins().any(|own| own.name.prefix == plugin.name.prefix);
        let all = self.own_plugins().chain(self.plugins.loaded().filter(|plugin| !is_copy(plugin)));
        all.filter_map(|plugin| Some((plugin, plugin.root.as_ref()?))).collect()
    }

    /// In the root of a plugin, `.mcp.json` is written for those who install it.
    fn server_dirs(&self, plugins: &[(&Plugin, &Found)]) -> impl Iterator<Item = &'a Found> {
        self.site.upward.iter().filter(|dir| plugins.iter().all(|(_, root)| root.real != dir.real))
    }
}

fn home_of(scope: Scope) -> Home<'static> {
    if scope == Scope::Project { Home::Project } else { Home::User }
}

fn credentials(files: &mut Files, Sources { site, settings, .. }: &Sources) -> Vec<Written> {
    let mut found = settings.credentials.clone();
    for dir in site.upward.iter().filter(|dir| site.contains(&dir.real) && !site.is_home(dir)) {
        found.extend(credentials_in::<ServersSchema>(files, dir, MCP_FILE));
    }
    let mut uncommitted = Uncommitted::of(site);
    found.retain(|credential| !uncommitted.covers(files, &credential.place.path));
    found
}
