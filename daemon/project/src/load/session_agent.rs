//! Finds the agent that the session itself runs as.

use super::settings::Settings;
use crate::documents::Files;
use crate::model::agent::{self, Agent, SessionAgent};
use crate::model::line::SentLine;
use crate::model::place::PlacedText;
use crate::model::plugin::Plugins;
use crate::model::switch::{Switch, SwitchCause};

/// Claude Code ignores a name that no agent has.
pub(super) fn find(
    files: &mut Files,
    settings: &Settings,
    plugins: &Plugins,
    agents: &[Agent],
) -> Option<SessionAgent> {
    let name = chosen_name(settings, plugins)?;
    let Some(position) = agent::find_position(agents, &name.text) else {
        let builtin = files.parser.claude.builtin_agents.iter().find(|agent| agent.name == name.text)?;
        return Some(with_tools(name, |tool| builtin.tools.contains(tool)));
    };
    let doc = &agents[position].doc;
    Some(SessionAgent {
        position: Some(position),
        initial_prompt: doc.text_field("initialPrompt").map(|text| SentLine::new(files, text.to_owned())),
        ..with_tools(name, |tool| doc.is_offered(tool))
    })
}

/// The `agent` setting wins over plugins, and a later plugin over an earlier one.
fn chosen_name(settings: &Settings, plugins: &Plugins) -> Option<PlacedText> {
    match settings.agent() {
        Some(setting) => Some(PlacedText { text: setting.value.to_owned(), place: setting.place() }),
        None => plugins.loaded().filter_map(|plugin| plugin.parts.agent.as_ref()).last().cloned(),
    }
}

fn with_tools(name: PlacedText, has_tool: impl Fn(&str) -> bool) -> SessionAgent {
    SessionAgent {
        position: None,
        initial_prompt: None,
        skill_listing: if has_tool("Skill") { None } else { Some(lack(&name, "Skill")) },
        agent_listing: if has_tool("Agent") { None } else { Some(lack(&name, "Agent")) },
        chosen_at: name.place,
    }
}

fn lack(name: &PlacedText, tool: &'static str) -> Switch {
    Switch { cause: SwitchCause::SessionAgentLacks { agent: name.text.clone(), tool }, place: Some(name.place.clone()) }
}
