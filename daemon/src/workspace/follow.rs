//! Background work on one project. It touches the project's files, and so may never return.

use std::io::ErrorKind;
use std::sync::Arc;
use std::time::{Duration, Instant};

use camino::Utf8Path;
use ctxc_common::repository;

use crate::watch::{Subscription, Watcher};
use crate::workspace::project::Project;
use crate::workspace::projects::Projects;
use crate::workspace::task::Outcome;

/// Quiet for this long, an edit is over.
pub const SETTLE: Duration = Duration::from_millis(120);
/// For a project that can't be watched in full; longer when a look takes long.
const POLL: Duration = Duration::from_millis(800);
const POLL_DUTY: u32 = 200;
const SLOWEST_POLL: Duration = Duration::from_secs(60);

/// Brings a project's state, watches and history up to date.
pub fn follow(projects: &Projects, watcher: &Watcher, project: &Arc<Project>) -> Outcome {
    let launch = &project.launch;
    let (started, events) = (Instant::now(), project.events());
    let mut state = project.state.lock();
    state.set_installed(projects.installed(launch, None));
    let reloaded = state.refresh(projects.loader(), launch);
    let (generation, look) = (state.generation, if reloaded { Duration::ZERO } else { started.elapsed() });
    let is_new = state.is_news(started) && state.followed_generation.replace(generation) != Some(generation);
    let subscription = Subscription::new(project.clone(), &state.record);
    drop(state);

    if is_new {
        projects.add_to_history(project);
    }
    watcher.subscribe(launch, Some(subscription), projects.config.last_valid().max_watches);
    let has_gaps = watcher.has_gaps(launch);

    // A write before its watch was in place gave no event.
    let mut state = project.state.lock();
    state.refresh(projects.loader(), launch);
    let again_in = if state.generation != generation {
        Some(SETTLE)
    } else if has_gaps || state.record.has_hard_links() || state.record.has_passing_fault() {
        state.watched_at = None;
        Some(POLL.max((look * POLL_DUTY).min(SLOWEST_POLL)))
    } else {
        state.watched_at = Some(events);
        None
    };
    drop(state);
    Outcome { again_in, is_gone: is_gone(&launch.dir), git_is_busy: git_is_busy(&launch.dir) }
}

/// A folder that can't be looked at may well be there.
pub fn is_gone(dir: &Utf8Path) -> bool {
    match dir.metadata() {
        Ok(found) => !found.is_dir(),
        Err(error) => matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory),
    }
}

fn git_is_busy(dir: &Utf8Path) -> bool {
    repository::git_dir(&mut repository::OnDisk, repository::root_of(dir)).join("index.lock").exists()
}
