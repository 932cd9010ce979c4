//! Which folders each project wants watched, and which of them are.

use std::path::Path;

use ctxc_proto::request::Launch;
use rustc_hash::{FxHashMap, FxHashSet};

use super::folder::FolderWatch;
use super::subscription::Subscription;

#[derive(Default)]
pub(super) struct WatchTable {
    pub subscriptions: FxHashMap<Launch, Subscription>,
    pub active: FxHashSet<FolderWatch>,
}

/// What the backends must do to match the table.
#[derive(Default)]
pub(super) struct WatchChanges {
    pub removed: Vec<FolderWatch>,
    pub added: Vec<FolderWatch>,
}

impl WatchTable {
    /// Replaces or removes a project's subscription. No watch is added once `limit` are active.
    pub fn replace(&mut self, launch: &Launch, subscription: Option<Subscription>, limit: usize) -> WatchChanges {
        let mut changes = WatchChanges::default();
        let earlier = self.subscriptions.remove(launch);
        if let Some(subscription) = subscription {
            changes.added.extend(subscription.watches.difference(&self.active).cloned());
            self.subscriptions.insert(launch.clone(), subscription);
        }
        for watch in earlier.map(|earlier| earlier.watches).unwrap_or_default() {
            if !self.subscriptions.values().any(|other| other.watches.contains(&watch)) {
                self.active.remove(&watch);
                changes.removed.push(watch);
            }
        }
        changes.added.truncate(limit.saturating_sub(self.active.len()));
        self.active.extend(changes.added.iter().cloned());
        changes
    }

    /// Forgets the watches at or below a path that has been removed or renamed.
    pub fn deactivate_below(&mut self, path: &str) {
        // Comparing the strings first is only a shortcut.
        self.active.retain(|watch| !(watch.dir.starts_with(path) && Path::new(&*watch.dir).starts_with(path)));
    }
}
