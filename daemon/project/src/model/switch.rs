//! The settings and variables that keep a whole class of things out of the window.

use ctxc_proto::entry::{Kind, Scope};

use super::place::Place;

#[derive(Clone)]
pub struct Switch {
    pub cause: SwitchCause,
    /// `None` when the switch comes from the shell.
    pub place: Option<Place>,
}

#[derive(Clone)]
pub enum SwitchCause {
    /// Holds the name of a variable or a setting.
    Setting(&'static str),
    ToolDenied(&'static str),
    /// The session runs as an agent that lacks the tool which a listing comes with.
    SessionAgentLacks {
        agent: String,
        tool: &'static str,
    },
}

pub struct Switches {
    pub everything: Option<Switch>,
    /// Keeps out instruction files and auto memory.
    pub(crate) instructions: Option<Switch>,
    pub(crate) unmanaged_instructions: Option<Switch>,
    pub skill_listing: Option<Switch>,
    pub agent_listing: Option<Switch>,
}

impl Switches {
    /// Returns the switch that keeps a file of this kind and scope out.
    pub fn against(&self, kind: Kind, scope: Scope) -> Option<&Switch> {
        if self.everything.is_some() {
            return self.everything.as_ref();
        }
        let is_instruction = matches!(kind, Kind::ClaudeMd | Kind::Import | Kind::RuleFile);
        if self.instructions.is_some() && (is_instruction || kind == Kind::Memory) {
            return self.instructions.as_ref();
        }
        if is_instruction && scope != Scope::Managed {
            return self.unmanaged_instructions.as_ref();
        }
        None
    }
}
