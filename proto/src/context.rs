//! What loads, from where and why.

use camino::Utf8PathBuf;
use serde::{Deserialize, Serialize};
use strum::Display;

use crate::report::Location;
use crate::summary::Summary;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Context {
    #[serde(flatten)]
    pub summary: Summary,
    pub entries: Vec<Entry>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub kind: Kind,
    /// What the user would type to call it.
    pub name: String,
    /// `None` for what takes tokens but is no file.
    pub path: Option<Utf8PathBuf>,
    pub scope: Scope,
    pub load: Load,
    pub tokens: usize,
    pub counting: Counting,
    pub reason: String,
    /// The setting that has a say in how it loads.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub setting: Option<Location>,
    /// The files that import this one, outermost first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub imported_by: Vec<Utf8PathBuf>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "kebab-case")]
pub enum Kind {
    ClaudeMd,
    Import,
    /// A file in `.claude/rules/`. Everywhere else in ctxc, a rule is one of its own.
    #[serde(rename = "rule")]
    #[strum(serialize = "rule")]
    RuleFile,
    Memory,
    Skill,
    Command,
    Agent,
    OutputStyle,
    Workflow,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "kebab-case")]
pub enum Scope {
    Project,
    Local,
    Ancestor,
    User,
    Plugin,
    Managed,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Load {
    Always,
    OnDemand,
    Never,
}

/// Where an entry's `tokens` come from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Counting {
    /// By the model's tokenizer.
    Counted,
    /// From the count of another model's.
    Estimated,
}
