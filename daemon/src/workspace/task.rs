//! What other threads tell the monitor.

use std::sync::Arc;
use std::time::Duration;

use ctxc_analysis::Snapshot;
use ctxc_proto::request::Launch;

use crate::watch::WatchReport;

pub enum MonitorTask {
    Watched(WatchReport),
    /// A query has loaded the project again, or has changed its model.
    Reloaded(Launch),
    /// The snapshot is now the project's latest in the history.
    Recorded(Launch, Arc<Snapshot>),
    /// A worker has ended, with an outcome if it looked at the project.
    Finished(Launch, Option<LookOutcome>),
    /// A request has been answered that may have loaded the tokenizer, but has left little free memory behind.
    LightWorkDone,
    /// A request has been answered that may have left much free memory behind.
    HeavyWorkDone,
    /// The daily reading of transcripts is over.
    TranscriptsRead,
}

/// What a worker saw when it looked at a project.
pub struct LookOutcome {
    /// When to look again. This is set when no file event can be counted on to ask for that.
    pub again_in: Option<Duration>,
    pub has_reloaded: bool,
    pub is_gone: bool,
    pub git_is_busy: bool,
}
