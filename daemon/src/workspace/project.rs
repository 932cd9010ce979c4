//! One launch directory, kept fresh.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use ctxc_analysis::{
    Baseline, Error, Installed, LoadedProject, Loader, PackageCache, Preferences, Record, Snapshot, Viewpoint,
};
use ctxc_proto::request::{Launch, Session};
use ctxc_proto::summary::Summary;
use parking_lot::Mutex;

/// A read error that is older than this is part of how the project is.
const PASSING: Duration = Duration::from_secs(60);
const REMEMBERED_EVENTS: usize = 16;
/// One for each model that a window of Claude Code is on.
const REMEMBERED_SUMMARIES: usize = 4;

pub struct Project {
    pub launch: Launch,
    events: Mutex<Events>,
    pub state: Mutex<State>,
    /// What is below the launch directory. It is not watched, and no prompt waits for it.
    pub packages: Mutex<PackageCache>,
    /// The last state that went into the history. Locked before `state`.
    pub recorded: Mutex<Option<Arc<Snapshot>>>,
    /// For a hook that isn't told how the file was.
    pub before_last_change: Mutex<Option<Baseline>>,
    /// The id of the last that a hook asked about.
    pub last_edit: Mutex<Option<String>>,
}

/// File events that may concern the project.
#[derive(Default)]
struct Events {
    count: usize,
    /// The paths of the latest, with no gap.
    latest: VecDeque<String>,
}

#[derive(Default)]
pub struct State {
    pub record: Record,
    installed: Installed,
    loaded: Option<Result<Arc<LoadedProject>, Error>>,
    /// The latest first.
    summaries: VecDeque<(Preferences, Summary)>,
    /// Set when every recorded path is watched, to the event count at which the record last held.
    pub watched_at: Option<usize>,
    /// Since when every load has met an error that may pass.
    faulty_since: Option<Instant>,
    /// Counts loads.
    pub generation: u64,
    /// The load that the subscription and the history stand at.
    pub followed_generation: Option<u64>,
}

impl Project {
    pub fn new(launch: Launch) -> Self {
        Self {
            launch,
            events: Mutex::default(),
            state: Mutex::default(),
            packages: Mutex::default(),
            recorded: Mutex::default(),
            before_last_change: Mutex::default(),
            last_edit: Mutex::default(),
        }
    }

    pub fn events(&self) -> usize {
        self.events.lock().count
    }

    /// With no path, anything may have changed.
    pub fn note_event(&self, path: Option<&str>) {
        let Events { count, latest } = &mut *self.events.lock();
        *count += 1;
        match path {
            Some(path) => latest.push_back(path.to_owned()),
            None => latest.clear(),
        }
        latest.drain(..latest.len().saturating_sub(REMEMBERED_EVENTS));
    }

    /// The paths of all events after the first `count`, if there are some and all are known.
    pub fn touched_since(&self, count: usize) -> Option<Vec<String>> {
        let events = self.events.lock();
        let new = events.count - count;
        if new == 0 || new > events.latest.len() {
            return None;
        }
        Some(events.latest.range(events.latest.len() - new..).cloned().collect())
    }
}

impl State {
    /// The next refresh loads for this version of Claude Code.
    pub fn set_installed(&mut self, installed: Installed) {
        if std::mem::replace(&mut self.installed, installed) != installed {
            self.loaded = None;
        }
    }

    /// Whether it is loaded for the version that the session runs, if that says.
    pub fn suits(&self, session: Option<&Session>) -> bool {
        session.and_then(|session| session.version.as_deref()).is_none_or(|version| self.installed.agrees_with(version))
    }

    /// Looks at every recorded path, and loads again if any changed. Says whether it did.
    pub fn refresh(&mut self, loader: Loader, launch: &Launch) -> bool {
        self.refresh_around(loader, launch, None)
    }

    /// Given all the paths that have had events, looks only there.
    pub fn refresh_around(&mut self, loader: Loader, launch: &Launch, touched: Option<&[String]>) -> bool {
        let is_stale = match touched {
            Some(touched) => self.record.revalidate_around(loader.fs, touched),
            None => self.record.revalidate(loader.fs),
        };
        if !is_stale && self.loaded.is_some() {
            return false;
        }
        // Cleared first, so that a panic in loading leaves nothing stale behind.
        (self.loaded, self.watched_at) = (None, None);
        self.summaries.clear();
        self.generation += 1;
        let loader = Loader { installed: self.installed, ..loader };
        self.loaded = Some(loader.load(launch, Viewpoint::Personal, &mut self.record).map(Arc::new));
        if self.record.has_passing_fault() {
            self.faulty_since.get_or_insert_with(Instant::now);
        } else {
            self.faulty_since = None;
        }
        true
    }

    /// Whether the load stands for a change to the project, rather than for an error that may pass.
    pub fn is_news(&self, now: Instant) -> bool {
        self.faulty_since.is_none_or(|since| now > since + PASSING && !self.record.was_interrupted())
    }

    /// As of the last [`Self::refresh`].
    pub fn loaded(&self) -> anyhow::Result<Arc<LoadedProject>> {
        Ok(self.loaded.clone().ok_or_else(|| anyhow::anyhow!("the project has not been read yet"))??)
    }

    pub fn cached_summary(&self, preferences: &Preferences) -> Option<&Summary> {
        self.summaries.iter().find(|(cached_for, _)| cached_for == preferences).map(|(_, summary)| summary)
    }

    pub fn summary(&mut self, preferences: &Preferences) -> anyhow::Result<Summary> {
        if let Some(summary) = self.cached_summary(preferences) {
            return Ok(summary.clone());
        }
        let summary = self.loaded()?.assess(preferences).summary();
        self.remember(preferences, &summary);
        Ok(summary)
    }

    /// `None` when the load failed, or is no news.
    pub fn snapshot(&mut self, preferences: &Preferences) -> Option<Snapshot> {
        if !self.is_news(Instant::now()) {
            return None;
        }
        let snapshot = self.loaded().ok()?.assess(preferences).snapshot(&self.record);
        self.remember(preferences, &snapshot.summary);
        Some(snapshot)
    }

    fn remember(&mut self, preferences: &Preferences, summary: &Summary) {
        self.summaries.retain(|(cached_for, _)| cached_for != preferences);
        self.summaries.push_front((preferences.clone(), summary.clone()));
        self.summaries.truncate(REMEMBERED_SUMMARIES);
    }
}

#[cfg(test)]
mod tests {
    use std::io;

    use camino::Utf8Path;
    use ctxc_analysis::{Cache, DirEntry, FileSystem, Stat};

    use super::*;

    struct Failing;

    impl FileSystem for Failing {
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

    #[test]
    fn touched_paths_are_given_only_when_all_are_known() {
        let project = Project::new(Launch { dir: "/p".into(), env: Default::default() });
        project.note_event(Some("/p/a"));
        project.note_event(None);
        project.note_event(Some("/p/b"));
        assert_eq!([1, 2, 3].map(|count| project.touched_since(count)), [None, Some(vec!["/p/b".into()]), None]);
    }

    #[test]
    fn a_read_error_is_news_only_once_it_has_lasted() {
        let (mut state, before) = (State::default(), Instant::now());
        let launch = Launch { dir: "/p".into(), env: Default::default() };
        state.refresh(Loader::new(&Failing, &Cache::default()), &launch);
        assert!(!state.is_news(before) && state.is_news(Instant::now() + PASSING * 2));
    }
}
