//! What a rule looks at, and what it hands back.

use camino::{Utf8Path, Utf8PathBuf};
use ctxc_common::text::Text;
use ctxc_proto::context::Scope;
use ctxc_proto::report::{Outcome, Severity};

use super::Rule;
use super::policy::Policy;
use crate::load::Loaded;
use crate::load::agents::Agent;
use crate::load::instructions::Instruction;
use crate::load::listing::Listing;
use crate::load::skills::Skill;
use crate::model::Family;
use crate::parse::lines::Lines;

/// The loaded context, less the files that `.ctxc.toml` exempts from one rule.
pub(crate) struct Subject<'a> {
    pub loaded: &'a Loaded,
    pub policy: &'a Policy,
    pub listing: &'a Listing<'a>,
    pub family: Family,
    /// Cost, from every scope.
    pub always_tokens: usize,
    pub rule: &'static Rule,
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
        self.loaded.shared.files.iter().filter(|file| self.covers(&file.file.path))
    }

    pub fn always_on(&self) -> impl Iterator<Item = &'a Instruction> {
        self.instructions().filter(|file| file.is_always_on())
    }

    pub fn rules(&self) -> Vec<&'a Instruction> {
        self.loaded.shared.rules().filter(|file| self.covers(&file.file.path)).collect()
    }

    pub fn skills(&self) -> Vec<&'a Skill> {
        self.loaded.skills.of_project().filter(|skill| self.covers(&skill.file.path)).collect()
    }

    pub fn agents(&self) -> Vec<&'a Agent> {
        self.own_agents().filter(|agent| agent.scope == Scope::Project).collect()
    }

    /// From every scope that the user can edit.
    pub fn own_instructions(&self) -> impl Iterator<Item = &'a Instruction> {
        self.loaded.instructions.files.iter().filter(|file| self.is_own(file.scope, &file.file.path))
    }

    pub fn own_skills(&self) -> impl Iterator<Item = &'a Skill> {
        self.loaded.skills.all.iter().filter(|skill| self.is_own(skill.scope, &skill.file.path))
    }

    pub fn own_agents(&self) -> impl Iterator<Item = &'a Agent> {
        self.loaded.agents.iter().filter(|agent| self.is_own(agent.scope, &agent.file.path))
    }

    pub fn is_own(&self, scope: Scope, path: &Utf8Path) -> bool {
        !matches!(scope, Scope::Plugin | Scope::Managed) && self.covers(path)
    }

    /// Where a finding about the whole project points.
    pub fn main_file(&self) -> &'a Utf8Path {
        let largest = self.always_on().max_by_key(|file| file.doc.tokens.current);
        largest.map_or(&self.loaded.site.dir.path, |file| &file.file.path)
    }
}

pub(crate) struct Verdict {
    pub outcome: Outcome,
    /// Only checks give one.
    pub reason: Option<Text>,
    pub findings: Vec<Draft>,
}

impl Verdict {
    pub fn not_applicable(reason: Text) -> Self {
        Self { outcome: Outcome::Na, reason: Some(reason), findings: Vec::new() }
    }

    pub fn switched_off() -> Self {
        Self::not_applicable(crate::rules::words::none_switched_off())
    }

    /// A check that passes has no findings.
    pub fn new(outcome: Outcome, reason: Text, findings: impl IntoIterator<Item = Draft>) -> Self {
        let findings = if outcome == Outcome::Pass { Vec::new() } else { findings.into_iter().collect() };
        Self { outcome, reason: Some(reason), findings }
    }

    /// Passes when nothing is found. `reason` gets the counts of the faulty and of all.
    pub fn unless_any(
        otherwise: Outcome,
        reason: impl FnOnce(usize, usize) -> Text,
        all: usize,
        findings: impl IntoIterator<Item = Draft>,
    ) -> Self {
        let findings: Vec<_> = findings.into_iter().collect();
        let outcome = if findings.is_empty() { Outcome::Pass } else { otherwise };
        Self { outcome, reason: Some(reason(findings.len(), all)), findings }
    }
}

/// The verdict of a rule that isn't scored.
impl FromIterator<Draft> for Verdict {
    fn from_iter<I: IntoIterator<Item = Draft>>(findings: I) -> Self {
        Self { outcome: Outcome::Na, reason: None, findings: findings.into_iter().collect() }
    }
}

/// Pass up to the first limit, warn up to the second.
pub(super) fn by_limits(value: usize, [pass, warn]: [usize; 2]) -> Outcome {
    if value <= pass {
        Outcome::Pass
    } else if value <= warn {
        Outcome::Warn
    } else {
        Outcome::Fail
    }
}

/// A finding that has no language yet.
pub(crate) struct Draft {
    pub path: Utf8PathBuf,
    pub lines: Lines,
    pub message: Text,
    pub fix: Text,
    pub related: Option<(Utf8PathBuf, Lines)>,
    /// Every name, where the message has room for only some.
    pub names: Vec<String>,
    pub saving: Saving,
    /// Milder than the rule's.
    pub severity: Option<Severity>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Saving {
    None,
    /// Always-on tokens in the finding's own lines.
    Lines(usize),
    /// All that the file adds at launch.
    File(usize),
    /// Always-on tokens that may come from any file, and so overlap with every other saving.
    Anywhere(usize),
    OnDemand(usize),
}

impl Saving {
    pub fn always_on(self) -> usize {
        match self {
            Self::Lines(tokens) | Self::File(tokens) | Self::Anywhere(tokens) => tokens,
            Self::None | Self::OnDemand(_) => 0,
        }
    }
}

impl Draft {
    pub fn new(path: &Utf8Path, lines: Lines, message: Text, fix: Text) -> Self {
        Self {
            path: path.to_owned(),
            lines,
            message,
            fix,
            related: None,
            names: Vec::new(),
            saving: Saving::None,
            severity: None,
        }
    }

    /// About a file or folder as a whole.
    pub fn at(path: &Utf8Path, message: Text, fix: Text) -> Self {
        Self::new(path, Lines::one(1), message, fix)
    }

    pub fn saves(self, saving: Saving) -> Self {
        Self { saving, ..self }
    }

    pub fn related(self, path: &Utf8Path, lines: Lines) -> Self {
        Self { related: Some((path.to_owned(), lines)), ..self }
    }

    pub fn milder_if(self, condition: bool, severity: Severity) -> Self {
        Self { severity: condition.then_some(severity), ..self }
    }
}

/// Up to a dozen names, then how many more there are.
pub(super) fn name_list<'a>(names: impl ExactSizeIterator<Item = &'a str>) -> Text {
    const SHOWN: usize = 12;
    let more = names.len().saturating_sub(SHOWN);
    let shown = names.take(SHOWN).collect::<Vec<_>>().join(", ");
    if more == 0 { crate::rules::words::names_all(shown) } else { crate::rules::words::names_some(shown, more) }
}
