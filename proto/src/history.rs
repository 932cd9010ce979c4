//! Changes to a project over time.

use camino::Utf8PathBuf;
use serde::{Deserialize, Serialize};

use crate::report::Location;
use crate::rule::RuleId;
use crate::summary::Cost;

/// For each project. Older ones go.
pub const MAX_EVENTS: usize = 500;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct History {
    pub project: Utf8PathBuf,
    /// Oldest first.
    pub events: Vec<Event>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Event {
    pub project: Utf8PathBuf,
    /// Seconds since the Unix epoch.
    pub time: u64,
    pub cause: Cause,
    pub score: usize,
    pub score_delta: isize,
    pub always_tokens: usize,
    pub always_delta: isize,
    pub cost: Cost,
    /// Largest effect first.
    pub files: Vec<FileChange>,
    /// Changed files left out of `files`.
    pub more_files: usize,
    /// Largest effect first. A plugin's files are never in `files`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub plugins: Vec<PluginChange>,
    /// The version that the counts are now for, if that changed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub claude_code_version: Option<String>,
    /// The counts are now for a model with another tokenizer or window.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub model_changed: bool,
    /// `None` in an event that an older release recorded.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub silent_failures: Option<usize>,
    /// The first few silent failures that came with it, and that went.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub broke: Vec<Breakage>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub mended: Vec<Breakage>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Breakage {
    pub rule: RuleId,
    #[serde(flatten)]
    pub location: Location,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    FirstSeen,
    Edit,
    /// The model or the version of Claude Code changed, and with it the way of counting.
    Model,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct FileChange {
    pub path: Utf8PathBuf,
    pub change: Change,
    pub always_delta: isize,
    pub ondemand_delta: isize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "lowercase")]
pub enum Change {
    Added,
    Edited,
    Removed,
    /// The file is the same, but another one changed how it loads.
    Affected,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PluginChange {
    /// Its id, as in `enabledPlugins`.
    pub plugin: String,
    pub change: PluginEvent,
    /// The new one, if it has changed.
    pub version: Option<String>,
    pub always_delta: isize,
    pub ondemand_delta: isize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PluginEvent {
    Enabled,
    Disabled,
    Updated,
    /// It is still enabled, but Claude Code no longer loads it.
    Dropped,
    /// It is the same, but something else changed how it loads.
    Affected,
}

/// How far a count moved.
pub fn delta(before: usize, after: usize) -> isize {
    after.cast_signed() - before.cast_signed()
}
