//! One launch directory that the process has open.

use std::io::ErrorKind;
use std::sync::Arc;

use camino::Utf8Path;
use ctxc_analysis::{Baseline, PackageCache, Snapshot};
use ctxc_proto::request::Launch;
use parking_lot::Mutex;

use super::state::ProjectState;
use crate::watch::EventLog;

pub struct OpenProject {
    pub launch: Launch,
    pub(super) events: Arc<EventLog>,
    pub(super) state: Mutex<ProjectState>,
    /// What is below the launch directory. That is not watched, and no prompt waits for it.
    pub packages: Mutex<PackageCache>,
    /// The last snapshot that went into the history. Lock this before `state`, never after it.
    pub(super) recorded: Mutex<Option<Arc<Snapshot>>>,
    /// The project before its last change, for a hook that isn't told how the edited file was.
    pub(super) before_last_change: Mutex<Option<Baseline>>,
    /// The id of the last edit that a hook asked about.
    last_edit_id: Mutex<Option<String>>,
}

impl OpenProject {
    pub(super) fn new(launch: Launch) -> Self {
        Self {
            launch,
            events: Arc::default(),
            state: Mutex::default(),
            packages: Mutex::default(),
            recorded: Mutex::default(),
            before_last_change: Mutex::default(),
            last_edit_id: Mutex::default(),
        }
    }

    /// Notes that a hook asks about an edit, and returns whether the hook before it asked about the same one.
    pub fn is_repeated_edit(&self, id: &str) -> bool {
        self.last_edit_id.lock().replace(id.to_owned()).is_some_and(|last| last == id)
    }
}

/// Whether a project's folder is known to be gone. A folder that can't be looked at may well be there.
pub fn is_gone(dir: &Utf8Path) -> bool {
    match dir.metadata() {
        Ok(found) => !found.is_dir(),
        Err(error) => matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory),
    }
}
