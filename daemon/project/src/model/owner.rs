//! Whose a hook, a server or a permission rule is.

use std::sync::Arc;

use ctxc_proto::entry::Scope;

use crate::fs::Found;

pub struct PluginName {
    /// The key in `enabledPlugins`: `name@marketplace`.
    pub id: String,
    /// What stands before the colon in the names of the plugin's skills and agents.
    pub prefix: String,
}

#[derive(Clone)]
pub struct WiringOwner {
    pub kind: OwnerKind,
    pub scope: Scope,
    pub plugin: Option<Arc<PluginName>>,
    /// The folder that `${CLAUDE_PLUGIN_ROOT}` stands for: the plugin's root, or a skill's own folder.
    pub folder: Option<Found>,
    /// Whether the same definitions are listed again, under the plugin that they are written for.
    pub is_duplicate: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OwnerKind {
    Settings,
    /// A `.mcp.json` outside a plugin, or `managed-mcp.json`.
    ServerFile,
    /// `.claude.json`, which Claude Code writes itself.
    UserState,
    EnabledPlugin,
    /// A plugin that the project publishes. It runs for those who install it.
    PublishedPlugin,
    /// The frontmatter of a skill or a command. Its hooks run only while it is in use.
    Skill,
    /// The frontmatter of an agent. Its hooks run only while it is in use.
    Agent,
}

impl WiringOwner {
    pub fn new(kind: OwnerKind, scope: Scope) -> Self {
        Self { kind, scope, plugin: None, folder: None, is_duplicate: false }
    }

    /// Returns whether every session of this launch gets the owner's definitions.
    pub fn is_in_session(&self) -> bool {
        !matches!(self.kind, OwnerKind::PublishedPlugin | OwnerKind::Skill | OwnerKind::Agent)
    }

    /// Returns whether rules look at the owner's hooks and servers. They pass over duplicates, and over the
    /// organisation's settings and servers, which the user can't edit.
    pub fn is_judged(&self) -> bool {
        let is_managed = self.scope == Scope::Managed && self.is_in_session();
        !self.is_duplicate && !is_managed
    }
}
