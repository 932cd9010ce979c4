//! Why Claude Code skips an agent's file.
//!
//! This is the one check behind `agent-not-loaded`, `agent-frontmatter`, `agent-fields` and `unreadable`.

use ctxc_project::model::agent::{AgentStatus, Defect};

use crate::rules::prelude::*;

const REQUIRED_FIELDS: [&str; 2] = ["name", "description"];

pub(super) struct LoadFault {
    /// The first reason that Claude Code has to skip the file.
    pub defect: Defect,
    /// The file lacks a name or a description, whether or not that is the first reason.
    pub lacks_required_field: bool,
}

impl LoadFault {
    /// Returns `None` for a file that Claude Code takes for an agent, as it does any file in a plugin's `agents/`.
    pub fn find(agent: &Agent) -> Option<Self> {
        let AgentStatus::Invalid(defect) = agent.status else { return None };
        let lacks_required_field = REQUIRED_FIELDS.iter().any(|field| lacks_text_field(agent, field));
        Some(Self { defect, lacks_required_field })
    }

    /// Whether the frontmatter is missing or unreadable as a whole.
    pub fn has_no_readable_frontmatter(&self) -> bool {
        matches!(self.defect, Defect::NoFrontmatter | Defect::UnreadableFrontmatter)
    }
}

/// Whether the author has yet to give the field a text. A field that is lost with unreadable frontmatter has one.
fn lacks_text_field(agent: &Agent, field: &str) -> bool {
    if agent.frontmatter().is_readable() {
        agent.doc.text_field(field).is_none()
    } else {
        agent.frontmatter().key(field).is_none()
    }
}
