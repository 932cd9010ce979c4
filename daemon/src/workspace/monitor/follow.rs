//! A worker's look at one project. It touches the project's files, and so may never return.

use std::time::{Duration, Instant};

use camino::Utf8Path;
use ctxc_common::repository::{self, OnDisk};

use crate::watch::{Subscription, Watcher};
use crate::workspace::task::LookOutcome;
use crate::workspace::{OpenProject, Workspace, is_gone};

/// An edit is over once its files have been quiet for this long.
pub const SETTLE: Duration = Duration::from_millis(120);
/// A project that can't be watched in full is polled, at most this often.
const FASTEST_POLL: Duration = Duration::from_millis(800);
const SLOWEST_POLL: Duration = Duration::from_secs(60);
/// The pause between two polls is this many times as long as a poll takes.
const POLL_PAUSE_FACTOR: u32 = 200;

/// Brings a project's state, watches and history up to date.
pub fn follow(workspace: &Workspace, watcher: &Watcher, project: &OpenProject) -> LookOutcome {
    let launch = &project.launch;
    let loader = workspace.loader();
    let started = Instant::now();
    let event_count = project.events.count();

    let mut state = project.state.lock();
    state.set_installed(workspace.installed(launch, None));
    let mut has_reloaded = state.refresh(loader, launch);
    let is_new = state.is_trustworthy(started) && state.followed_generation != Some(state.generation);
    if is_new {
        // A project can come to rest while a read error keeps it out of the history.
        has_reloaded |= state.wake(loader, launch, None);
        state.followed_generation = Some(state.generation);
    }
    let generation = state.generation;
    let check_time = if has_reloaded { Duration::ZERO } else { started.elapsed() };
    let subscription = Subscription::new(project.events.clone(), &state.record);
    drop(state);

    if is_new {
        workspace.add_to_history(project);
    }
    watcher.subscribe(launch, subscription, workspace.config.last_valid().max_watches);
    let has_gaps = watcher.has_gaps(launch);

    // A write before its watch was in place gave no event, so the paths are checked once more.
    let mut state = project.state.lock();
    has_reloaded |= state.refresh(loader, launch);
    let again_in = if state.generation != generation {
        Some(SETTLE)
    } else if has_gaps || state.record.has_hard_links() || state.record.has_passing_fault() {
        state.watched_at = None;
        Some((check_time * POLL_PAUSE_FACTOR).clamp(FASTEST_POLL, SLOWEST_POLL))
    } else {
        state.watched_at = Some(event_count);
        None
    };
    drop(state);
    LookOutcome { again_in, has_reloaded, is_gone: is_gone(&launch.dir), git_is_busy: git_is_busy(&launch.dir) }
}

fn git_is_busy(dir: &Utf8Path) -> bool {
    repository::git_dir(&mut OnDisk, repository::nearest_root(dir)).join("index.lock").exists()
}
