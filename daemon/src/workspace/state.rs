//! The last load of one project, and what has been worked out from it.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use ctxc_analysis::{Error, Installed, LoadedProject, Loader, Preferences, Record, Snapshot, Viewpoint};
use ctxc_proto::request::{Launch, Session};
use ctxc_proto::summary::Summary;

/// A read error that has lasted longer than this is part of how the project is.
const LASTING_ERROR: Duration = Duration::from_secs(60);
/// Each window of Claude Code can be on a model of its own.
const REMEMBERED_MODELS: usize = 4;

#[derive(Default)]
pub struct ProjectState {
    /// Every path that the last load depends on.
    pub record: Record,
    installed: Installed,
    load: LastLoad,
    /// The results for the last load, the latest first.
    results: VecDeque<ModelResult>,
    /// When the project was last loaded or asked about.
    last_active: Option<Instant>,
    /// Since when every load has met an error that may pass.
    faulty_since: Option<Instant>,
    /// The number of loads so far.
    pub(super) generation: u64,
    /// The load that the monitor last put into the history.
    pub(super) followed_generation: Option<u64>,
    /// The count of file events at which the record last held. This is set only while every recorded path is watched.
    pub(super) watched_at: Option<usize>,
}

#[derive(Default)]
enum LastLoad {
    /// There has been no load for the installed version of Claude Code.
    #[default]
    Missing,
    Failed(Error),
    InMemory(Arc<LoadedProject>),
    /// The load has been dropped to save memory. Its results hold for as long as its record does.
    AtRest {
        is_configured: bool,
    },
}

impl LastLoad {
    /// The project, if it is in memory and no query is still using it.
    fn into_unshared(self) -> Option<LoadedProject> {
        let Self::InMemory(project) = self else { return None };
        Arc::try_unwrap(project).ok()
    }
}

/// What a load comes to for one model and plan. Status, history, notifications and the hook all share it.
struct ModelResult {
    preferences: Preferences,
    snapshot: Arc<Snapshot>,
}

impl ProjectState {
    /// Has the next refresh load for this version of Claude Code.
    pub(super) fn set_installed(&mut self, installed: Installed) {
        if self.installed != installed {
            self.installed = installed;
            self.load = LastLoad::Missing;
        }
    }

    /// Whether the project is loaded for the version that the session runs, if the session names one.
    pub(super) fn suits(&self, session: Option<&Session>) -> bool {
        match session.and_then(|session| session.version.as_deref()) {
            Some(version) => self.installed.agrees_with(version),
            None => true,
        }
    }

    /// Looks at every recorded path, and loads again if any has changed. Returns whether it loaded.
    pub(super) fn refresh(&mut self, loader: Loader, launch: &Launch) -> bool {
        self.refresh_around(loader, launch, None)
    }

    /// Like [`Self::refresh`], but looks only at `touched` if that is given. It must hold every path with an event.
    pub(super) fn refresh_around(&mut self, loader: Loader, launch: &Launch, touched: Option<&[String]>) -> bool {
        let is_stale = match touched {
            Some(touched) => self.record.revalidate_around(loader.fs, touched),
            None => self.record.revalidate(loader.fs),
        };
        if !is_stale && !matches!(self.load, LastLoad::Missing) {
            return false;
        }
        self.reload(loader, launch);
        true
    }

    /// Loads a project that is at rest, unless the caller needs only a summary that is still there. Call this right
    /// after a refresh. Returns whether it loaded.
    pub(super) fn wake(&mut self, loader: Loader, launch: &Launch, summary_for: Option<&Preferences>) -> bool {
        let has_summary = summary_for.is_some_and(|preferences| self.cached_summary(preferences).is_some());
        if !self.is_at_rest() || has_summary {
            return false;
        }
        self.reload(loader, launch);
        true
    }

    fn reload(&mut self, loader: Loader, launch: &Launch) {
        // The old results go first, so that a panic in loading leaves nothing stale behind.
        let earlier = std::mem::take(&mut self.load);
        self.watched_at = None;
        self.results.clear();
        self.generation += 1;
        let loader = Loader { installed: self.installed, ..loader };
        let updated = earlier.into_unshared().and_then(|project| loader.take_in_body_edits(project, &mut self.record));
        let loaded = match updated {
            Some(project) => Ok(project),
            None => loader.load(launch, Viewpoint::Personal, &mut self.record),
        };
        self.load = match loaded {
            Ok(project) => LastLoad::InMemory(Arc::new(project)),
            Err(error) => LastLoad::Failed(error),
        };
        self.note_activity();
        if self.record.has_passing_fault() {
            self.faulty_since.get_or_insert_with(Instant::now);
        } else {
            self.faulty_since = None;
        }
    }

    pub(super) fn note_activity(&mut self) {
        self.last_active = Some(Instant::now());
    }

    pub(super) fn last_active(&self) -> Option<Instant> {
        self.last_active
    }

    pub(super) fn is_at_rest(&self) -> bool {
        matches!(self.load, LastLoad::AtRest { .. })
    }

    /// Lets go of the load and its documents. The record stays, and so do the results.
    pub(super) fn rest(&mut self) {
        if let LastLoad::InMemory(project) = &self.load {
            self.load = LastLoad::AtRest { is_configured: project.is_configured() };
        }
        self.record.forget_documents();
    }

    /// Whether the load shows how the project is, rather than a read error that may pass.
    pub(super) fn is_trustworthy(&self, now: Instant) -> bool {
        match self.faulty_since {
            Some(since) => now > since + LASTING_ERROR && !self.record.was_interrupted(),
            None => true,
        }
    }

    /// Whether the project has configuration of its own, or `None` if it couldn't be loaded.
    pub(super) fn is_configured(&self) -> Option<bool> {
        match &self.load {
            LastLoad::InMemory(project) => Some(project.is_configured()),
            LastLoad::AtRest { is_configured } => Some(*is_configured),
            LastLoad::Missing | LastLoad::Failed(_) => None,
        }
    }

    /// The project as of the last refresh.
    pub fn loaded(&self) -> Result<Arc<LoadedProject>> {
        match &self.load {
            LastLoad::InMemory(project) => Ok(project.clone()),
            LastLoad::Failed(error) => Err(error.clone().into()),
            LastLoad::Missing | LastLoad::AtRest { .. } => bail!("the project has not been read yet"),
        }
    }

    pub(super) fn cached_summary(&self, preferences: &Preferences) -> Option<&Summary> {
        Some(&self.cached_snapshot(preferences)?.summary)
    }

    pub(super) fn summary(&mut self, preferences: &Preferences) -> Result<Summary> {
        Ok(self.snapshot(preferences)?.summary.clone())
    }

    /// The result of judging the load for these preferences. It is worked out once, which takes the load in memory.
    pub(super) fn snapshot(&mut self, preferences: &Preferences) -> Result<Arc<Snapshot>> {
        if let Some(snapshot) = self.cached_snapshot(preferences) {
            return Ok(snapshot.clone());
        }
        let snapshot = Arc::new(self.loaded()?.assess(preferences).snapshot(&self.record));
        self.results.push_front(ModelResult { preferences: preferences.clone(), snapshot: snapshot.clone() });
        self.results.truncate(REMEMBERED_MODELS);
        Ok(snapshot)
    }

    fn cached_snapshot(&self, preferences: &Preferences) -> Option<&Arc<Snapshot>> {
        let result = self.results.iter().find(|result| result.preferences == *preferences)?;
        Some(&result.snapshot)
    }
}

#[cfg(test)]
mod tests {
    use std::io;

    use camino::Utf8Path;
    use ctxc_analysis::{Cache, DirEntry, Disk, FileSystem, Stat};

    use super::*;
    use crate::history::test_project::TestProject;

    struct FailingDrive;

    impl FileSystem for FailingDrive {
        fn stat(&self, _: &Utf8Path) -> Stat {
            Stat::Failed(io::ErrorKind::StaleNetworkFileHandle)
        }

        fn list(&self, _: &Utf8Path) -> io::Result<Vec<DirEntry>> {
            Err(io::ErrorKind::StaleNetworkFileHandle.into())
        }

        fn read(&self, _: &Utf8Path, _: u64) -> io::Result<Vec<u8>> {
            Err(io::ErrorKind::StaleNetworkFileHandle.into())
        }
    }

    fn loaded_state(project: &TestProject, loader: Loader) -> ProjectState {
        project.write("CLAUDE.md", "Run the tests.\n");
        let mut state = ProjectState::default();
        assert!(state.refresh(loader, &project.launch));
        state
    }

    #[test]
    fn a_read_error_is_trusted_only_once_it_has_lasted() {
        let before = Instant::now();
        let mut state = ProjectState::default();
        let launch = Launch { dir: "/p".into(), env: Default::default() };
        state.refresh(Loader::new(&FailingDrive, &Cache::default()), &launch);
        assert!(!state.is_trustworthy(before));
        assert!(state.is_trustworthy(Instant::now() + LASTING_ERROR * 2));
    }

    #[test]
    fn a_load_is_judged_once_for_each_model() {
        let project = TestProject::new();
        let cache = Cache::default();
        let mut state = loaded_state(&project, Loader::new(&Disk, &cache));
        let usual = Preferences::default();
        let haiku = Preferences { model_flag: Some("claude-haiku-4-5".into()), ..Preferences::default() };

        let summary = state.summary(&usual).unwrap();
        let first = state.cached_snapshot(&usual).unwrap().clone();
        assert_eq!(first.summary, summary);
        assert!(state.summary(&haiku).unwrap().estimated);
        assert!(Arc::ptr_eq(&first, &state.snapshot(&usual).unwrap()));
    }

    #[test]
    fn a_project_at_rest_has_dropped_its_load_and_still_gives_its_summary() {
        let project = TestProject::new();
        let cache = Cache::default();
        let loader = Loader::new(&Disk, &cache);
        let mut state = loaded_state(&project, loader);
        let summary = state.summary(&project.preferences).unwrap();
        let load = Arc::downgrade(&state.loaded().unwrap());

        state.rest();
        assert!(load.upgrade().is_none());
        assert!(!state.refresh(loader, &project.launch));
        assert!(!state.wake(loader, &project.launch, Some(&project.preferences)));
        assert_eq!(state.summary(&project.preferences).unwrap(), summary);

        // This cache has no store, so a document that was really dropped is parsed again.
        let parses = cache.parses();
        assert!(state.wake(loader, &project.launch, None));
        assert!(cache.parses() > parses);
        assert_eq!(state.summary(&project.preferences).unwrap(), summary);
    }

    #[test]
    fn a_change_or_another_model_wakes_a_project_at_rest() {
        let project = TestProject::new();
        let cache = Cache::default();
        let loader = Loader::new(&Disk, &cache);
        let mut state = loaded_state(&project, loader);
        let tokens = state.summary(&project.preferences).unwrap().totals.always_tokens;

        state.rest();
        project.write("CLAUDE.md", "Run the tests, and then the linter.\n");
        assert!(state.refresh(loader, &project.launch));
        assert!(state.summary(&project.preferences).unwrap().totals.always_tokens > tokens);

        state.rest();
        let haiku = Preferences { model_flag: Some("claude-haiku-4-5".into()), ..Preferences::default() };
        assert!(state.wake(loader, &project.launch, Some(&haiku)));
        assert!(state.summary(&haiku).unwrap().estimated);
    }
}
