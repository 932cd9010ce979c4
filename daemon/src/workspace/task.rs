//! What other threads tell the monitor.

use std::sync::Arc;
use std::time::Duration;

use ctxc_analysis::Snapshot;
use ctxc_proto::request::Launch;

pub enum Task {
    /// A file event came.
    Touched(Launch),
    /// A query found a change first.
    Reloaded(Launch),
    Recorded(Launch, Arc<Snapshot>),
    /// A worker has ended, with an outcome if it looked at the project.
    Finished(Launch, Option<Outcome>),
    CheckOwnFiles,
    /// A query is over that may have left much memory free.
    ReleaseMemory,
}

/// What a worker saw when it looked at a project.
pub struct Outcome {
    /// Set when no event can be counted on to ask for the next look.
    pub again_in: Option<Duration>,
    pub is_gone: bool,
    pub git_is_busy: bool,
}
