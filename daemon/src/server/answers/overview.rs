//! `ctxc status --all`: every known project, less those that keep it waiting.

use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;
use camino::Utf8PathBuf;
use ctxc_analysis::Preferences;
use ctxc_proto::request::{Choices, Launch};
use ctxc_proto::summary::{Overview, ProjectError, Summary};

use crate::workspace::{Workspace, is_gone};

/// Projects are read one after another, unless one takes longer than this.
const HEAD_START: Duration = Duration::from_millis(100);
/// Slow projects get this much longer, once all have been started.
const PATIENCE: Duration = Duration::from_secs(3);

/// A project's summary, or `None` if the project is gone.
type ProjectRow = Result<Option<Summary>>;

/// A project that is being read on a thread of its own.
struct PendingRow {
    project: Utf8PathBuf,
    /// This is set if the row came within the head start.
    early: Option<ProjectRow>,
    receiver: mpsc::Receiver<ProjectRow>,
}

pub fn overview(workspace: &Arc<Workspace>, choices: &Choices) -> Result<Overview> {
    let config = workspace.config.current()?;
    let mut launches = workspace.known.launches();
    // A folder gets one row, from the environment that used it last.
    launches.reverse();
    launches.sort_by(|a, b| a.dir.cmp(&b.dir));
    launches.dedup_by(|a, b| a.dir == b.dir);

    let mut rows = Vec::new();
    for launch in launches {
        let preferences = workspace.preferences(&config, &launch, choices);
        let receiver = start_reading(workspace.clone(), launch.clone(), preferences);
        rows.push(PendingRow { project: launch.dir, early: receiver.recv_timeout(HEAD_START).ok(), receiver });
    }

    let deadline = Instant::now() + PATIENCE;
    let mut overview = Overview::default();
    for PendingRow { project, early, receiver } in rows {
        let time_left = deadline.saturating_duration_since(Instant::now());
        match early.or_else(|| receiver.recv_timeout(time_left).ok()) {
            Some(Ok(Some(summary))) if summary.configured => overview.projects.push(summary),
            Some(Ok(_)) => {}
            Some(Err(error)) => overview.errors.push(ProjectError { project, error: format!("{error:#}") }),
            None => overview.errors.push(ProjectError { project, error: "its files take too long to read".to_owned() }),
        }
    }
    Ok(overview)
}

/// The receiver gets nothing at all for a project that hangs.
fn start_reading(workspace: Arc<Workspace>, launch: Launch, preferences: Preferences) -> mpsc::Receiver<ProjectRow> {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        let Some(summary) = workspace.fresh_summary_unless_busy(&launch, &preferences, PATIENCE) else { return };
        let _ = sender.send(if is_gone(&launch.dir) { Ok(None) } else { summary.map(Some) });
    });
    receiver
}
