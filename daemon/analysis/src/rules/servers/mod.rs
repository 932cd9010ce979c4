//! Rules on MCP servers.

pub mod server_ignored;
