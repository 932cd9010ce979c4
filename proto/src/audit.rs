//! The skill audit and the agent audit.

use camino::Utf8PathBuf;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString};

use crate::entry::Scope;
use crate::language::Language;
use crate::rule::{RuleId, Severity};
use crate::usage::Uses;

/// The client counts the agents with this flag in its summary.
pub const NO_TOOLS: RuleId = RuleId::new("no-tools");
/// The client shows the quoted lines under this flag.
pub const WAITS_FOR_HUMAN: RuleId = RuleId::new("waits-for-human");

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct SkillAudit {
    pub project: Utf8PathBuf,
    /// The language that the notes are written in.
    pub language: Language,
    pub skills: Vec<SkillScore>,
    pub skipped: Vec<SkippedFile>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct SkillScore {
    #[serde(flatten)]
    pub card: Scorecard,
    pub effort: Inference,
    /// Whether the file has frontmatter that Claude Code can read.
    pub has_frontmatter: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct AgentAudit {
    pub project: Utf8PathBuf,
    /// The language that the notes are written in.
    pub language: Language,
    pub agents: Vec<AgentScore>,
    /// Conflicts of the user's own agents come first, and then the pairs that are most alike.
    pub conflicts: Vec<Conflict>,
    /// Names that conflict with each other, directly or through others.
    pub conflict_groups: Vec<Vec<String>>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct AgentScore {
    #[serde(flatten)]
    pub card: Scorecard,
    pub description: String,
    /// `None` inherits the session's tools.
    pub tools: Option<Vec<String>>,
    pub write_tools: Vec<String>,
    pub prompt_lines: usize,
    pub model: Inference,
    /// The gravest flag comes first.
    pub flags: Vec<RuleId>,
    pub flag_notes: Vec<FlagNote>,
    pub waits_for_human: Vec<Quote>,
    pub suggested_tools: Option<Vec<String>>,
    pub suggested_description: Option<String>,
    pub priority_fixes: Vec<String>,
}

/// What both audits say about one file.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Scorecard {
    pub name: String,
    pub path: Utf8PathBuf,
    pub scope: Scope,
    pub loaded: bool,
    pub score: u8,
    pub max_score: u8,
    pub status: Status,
    /// Points by criterion, for programs.
    pub criteria: serde_json::Map<String, serde_json::Value>,
    /// The points, maximum and notes of each criterion, for people.
    pub notes: Vec<CriterionScore>,
    pub placeholders: Vec<Quote>,
    #[serde(flatten)]
    pub uses: Uses,
}

impl Scorecard {
    /// Whether the file is the user's to change.
    pub fn is_own(&self) -> bool {
        !matches!(self.scope, Scope::Plugin | Scope::Managed)
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct CriterionScore {
    pub criterion: Criterion,
    pub points: u8,
    pub max: u8,
    pub notes: Vec<String>,
}

/// What a skill or an agent gets points for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Criterion {
    Name,
    Description,
    AllowedTools,
    Effort,
    Content,
    Model,
    Tools,
    SystemPrompt,
    Bonus,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Fix,
    NeedsWork,
    Good,
}

/// The effort level or model tier that a file declares, and the one that its text suggests.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Inference {
    pub declared: Option<String>,
    /// The value that the text suggests, worked out without a look at `declared`.
    pub inferred: String,
    pub confidence: Confidence,
    /// The words that led to `inferred`.
    pub evidence: Vec<String>,
    pub mismatch: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Confidence {
    /// The words say nothing, or point both ways.
    #[default]
    Guess,
    Likely,
    Sure,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Quote {
    pub line: usize,
    pub text: String,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct SkippedFile {
    pub path: Utf8PathBuf,
    pub reason: String,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Conflict {
    pub a: String,
    pub b: String,
    pub shared: Vec<String>,
    /// How alike the descriptions are, from 0 to 1.
    pub similarity: f32,
    pub same_trigger: bool,
    pub suggestion: String,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct FlagNote {
    pub flag: RuleId,
    pub severity: Severity,
    pub note: String,
}

/// What to do with the tools that an answer in the review names.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Display, EnumString)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum ToolChange {
    Add,
    Remove,
    Set,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ChangedTools {
    /// The agent's whole file, after the change.
    pub text: String,
    /// The newly added names that are no known tool.
    pub unknown: Vec<UnknownTool>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct UnknownTool {
    pub name: String,
    /// The known tool that `name` seems to misspell.
    pub meant: Option<String>,
}
