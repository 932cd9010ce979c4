//! How MCP servers are defined.

use ctxc_syntax::json::shape::Misfit;
use serde_json::Value;

use crate::claude::server_shape;
use crate::documents::json::Schema;
use crate::load::definition::Definition;
use crate::load::place::Place;

pub const SERVERS_KEY: &str = "mcpServers";

pub struct ServersSchema;

impl Schema for ServersSchema {
    const MAY_BE_SHARED: bool = true;

    fn keeps(keys: &[&str]) -> bool {
        keeps(keys)
    }
}

/// For a schema. A plugin's file may have its servers at the top.
pub fn keeps(keys: &[&str]) -> bool {
    matches!(keys, [SERVERS_KEY, _, "type" | "command" | "args"] | [_, "type" | "command" | "args"])
}

/// What decides whether a server starts.
#[derive(Clone, Hash)]
pub struct Setup {
    pub name: String,
    pub misfit: Option<Misfit>,
    /// The program and its arguments. Empty for a remote server.
    pub command: Vec<String>,
    /// By `disabled` or `enabled`, which only other programs know.
    pub is_meant_to_be_off: bool,
}

impl Setup {
    pub fn of(name: &str, server: &Value) -> Self {
        let is_local = server.get("type").is_none_or(|kind| kind == "stdio");
        let words = [&server["command"]].into_iter().chain(server["args"].as_array().into_iter().flatten());
        Self {
            name: name.to_owned(),
            misfit: server_shape::misfit(server),
            command: words.map_while(Value::as_str).filter(|_| is_local).map(str::to_owned).collect(),
            is_meant_to_be_off: server["disabled"] == true || server["enabled"] == false,
        }
    }
}

/// `servers` is what stands under `mcpServers`. Each comes with the place of its misfit or its command.
pub fn all_in(servers: Definition) -> Vec<(Setup, Place)> {
    let entries = servers.node.entries().into_iter().filter(|(_, server)| !server.entries().is_empty());
    let placed = entries.map(|(name, server)| {
        let setup = Setup::of(name, &server.outline());
        let at_fault = setup.misfit.as_ref().map(|misfit| server.nearest(&misfit.way));
        let part = at_fault.or(server.get("disabled").filter(|_| setup.is_meant_to_be_off)).or(server.get("command"));
        (setup, servers.start_of(part.unwrap_or(server)))
    });
    placed.collect()
}
