//! The settings and variables that keep a whole class of things out of the window.

use ctxc_common::text::Text;
use ctxc_proto::context::{Kind, Scope};
use ctxc_proto::variables::{DISABLE_ATTACHMENTS, DISABLE_CLAUDE_MDS, SAFE_MODE, SIMPLE};

use super::denials;
use super::place::Place;
use super::settings::Settings;
use crate::window::reason;

#[derive(Clone)]
pub struct Switch {
    pub reason: Text,
    /// `None` when it comes from the shell.
    pub place: Option<Place>,
}

pub struct Switches {
    everything: Option<Switch>,
    /// Auto memory too.
    instructions: Option<Switch>,
    unmanaged_instructions: Option<Switch>,
    pub skill_listing: Option<Switch>,
    pub agent_listing: Option<Switch>,
}

impl Switches {
    pub fn of(settings: &Settings) -> Self {
        let by_variable = |name: &str| {
            let place = settings.variable_in_file(name).map(|setting| setting.place());
            settings.is_on(name).then(|| Switch { reason: reason::switched_off_by(name), place })
        };
        let by_denial = |tool: &str| {
            let denial = denials::of_tool(settings, tool)?;
            Some(Switch { reason: reason::tool_denied(tool), place: Some(denial.place()) })
        };
        let managed_only = settings.instruction_files().filter(|choice| choice.value == "managed-only");
        let everything = by_variable(SAFE_MODE).or_else(|| by_variable(SIMPLE));
        Self {
            instructions: by_variable(DISABLE_CLAUDE_MDS),
            unmanaged_instructions: managed_only.map(|choice| Switch {
                reason: reason::switched_off_by("instructionFiles"),
                place: Some(choice.place()),
            }),
            skill_listing: everything
                .clone()
                .or_else(|| by_denial("Skill"))
                .or_else(|| by_variable(DISABLE_ATTACHMENTS)),
            agent_listing: by_denial("Agent"),
            everything,
        }
    }

    pub fn against(&self, kind: Kind, scope: Scope) -> Option<&Switch> {
        let is_instruction = matches!(kind, Kind::ClaudeMd | Kind::Import | Kind::RuleFile);
        let unmanaged = self.unmanaged_instructions.as_ref().filter(|_| is_instruction && scope != Scope::Managed);
        let instructions = self.instructions.as_ref().filter(|_| is_instruction || kind == Kind::Memory);
        self.everything.as_ref().or(instructions).or(unmanaged)
    }

    pub fn against_everything(&self) -> Option<&Switch> {
        self.everything.as_ref()
    }
}
