//! The few numbers that every view of a project starts with.

use camino::Utf8PathBuf;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantNames};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    pub project: Utf8PathBuf,
    /// False when the folder has no Claude Code configuration of its own.
    pub configured: bool,
    #[serde(flatten)]
    pub totals: Totals,
    pub always_files: usize,
    pub ondemand_files: usize,
    pub silent_failures: usize,
    /// The number of files that could not be read as text.
    pub unreadable_files: usize,
    pub plan: Plan,
    pub plan_source: PlanSource,
    pub cost: Cost,
    pub thresholds: Thresholds,
    pub model: Option<String>,
    pub window: usize,
    /// Whether token counts are estimates, because the model has the older tokenizer or isn't Claude's.
    pub estimated: bool,
    /// The version of Claude Code that the answer is for.
    pub claude_code_version: String,
    pub version_source: VersionSource,
    /// What the project's own plugins add to the always-on tokens of someone who installs them all.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub own_plugin_tokens: Option<usize>,
}

/// A project's score and token totals. They are also the content of a saved `ctxcraft-before.json`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Totals {
    pub score: usize,
    pub grade: String,
    pub always_tokens: usize,
    pub ondemand_tokens: usize,
    pub total_tokens: usize,
    pub pass: usize,
    pub warn: usize,
    pub fail: usize,
    pub saveable_tokens: usize,
}

/// Where the plan's cost levels change, in always-on tokens.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Thresholds {
    /// The lowest count that is no longer comfortable.
    pub warning_from: usize,
    /// The highest count that is not yet critical.
    pub critical_above: usize,
}

/// Every project that the daemon knows.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Overview {
    pub projects: Vec<Summary>,
    pub errors: Vec<ProjectError>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ProjectError {
    pub project: Utf8PathBuf,
    pub error: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Display, EnumString, VariantNames)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Plan {
    Pro,
    Max5x,
    Max20x,
    Team,
    Opus1m,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PlanSource {
    Flag,
    Config,
    Model,
    StatusLine,
    Default,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum VersionSource {
    StatusLine,
    Transcript,
    /// Nothing showed a version older than the newest that ctxc knows.
    Default,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Cost {
    Comfortable,
    Warning,
    Critical,
}
