//! The parts that a daemon has, and a single run over pipes doesn't.

use std::sync::{Arc, mpsc};

use ctxc_proto::history::Event;
use ctxc_proto::request::Launch;
use tokio::sync::broadcast;

use crate::store::cache::Store;
use crate::watch::Watcher;
use crate::workspace::task::Task;

pub struct Background {
    pub store: Arc<Store>,
    pub watcher: Watcher,
    /// To the monitor.
    pub tasks: mpsc::Sender<Task>,
    /// To every `ctxc watch`.
    pub changes: broadcast::Sender<(Launch, Event)>,
}
