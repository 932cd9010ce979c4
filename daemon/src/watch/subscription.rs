//! What one project needs to hear about.

use std::sync::Arc;

use camino::Utf8Path;
use ctxc_analysis::{Interest, Record};
use notify::EventKind;
use notify::event::ModifyKind;
use rustc_hash::{FxHashMap, FxHashSet};

use super::event_log::EventLog;
use super::folder::{FolderWatch, WatchDepth};

pub struct Subscription {
    pub(super) events: Arc<EventLog>,
    pub(super) watches: FxHashSet<FolderWatch>,
    /// This is false when some folders were left to polling.
    pub(super) is_complete: bool,
    interests: FxHashMap<Arc<str>, Interest>,
}

impl Subscription {
    /// Each recorded path is watched through its folder, which also catches a save by rename.
    pub fn new(events: Arc<EventLog>, record: &Record) -> Self {
        let interests: FxHashMap<_, _> = record.interests().map(|(path, interest)| (path.clone(), interest)).collect();
        let mut depths = FxHashMap::<&str, WatchDepth>::default();
        for (path, &interest) in &interests {
            let depth = depths.entry(parent(path)).or_insert(WatchDepth::Names);
            match interest {
                Interest::Bytes => *depth = WatchDepth::Contents,
                Interest::Entries => _ = depths.entry(path).or_insert(WatchDepth::Names),
                Interest::Existence => {}
            }
        }
        let mut watches = FxHashSet::default();
        for (dir, depth) in depths {
            // Sharing the record's string saves memory.
            let dir = match interests.get_key_value(dir) {
                Some((recorded, _)) => recorded.clone(),
                None => dir.into(),
            };
            watches.insert(FolderWatch { depth, dir });
        }
        Self { events, watches, is_complete: true, interests }
    }

    pub(super) fn keep_only(&mut self, is_kept: impl Fn(&FolderWatch) -> bool) {
        let wanted = self.watches.len();
        self.watches.retain(is_kept);
        self.is_complete = self.watches.len() == wanted;
    }

    /// Whether the project's answer depends on the bytes of the file.
    pub(super) fn reads(&self, path: &str) -> bool {
        self.interests.get(path) == Some(&Interest::Bytes)
    }

    pub(super) fn is_concerned(&self, kind: EventKind, path: &str) -> bool {
        match kind {
            EventKind::Access(_) => false,
            EventKind::Modify(ModifyKind::Data(_)) => self.reads(path),
            EventKind::Modify(ModifyKind::Metadata(_)) => self.interests.contains_key(path),
            _ => self.interests.contains_key(path) || self.interests.get(parent(path)) == Some(&Interest::Entries),
        }
    }
}

fn parent(path: &str) -> &str {
    Utf8Path::new(path).parent().map_or(path, Utf8Path::as_str)
}
