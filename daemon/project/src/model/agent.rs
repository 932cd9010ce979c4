//! Agents, and the one that a session may run as.

use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};
use ctxc_proto::entry::Scope;

use super::line::SentLine;
use super::memory::AgentMemory;
use super::owner::PluginName;
use super::place::Place;
use super::switch::Switch;
use crate::documents::agent::AgentFile;
use crate::fs::Found;

pub const AGENT_FILE: &str = "AGENT.md";

pub struct Agent {
    /// The `name` field, or else what the file is called.
    pub name: String,
    pub scope: Scope,
    pub plugin: Option<Arc<PluginName>>,
    pub file: Found,
    pub doc: Arc<AgentFile>,
    pub status: AgentStatus,
    /// The line that announces the agent. It is sent only if the agent is `Listed`.
    pub line: SentLine,
    pub memory: Option<AgentMemory>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum AgentStatus {
    Listed,
    DeniedAt(Place),
    ShadowedBy(Utf8PathBuf),
    Invalid(Defect),
}

/// Why Claude Code skips the file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Defect {
    NoFrontmatter,
    UnreadableFrontmatter,
    NoName,
    BadName,
    NoDescription,
    BadHooks,
    /// Only older versions fail on the frontmatter.
    Misread,
}

/// The agent that the session itself runs as, by the `agent` setting.
pub struct SessionAgent {
    /// The index among the loaded agents. `None` for one of Claude Code's own.
    pub position: Option<usize>,
    pub chosen_at: Place,
    /// The text that is sent as the first message.
    pub initial_prompt: Option<SentLine>,
    /// Set when the agent lacks the `Skill` tool.
    pub skill_listing: Option<Switch>,
    /// Set when the agent lacks the `Agent` tool.
    pub agent_listing: Option<Switch>,
}

impl Agent {
    pub fn is_valid(&self) -> bool {
        !matches!(self.status, AgentStatus::Invalid(_))
    }

    pub fn is_loaded(&self) -> bool {
        self.status == AgentStatus::Listed
    }

    /// A denied agent can't be spawned, but a session can still run as it.
    fn can_run(&self) -> bool {
        matches!(self.status, AgentStatus::Listed | AgentStatus::DeniedAt(_))
    }

    /// Returns the name without its plugin's prefix.
    pub fn own_name(&self) -> &str {
        match self.name.rsplit_once(':') {
            Some((_, name)) if self.plugin.is_some() => name,
            _ => &self.name,
        }
    }

    /// Returns whether the agent is in a plugin that the project publishes, and people install without `other`.
    pub fn is_published_apart_from(&self, other: Option<&PluginName>) -> bool {
        match (&self.plugin, other) {
            (Some(own), Some(other)) => self.scope == Scope::Project && own.id != other.id,
            _ => false,
        }
    }

    pub fn description(&self) -> &str {
        self.doc.text_field("description").unwrap_or_default()
    }

    pub fn model(&self) -> Option<&str> {
        self.doc.markdown.frontmatter.scalar("model")
    }
}

/// Returns the folder's name for an `AGENT.md`, or else the file's.
pub fn stem(path: &Utf8Path) -> &str {
    let named = if path.file_name() == Some(AGENT_FILE) {
        path.parent().and_then(Utf8Path::file_name)
    } else {
        path.file_stem()
    };
    named.unwrap_or_default()
}

/// Finds an agent that can run, by its whole name or else by the name without its plugin's prefix.
pub fn find_position(agents: &[Agent], name: &str) -> Option<usize> {
    let by_name = agents.iter().position(|agent| agent.can_run() && agent.name == name);
    by_name.or_else(|| agents.iter().position(|agent| agent.can_run() && agent.own_name() == name))
}
