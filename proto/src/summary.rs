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
    /// Files that could not be read as text.
    pub unreadable_files: usize,
    pub plan: Plan,
    pub plan_source: PlanSource,
    pub cost: Cost,
    pub model: Option<String>,
    pub window: usize,
    /// Token counts are estimates, because the model has the older tokenizer.
    pub estimated: bool,
}

/// Also the content of a saved `ctxcraft-before.json`.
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

impl Plan {
    pub fn label(self) -> &'static str {
        match self {
            Self::Pro => "Pro",
            Self::Max5x => "Max 5x",
            Self::Max20x => "Max 20x",
            Self::Team => "Team",
            Self::Opus1m => "Opus 1M",
        }
    }

    /// The lowest count that is no longer comfortable.
    pub fn warning_from(self) -> usize {
        match self {
            Self::Pro => 15_000,
            Self::Max5x | Self::Team => 20_000,
            Self::Max20x => 25_000,
            Self::Opus1m => 50_000,
        }
    }

    /// The highest count that is not yet critical.
    pub fn critical_above(self) -> usize {
        match self {
            Self::Pro => 25_000,
            Self::Max5x | Self::Team => 35_000,
            Self::Max20x => 40_000,
            Self::Opus1m => 80_000,
        }
    }

    pub fn cost(self, always_tokens: usize) -> Cost {
        if always_tokens > self.critical_above() {
            Cost::Critical
        } else if always_tokens >= self.warning_from() {
            Cost::Warning
        } else {
            Cost::Comfortable
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "kebab-case")]
pub enum PlanSource {
    Flag,
    Config,
    Model,
    StatusLine,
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_thresholds_belong_to_the_warning_band() {
        let levels = [14_999, 15_000, 25_000, 25_001].map(|tokens| Plan::Pro.cost(tokens));
        assert_eq!(levels, [Cost::Comfortable, Cost::Warning, Cost::Warning, Cost::Critical]);
    }
}
