//! What a subagent starts with.

use ctxc_common::messages;
use ctxc_proto::context::Load;
use rustc_hash::FxHashSet;

use super::counted::Counted;
use super::entries::WindowEntry;
use super::listing::Listing;
use crate::claude::BuiltinAgent;
use crate::claude::models::Model;
use crate::load::{Loaded, models};
use crate::model::agent::{Agent, find_position};

pub struct Spawn<'a> {
    pub name: &'a str,
    pub model: Model,
    pub shares: Shares,
    loaded: &'a Loaded,
    /// `None` for one of Claude Code's own, whose prompt isn't counted.
    agent: Option<&'a Agent>,
}

/// What a subagent gets of the session's window.
#[derive(Clone, Copy, PartialEq)]
pub struct Shares {
    /// Whether it gets the instruction files and auto memory.
    pub instructions: bool,
    pub skill_listing: bool,
}

impl<'a> Spawn<'a> {
    /// Finds the agent by its name. Like Claude Code, this doesn't insist on the case of the letters.
    pub fn named(counted: &Counted<'a>, name: &str) -> Option<Self> {
        let Loaded { agents, claude, .. } = counted.loaded;
        if let Some(position) = find_position(agents, name)
            && agents[position].is_loaded()
        {
            return Some(Self::for_agent(counted, &agents[position]));
        }
        if let Some(agent) = agents.iter().find(|agent| agent.is_loaded() && agent.name.eq_ignore_ascii_case(name)) {
            return Some(Self::for_agent(counted, agent));
        }
        let builtin = claude.builtin_agents.iter().find(|agent| agent.name.eq_ignore_ascii_case(name))?;
        Some(Self::builtin(counted, builtin))
    }

    pub fn for_agent(counted: &Counted<'a>, agent: &'a Agent) -> Self {
        let instructions = !agent.doc.markdown.frontmatter.is_true("omitClaudeMd");
        let shares = Shares { instructions, skill_listing: agent.doc.is_offered("Skill") };
        Self {
            name: &agent.name,
            model: model(counted, agent.model()),
            shares,
            loaded: counted.loaded,
            agent: Some(agent),
        }
    }

    pub fn builtin(counted: &Counted<'a>, agent: &'a BuiltinAgent) -> Self {
        let shares = Shares { instructions: agent.gets_instructions, skill_listing: agent.tools.contains("Skill") };
        Self { name: agent.name, model: model(counted, None), shares, loaded: counted.loaded, agent: None }
    }

    /// Returns the agent's prompt, its memory and the skills that it preloads.
    pub fn own_entries(&self) -> Vec<WindowEntry<'a>> {
        let Some(agent) = self.agent else { return Vec::new() };
        let mut entries = vec![WindowEntry { reason: own_prompt(), ..self.loaded.agent_body(agent) }];
        entries.extend(WindowEntry::agent_memory(agent));
        let mut seen = FxHashSet::default();
        let skills = self.loaded.skills.preloaded_by(agent).filter(|skill| seen.insert(&skill.name));
        entries.extend(skills.map(|skill| WindowEntry { reason: preloaded(), ..self.loaded.skill_body(skill) }));
        entries
    }

    /// Returns what the subagent gets of the session's window. The listing has the budget of the subagent's own model.
    pub fn shared_entries(&self) -> Vec<WindowEntry<'a>> {
        let loaded = self.loaded;
        let mut entries = if self.shares.instructions { loaded.instruction_entries() } else { Vec::new() };
        if self.shares.skill_listing {
            loaded.add_skills(&mut entries, &Listing::fit(loaded, &self.model), loaded.switches.skill_listing.as_ref());
        }
        entries.retain(|entry| entry.load == Load::Always);
        entries
    }

    pub fn count(&self, entries: &[WindowEntry]) -> usize {
        entries.iter().map(|entry| entry.tokens.for_family(self.model.family)).sum()
    }
}

fn model(counted: &Counted, declared: Option<&str>) -> Model {
    let setup = &counted.loaded.models;
    let named = if declared.is_some() { models::named(declared) } else { setup.subagent_model.as_deref() };
    if named.is_some() { setup.resolve(named) } else { counted.chosen.model.clone() }
}

messages! {
    own_prompt() { en: "its prompt", ko: "에이전트의 프롬프트", ja: "エージェントのプロンプト", zh: "它的提示词" }
    preloaded() {
        en: "preloaded by its `skills`",
        ko: "`skills`로 미리 로드됨",
        ja: "`skills` により事前に読み込み",
        zh: "由 `skills` 预先加载",
    }
}
