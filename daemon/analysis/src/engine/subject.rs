//! What a rule looks at.

use camino::Utf8Path;
use ctxc_project::load::Loaded;
use ctxc_project::model::agent::Agent;
use ctxc_project::model::instruction::{Instruction, SkippedInstruction};
use ctxc_project::model::left_out::Problem;
use ctxc_project::model::markdown_file::MarkdownFile;
use ctxc_project::model::memory::Memory;
use ctxc_project::model::skill::Skill;
use ctxc_project::window::counted::Counted;
use ctxc_proto::entry::{Kind, Scope};
use ctxc_proto::rule::RuleId;
use rustc_hash::FxHashSet;

use super::judged::Judged;
use super::policy::Policy;
use crate::fix::safety::is_editable;
use crate::probes::stale::StaleText;

/// What the rules are run for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Occasion {
    /// The score and the findings of what Claude Code loads when it starts.
    Launch,
    /// The findings about a folder below the launch directory. They don't count towards the score.
    Package,
    SkillAudit,
    AgentAudit,
}

/// All that is loaded, less the files that are exempt from one rule.
pub(crate) struct Subject<'a> {
    pub loaded: &'a Loaded,
    pub counted: &'a Counted<'a>,
    pub judged: &'a Judged<'a>,
    pub policy: &'a Policy,
    pub(super) occasion: Occasion,
    pub(super) rule: &'a RuleId,
    /// The files that have a comment against this rule.
    pub(super) disabled_in: FxHashSet<&'a Utf8Path>,
}

impl<'a> Subject<'a> {
    /// Whether the rule holds for the file, which a comment or the policy can exempt.
    pub fn covers(&self, path: &Utf8Path) -> bool {
        !self.disabled_in.contains(path) && !self.policy.disables(self.rule) && !self.policy.exempts(self.rule, path)
    }

    pub fn is_package(&self) -> bool {
        self.occasion == Occasion::Package
    }

    pub fn show(&self, path: &Utf8Path) -> String {
        self.loaded.site.show(path)
    }

    /// The project's instruction files, as every teammate gets them.
    pub fn instructions(&self) -> impl Iterator<Item = &'a Instruction> {
        self.judged.shared.files.iter().filter(|file| self.covers(file.path()))
    }

    pub fn always_on(&self) -> impl Iterator<Item = &'a Instruction> {
        self.instructions().filter(|file| file.is_always_on())
    }

    /// The project's rule files.
    pub fn rule_files(&self) -> Vec<&'a Instruction> {
        self.judged.shared.rule_files().filter(|file| self.covers(file.path())).collect()
    }

    /// The project's own `SKILL.md` files.
    pub fn skills(&self) -> Vec<&'a Skill> {
        self.editable_skills().filter(|skill| skill.is_in_project()).collect()
    }

    /// The project's own agents.
    pub fn agents(&self) -> Vec<&'a Agent> {
        self.editable_agents().filter(|agent| agent.scope == Scope::Project).collect()
    }

    pub fn memory(&self) -> Option<&'a Memory> {
        self.judged.memory.filter(|memory| self.covers(memory.path()))
    }

    pub fn editable_instructions(&self) -> impl Iterator<Item = &'a Instruction> {
        self.judged.instructions.files.iter().filter(|file| is_editable(file.scope) && self.covers(file.path()))
    }

    pub fn skipped_instructions(&self) -> impl Iterator<Item = &'a SkippedInstruction> {
        self.judged.instructions.skipped.iter()
    }

    /// The skills and commands that the user can edit.
    pub fn editable_skills(&self) -> impl Iterator<Item = &'a Skill> {
        self.judged.skills.iter().copied().filter(|skill| is_editable(skill.scope) && self.covers(skill.path()))
    }

    pub fn editable_agents(&self) -> impl Iterator<Item = &'a Agent> {
        self.judged.agents.iter().copied().filter(|agent| is_editable(agent.scope) && self.covers(agent.path()))
    }

    /// Each file that git was asked about, with what is stale in it.
    pub fn stale_texts(&self) -> impl Iterator<Item = (&'a dyn MarkdownFile, &'a StaleText)> {
        let files = self.editable_instructions().map(|file| file as _).chain(self.working_files());
        self.judged.stale.map(|stale| files.filter_map(|file| Some((file, stale.in_file(file)?)))).into_iter().flatten()
    }

    /// The skills, commands and agents that load and that the user can edit.
    pub fn working_files(&self) -> impl Iterator<Item = &'a dyn MarkdownFile> {
        let skills = self.editable_skills().filter(|skill| skill.is_callable()).map(|skill| skill as _);
        skills.chain(self.editable_agents().filter(|agent| agent.is_loaded()).map(|agent| agent as _))
    }

    /// The skills that an audit's rule judges. In the report, those are the ones that load and that the user can edit.
    pub fn audited_skills(&self) -> Vec<&'a Skill> {
        self.judged
            .skills
            .iter()
            .copied()
            .filter(|skill| skill.kind == Kind::Skill && self.audits_skill(skill))
            .collect()
    }

    fn audits_skill(&self, skill: &Skill) -> bool {
        match self.occasion {
            Occasion::Launch | Occasion::Package => is_editable(skill.scope) && skill.is_callable(),
            Occasion::SkillAudit => skill.scope != Scope::Plugin,
            Occasion::AgentAudit => false,
        }
    }

    /// The agents that an audit's rule judges. In the report, those are the ones that load and that the user can edit.
    pub fn audited_agents(&self) -> Vec<&'a Agent> {
        self.fleet().iter().copied().filter(|agent| self.audits(agent)).collect()
    }

    pub fn audits(&self, agent: &Agent) -> bool {
        match self.occasion {
            Occasion::Launch | Occasion::Package => is_editable(agent.scope) && agent.is_loaded(),
            Occasion::SkillAudit | Occasion::AgentAudit => true,
        }
    }

    /// All agents that an audited one is compared with.
    pub fn fleet(&self) -> &'a [&'a Agent] {
        if self.occasion == Occasion::SkillAudit { &[] } else { &self.judged.agents }
    }

    /// Files that would be audited as agents, if they could be read.
    pub fn unread_agents(&self) -> impl Iterator<Item = &'a Problem> {
        let problems = if self.occasion == Occasion::AgentAudit { self.judged.problems } else { &[] };
        problems.iter().filter(|problem| problem.kind == Kind::Agent)
    }
}
