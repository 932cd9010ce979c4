//! The one reader of MCP servers, wherever they are written: in a `.mcp.json`, in a plugin or in `.claude.json`.

use std::sync::Arc;

use ctxc_syntax::json::JsonNode;

use super::json_file::JsonFile;
use super::placed_node::PlacedNode;
use crate::claude::server_shape;
use crate::documents::Files;
use crate::documents::json::Schema;
use crate::fs::Found;
use crate::model::owner::WiringOwner;
use crate::model::place::Place;
use crate::model::refusal::{DeadFile, DeadFileCause, Refusal};
use crate::model::server::{Server, ServerDefinition, ServerStatus, Servers};

pub const SERVERS_KEY: &str = "mcpServers";

pub struct ServersSchema;

impl Schema for ServersSchema {
    const MAY_BE_SHARED: bool = true;

    /// A plugin's file may have its servers at the top.
    fn keeps(keys: &[&str]) -> bool {
        matches!(keys, [SERVERS_KEY, _, "type" | "command" | "args"] | [_, "type" | "command" | "args"])
    }
}

/// Reads the servers of one owner. What the settings say about them is applied later, to all owners' at once.
pub(super) struct ServerReader {
    pub owner: Arc<WiringOwner>,
}

impl ServerReader {
    pub fn read_file(&self, files: &mut Files, dir: &Found, name: &str) -> Servers {
        let file = match JsonFile::<ServersSchema>::read(files, dir, name) {
            Some(Ok(file)) => file,
            Some(Err(Refusal { place, cause })) => return self.dead_file(DeadFileCause::Refused(cause), place),
            None => return Servers::default(),
        };
        let Some(top) = PlacedNode::at(&file, &[]) else { return Servers::default() };
        match top.child(SERVERS_KEY) {
            Some(servers) if servers.node.as_list().is_none() || !servers.node.has_content() => self.read(servers),
            // Unlike a project's file, a plugin's may have its servers at the top.
            None if self.owner.plugin.is_some() => self.read(top),
            _ => match top.node.entries().into_iter().find(|(_, value)| may_hold_servers(value)) {
                Some((_, value)) => self.dead_file(DeadFileCause::Unwrapped, top.start(value)),
                None => Servers::default(),
            },
        }
    }

    /// Reads what stands under the key `mcpServers`.
    pub fn read(&self, entries: PlacedNode) -> Servers {
        let mut servers = Servers::default();
        for (key, node) in entries.node.entries() {
            if node.entries().is_empty() {
                continue;
            }
            let definition = definition(key, node);
            let place = entries.start(telling_part(node, &definition));
            servers.all.push(self.server(definition, place));
        }
        servers
    }

    pub fn server(&self, definition: ServerDefinition, place: Place) -> Server {
        let name = match &self.owner.plugin {
            Some(plugin) => format!("plugin:{}:{}", plugin.prefix, definition.key),
            None => definition.key.clone(),
        };
        let status = if definition.bad_value.is_some() { ServerStatus::Malformed } else { ServerStatus::Starts };
        Server { name, place, owner: self.owner.clone(), status, definition }
    }

    fn dead_file(&self, cause: DeadFileCause, place: Place) -> Servers {
        Servers { all: Vec::new(), dead_files: vec![DeadFile { place, owner: self.owner.clone(), cause }] }
    }
}

pub(super) fn definition(key: &str, server: &JsonNode) -> ServerDefinition {
    let mut command = Vec::new();
    if server.get("type").is_none_or(|kind| kind.as_str() == Some("stdio")) {
        let arguments = server.get("args").and_then(JsonNode::as_list).unwrap_or_default();
        if let Some(program) = server.get("command") {
            command.extend([program].into_iter().chain(arguments).map_while(JsonNode::as_str).map(str::to_owned));
        }
    }
    ServerDefinition {
        key: key.to_owned(),
        bad_value: server_shape::bad_value(server),
        command,
        is_meant_to_be_off: server.get("disabled").and_then(JsonNode::as_bool) == Some(true)
            || server.get("enabled").and_then(JsonNode::as_bool) == Some(false),
    }
}

fn may_hold_servers(value: &JsonNode) -> bool {
    value.has_content() && !value.is_string()
}

/// Returns the part of a server's entry that a finding about it should point at.
fn telling_part<'a>(server: &'a JsonNode, definition: &ServerDefinition) -> &'a JsonNode {
    if let Some(bad_value) = &definition.bad_value {
        return server.nearest(&bad_value.way);
    }
    match server.get("disabled") {
        Some(disabled) if definition.is_meant_to_be_off => disabled,
        _ => server.get("command").unwrap_or(server),
    }
}
