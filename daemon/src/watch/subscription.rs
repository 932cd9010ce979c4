use std::sync::Arc;

use camino::Utf8Path;
use ctxc_analysis::{Interest, Record};
use notify::EventKind;
use notify::event::ModifyKind;
use rustc_hash::{FxHashMap, FxHashSet};

use super::folder::{Depth, Watch};
use crate::workspace::project::Project;

/// What one project needs to hear about.
pub struct Subscription {
    pub(super) project: Arc<Project>,
    pub(super) watches: FxHashSet<Watch>,
    /// False when some folders were left to polling.
    pub(super) is_complete: bool,
    interests: FxHashMap<Arc<str>, Interest>,
}

impl Subscription {
    /// Each path is watched through its folder, which also catches a save by rename.
    pub fn new(project: Arc<Project>, record: &Record) -> Self {
        let interests: FxHashMap<_, _> = record.interests().map(|(path, interest)| (path.clone(), interest)).collect();
        let mut depths = FxHashMap::<&str, Depth>::default();
        for (path, &interest) in &interests {
            let depth = depths.entry(parent(path)).or_insert(Depth::Names);
            match interest {
                Interest::Bytes => *depth = Depth::Contents,
                Interest::Entries => _ = depths.entry(path).or_insert(Depth::Names),
                Interest::Existence => {}
            }
        }
        let shared = |dir: &str| interests.get_key_value(dir).map_or_else(|| dir.into(), |(dir, _)| dir.clone());
        let watches = depths.into_iter().map(|(dir, depth)| (depth, shared(dir))).collect();
        Self { project, watches, is_complete: true, interests }
    }

    pub(super) fn keep_only(&mut self, is_kept: impl Fn(&Watch) -> bool) {
        let wanted = self.watches.len();
        self.watches.retain(is_kept);
        self.is_complete = self.watches.len() == wanted;
    }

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
