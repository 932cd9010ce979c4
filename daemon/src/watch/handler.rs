//! Passes each file event on to the projects that it concerns. This runs on the backends' threads.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use ctxc_proto::request::Launch;
use notify::event::ModifyKind;
use notify::{Event, EventKind};
use parking_lot::Mutex;

use super::cookie::Cookie;
use super::folder::WatchDepth;
use super::table::WatchTable;

/// What the watcher tells its owner.
pub enum WatchReport {
    /// The project's event log has a new event.
    Touched(Launch),
    /// The daemon's lock or socket may have been removed.
    OwnFilesTouched,
}

/// The folders of the daemon's own files, which are usually one and the same.
pub struct OwnDirs {
    /// The folder of the lock, where the cookie goes too.
    pub run: PathBuf,
    pub socket: PathBuf,
}

impl OwnDirs {
    /// Whether the path is in one of the folders, or above one.
    fn overlap(&self, path: &Path) -> bool {
        [&self.run, &self.socket].into_iter().any(|dir| path.starts_with(dir) || dir.starts_with(path))
    }
}

/// What the watcher shares with its handlers.
pub(super) struct EventContext {
    pub table: Mutex<WatchTable>,
    pub cookie: Cookie,
    pub own_dirs: OwnDirs,
    pub report: Box<dyn Fn(WatchReport) + Send + Sync>,
}

impl EventContext {
    /// Has every project looked at and watched afresh, since anything may have happened to any watch.
    pub fn distrust_all_watches(&self) {
        let mut table = self.table.lock();
        table.active.clear();
        for (launch, subscription) in &table.subscriptions {
            subscription.events.note_unknown_change();
            (self.report)(WatchReport::Touched(launch.clone()));
        }
        (self.report)(WatchReport::OwnFilesTouched);
    }

    fn on_change(&self, kind: EventKind, path: &Path) {
        let is_gone = matches!(kind, EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_)));
        if is_gone && self.own_dirs.overlap(path) {
            (self.report)(WatchReport::OwnFilesTouched);
        }
        let path = path.to_string_lossy();
        let mut table = self.table.lock();
        let mut concerns_a_project = false;
        for (launch, subscription) in &table.subscriptions {
            if subscription.is_concerned(kind, &path) {
                concerns_a_project = true;
                subscription.events.note_change(&path);
                (self.report)(WatchReport::Touched(launch.clone()));
            }
        }
        if is_gone && concerns_a_project {
            table.deactivate_below(&path);
        }
    }
}

/// Receives the events of one backend.
pub(super) struct EventHandler {
    pub depth: WatchDepth,
    pub context: Arc<EventContext>,
}

impl notify::EventHandler for EventHandler {
    fn handle_event(&mut self, event: notify::Result<Event>) {
        match event {
            Ok(event) if !event.need_rescan() => {
                for path in &event.paths {
                    if !self.context.cookie.receive(self.depth, path) {
                        self.context.on_change(event.kind, path);
                    }
                }
            }
            _ => {
                tracing::info!("file events were lost, so looking at everything again");
                self.context.distrust_all_watches();
            }
        }
    }
}
