//! One launch directory, kept fresh.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use ctxc_analysis::{Error, Loaded, Loader, Preferences, Record, Snapshot, Viewpoint};
use ctxc_proto::request::Launch;
use ctxc_proto::summary::Summary;
use parking_lot::Mutex;

pub struct Project {
    pub launch: Launch,
    /// File events so far that may concern it.
    events: AtomicU64,
    pub state: Mutex<State>,
    /// The last state that went into the history. Locked before `state`.
    pub recorded: Mutex<Option<Arc<Snapshot>>>,
}

#[derive(Default)]
pub struct State {
    pub record: Record,
    loaded: Option<Result<Arc<Loaded>, Error>>,
    summary: Option<(Preferences, Summary)>,
    /// Set when every recorded path is watched, to the event count at which the record last held.
    pub watched_at: Option<u64>,
    /// Counts loads.
    pub generation: u64,
}

impl Project {
    pub fn new(launch: Launch) -> Self {
        Self { launch, events: AtomicU64::new(0), state: Mutex::default(), recorded: Mutex::default() }
    }

    pub fn events(&self) -> u64 {
        self.events.load(Ordering::SeqCst)
    }

    pub fn note_event(&self) {
        self.events.fetch_add(1, Ordering::SeqCst);
    }
}

impl State {
    /// Looks at every recorded path, and loads again if any changed. Says whether it did.
    pub fn refresh(&mut self, loader: Loader, launch: &Launch) -> bool {
        if !self.record.revalidate(loader.fs) && self.loaded.is_some() {
            return false;
        }
        // Cleared first, so that a panic in loading leaves nothing stale behind.
        (self.loaded, self.summary, self.watched_at) = (None, None, None);
        self.generation += 1;
        self.loaded = Some(loader.load(launch, Viewpoint::Personal, &mut self.record).map(Arc::new));
        true
    }

    /// As of the last [`Self::refresh`].
    pub fn loaded(&self) -> anyhow::Result<Arc<Loaded>> {
        Ok(self.loaded.clone().ok_or_else(|| anyhow::anyhow!("the project has not been read yet"))??)
    }

    pub fn cached_summary(&self, preferences: &Preferences) -> Option<&Summary> {
        self.summary.as_ref().filter(|(cached_for, _)| cached_for == preferences).map(|(_, summary)| summary)
    }

    pub fn summary(&mut self, preferences: &Preferences) -> anyhow::Result<Summary> {
        if let Some(summary) = self.cached_summary(preferences) {
            return Ok(summary.clone());
        }
        let summary = self.loaded()?.assess(preferences).summary();
        self.summary = Some((preferences.clone(), summary.clone()));
        Ok(summary)
    }

    pub fn snapshot(&mut self, preferences: &Preferences) -> Option<Snapshot> {
        let snapshot = self.loaded().ok()?.assess(preferences).snapshot(&self.record);
        self.summary = Some((preferences.clone(), snapshot.summary.clone()));
        Some(snapshot)
    }
}
