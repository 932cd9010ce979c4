//! Watches the folders that hold recorded paths, never recursively.

mod cookie;
mod folder;
mod mounts;
mod platform;
mod subscription;

use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};

use ctxc_proto::request::Launch;
use notify::event::ModifyKind;
use notify::{Event, EventKind, PathOp, RecommendedWatcher, Watcher as _};
use parking_lot::Mutex;
use rustc_hash::{FxHashMap, FxHashSet};

use self::cookie::Cookie;
use self::folder::{Depth, Watch};
use self::mounts::Mounts;
pub use self::subscription::Subscription;
use crate::workspace::task::Task;

#[derive(Default)]
struct Table {
    subscriptions: FxHashMap<Launch, Subscription>,
    active: FxHashSet<Watch>,
}

impl Table {
    /// Anything may have happened, to any watch.
    fn distrust_all(&mut self, tasks: &mpsc::Sender<Task>) {
        self.active.clear();
        for (launch, subscription) in &self.subscriptions {
            subscription.project.note_event(None);
            let _ = tasks.send(Task::Touched(launch.clone()));
        }
        let _ = tasks.send(Task::CheckOwnFiles);
    }
}

pub struct Watcher {
    /// By [`Depth`]. Never called while `table` is locked, which their threads need.
    backends: Mutex<Vec<RecommendedWatcher>>,
    table: Arc<Mutex<Table>>,
    cookie: Arc<Cookie>,
    mounts: Mutex<Mounts>,
    tasks: mpsc::Sender<Task>,
}

impl Watcher {
    /// With no way to watch, every project is polled. `own_dirs` hold the lock and the socket.
    pub fn start(own_dirs: [PathBuf; 2], tasks: &mpsc::Sender<Task>) -> Self {
        let (table, cookie) = (Arc::<Mutex<Table>>::default(), Arc::new(Cookie::new(&own_dirs[0])));
        let backend = |depth: Depth| {
            let handler = Handler {
                depth,
                table: table.clone(),
                cookie: cookie.clone(),
                tasks: tasks.clone(),
                own_dirs: own_dirs.clone(),
            };
            let mut backend =
                RecommendedWatcher::new(handler, notify::Config::default().with_event_kinds(depth.mask()))?;
            if platform::WATCHES_OWN_FOLDERS {
                own_dirs.iter().try_for_each(|dir| backend.watch(dir, notify::RecursiveMode::NonRecursive))?;
            }
            Ok::<_, notify::Error>(backend)
        };
        let backends = Depth::BOTH.into_iter().map(backend).collect::<Result<_, _>>();
        let backends =
            backends.inspect_err(|error| tracing::warn!("cannot watch files, so polling: {error}")).unwrap_or_default();
        Self { backends: Mutex::new(backends), table, cookie, mounts: Mutex::new(Mounts::open()), tasks: tasks.clone() }
    }

    /// Waits until the events of every earlier write have been counted. False if that can't be known.
    pub fn catch_up(&self) -> bool {
        self.note_mounts();
        self.cookie.round_trip()
    }

    fn note_mounts(&self) {
        let mut mounts = self.mounts.lock();
        if mounts.refresh() {
            self.table.lock().distrust_all(&self.tasks);
        }
    }

    pub fn count(&self) -> usize {
        self.table.lock().active.len()
    }

    /// Whether some of the project's folders have to be polled.
    pub fn has_gaps(&self, launch: &Launch) -> bool {
        self.note_mounts();
        let (mounts, table) = (self.mounts.lock(), self.table.lock());
        table.subscriptions.get(launch).is_none_or(|subscription| {
            // A file that is itself a mount is written through another folder.
            !subscription.is_complete
                || !subscription.watches.is_subset(&table.active)
                || mounts.points().any(|point| subscription.reads(point))
        })
    }

    /// Replaces what is watched for a project.
    pub fn subscribe(&self, launch: &Launch, mut subscription: Option<Subscription>, limit: Option<usize>) {
        if let Some(subscription) = &mut subscription {
            // Before any lock is taken, and before the backends see them: these are the drives that hang.
            let is_active = |watch: &Watch| self.table.lock().active.contains(watch);
            subscription.keep_only(|watch| is_active(watch) || platform::is_worth_watching(watch, launch));
        }
        let mut backends = self.backends.lock();
        let mut table = self.table.lock();
        let Table { subscriptions, active } = &mut *table;
        let earlier = subscriptions.remove(launch);
        let missing: Vec<_> =
            subscription.iter().flat_map(|new| &new.watches).filter(|watch| !active.contains(watch)).cloned().collect();
        subscriptions.extend(subscription.map(|new| (launch.clone(), new)));
        let is_unwanted = |watch: &Watch| subscriptions.values().all(|other| !other.watches.contains(watch));
        let unwanted: Vec<_> = earlier.into_iter().flat_map(|old| old.watches).filter(is_unwanted).collect();
        unwanted.iter().for_each(|watch| _ = active.remove(watch));
        let room = limit.unwrap_or_else(platform::max_watches).saturating_sub(active.len());
        let added = &missing[..missing.len().min(room)];
        // Entered first, so that an event which ends a watch at once also removes its entry.
        active.extend(added.iter().cloned());
        drop(table);

        let failed = Self::update_backends(&mut backends, &unwanted, added);
        if !failed.is_empty() {
            self.table.lock().active.retain(|watch| !failed.contains(watch));
        }
    }

    /// Returns the watches that could not be added.
    fn update_backends(backends: &mut [RecommendedWatcher], unwanted: &[Watch], added: &[Watch]) -> FxHashSet<Watch> {
        if backends.is_empty() {
            return added.iter().cloned().collect();
        }
        let mut failed = FxHashSet::default();
        for (backend, depth) in backends.iter_mut().zip(Depth::BOTH) {
            let dirs = |watches: &[Watch]| {
                watches
                    .iter()
                    .filter(|watch| watch.0 == depth)
                    .map(|watch| PathBuf::from(&*watch.1))
                    .collect::<Vec<_>>()
            };
            let added = dirs(added);
            // The backend may still hold a path for a folder that has since been moved away.
            let held: FxHashSet<_> = if added.is_empty() {
                FxHashSet::default()
            } else {
                backend.watched_paths().into_iter().flatten().map(|watched| watched.path).collect()
            };
            let stale = dirs(unwanted).into_iter().chain(added.iter().filter(|dir| held.contains(*dir)).cloned());
            let mut operations: Vec<_> =
                stale.map(PathOp::unwatch).chain(added.iter().map(PathOp::watch_non_recursive)).collect();
            while !operations.is_empty() {
                let Err(error) = backend.update_paths(operations) else { break };
                let is_full = matches!(error.source.kind, notify::ErrorKind::MaxFilesWatch);
                let (skipped, remaining) = if is_full || error.origin.is_none() {
                    (error.remaining, Vec::new())
                } else {
                    (Vec::new(), error.remaining)
                };
                let lost =
                    error.origin.iter().chain(&skipped).filter(|operation| matches!(operation, PathOp::Watch(..)));
                failed.extend(lost.map(|operation| (depth, operation.as_path().to_string_lossy().into())));
                operations = remaining;
            }
        }
        failed
    }
}

struct Handler {
    depth: Depth,
    table: Arc<Mutex<Table>>,
    cookie: Arc<Cookie>,
    tasks: mpsc::Sender<Task>,
    own_dirs: [PathBuf; 2],
}

impl notify::EventHandler for Handler {
    fn handle_event(&mut self, event: notify::Result<Event>) {
        match event {
            Ok(event) if !event.need_rescan() => event.paths.iter().for_each(|path| self.on_change(event.kind, path)),
            _ => self.on_overflow(),
        }
    }
}

impl Handler {
    fn on_change(&self, kind: EventKind, path: &Path) {
        if self.cookie.receive(self.depth as usize, path) {
            return;
        }
        let is_gone = matches!(kind, EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_)));
        if is_gone && self.own_dirs.iter().any(|dir| path.starts_with(dir) || dir.starts_with(path)) {
            let _ = self.tasks.send(Task::CheckOwnFiles);
        }
        let path = path.to_string_lossy();
        let mut table = self.table.lock();
        let concerned: Vec<_> = table
            .subscriptions
            .values()
            .filter(|subscription| subscription.is_concerned(kind, &path))
            .map(|subscription| subscription.project.clone())
            .collect();
        if is_gone && !concerned.is_empty() {
            table.active.retain(|(_, dir)| !(dir.starts_with(&*path) && Path::new(&**dir).starts_with(&*path)));
        }
        for project in concerned {
            project.note_event(Some(&path));
            let _ = self.tasks.send(Task::Touched(project.launch.clone()));
        }
    }

    fn on_overflow(&self) {
        tracing::info!("file events were lost, so looking at everything again");
        self.table.lock().distrust_all(&self.tasks);
    }
}
