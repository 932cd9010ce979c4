//! What a notification is about.

use camino::Utf8PathBuf;
use ctxc_proto::report::WordedFinding;
use ctxc_proto::summary::Cost;

/// All that one file or plugin caused, in one or more projects.
#[derive(Debug)]
pub struct Notice {
    pub culprit: Option<Culprit>,
    /// This list is never empty.
    pub alerts: Vec<ProjectAlert>,
}

#[derive(Debug, PartialEq)]
pub enum Culprit {
    File(Utf8PathBuf),
    /// Holds the plugin's id.
    Plugin(String),
}

/// A project's cost level has changed, something in it has broken, or both.
#[derive(Debug, Clone, PartialEq)]
pub struct ProjectAlert {
    pub project: Utf8PathBuf,
    pub old_tokens: usize,
    pub new_tokens: usize,
    pub old_cost: Cost,
    pub new_cost: Cost,
    pub broke: Vec<WordedFinding>,
}
