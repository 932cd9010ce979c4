//! `ctxc status --all`: every known project, less those that keep it waiting.

use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use ctxc_analysis::Preferences;
use ctxc_proto::request::{Choices, Launch};
use ctxc_proto::summary::{Overview, ProjectError, Summary};

use crate::workspace::follow::is_gone;
use crate::workspace::projects::Projects;

/// Projects are read one after another, unless one takes longer than this.
const HEAD_START: Duration = Duration::from_millis(100);
/// For the stragglers, once all have been started.
const PATIENCE: Duration = Duration::from_secs(3);

pub fn overview(projects: &Arc<Projects>, choices: &Choices) -> Result<Overview> {
    let config = projects.config.current()?;
    let mut launches = projects.known.launches();
    // One row for a folder, from the environment that used it last.
    launches.reverse();
    launches.sort_by(|a, b| a.dir.cmp(&b.dir));
    launches.dedup_by(|a, b| a.dir == b.dir);

    let mut rows = Vec::new();
    for launch in launches {
        let preferences = projects.preferences(&config, &launch, choices);
        let pending = start_reading(projects.clone(), launch.clone(), preferences);
        rows.push((launch.dir, pending.recv_timeout(HEAD_START), pending));
    }
    let deadline = Instant::now() + PATIENCE;
    let mut overview = Overview::default();
    for (project, early, pending) in rows {
        let row = early.or_else(|_| pending.recv_timeout(deadline.saturating_duration_since(Instant::now())));
        match row.unwrap_or_else(|_| Err(anyhow!("its files take too long to read"))) {
            Ok(Some(summary)) if summary.configured => overview.projects.push(summary),
            Ok(_) => {}
            Err(error) => overview.errors.push(ProjectError { project, error: format!("{error:#}") }),
        }
    }
    Ok(overview)
}

/// Gives `None` for a project that is gone, and nothing at all for one that hangs.
fn start_reading(
    projects: Arc<Projects>,
    launch: Launch,
    preferences: Preferences,
) -> mpsc::Receiver<Result<Option<Summary>>> {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        projects.with_fresh_state_unless_busy(&launch, PATIENCE, |state| {
            let _ = sender.send(if is_gone(&launch.dir) { Ok(None) } else { state.summary(&preferences).map(Some) });
        })
    });
    receiver
}
