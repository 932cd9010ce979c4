//! What kind of thing an entry of the window is, and whose.

use serde::{Deserialize, Serialize};
use strum::Display;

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
