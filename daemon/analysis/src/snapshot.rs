//! A project's state at one moment, kept to explain the next.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use ctxc_proto::context::Load;
use ctxc_proto::history::{Change, FileChange, delta};
use ctxc_proto::summary::Summary;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::assessment::Assessment;
use crate::fs::Record;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    pub summary: Summary,
    files: BTreeMap<String, FileState>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
struct FileState {
    hash: u64,
    always: usize,
    ondemand: usize,
    /// False for settings and the like, which change all the time to no effect.
    is_entry: bool,
}

impl Assessment<'_> {
    pub fn snapshot(&self, record: &Record) -> Snapshot {
        let mut hashes: FxHashMap<_, _> = record.content_hashes().map(|(path, hash)| (path, hash as u64)).collect();
        let mut files = BTreeMap::<String, FileState>::new();
        for entry in &self.counted.entries {
            let Some(file) = entry.file else { continue };
            let hash = hashes.remove(file.real.as_str()).unwrap_or_default();
            let state = files.entry(file.path.to_string()).or_insert(FileState {
                hash,
                is_entry: true,
                ..FileState::default()
            });
            match entry.load {
                Load::Always => state.always += self.counted.count(entry.tokens),
                Load::OnDemand => state.ondemand += self.counted.count(entry.tokens),
                Load::Never => {}
            }
        }
        // Claude Code rewrites its own state file all day; it is never the news.
        let others = hashes.into_iter().filter(|(path, _)| !path.ends_with(".claude.json"));
        files.extend(others.map(|(path, hash)| (path.to_owned(), FileState { hash, ..FileState::default() })));
        Snapshot { summary: self.summary(), files }
    }
}

impl Snapshot {
    /// Whether the same file would get the same count in both.
    pub fn is_counted_like(&self, other: &Self) -> bool {
        let counting = |summary: &Summary| (summary.estimated, summary.window);
        counting(&self.summary) == counting(&other.summary)
    }

    /// Files whose content changed come first, each group by the size of its effect.
    pub fn changes_since(&self, earlier: &Self) -> Vec<FileChange> {
        let totals_moved = self.summary.totals != earlier.summary.totals;
        let paths: BTreeSet<_> = self.files.keys().chain(earlier.files.keys()).collect();
        let changes = paths.into_iter().filter_map(|path| {
            let (before, after) = (earlier.files.get(path), self.files.get(path));
            let change = match (before, after) {
                _ if before == after => return None,
                (None, _) => Change::Added,
                (_, None) => Change::Removed,
                (Some(before), Some(after)) if before.hash != after.hash => Change::Edited,
                _ => Change::Affected,
            };
            let (before, after) = (before.copied().unwrap_or_default(), after.copied().unwrap_or_default());
            (before.is_entry || after.is_entry || totals_moved).then(|| FileChange {
                path: path.into(),
                change,
                always_delta: delta(before.always, after.always),
                ondemand_delta: delta(before.ondemand, after.ondemand),
            })
        });
        let mut changes: Vec<_> = changes.collect();
        changes.sort_by_key(|file| {
            (file.change == Change::Affected, Reverse((file.always_delta.abs(), file.ondemand_delta.abs())))
        });
        changes
    }
}
