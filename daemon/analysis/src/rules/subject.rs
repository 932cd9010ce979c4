//! What a rule looks at.

use camino::Utf8Path;
use ctxc_proto::context::Scope;

use super::policy::Policy;
use super::rule::Rule;
use crate::load::Loaded;
use crate::load::agents::Agent;
use crate::load::counted::Counted;
use crate::load::instructions::Instruction;
use crate::load::markdown_file::MarkdownFile;
use crate::load::memory::Memory;
use crate::load::place::Place;
use crate::load::skills::Skill;

/// All that is loaded, less the files that are exempt from one rule.
pub(crate) struct Subject<'a> {
    pub loaded: &'a Loaded,
    pub counted: &'a Counted<'a>,
    pub policy: &'a Policy,
    pub(super) rule: &'static Rule,
}

impl<'a> Subject<'a> {
    pub fn covers(&self, path: &Utf8Path) -> bool {
        !self.policy.exempts(self.rule, path)
    }

    pub fn show(&self, path: &Utf8Path) -> String {
        self.loaded.site.show(path)
    }

    /// The project's instruction files, as every teammate gets them.
    pub fn instructions(&self) -> impl Iterator<Item = &'a Instruction> {
        self.loaded.shared.files.iter().filter(|file| self.covers(file.path()))
    }

    pub fn always_on(&self) -> impl Iterator<Item = &'a Instruction> {
        self.instructions().filter(|file| file.is_always_on())
    }

    /// The project's.
    pub fn rule_files(&self) -> Vec<&'a Instruction> {
        self.loaded.shared.rule_files().filter(|file| self.covers(file.path())).collect()
    }

    /// The project's.
    pub fn skills(&self) -> Vec<&'a Skill> {
        self.loaded.skills.of_project().filter(|skill| self.covers(skill.path())).collect()
    }

    /// The project's.
    pub fn agents(&self) -> Vec<&'a Agent> {
        self.editable_agents().filter(|agent| agent.scope == Scope::Project).collect()
    }

    pub fn memory(&self) -> Option<&'a Memory> {
        self.loaded.memory.as_ref().filter(|memory| self.covers(memory.path()))
    }

    pub fn editable_instructions(&self) -> impl Iterator<Item = &'a Instruction> {
        self.loaded.instructions.files.iter().filter(|file| is_editable(file.scope) && self.covers(file.path()))
    }

    /// Commands too.
    pub fn editable_skills(&self) -> impl Iterator<Item = &'a Skill> {
        self.loaded.skills.all.iter().filter(|skill| is_editable(skill.scope) && self.covers(skill.path()))
    }

    pub fn editable_agents(&self) -> impl Iterator<Item = &'a Agent> {
        self.loaded.agents.iter().filter(|agent| is_editable(agent.scope) && self.covers(agent.path()))
    }

    pub fn largest_always_on(&self) -> Option<&'a Instruction> {
        self.always_on().max_by_key(|file| file.doc.tokens.current)
    }

    /// Where a finding about the whole project points.
    pub fn at_project(&self) -> Place {
        Place::start_of(self.largest_always_on().map_or(&self.loaded.site.dir.path, |file| file.path()))
    }
}

/// Whether the user can change files of this scope.
pub(crate) fn is_editable(scope: Scope) -> bool {
    !matches!(scope, Scope::Plugin | Scope::Managed)
}
