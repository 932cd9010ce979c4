//! Reads the settings and variables that keep a whole class of things out of the window.

use ctxc_proto::variables::{DISABLE_ATTACHMENTS, DISABLE_CLAUDE_MDS, SAFE_MODE, SIMPLE};

use super::denials;
use super::settings::Settings;
use crate::model::switch::{Switch, SwitchCause, Switches};

pub(super) fn read(settings: &Settings) -> Switches {
    let everything = by_variable(settings, SAFE_MODE).or_else(|| by_variable(settings, SIMPLE));
    let skill_listing = by_denial(settings, "Skill").or_else(|| by_variable(settings, DISABLE_ATTACHMENTS));
    Switches {
        instructions: by_variable(settings, DISABLE_CLAUDE_MDS),
        unmanaged_instructions: managed_only(settings),
        skill_listing: everything.clone().or(skill_listing),
        agent_listing: by_denial(settings, "Agent"),
        everything,
    }
}

fn by_variable(settings: &Settings, name: &'static str) -> Option<Switch> {
    if !settings.is_on(name) {
        return None;
    }
    let place = settings.variable_in_file(name).map(|setting| setting.place());
    Some(Switch { cause: SwitchCause::Setting(name), place })
}

fn by_denial(settings: &Settings, tool: &'static str) -> Option<Switch> {
    let denial = denials::tool_denial(settings, tool)?;
    Some(Switch { cause: SwitchCause::ToolDenied(tool), place: Some(denial.place()) })
}

fn managed_only(settings: &Settings) -> Option<Switch> {
    let choice = settings.instruction_files()?;
    if choice.value != "managed-only" {
        return None;
    }
    Some(Switch { cause: SwitchCause::Setting("instructionFiles"), place: Some(choice.place()) })
}
