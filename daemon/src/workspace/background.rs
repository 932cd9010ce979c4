//! The parts that a daemon has, and a single run over pipes doesn't.

use std::sync::{Arc, mpsc};

use ctxc_proto::history::Event;
use ctxc_proto::request::Launch;
use tokio::sync::broadcast;

use super::task::MonitorTask;
use crate::store::cache::SledStore;
use crate::watch::{OwnDirs, Watcher};

/// A `ctxc watch` that falls behind by more events than this misses some.
const EVENT_BACKLOG: usize = 256;

pub struct Background {
    pub store: Arc<SledStore>,
    pub watcher: Watcher,
    pub(super) tasks: mpsc::Sender<MonitorTask>,
    /// Carries each new history event to every `ctxc watch`.
    pub changes: broadcast::Sender<(Launch, Event)>,
}

impl Background {
    /// Starts the watcher, which reports to the monitor through `tasks`.
    pub fn start(store: Arc<SledStore>, own_dirs: OwnDirs, tasks: mpsc::Sender<MonitorTask>) -> Self {
        let watcher_tasks = tasks.clone();
        let watcher = Watcher::start(own_dirs, move |report| {
            let _ = watcher_tasks.send(MonitorTask::Watched(report));
        });
        Self { store, watcher, tasks, changes: broadcast::Sender::new(EVENT_BACKLOG) }
    }
}
