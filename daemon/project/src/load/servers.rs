//! The MCP servers that are configured. They are never started, so only their names are known.

use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};
use ctxc_common::project::MCP_FILE;
use ctxc_proto::context::Scope;
use rustc_hash::FxHashSet;

use super::plugins::{PluginName, Plugins};
use super::settings::Settings;
use super::site::Site;
use super::wiring::wires::Wires;
use crate::documents::Files;
use crate::fs::Found;

pub struct Server {
    pub name: String,
    pub scope: Scope,
    pub plugin: Option<Arc<PluginName>>,
    pub file: Utf8PathBuf,
    pub is_on: bool,
}

/// Of two with one name, only the one that wins.
pub(super) fn read(files: &mut Files, site: &Site, settings: &Settings, plugins: &Plugins) -> Vec<Server> {
    let (state, project) = (&settings.user_state, site.project_key());
    let server = |name: &str, scope, file: &Utf8Path| Server {
        name: name.to_owned(),
        scope,
        plugin: None,
        file: file.to_owned(),
        is_on: !state.disables_server(project, name) && !settings.denies_server(name),
    };
    let of_state = |project, scope| {
        site.state_file
            .iter()
            .flat_map(move |file| state.servers(project).map(move |setup| server(&setup.name, scope, file)))
    };
    let mut in_file = |dir: &Found, name: &str, scope| -> Vec<Server> {
        let servers = Wires::of_server_file(files, dir, name, false).servers;
        servers.iter().map(|(setup, place)| server(&setup.name, scope, &place.path)).collect()
    };

    let mut all = site.managed.as_ref().map(|dir| in_file(dir, "managed-mcp.json", Scope::Managed)).unwrap_or_default();
    all.extend(of_state(Some(project), Scope::Local));
    for dir in &site.upward {
        let shared = in_file(dir, MCP_FILE, site.scope_of(dir)).into_iter();
        all.extend(
            shared.map(|server| Server { is_on: server.is_on && !settings.rejects_server(&server.name), ..server }),
        );
    }
    all.extend(of_state(None, Scope::User));
    for plugin in plugins.loaded() {
        all.extend(plugin.parts.wires.servers.iter().map(|(setup, place)| Server {
            plugin: Some(plugin.name.clone()),
            ..server(&format!("plugin:{}:{}", plugin.name.prefix, setup.name), Scope::Plugin, &place.path)
        }));
    }
    let mut seen = FxHashSet::default();
    all.retain(|server| seen.insert(server.name.clone()));
    all
}
