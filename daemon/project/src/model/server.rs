//! MCP servers. ctxc never starts one, so it knows only how each is defined.

use std::sync::Arc;

use camino::Utf8PathBuf;
use ctxc_syntax::json::shape::BadValue;

use super::owner::{OwnerKind, WiringOwner};
use super::place::Place;
use super::refusal::DeadFile;

#[derive(Clone, Default)]
pub struct Servers {
    /// Of two servers with one name, the earlier wins.
    pub all: Vec<Server>,
    pub dead_files: Vec<DeadFile>,
}

#[derive(Clone)]
pub struct Server {
    /// The name in a session. A plugin's server is called `plugin:PLUGIN:KEY`.
    pub name: String,
    /// Points at the bad value, at `disabled` or at the command.
    pub place: Place,
    pub owner: Arc<WiringOwner>,
    pub status: ServerStatus,
    pub definition: ServerDefinition,
}

/// The parts of a server's entry that decide whether it starts.
#[derive(Clone, Hash)]
pub struct ServerDefinition {
    /// The key under `mcpServers`.
    pub key: String,
    /// The first value that makes Claude Code skip the server.
    pub bad_value: Option<BadValue>,
    /// The program and its arguments. Empty for a remote server.
    pub command: Vec<String>,
    /// Whether `disabled` or `enabled` marks it as off. Only other programs know those keys.
    pub is_meant_to_be_off: bool,
}

/// Whether Claude Code starts a server, or the first reason why not. A server that starts may still fail.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ServerStatus {
    Starts,
    /// `disabledMcpjsonServers` names it.
    Rejected,
    /// The user has switched it off for this project.
    Disabled,
    /// `deniedMcpServers` names it.
    Denied,
    Malformed,
    /// A server in this file has the same name.
    ShadowedBy(Utf8PathBuf),
}

impl Servers {
    /// Returns the servers that every session is given, whatever their status.
    pub fn in_session(&self) -> impl Iterator<Item = &Server> {
        self.all.iter().filter(|server| server.owner.is_in_session())
    }

    /// Returns the servers that start in every session.
    pub fn running(&self) -> impl Iterator<Item = &Server> {
        self.in_session().filter(|server| server.starts())
    }

    /// Returns the servers that rules look at.
    pub fn judged(&self) -> impl Iterator<Item = &Server> {
        self.all.iter().filter(|server| server.is_judged())
    }

    /// Returns whether one of the judged servers is written under this key.
    pub fn has_key(&self, key: &str) -> bool {
        self.judged().any(|server| server.definition.key == key)
    }

    pub(crate) fn append(&mut self, other: Self) {
        self.all.extend(other.all);
        self.dead_files.extend(other.dead_files);
    }

    /// Returns a copy in which everything belongs to `owner`.
    pub(crate) fn with_owner(&self, owner: &Arc<WiringOwner>) -> Self {
        let mut copy = self.clone();
        for server in &mut copy.all {
            server.owner = owner.clone();
        }
        for file in &mut copy.dead_files {
            file.owner = owner.clone();
        }
        copy
    }
}

impl Server {
    pub fn starts(&self) -> bool {
        self.status == ServerStatus::Starts
    }

    /// A server in a shared file is judged even if this user has switched it off, since others still get it.
    fn is_judged(&self) -> bool {
        let is_own_and_off = self.owner.kind == OwnerKind::UserState && self.status == ServerStatus::Disabled;
        self.owner.is_judged() && !is_own_and_off
    }
}
