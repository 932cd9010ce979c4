//! Checks, findings and the CI gate.

use camino::Utf8PathBuf;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantNames};

use crate::context::BeyondLaunch;
use crate::entry::Kind;
use crate::language::Language;
use crate::location::Location;
use crate::rule::{RuleId, Severity};
use crate::summary::{Summary, Totals};
use crate::usage::{BeyondFiles, Spawns};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Report {
    #[serde(flatten)]
    pub summary: Summary,
    pub language: Language,
    pub checks: Vec<Check>,
    pub findings: Vec<WordedFinding>,
    pub quick_wins: Vec<QuickWin>,
    pub tokens_by_kind: Vec<KindTokens>,
    pub agent_costs: Vec<AgentCost>,
    #[serde(flatten)]
    pub beyond_launch: BeyondLaunch,
    #[serde(flatten)]
    pub beyond_files: BeyondFiles,
    /// What a subagent with all tools starts with: the instructions, auto memory and the skill listing.
    pub spawn_tokens: usize,
    /// The project's own limit on always-on tokens.
    pub max_tokens: Option<usize>,
    /// The totals of the last saved report.
    pub before: Option<Totals>,
    pub git_history: GitHistory,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Check {
    pub id: u8,
    pub rule: RuleId,
    pub name: String,
    pub outcome: Outcome,
    pub reason: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Outcome {
    Na,
    Pass,
    Warn,
    Fail,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct WordedFinding {
    pub rule: RuleId,
    pub title: String,
    pub severity: Severity,
    /// Whether Claude Code fails in this way without telling anyone.
    pub silent: bool,
    #[serde(flatten)]
    pub location: Location,
    /// The other place, for a duplicate or a shadowed name.
    pub related: Option<Location>,
    /// Every name, where the message has room for only some.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub names: Vec<String>,
    pub message: String,
    pub fix: String,
    /// The always-on tokens that the fix would save.
    pub saves_tokens: usize,
    /// The tokens that the fix would save on each use of a skill or scoped rule.
    pub saves_ondemand_tokens: usize,
    /// An id that stays the same on every machine, and after an edit that moves its lines.
    pub fingerprint: String,
    /// Whether the base of a comparison lacks the finding.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub new: Option<bool>,
}

impl WordedFinding {
    /// Whether the finding is a silent failure that is more than a note.
    pub fn is_broken(&self) -> bool {
        self.silent && self.severity != Severity::Info
    }
}

/// How much of git's history there was to prove stale text with.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum GitHistory {
    Whole,
    Shallow,
    /// The history is longer than ctxc reads.
    Partial,
    #[default]
    Missing,
}

/// The findings that fail a gate.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, EnumString, VariantNames)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum FailOn {
    New,
    Broken,
}

impl FailOn {
    pub fn covers(self, finding: &WordedFinding) -> bool {
        match self {
            Self::New => finding.new == Some(true) && finding.severity != Severity::Info,
            Self::Broken => finding.is_broken(),
        }
    }
}

/// What one edit broke, and whether it took the project over its budget.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct EditEffects {
    pub broke: Vec<WordedFinding>,
    /// The always-on tokens, and the limit that they have just passed.
    pub crossed: Option<(usize, usize)>,
}

/// All findings of one rule, taken as one job.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct QuickWin {
    pub rule: RuleId,
    pub title: String,
    pub findings: usize,
    /// The file to start with.
    pub path: Utf8PathBuf,
    pub fix: String,
    pub saves_tokens: usize,
    /// Whether `ctxc optimize` has a fix for the findings.
    pub fixable: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct KindTokens {
    pub kind: Kind,
    pub always_tokens: usize,
    pub ondemand_tokens: usize,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct AgentCost {
    pub name: String,
    pub model: String,
    /// The model's price, relative to Sonnet's.
    pub weight: f64,
    /// All that `context --agent` shows, counted for the agent's model.
    pub spawn_tokens: usize,
    /// The agent's runs in the last 30 days, or `None` when no agent of the table ran in them.
    pub spawns: Option<Spawns>,
}

impl AgentCost {
    /// Returns what the agent was billed, or else what one spawn starts with, weighted by its price.
    pub fn weighted_tokens(&self) -> usize {
        (self.weight * self.spawns.map_or(self.spawn_tokens, |spawns| spawns.input_tokens) as f64) as usize
    }
}

/// A report on the project's own files, judged against its limits.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Gate {
    pub passed: bool,
    /// Each limit that was broken.
    pub failures: Vec<String>,
    #[serde(flatten)]
    pub report: Report,
    /// The repository root, to which CI paths are relative.
    pub root: Utf8PathBuf,
    pub min_score: Option<usize>,
    pub fail_on: Vec<FailOn>,
    pub base: Option<Comparison>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Comparison {
    pub revision: String,
    #[serde(flatten)]
    pub totals: Totals,
    pub silent_failures: usize,
    pub files: Vec<crate::history::FileChange>,
    pub checks: Vec<CheckChange>,
    /// The text that left the launch. Orders come first.
    pub left_launch: Vec<LeftLaunch>,
}

/// A paragraph, list item, table row or code block that was always on at the base, and no longer is.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct LeftLaunch {
    /// The file that held the text at the base.
    pub path: Utf8PathBuf,
    pub line: usize,
    pub text: String,
    pub is_order: bool,
    pub now: Fate,
    /// The file that now holds the text or its new wording. For text that is `gone`, nothing leads Claude to this file.
    #[serde(rename = "where")]
    pub place: Option<Utf8PathBuf>,
    /// The new wording of text that is `reworded`.
    pub new_text: Option<String>,
}

/// What became of text that left the launch, from worst to least bad.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fate {
    Gone,
    Reworded,
    OnDemand,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct CheckChange {
    pub id: u8,
    pub name: String,
    pub before: Outcome,
    pub after: Outcome,
    /// The changed files that this check finds fault with, on either side.
    pub paths: Vec<Utf8PathBuf>,
}
