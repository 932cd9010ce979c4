//! Gathers the hooks, MCP servers and permission rules of a launch, and applies the settings to their status.

use std::sync::Arc;

use camino::Utf8Path;
use ctxc_common::project::MCP_FILE;
use ctxc_proto::entry::{Kind, Scope};
use ctxc_syntax::json::JsonNode;
use rustc_hash::{FxHashMap, FxHashSet};

use super::hooks::HookReader;
use super::servers::ServerReader;
use super::settings::Settings;
use super::site::Site;
use crate::claude::permission_rule::{PermissionList, mistake_in_list};
use crate::claude::wiring::KnownNames;
use crate::documents::Files;
use crate::fs::Found;
use crate::model::agent::Agent;
use crate::model::hook::{HookStatus, Hooks};
use crate::model::owner::{OwnerKind, WiringOwner};
use crate::model::permission::{Permission, PermissionStatus};
use crate::model::place::{Place, PlacedText};
use crate::model::plugin::{Plugin, Plugins};
use crate::model::published::Published;
use crate::model::server::{Server, ServerStatus, Servers};
use crate::model::skill::{Skill, Skills};
use crate::model::wiring::LoadedWiring;

/// All that can hold wiring.
pub(super) struct WiringSources<'a> {
    pub site: &'a Site,
    pub settings: &'a Settings,
    pub plugins: &'a Plugins,
    pub published: &'a Published,
    pub skills: &'a Skills,
    pub agents: &'a [Agent],
}

/// A plugin that loads here or for its installers, with the owner that its hooks and servers get.
struct WiredPlugin<'a> {
    plugin: &'a Plugin,
    owner: Arc<WiringOwner>,
}

impl<'a> WiringSources<'a> {
    pub fn read(&self, files: &mut Files) -> LoadedWiring {
        let known = &files.parser.claude.names;
        let plugins = self.wired_plugins();
        LoadedWiring {
            hooks: self.hooks(known, &plugins),
            servers: self.servers(files, &plugins),
            permissions: self.permissions(known),
        }
    }

    /// The user may have installed a plugin that the project publishes. Rules then look only at the project's.
    fn wired_plugins(&self) -> Vec<WiredPlugin<'a>> {
        let mut all = Vec::new();
        for plugin in self.published.loadable() {
            all.push(WiredPlugin::new(plugin, WiringOwner::new(OwnerKind::PublishedPlugin, Scope::Project)));
        }
        for plugin in self.plugins.loaded() {
            let mut owner = WiringOwner::new(OwnerKind::EnabledPlugin, Scope::Plugin);
            owner.is_duplicate = self.published.loadable().any(|own| own.name.prefix == plugin.name.prefix);
            all.push(WiredPlugin::new(plugin, owner));
        }
        all
    }

    fn hooks(&self, known: &KnownNames, plugins: &[WiredPlugin]) -> Hooks {
        let mut hooks = Hooks::default();
        for (scope, events) in self.settings.hook_events() {
            let owner = Arc::new(WiringOwner::new(OwnerKind::Settings, scope));
            hooks.append(HookReader { known, owner }.read(events));
        }
        for WiredPlugin { plugin, owner } in plugins {
            hooks.append(plugin.parts.hooks.with_owner(owner));
        }
        for skill in self.skills_with_hooks() {
            let Some(owner) = skill_owner(skill, plugins) else { continue };
            hooks.append(
                HookReader { known, owner: Arc::new(owner) }.read_frontmatter(&skill.file, &skill.doc.markdown),
            );
        }
        // Claude Code ignores the hooks of a plugin's agent.
        for agent in self.agents.iter().filter(|agent| agent.is_loaded() && agent.plugin.is_none()) {
            if agent.doc.markdown.hooks().is_some() {
                let owner = Arc::new(WiringOwner::new(OwnerKind::Agent, agent.scope));
                hooks.append(HookReader { known, owner }.read_frontmatter(&agent.file, &agent.doc.markdown));
            }
        }
        if self.settings.flag("disableAllHooks", true).is_some() {
            for hook in hooks.all_mut().filter(|hook| hook.runs() && hook.owner.scope != Scope::Managed) {
                hook.status = HookStatus::SwitchedOff;
            }
        }
        hooks
    }

    /// Returns each file once, though a published plugin may share it with the launch.
    fn skills_with_hooks(&self) -> Vec<&'a Skill> {
        let published = self.published.plugins.iter().flat_map(|own| &own.skills.all);
        let mut seen = FxHashSet::default();
        let mut skills = Vec::new();
        for skill in self.skills.all.iter().chain(published) {
            let has_hooks = skill.doc.markdown.frontmatter.get("hooks").is_some();
            if skill.is_callable() && has_hooks && seen.insert(&skill.file.real) {
                skills.push(skill);
            }
        }
        skills
    }

    /// Reads the servers in the order in which they win a name.
    fn servers(&self, files: &mut Files, plugins: &[WiredPlugin]) -> Servers {
        let mut servers = Servers::default();
        if let Some(dir) = &self.site.managed {
            let owner = Arc::new(WiringOwner::new(OwnerKind::ServerFile, Scope::Managed));
            servers.append(ServerReader { owner }.read_file(files, dir, "managed-mcp.json"));
        }
        servers.all.extend(self.user_state_servers(Some(self.site.project_key()), Scope::Local));
        for dir in &self.site.upward {
            let mut owner = WiringOwner::new(OwnerKind::ServerFile, self.site.folder_scope(dir));
            // In the root of a plugin, `.mcp.json` is written for those who install it.
            owner.is_duplicate = plugins.iter().any(|plugin| plugin.is_judged_in(dir));
            servers.append(ServerReader { owner: Arc::new(owner) }.read_file(files, dir, MCP_FILE));
        }
        servers.all.extend(self.user_state_servers(None, Scope::User));
        for WiredPlugin { plugin, owner } in plugins {
            servers.append(plugin.parts.servers.with_owner(owner));
        }
        for server in &mut servers.all {
            if let Some(status) = self.switched_off_status(server) {
                server.status = status;
            }
        }
        mark_shadowed(&mut servers.all);
        servers
    }

    fn user_state_servers(&self, project: Option<&Utf8Path>, scope: Scope) -> Vec<Server> {
        let Some(file) = &self.site.state_file else { return Vec::new() };
        let reader = ServerReader { owner: Arc::new(WiringOwner::new(OwnerKind::UserState, scope)) };
        let definitions = self.settings.user_state.servers(project);
        definitions.map(|definition| reader.server(definition.clone(), Place::start_of(file))).collect()
    }

    fn switched_off_status(&self, server: &Server) -> Option<ServerStatus> {
        if self.settings.rejects_server(&server.definition.key) && self.is_in_project_file(server) {
            Some(ServerStatus::Rejected)
        } else if self.settings.user_state.disables_server(self.site.project_key(), &server.name) {
            Some(ServerStatus::Disabled)
        } else if self.settings.denies_server(&server.name) {
            Some(ServerStatus::Denied)
        } else {
            None
        }
    }

    /// Goes by the path, since a plugin's `.mcp.json` is also the project's for a launch in the plugin's root.
    fn is_in_project_file(&self, server: &Server) -> bool {
        self.site.upward.iter().any(|dir| server.place.path == dir.path.join(MCP_FILE))
    }

    fn permissions(&self, known: &KnownNames) -> Vec<Permission> {
        let mut all = Vec::new();
        for (scope, top) in self.settings.files() {
            let Some(lists) = top.get("permissions") else { continue };
            let owner = Arc::new(WiringOwner::new(OwnerKind::Settings, scope));
            for list in PermissionList::ALL {
                for node in lists.get(list.key()).and_then(JsonNode::as_list).unwrap_or_default() {
                    let Some(text) = node.as_str() else { continue };
                    let status = match mistake_in_list(list, text, known) {
                        Some(mistake) => PermissionStatus::Mistaken(Box::new(mistake)),
                        None => PermissionStatus::Holds,
                    };
                    let rule = PlacedText { text: text.to_owned(), place: top.place(node) };
                    all.push(Permission { list, rule, owner: owner.clone(), status });
                }
            }
        }
        all
    }
}

impl<'a> WiredPlugin<'a> {
    fn new(plugin: &'a Plugin, owner: WiringOwner) -> Self {
        let owner = WiringOwner { plugin: Some(plugin.name.clone()), folder: plugin.root.clone(), ..owner };
        Self { plugin, owner: Arc::new(owner) }
    }

    fn is_judged_in(&self, dir: &Found) -> bool {
        self.owner.is_judged() && self.plugin.root.as_ref().is_some_and(|root| root.real == dir.real)
    }
}

/// Returns `None` for a skill of a plugin that is dropped, or that is a copy of one that the project publishes.
fn skill_owner(skill: &Skill, plugins: &[WiredPlugin]) -> Option<WiringOwner> {
    let mut owner = WiringOwner::new(OwnerKind::Skill, skill.scope);
    if let Some(name) = &skill.plugin {
        let wired = plugins.iter().find(|wired| wired.owner.is_judged() && wired.plugin.name.id == name.id)?;
        owner.plugin = Some(name.clone());
        owner.folder.clone_from(&wired.plugin.root);
    } else if skill.kind == Kind::Skill {
        owner.folder = Some(Found { is_dir: true, ..Found::real_file(skill.file.real.parent()?) });
    }
    Some(owner)
}

/// The first server of a name keeps it, even if it is switched off. A malformed one is skipped, and keeps none.
fn mark_shadowed(servers: &mut [Server]) {
    let mut holders = FxHashMap::<&str, &Utf8Path>::default();
    for Server { name, place, owner, status, definition } in servers {
        if !owner.is_in_session() || definition.bad_value.is_some() {
            continue;
        }
        match holders.get(name.as_str()) {
            Some(holder) if *status == ServerStatus::Starts => *status = ServerStatus::ShadowedBy(holder.to_path_buf()),
            Some(_) => {}
            None => _ = holders.insert(name, &place.path),
        }
    }
}
