//! The agent that the session itself runs as, by the `agent` setting.

use super::agents::{self, Agent};
use super::place::Place;
use super::plugins::Plugins;
use super::settings::Settings;
use super::switches::Switch;
use crate::documents::Files;
use crate::window::listing::Line;
use crate::window::reason;

pub struct Lead {
    /// Among the agents. `None` for one of Claude Code's own.
    pub position: Option<usize>,
    pub chosen_at: Place,
    /// Sent as the first message.
    pub initial_prompt: Option<Line>,
    /// Set when it lacks the tool that the listing comes with.
    pub skill_listing: Option<Switch>,
    pub agent_listing: Option<Switch>,
}

impl Lead {
    /// A name that no agent has is ignored.
    pub fn find(files: &mut Files, settings: &Settings, plugins: &Plugins, agents: &[Agent]) -> Option<Self> {
        let of_plugin = || plugins.loaded().filter_map(|plugin| plugin.parts.agent.as_ref()).last();
        let (name, chosen_at) = match settings.agent() {
            Some(setting) => (setting.value, setting.place()),
            None => of_plugin().map(|(name, place)| (name.as_str(), place.clone()))?,
        };
        let position = agents::position_of(agents, name);
        let doc = position.map(|position| &agents[position].doc);
        let builtin = files.parser.claude.builtin_agents.iter().find(|agent| agent.name == name);
        if doc.is_none() && builtin.is_none() {
            return None;
        }
        let lack_of = |tool: &str| {
            let has_it =
                doc.map_or(builtin.is_some_and(|agent| agent.tools.contains(tool)), |doc| doc.is_offered(tool));
            (!has_it).then(|| Switch { reason: reason::lead_lacks(name, tool), place: Some(chosen_at.clone()) })
        };
        Some(Self {
            position,
            initial_prompt: doc
                .and_then(|doc| doc.text_field("initialPrompt"))
                .map(|text| Line::new(files, text.to_owned())),
            skill_listing: lack_of("Skill"),
            agent_listing: lack_of("Agent"),
            chosen_at,
        })
    }
}
