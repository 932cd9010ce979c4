//! What a subagent starts with.

use ctxc_common::messages;
use ctxc_proto::context::Load;
use rustc_hash::FxHashSet;

use super::counted::Counted;
use super::entries::Entry;
use super::listing::Listing;
use crate::claude::BuiltinAgent;
use crate::claude::models::Model;
use crate::load::agents::{Agent, position_of};
use crate::load::{Loaded, models};

pub struct Spawn<'a> {
    pub name: &'a str,
    pub model: Model,
    pub shares: Shares,
    loaded: &'a Loaded,
    /// `None` for one of Claude Code's own, whose prompt isn't counted.
    agent: Option<&'a Agent>,
}

/// What it gets of the session's window.
#[derive(Clone, Copy, PartialEq)]
pub struct Shares {
    /// With auto memory.
    pub instructions: bool,
    pub skill_listing: bool,
}

impl<'a> Spawn<'a> {
    /// Like Claude Code, it doesn't insist on the case of the letters.
    pub fn named(counted: &Counted<'a>, name: &str) -> Option<Self> {
        let Loaded { agents, claude, .. } = counted.loaded;
        let exact = position_of(agents, name).map(|position| &agents[position]).filter(|agent| agent.is_loaded());
        let own =
            exact.or_else(|| agents.iter().find(|agent| agent.is_loaded() && agent.name.eq_ignore_ascii_case(name)));
        let builtin = claude.builtin_agents.iter().find(|agent| agent.name.eq_ignore_ascii_case(name));
        own.map(|agent| Self::of(counted, agent)).or_else(|| Some(Self::builtin(counted, builtin?)))
    }

    pub fn of(counted: &Counted<'a>, agent: &'a Agent) -> Self {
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

    /// Its prompt, its memory and the skills that it preloads.
    pub fn own_entries(&self) -> Vec<Entry<'a>> {
        let Some(agent) = self.agent else { return Vec::new() };
        let mut entries = vec![Entry { reason: own_prompt(), ..self.loaded.agent_body(agent) }];
        entries.extend(Entry::of_agent_memory(agent));
        let mut seen = FxHashSet::default();
        let skills = self.loaded.skills.preloaded_by(agent).filter(|skill| seen.insert(&skill.name));
        entries.extend(skills.map(|skill| Entry { reason: preloaded(), ..self.loaded.skill_body(skill) }));
        entries
    }

    /// The listing has the budget of the subagent's own model.
    pub fn shared_entries(&self) -> Vec<Entry<'a>> {
        let loaded = self.loaded;
        let mut entries: Vec<_> = loaded.instruction_entries().filter(|_| self.shares.instructions).collect();
        if self.shares.skill_listing {
            loaded.add_skills(&mut entries, &Listing::fit(loaded, &self.model), loaded.switches.skill_listing.as_ref());
        }
        entries.retain(|entry| entry.load == Load::Always);
        entries
    }

    pub fn count(&self, entries: &[Entry]) -> usize {
        entries.iter().map(|entry| entry.tokens.of(self.model.family)).sum()
    }
}

fn model(counted: &Counted, declared: Option<&str>) -> Model {
    let setup = &counted.loaded.models;
    let named = if declared.is_some() { models::named(declared) } else { setup.of_subagents.as_deref() };
    named.map_or_else(|| counted.chosen.model.clone(), |name| setup.resolve(Some(name)))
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
