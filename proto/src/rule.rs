//! A rule, as the client knows it.

use std::borrow::Cow;
use std::fmt;

use serde::{Deserialize, Serialize};
use strum::Display;

/// The name of a rule that exists. What a user types is a string until the daemon has looked it up.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct RuleId(Cow<'static, str>);

impl RuleId {
    pub const fn new(name: &'static str) -> Self {
        Self(Cow::Borrowed(name))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for RuleId {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct RuleDoc {
    pub rule: RuleId,
    pub check: Option<u8>,
    pub title: String,
    pub severity: Severity,
    pub silent: bool,
    /// Whether the rule belongs to an audit.
    pub in_audit: bool,
    /// Whether the rule's findings reach `report` and `check` even if the project gives it no severity.
    pub in_report: bool,
    pub what: String,
    pub why: String,
    pub fix: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Severity {
    Critical,
    Warning,
    Info,
}
