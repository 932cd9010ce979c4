//! All the projects that this process knows, and the guarantee that an answer is never stale.

use std::collections::BTreeMap;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use anyhow::Result;
use ctxc_analysis::{Cache, Disk, Loaded, Loader, Preferences};
use ctxc_proto::history::Event;
use ctxc_proto::places::Places;
use ctxc_proto::request::{Choices, Launch, Session};
use ctxc_proto::summary::Summary;
use parking_lot::Mutex;
use tokio::sync::broadcast;

use crate::config::{Config, ConfigFile};
use crate::history::{self, Histories};
use crate::known::Known;
use crate::monitor::Task;
use crate::project::{Project, State};
use crate::store::Store;
use crate::watcher::Watcher;

/// The parts that only a daemon has.
pub struct Resident {
    pub store: Arc<Store>,
    pub watcher: Watcher,
    pub tasks: mpsc::Sender<Task>,
    pub changes: broadcast::Sender<(Launch, Event)>,
}

pub struct Projects {
    pub config: ConfigFile,
    pub cache: Cache,
    pub known: Known,
    pub histories: Histories,
    pub resident: Option<Resident>,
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

pub struct Visit<'a> {
    pub loader: Loader<'a>,
    pub look: Look,
    pub keep: Keep,
    /// The session whose model becomes the project's.
    pub session: Option<&'a Session>,
}

impl Projects {
    pub fn new(places: &Places, resident: Option<Resident>) -> Self {
        Self {
            config: ConfigFile::new(places.config_file()),
            cache: resident.as_ref().map_or_else(Cache::default, |resident| Cache::backed_by(resident.store.clone())),
            known: Known::open(places.host_dir().join("projects.json")),
            histories: Histories::new(places.state().join("history")),
            resident,
            open: Mutex::default(),
        }
    }

    pub fn loader(&self) -> Loader<'_> {
        Loader { fs: &Disk, cache: &self.cache }
    }

    pub fn preferences(&self, config: &Config, launch: &Launch, choices: &Choices) -> Preferences {
        Preferences {
            plan_flag: choices.plan,
            model_flag: choices.model.clone(),
            configured_plan: config.plan,
            session: self.known.session(&launch.dir),
        }
    }

    pub fn project(&self, launch: &Launch) -> Arc<Project> {
        self.open.lock().entry(launch.clone()).or_insert_with(|| Arc::new(Project::new(launch.clone()))).clone()
    }

    pub fn find(&self, launch: &Launch) -> Option<Arc<Project>> {
        self.open.lock().get(launch).cloned()
    }

    pub fn close(&self, launch: &Launch) {
        self.open.lock().remove(launch);
    }

    /// The project as it is on disk now.
    pub fn load(&self, loader: Loader, launch: &Launch) -> Result<Arc<Loaded>> {
        let visit = Visit { loader, look: Look::Everywhere, keep: Keep::IfConfigured, session: None };
        self.visit(launch, visit, |state| state.loaded())
    }

    /// `read` runs before any background work on the change can hold it up.
    pub fn visit<T>(
        &self,
        launch: &Launch,
        Visit { loader, look, keep, session }: Visit,
        read: impl FnOnce(&mut State) -> Result<T>,
    ) -> Result<T> {
        let project = self.project(launch);
        let mut state = project.state.lock();
        let touched = match state.watched_at {
            Some(count) if look == Look::WhereEventsWere && self.has_all_events() => project.touched_since(count),
            _ => None,
        };
        let reloaded = state.refresh_around(loader, launch, touched.as_deref());
        let (loaded, answer) = (state.loaded(), read(&mut state));
        let is_abandoned = reloaded && state.record.was_interrupted();
        drop(state);
        let Some(resident) = &self.resident else {
            return answer;
        };
        let is_wanted =
            !is_abandoned && loaded.as_ref().is_ok_and(|loaded| keep == Keep::Always || loaded.is_configured());
        let is_news = session.is_some() && !self.known.is_up_to_date(launch, session);
        if is_wanted {
            self.known.note_use(launch, session);
            // A visit that was abandoned may have closed it meanwhile.
            self.open.lock().entry(launch.clone()).or_insert_with(|| project.clone());
        } else if !self.known.contains(launch) {
            self.close(launch);
            return answer;
        }
        // The first state is recorded before the answer, or the user's next edit could pass for it.
        let is_first = project.recorded.try_lock().is_some_and(|recorded| recorded.is_none());
        if is_first {
            self.record(&project);
        }
        if reloaded || is_news || is_first {
            let _ = resident.tasks.send(Task::Reloaded(launch.clone()));
        }
        answer
    }

    /// Freshens a project without counting that as use. `None` if it is busy for longer than `patience`.
    pub fn peek<T>(&self, launch: &Launch, patience: Duration, read: impl FnOnce(&mut State) -> T) -> Option<T> {
        let project = self.project(launch);
        let mut state = project.state.try_lock_for(patience)?;
        if state.refresh(self.loader(), launch)
            && let Some(resident) = &self.resident
        {
            let _ = resident.tasks.send(Task::Reloaded(launch.clone()));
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
        let project = self.find(launch)?;
        let state = project.state.try_lock()?;
        let summary = state.cached_summary(preferences)?;
        let is_quiet = || state.watched_at == Some(project.events());
        (is_quiet() && self.has_all_events() && is_quiet()).then(|| summary.clone())
    }

    fn has_all_events(&self) -> bool {
        self.resident.as_ref().is_some_and(|resident| resident.watcher.catch_up())
    }

    /// Puts the project's state, as last read, into the history.
    pub fn record(&self, project: &Project) {
        let (Some(resident), launch) = (&self.resident, &project.launch) else {
            return;
        };
        let mut recorded = project.recorded.lock();
        let preferences = self.preferences(&self.config.last_valid(), launch, &Choices::default());
        let Some(current) = project.state.lock().snapshot(&preferences).map(Arc::new) else {
            return;
        };
        let earlier = recorded.replace(current.clone()).or_else(|| resident.store.snapshot(launch).map(Arc::new));
        let _ = resident.tasks.send(Task::Recorded(launch.clone(), current.clone()));
        let event = match &earlier {
            Some(earlier) if *earlier == current => return,
            Some(earlier) => history::between(earlier, &current),
            None => self.histories.read(launch).ok().and_then(|events| history::following(events.last(), &current)),
        };
        resident.store.set_snapshot(launch, Some(&current));
        if let Some(event) = event {
            if let Err(error) = self.histories.append(launch, event.clone()) {
                tracing::warn!("{error:#}");
            }
            let _ = resident.changes.send((launch.clone(), event));
        }
    }
}
