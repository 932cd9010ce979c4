//! Watches the folders that hold recorded paths, never recursively.
//!
//! A project hands the [`Watcher`] a [`Subscription`]. Each file event that concerns the project then goes into its
//! [`EventLog`], and is reported as a [`WatchReport`].

mod backend;
mod cookie;
mod event_log;
mod folder;
mod handler;
mod mounts;
mod platform;
mod subscription;
mod table;

use std::path::PathBuf;
use std::sync::Arc;

use ctxc_proto::request::Launch;
use parking_lot::Mutex;

use self::backend::Backends;
use self::cookie::Cookie;
pub use self::event_log::EventLog;
use self::folder::FolderWatch;
use self::handler::{EventContext, EventHandler};
pub use self::handler::{OwnDirs, WatchReport};
use self::mounts::Mounts;
pub use self::subscription::Subscription;

pub struct Watcher {
    /// The backends are never called while the table is locked, since their threads need that lock.
    backends: Mutex<Backends>,
    mounts: Mutex<Mounts>,
    context: Arc<EventContext>,
}

impl Watcher {
    /// Starts watching. If the system offers no way to, every project has gaps and is polled.
    pub fn start(own_dirs: OwnDirs, report: impl Fn(WatchReport) + Send + Sync + 'static) -> Self {
        let always_watched: Vec<PathBuf> = if platform::WATCHES_OWN_FOLDERS {
            vec![own_dirs.run.clone(), own_dirs.socket.clone()]
        } else {
            Vec::new()
        };
        let context = Arc::new(EventContext {
            table: Mutex::default(),
            cookie: Cookie::new(&own_dirs.run),
            own_dirs,
            report: Box::new(report),
        });
        let backends = Backends::start(&always_watched, |depth| EventHandler { depth, context: context.clone() });
        let backends = backends.unwrap_or_else(|error| {
            tracing::warn!("cannot watch files, so polling: {error}");
            Backends::default()
        });
        Self { backends: Mutex::new(backends), mounts: Mutex::new(Mounts::open()), context }
    }

    /// Waits until the events of every earlier write have been logged. Returns false if that can't be known.
    pub fn catch_up(&self) -> bool {
        self.check_mounts();
        self.context.cookie.round_trip()
    }

    fn check_mounts(&self) {
        let mut mounts = self.mounts.lock();
        if mounts.refresh() {
            self.context.distrust_all_watches();
        }
    }

    /// The number of folders that are watched.
    pub fn count(&self) -> usize {
        self.context.table.lock().active.len()
    }

    /// Whether some of the project's folders have to be polled.
    pub fn has_gaps(&self, launch: &Launch) -> bool {
        self.check_mounts();
        let mounts = self.mounts.lock();
        let table = self.context.table.lock();
        let Some(subscription) = table.subscriptions.get(launch) else { return true };
        // A file that is itself a mount is written through another folder.
        !subscription.is_complete
            || !subscription.watches.is_subset(&table.active)
            || mounts.points().any(|point| subscription.reads(point))
    }

    /// Replaces what is watched for a project. At most `limit` folders are watched in all.
    pub fn subscribe(&self, launch: &Launch, mut subscription: Subscription, limit: Option<usize>) {
        // Folders that aren't worth watching may be on drives that hang, so they go before any lock is held for long.
        subscription.keep_only(|watch| self.is_active(watch) || platform::is_worth_watching(watch, launch));
        self.replace(launch, Some(subscription), limit.unwrap_or_else(platform::max_watches));
    }

    pub fn unsubscribe(&self, launch: &Launch) {
        self.replace(launch, None, 0);
    }

    fn is_active(&self, watch: &FolderWatch) -> bool {
        self.context.table.lock().active.contains(watch)
    }

    fn replace(&self, launch: &Launch, subscription: Option<Subscription>, limit: usize) {
        let mut backends = self.backends.lock();
        // The table changes first, so that an event which ends a new watch at once also removes its entry.
        let changes = self.context.table.lock().replace(launch, subscription, limit);
        let failed = backends.apply(&changes);
        if !failed.is_empty() {
            self.context.table.lock().active.retain(|watch| !failed.contains(watch));
        }
    }
}
