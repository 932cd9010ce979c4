//! The `notify` crate's watchers. Each has a single event mask, so there is one for each [`WatchDepth`].

use std::path::PathBuf;

use notify::{PathOp, RecommendedWatcher, RecursiveMode, Watcher as _};
use rustc_hash::FxHashSet;

use super::folder::{FolderWatch, WatchDepth};
use super::table::WatchChanges;

/// The default has no backend, and fails to add any watch.
#[derive(Default)]
pub(super) struct Backends(Vec<Backend>);

struct Backend {
    depth: WatchDepth,
    watcher: RecommendedWatcher,
}

impl Backends {
    pub fn start<H: notify::EventHandler>(
        always_watched: &[PathBuf],
        handler: impl Fn(WatchDepth) -> H,
    ) -> notify::Result<Self> {
        let mut backends = Vec::new();
        for depth in [WatchDepth::Names, WatchDepth::Contents] {
            let config = notify::Config::default().with_event_kinds(depth.mask());
            let mut watcher = RecommendedWatcher::new(handler(depth), config)?;
            for dir in always_watched {
                watcher.watch(dir, RecursiveMode::NonRecursive)?;
            }
            backends.push(Backend { depth, watcher });
        }
        Ok(Self(backends))
    }

    /// Returns the watches that could not be added.
    pub fn apply(&mut self, changes: &WatchChanges) -> FxHashSet<FolderWatch> {
        if self.0.is_empty() {
            return changes.added.iter().cloned().collect();
        }
        let mut failed = FxHashSet::default();
        for backend in &mut self.0 {
            let operations = backend.operations(changes);
            failed.extend(backend.run(operations));
        }
        failed
    }
}

impl Backend {
    fn operations(&self, changes: &WatchChanges) -> Vec<PathOp> {
        let mut operations: Vec<_> = self.own_dirs(&changes.removed).into_iter().map(PathOp::unwatch).collect();
        let added = self.own_dirs(&changes.added);
        if added.is_empty() {
            return operations;
        }
        // The backend may still hold a path for a folder that has since been moved away.
        let watched = self.watcher.watched_paths().unwrap_or_default();
        let held: FxHashSet<_> = watched.into_iter().map(|watched| watched.path).collect();
        operations.extend(added.iter().filter(|dir| held.contains(*dir)).map(PathOp::unwatch));
        operations.extend(added.iter().map(PathOp::watch_non_recursive));
        operations
    }

    /// The folders of the watches that have this backend's depth.
    fn own_dirs(&self, watches: &[FolderWatch]) -> Vec<PathBuf> {
        watches.iter().filter(|watch| watch.depth == self.depth).map(|watch| PathBuf::from(&*watch.dir)).collect()
    }

    /// Carries on after an operation that fails, unless the rest would fail too. Returns the watches that are missing.
    fn run(&mut self, mut operations: Vec<PathOp>) -> Vec<FolderWatch> {
        let mut failed = Vec::new();
        while !operations.is_empty() {
            let Err(error) = self.watcher.update_paths(operations) else { break };
            let is_full = matches!(error.source.kind, notify::ErrorKind::MaxFilesWatch);
            let is_hopeless = is_full || error.origin.is_none();
            failed.extend(error.origin);
            if is_hopeless {
                failed.extend(error.remaining);
                break;
            }
            operations = error.remaining;
        }
        failed
            .iter()
            .filter(|operation| matches!(operation, PathOp::Watch(..)))
            .map(|operation| FolderWatch { depth: self.depth, dir: operation.as_path().to_string_lossy().into() })
            .collect()
    }
}
