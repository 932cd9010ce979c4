//! The questions a client can ask.

use camino::Utf8PathBuf;
use serde::{Deserialize, Serialize};

use crate::i18n::Language;
use crate::summary::Plan;

/// Each variant names the type of its answer.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(tag = "ask", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Request {
    /// [`Summary`](crate::summary::Summary), by the quickest path that is still fresh.
    Glance { launch: Launch, session: Option<Session>, session_id: Option<String> },
    /// [`Summary`](crate::summary::Summary).
    Status { query: Query },
    /// [`Overview`](crate::summary::Overview).
    StatusAll { choices: Choices },
    /// [`Context`](crate::context::Context).
    Context { query: Query, text: bool },
    /// [`Report`](crate::report::Report).
    Report { query: Query },
    /// [`Gate`](crate::report::Gate).
    Check { query: Query, base: Option<String> },
    /// [`SkillAudit`](crate::audit::SkillAudit).
    Skills { query: Query },
    /// [`AgentAudit`](crate::audit::AgentAudit).
    Agents { query: Query, dir: Option<Utf8PathBuf> },
    /// [`Proposal`](crate::edit::Proposal).
    Optimize { query: Query, wanted: Wanted },
    /// The given text as a string, with one frontmatter field set.
    SetField { text: String, key: String, value: String },
    /// [`History`](crate::history::History).
    History { launch: Launch },
    /// A [`Summary`](crate::summary::Summary), then an [`Event`](crate::history::Event) per change.
    Watch { launch: Launch },
    /// A list of [`RuleDoc`](crate::report::RuleDoc).
    Rules { name: Option<String> },
    /// A list of [`Diagnosis`](crate::health::Diagnosis).
    Doctor { query: Query },
    /// [`DaemonStatus`](crate::health::DaemonStatus).
    DaemonStatus,
    /// [`DaemonStatus`](crate::health::DaemonStatus), after which the daemon exits.
    Stop,
}

impl Request {
    /// The launch that it is about, if it is about one.
    pub fn launch(&self) -> Option<&Launch> {
        match self {
            Self::Glance { launch, .. } | Self::History { launch } | Self::Watch { launch } => Some(launch),
            Self::Status { query }
            | Self::Context { query, .. }
            | Self::Report { query }
            | Self::Check { query, .. }
            | Self::Skills { query }
            | Self::Agents { query, .. }
            | Self::Optimize { query, .. }
            | Self::Doctor { query } => Some(&query.launch),
            Self::StatusAll { .. } | Self::SetField { .. } | Self::Rules { .. } | Self::DaemonStatus | Self::Stop => {
                None
            }
        }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Query {
    pub launch: Launch,
    #[serde(default)]
    pub choices: Choices,
}

/// What the user chose on the command line.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Choices {
    pub plan: Option<Plan>,
    pub model: Option<String>,
    pub language: Option<Language>,
}

/// Where, and in what environment, Claude Code would start.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Launch {
    pub dir: Utf8PathBuf,
    pub env: Environment,
}

/// The part of the client's environment that changes what loads.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Environment {
    pub home: Option<Utf8PathBuf>,
    /// `CLAUDE_CONFIG_DIR`.
    pub config_dir: Option<Utf8PathBuf>,
    /// The folder of the organisation's managed files.
    pub managed_dir: Option<Utf8PathBuf>,
    /// Those of [`LOADING_VARIABLES`] that are set.
    #[serde(default)]
    pub variables: Vec<(String, String)>,
}

impl Environment {
    /// The user's own Claude Code folder.
    pub fn config_path(&self) -> Option<Utf8PathBuf> {
        self.config_dir.clone().or_else(|| Some(self.home.as_ref()?.join(".claude")))
    }
}

pub const DISABLE_AUTO_MEMORY: &str = "CLAUDE_CODE_DISABLE_AUTO_MEMORY";
pub const DISABLE_1M_CONTEXT: &str = "CLAUDE_CODE_DISABLE_1M_CONTEXT";
pub const LISTING_BUDGET: &str = "SLASH_COMMAND_TOOL_CHAR_BUDGET";
pub const LOADING_VARIABLES: &[&str] = &[DISABLE_AUTO_MEMORY, DISABLE_1M_CONTEXT, LISTING_BUDGET];

/// What Claude Code told the status line about the running session.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Session {
    pub model: Option<String>,
    pub window: Option<usize>,
}

/// Which fixes to propose.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Wanted {
    /// Rule names; empty means all.
    pub rules: Vec<String>,
    /// Ids or kinds of fixes that the user has already answered.
    pub skip: Vec<String>,
    /// Also edit files outside the project.
    pub outside: bool,
    pub extent: Extent,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Extent {
    #[default]
    All,
    SafeOnly,
    /// One fix, measured against the files as they are.
    Next,
}
