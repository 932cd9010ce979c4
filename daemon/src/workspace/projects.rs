//! All the projects that this process knows, and the guarantee that an answer is never stale.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use ctxc_analysis::{Baseline, Cache, Disk, Installed, LoadedProject, Loader, Preferences};
use ctxc_proto::places::Places;
use ctxc_proto::request::{Choices, Launch, Session};
use ctxc_proto::summary::Summary;
use parking_lot::Mutex;

use crate::history::events::{self as history, Histories};
use crate::store::calendar::Calendar;
use crate::store::config::{Config, ConfigFile};
use crate::store::known::Known;
use crate::store::state_file::now;
use crate::transcripts::installed::installed;
use crate::transcripts::{Access, Index};
use crate::workspace::background::Background;
use crate::workspace::project::{Project, State};
use crate::workspace::task::Task;

pub struct Projects {
    pub config: ConfigFile,
    pub cache: Cache,
    pub known: Known,
    pub histories: Histories,
    pub index: Index,
    pub background: Option<Arc<Background>>,
    state_dir: PathBuf,
    open: Mutex<BTreeMap<Launch, Arc<Project>>>,
}

/// Whether a folder with no configuration is watched from now on.
#[derive(Clone, Copy, PartialEq)]
pub enum Keep {
    IfConfigured,
    Always,
}

/// How much is looked at again before an answer.
#[derive(Clone, Copy, PartialEq)]
pub enum Look {
    Everywhere,
    /// If the watcher can vouch for the rest. Misses what gives no event, such as a write to a map.
    WhereEventsWere,
}

/// How a query goes about getting a fresh state.
pub struct Refresh<'a> {
    pub loader: Loader<'a>,
    pub look: Look,
    pub keep: Keep,
    /// The session whose model becomes the project's.
    pub session: Option<&'a Session>,
}

impl Projects {
    pub fn new(places: &Places, background: Option<Arc<Background>>, index_access: Access) -> Self {
        Self {
            config: ConfigFile::new(places.config_file()),
            cache: background
                .as_ref()
                .map_or_else(Cache::default, |background| Cache::backed_by(background.store.clone())),
            known: Known::open(places.host_dir().join("projects.json")),
            histories: Histories::new(places.state().join("history")),
            index: Index::new(places.state(), index_access),
            state_dir: places.state().to_owned(),
            background,
            open: Mutex::default(),
        }
    }

    pub fn calendar(&self) -> Calendar {
        Calendar::with_today(&self.state_dir)
    }

    pub fn loader(&self) -> Loader<'_> {
        Loader::new(&Disk, &self.cache)
    }

    pub fn preferences(&self, config: &Config, launch: &Launch, choices: &Choices) -> Preferences {
        Preferences {
            plan_flag: choices.plan,
            model_flag: choices.model.clone(),
            configured_plan: config.plan,
            session: self.known.session(&launch.dir),
        }
    }

    /// `session` is one that reports right now.
    pub fn installed(&self, launch: &Launch, session: Option<&Session>) -> Installed {
        let reported = session.and_then(|session| Some((session.version.clone()?, now())));
        installed(launch, reported.or_else(|| self.known.version(&launch.dir)), self.config.reads_transcripts())
    }

    pub fn get_or_open(&self, launch: &Launch) -> Arc<Project> {
        self.open.lock().entry(launch.clone()).or_insert_with(|| Arc::new(Project::new(launch.clone()))).clone()
    }

    pub fn get(&self, launch: &Launch) -> Option<Arc<Project>> {
        self.open.lock().get(launch).cloned()
    }

    pub fn close(&self, launch: &Launch) {
        self.open.lock().remove(launch);
    }

    /// The project as it is on disk now.
    pub fn load_fresh(&self, loader: Loader, launch: &Launch) -> Result<Arc<LoadedProject>> {
        let refresh = Refresh { loader, look: Look::Everywhere, keep: Keep::IfConfigured, session: None };
        self.with_fresh_state(launch, refresh, |state| state.loaded())
    }

    /// Counts as use of the project. `read` runs before any background work on the change can hold it up.
    pub fn with_fresh_state<T>(
        &self,
        launch: &Launch,
        Refresh { loader, look, keep, session }: Refresh,
        read: impl FnOnce(&mut State) -> Result<T>,
    ) -> Result<T> {
        let project = self.get_or_open(launch);
        let mut state = project.state.lock();
        let touched = match state.watched_at {
            Some(count) if look == Look::WhereEventsWere && self.has_all_events() => project.touched_since(count),
            _ => None,
        };
        let is_news = session.is_some() && !self.known.is_up_to_date(launch, session);
        let is_overruled = !is_news && !state.suits(session);
        if is_overruled && self.background.is_some() {
            self.known.note_report(&launch.dir);
        }
        if look == Look::Everywhere || is_news || is_overruled || state.generation == 0 {
            state.set_installed(self.installed(launch, session));
        }
        let reloaded = state.refresh_around(loader, launch, touched.as_deref());
        let (loaded, answer) = (state.loaded(), read(&mut state));
        let is_abandoned = reloaded && state.record.was_interrupted();
        drop(state);
        let Some(background) = &self.background else {
            return answer;
        };
        let is_wanted =
            !is_abandoned && loaded.as_ref().is_ok_and(|loaded| keep == Keep::Always || loaded.is_configured());
        if is_wanted {
            self.known.note_use(launch, session);
            // A query that was abandoned may have closed it meanwhile.
            self.open.lock().entry(launch.clone()).or_insert_with(|| project.clone());
        } else if !self.known.contains(launch) {
            self.close(launch);
            return answer;
        }
        // The first state is recorded before the answer, or the user's next edit could pass for it.
        let is_first = project.recorded.try_lock().is_some_and(|recorded| recorded.is_none());
        if is_first {
            self.add_to_history(&project);
        }
        if reloaded || is_news || is_first {
            let _ = background.tasks.send(Task::Reloaded(launch.clone()));
        }
        answer
    }

    /// Does not count as use of the project. `None` if it is busy for longer than `patience`.
    pub fn with_fresh_state_unless_busy<T>(
        &self,
        launch: &Launch,
        patience: Duration,
        read: impl FnOnce(&mut State) -> T,
    ) -> Option<T> {
        let project = self.get_or_open(launch);
        let mut state = project.state.try_lock_for(patience)?;
        state.set_installed(self.installed(launch, None));
        if state.refresh(self.loader(), launch)
            && let Some(background) = &self.background
        {
            let _ = background.tasks.send(Task::Reloaded(launch.clone()));
        }
        Some(read(&mut state))
    }

    /// The last summary, if the watcher can vouch for it. Never blocks for long.
    pub fn unchanged_summary(
        &self,
        launch: &Launch,
        session: Option<&Session>,
        preferences: &Preferences,
    ) -> Option<Summary> {
        if !self.known.is_up_to_date(launch, session) {
            return None;
        }
        self.if_unchanged(launch, |state| state.cached_summary(preferences).filter(|_| state.suits(session)).cloned())
    }

    /// What `read` makes of the last state, if the watcher can vouch for that.
    pub fn if_unchanged<T>(&self, launch: &Launch, read: impl FnOnce(&State) -> Option<T>) -> Option<T> {
        let project = self.get(launch)?;
        let state = project.state.try_lock()?;
        let is_quiet = || state.watched_at == Some(project.events());
        read(&state).filter(|_| is_quiet() && self.has_all_events() && is_quiet())
    }

    fn has_all_events(&self) -> bool {
        self.background.as_ref().is_some_and(|background| background.watcher.catch_up())
    }

    /// Puts the project's state, as last read, into the history.
    pub fn add_to_history(&self, project: &Project) {
        let (Some(background), launch) = (&self.background, &project.launch) else {
            return;
        };
        let mut recorded = project.recorded.lock();
        let preferences = self.preferences(&self.config.last_valid(), launch, &Choices::default());
        let Some(current) = project.state.lock().snapshot(&preferences).map(Arc::new) else {
            return;
        };
        let earlier = recorded.replace(current.clone()).or_else(|| background.store.snapshot(launch).map(Arc::new));
        let _ = background.tasks.send(Task::Recorded(launch.clone(), current.clone()));
        let event = match &earlier {
            Some(earlier) if *earlier == current => return,
            Some(earlier) => history::between(earlier, &current),
            None => self.histories.read(launch).ok().and_then(|events| history::following(events.last(), &current)),
        };
        *project.before_last_change.lock() = earlier.as_deref().map(Baseline::of);
        background.store.set_snapshot(launch, Some(&current));
        if let Some(event) = event {
            if let Err(error) = self.histories.append(launch, event.clone()) {
                tracing::warn!("{error:#}");
            }
            let _ = background.changes.send((launch.clone(), event));
        }
    }
}
