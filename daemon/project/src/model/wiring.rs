//! A project's wiring: its hooks, MCP servers and permission rules. They take no room in the window.

use ctxc_proto::usage;

use super::hook::Hooks;
use super::permission::Permission;
use super::server::Servers;

/// The wiring from every file of one launch. Counts, rules, repairs and usage all read this one copy.
#[derive(Default)]
pub struct LoadedWiring {
    pub hooks: Hooks,
    pub servers: Servers,
    pub permissions: Vec<Permission>,
}

impl LoadedWiring {
    /// Counts what runs in every session.
    pub fn counts(&self) -> usage::Wiring {
        usage::Wiring { mcp_servers: self.servers.running().count(), hooks: self.hooks.running().count() }
    }
}
