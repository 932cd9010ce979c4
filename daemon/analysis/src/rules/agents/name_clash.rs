//! Agents that have the same name. This is the one check behind `duplicate-name` and the agents of `shadowed`.

use camino::Utf8Path;
use ctxc_project::model::agent::AgentStatus;
use rustc_hash::FxHashMap;

use crate::rules::prelude::*;

/// Another agent that has an agent's name.
pub(crate) struct NameClash<'a> {
    /// The agent that holds the name, or for the holder itself the first of the others.
    pub other: &'a Agent,
    pub winner: NameWinner,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum NameWinner {
    This,
    Other,
    /// Both lie below one `agents` folder, where Claude Code takes whichever the system lists last.
    ByDirectoryOrder,
}

/// The agents of a fleet by name. A file that Claude Code skips takes no name, and is left out.
pub(crate) struct Namesakes<'a> {
    by_name: FxHashMap<&'a str, Vec<&'a Agent>>,
    by_path: FxHashMap<&'a str, &'a Agent>,
}

impl<'a> Namesakes<'a> {
    pub fn new(fleet: &[&'a Agent]) -> Self {
        let mut by_name = FxHashMap::<_, Vec<_>>::default();
        let mut by_path = FxHashMap::default();
        for &agent in fleet {
            if agent.is_valid() {
                by_name.entry(agent.name.as_str()).or_default().push(agent);
                by_path.insert(agent.path().as_str(), agent);
            }
        }
        Self { by_name, by_path }
    }

    pub fn clash(&self, agent: &Agent) -> Option<NameClash<'a>> {
        let (other, winner) = match &agent.status {
            AgentStatus::Invalid(_) => return None,
            AgentStatus::ShadowedBy(holder) => (*self.by_path.get(holder.as_str())?, NameWinner::Other),
            AgentStatus::Listed | AgentStatus::DeniedAt(_) => {
                let namesakes = self.by_name.get(agent.name.as_str())?;
                (*namesakes.iter().find(|other| other.path() != agent.path())?, NameWinner::This)
            }
        };
        if agent.scope == other.scope && claude_dir(agent) == claude_dir(other) {
            return Some(NameClash { other, winner: NameWinner::ByDirectoryOrder });
        }
        Some(NameClash { other, winner })
    }
}

/// Returns the nearest `.claude` above the agent. A project can have several, and the nearest to the launch wins.
fn claude_dir(agent: &Agent) -> Option<&Utf8Path> {
    agent.path().ancestors().find(|dir| dir.ends_with(".claude"))
}
