//! The ways in which a request gets a project's state. Each first makes sure that the state matches the disk.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use ctxc_analysis::{LoadedProject, Loader, Preferences};
use ctxc_proto::request::{Launch, Session};
use ctxc_proto::summary::Summary;

use super::Workspace;
use super::project::OpenProject;
use super::state::ProjectState;
use super::task::MonitorTask;

/// How a query goes about getting a fresh state.
pub struct Refresh<'a> {
    pub loader: Loader<'a>,
    pub recheck: Recheck,
    pub keep: Keep,
    /// The session whose model becomes the project's.
    pub session: Option<&'a Session>,
}

/// Which of the recorded paths are looked at again before an answer.
#[derive(Clone, Copy, PartialEq)]
pub enum Recheck {
    AllPaths,
    /// This applies only if the watcher can vouch for the other paths. It misses a change that gives no event, such as
    /// a write through `mmap`.
    PathsWithEvents,
}

/// Whether the folder is watched from now on.
#[derive(Clone, Copy, PartialEq)]
pub enum Keep {
    IfConfigured,
    Always,
}

impl Workspace {
    /// The whole project as it is on disk now.
    pub fn fresh_project(&self, loader: Loader, launch: &Launch) -> Result<Arc<LoadedProject>> {
        let refresh = Refresh { loader, recheck: Recheck::AllPaths, keep: Keep::IfConfigured, session: None };
        self.with_fresh_state(launch, refresh, |state| state.loaded())
    }

    /// The project's summary as it is on disk now. A project at rest stays so if it has that summary.
    pub fn fresh_summary(&self, launch: &Launch, refresh: Refresh, preferences: &Preferences) -> Result<Summary> {
        self.refresh_and_read(launch, refresh, Some(preferences), |state| state.summary(preferences))
    }

    /// Lets `read` see the project's state, with its load in memory.
    pub fn with_fresh_state<T>(
        &self,
        launch: &Launch,
        refresh: Refresh,
        read: impl FnOnce(&mut ProjectState) -> Result<T>,
    ) -> Result<T> {
        self.refresh_and_read(launch, refresh, None, read)
    }

    /// Counts as use of the project. `read` runs before any background work on a change can hold it up.
    fn refresh_and_read<T>(
        &self,
        launch: &Launch,
        Refresh { loader, recheck, keep, session }: Refresh,
        summary_for: Option<&Preferences>,
        read: impl FnOnce(&mut ProjectState) -> Result<T>,
    ) -> Result<T> {
        let project = self.get_or_open(launch);
        let mut state = project.state.lock();
        state.note_activity();
        let touched = match state.watched_at {
            Some(count) if recheck == Recheck::PathsWithEvents && self.has_all_events() => {
                project.events.touched_since(count)
            }
            _ => None,
        };
        let is_new_session = session.is_some() && !self.known.is_up_to_date(launch, session);
        // A transcript of another version has overruled the session, which turns out to be still open.
        let was_overruled = !is_new_session && !state.suits(session);
        if was_overruled && self.background.is_some() {
            self.known.note_report(&launch.dir);
        }
        if recheck == Recheck::AllPaths || is_new_session || was_overruled || state.generation == 0 {
            state.set_installed(self.installed(launch, session));
        }
        // A new session's model goes into the history, and that takes the whole load.
        let summary_for = if is_new_session { None } else { summary_for };
        let has_reloaded =
            state.refresh_around(loader, launch, touched.as_deref()) || state.wake(loader, launch, summary_for);

        let answer = read(&mut state);
        let was_abandoned = has_reloaded && state.record.was_interrupted();
        let is_wanted =
            !was_abandoned && state.is_configured().is_some_and(|is_configured| is_configured || keep == Keep::Always);
        drop(state);

        if self.background.is_none() {
            return answer;
        }
        if is_wanted {
            self.keep_open(&project, session);
        } else if !self.known.contains(launch) {
            self.close(launch);
            return answer;
        }
        // The first state is recorded before the answer, or the user's next edit could pass for it.
        let is_first = project.recorded.try_lock().is_some_and(|recorded| recorded.is_none());
        if is_first {
            self.add_to_history(&project);
        }
        if has_reloaded || is_new_session || is_first {
            self.tell_monitor(MonitorTask::Reloaded(launch.clone()));
        }
        answer
    }

    fn keep_open(&self, project: &Arc<OpenProject>, session: Option<&Session>) {
        self.known.note_use(&project.launch, session);
        // A query that was abandoned may have closed the project meanwhile.
        self.open.lock().entry(project.launch.clone()).or_insert_with(|| project.clone());
    }

    /// Like [`Self::fresh_summary`], but doesn't count as use of the project. Returns `None` if the project is busy for
    /// longer than `patience`.
    pub fn fresh_summary_unless_busy(
        &self,
        launch: &Launch,
        preferences: &Preferences,
        patience: Duration,
    ) -> Option<Result<Summary>> {
        let project = self.get_or_open(launch);
        let mut state = project.state.try_lock_for(patience)?;
        state.set_installed(self.installed(launch, None));
        if state.refresh(self.loader(), launch) || state.wake(self.loader(), launch, Some(preferences)) {
            self.tell_monitor(MonitorTask::Reloaded(launch.clone()));
        }
        Some(state.summary(preferences))
    }

    /// The last summary, if the watcher can vouch for it. This never blocks for long.
    pub fn unchanged_summary(
        &self,
        launch: &Launch,
        session: Option<&Session>,
        preferences: &Preferences,
    ) -> Option<Summary> {
        if !self.known.is_up_to_date(launch, session) {
            return None;
        }
        self.read_if_unchanged(launch, |state| {
            if !state.suits(session) {
                return None;
            }
            state.cached_summary(preferences).cloned()
        })
    }

    /// What `read` makes of the last state, if the watcher can vouch for that state. This never blocks for long.
    pub fn read_if_unchanged<T>(&self, launch: &Launch, read: impl FnOnce(&ProjectState) -> Option<T>) -> Option<T> {
        let project = self.get(launch)?;
        let mut state = project.state.try_lock()?;
        let answer = read(&state)?;
        let watched_at = state.watched_at?;
        // The count is compared first only to save the wait for events that are still on their way.
        if project.events.count() != watched_at || !self.has_all_events() || project.events.count() != watched_at {
            return None;
        }
        state.note_activity();
        Some(answer)
    }

    /// Waits for the file events that are on their way, and returns whether all have arrived.
    fn has_all_events(&self) -> bool {
        self.background.as_ref().is_some_and(|background| background.watcher.catch_up())
    }
}
