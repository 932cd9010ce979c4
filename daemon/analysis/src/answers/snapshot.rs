//! A project's state at one moment, kept to explain the next.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use camino::Utf8Path;
use ctxc_project::fs::{FileSystem, Record, Stat};
use ctxc_project::load::Loaded;
use ctxc_project::load::plugins::Plugin;
use ctxc_proto::context::Load;
use ctxc_proto::history::{Change, FileChange, PluginChange, PluginEvent, delta};
use ctxc_proto::report::Finding;
use ctxc_proto::summary::Summary;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::context::package_entries;
use crate::assessment::Assessment;
use crate::probes::packages::Packages;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    pub summary: Summary,
    files: BTreeMap<String, FileState>,
    /// By id. Their files are not among the others.
    plugins: BTreeMap<String, PluginState>,
    /// What is broken or dangerous. `None` in one that an older release stored.
    #[serde(default)]
    pub(crate) faults: Option<Vec<Finding>>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
struct FileState {
    hash: u64,
    always: usize,
    ondemand: usize,
    /// False for settings and the like, which change all the time to no effect.
    is_entry: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
struct PluginState {
    version: Option<String>,
    is_dropped: bool,
    /// All its files as one.
    files: FileState,
}

impl Assessment<'_> {
    pub fn snapshot(&self, record: &Record) -> Snapshot {
        let mut hashes: FxHashMap<_, _> = record.content_hashes().map(|(path, hash)| (path, hash as u64)).collect();
        let mut files = BTreeMap::<String, FileState>::new();
        let loaded = self.counted.loaded;
        let mut plugins = installed_plugins(loaded);
        for entry in &self.counted.entries {
            let Some(file) = entry.file else { continue };
            let hash = hashes.remove(file.real.as_str()).unwrap_or_default();
            let state = match entry.plugin.and_then(|plugin| plugins.get_mut(&plugin.id)) {
                Some(plugin) => &mut plugin.files,
                None => files.entry(file.path.to_string()).or_default(),
            };
            (state.hash, state.is_entry) = (state.hash.wrapping_add(hash), true);
            match entry.load {
                Load::Always => state.always += self.counted.count(entry.tokens),
                Load::OnDemand => state.ondemand += self.counted.count(entry.tokens),
                Load::Never => {}
            }
        }
        if loaded.published.exists {
            for (file, ..) in self.judged().markdown_files() {
                let state = |hash| (file.path.to_string(), FileState { hash, is_entry: true, ..FileState::default() });
                files.extend(hashes.remove(file.real.as_str()).map(state));
            }
        }
        // Claude Code rewrites its own files all day; they are never the news.
        let roots = loaded.plugins.enabled.iter().filter_map(|plugin| plugin.root.as_ref()).chain(&loaded.plugins.dir);
        let roots: Vec<_> = roots.map(|root| &root.real).filter(|root| **root != loaded.site.dir.real).collect();
        let is_claude_codes = |path: &str| {
            path.ends_with(".claude.json") || roots.iter().any(|root| Utf8Path::new(path).starts_with(root))
        };
        let others = hashes.into_iter().filter(|(path, _)| !is_claude_codes(path));
        files.extend(others.map(|(path, hash)| (path.to_owned(), FileState { hash, ..FileState::default() })));
        Snapshot { summary: self.summary(), files, plugins, faults: Some(self.faults(&Packages::default())) }
    }

    /// Their files count as on demand.
    pub(crate) fn snapshot_with(&self, record: &Record, packages: &Packages) -> Snapshot {
        let mut snapshot = self.snapshot(record);
        for package in &packages.loaded.all {
            let mut files = BTreeMap::<String, FileState>::new();
            for entry in package_entries(self.counted.loaded, package) {
                let Some(file) = entry.file else { continue };
                let hash = packages.hashes.get(file.real.as_str()).copied().unwrap_or_default();
                let state = files.entry(file.path.to_string()).or_insert(FileState {
                    hash,
                    is_entry: true,
                    ..FileState::default()
                });
                state.ondemand += if entry.load == Load::Never { 0 } else { self.counted.count(entry.tokens) };
            }
            files.retain(|path, _| snapshot.files.get(path).is_none_or(|known| !known.is_entry));
            snapshot.files.extend(files);
        }
        snapshot
    }
}

fn installed_plugins(loaded: &Loaded) -> BTreeMap<String, PluginState> {
    let installed = loaded.plugins.enabled.iter().filter(|plugin| plugin.root.is_some());
    let state = |plugin: &Plugin| PluginState {
        version: plugin.version.clone(),
        is_dropped: plugin.dropped.is_some(),
        files: FileState::default(),
    };
    installed.map(|plugin| (plugin.name.id.clone(), state(plugin))).collect()
}

impl Snapshot {
    /// For storing. A finding's words can quote a hook's arguments, and its fingerprint is enough to know it again.
    pub fn without_quotes(&self) -> Self {
        let mut stored = self.clone();
        for fault in stored.faults.iter_mut().flatten() {
            fault.message.clear();
            fault.fix.clear();
            fault.names.clear();
        }
        stored
    }

    /// Whether the same file would get the same count in both.
    pub fn is_counted_like(&self, other: &Self) -> bool {
        self.has_model_like(other) && self.summary.claude_code_version == other.summary.claude_code_version
    }

    /// Whether their models have the same tokenizer and window.
    pub fn has_model_like(&self, other: &Self) -> bool {
        self.summary.estimated == other.summary.estimated && self.summary.window == other.summary.window
    }

    /// The silent failures that the other lacks. A file that was only renamed brings none.
    pub fn broken_beyond(&self, other: &Self) -> Vec<&Finding> {
        let (Some(own), Some(others)) = (&self.faults, &other.faults) else { return Vec::new() };
        let hash = |snapshot: &Self, fault: &Finding| Some(snapshot.files.get(fault.location.path.as_str())?.hash);
        let known: FxHashSet<_> = others.iter().map(|fault| &fault.fingerprint).collect();
        let left_behind = others.iter().filter(|fault| hash(self, fault).is_none());
        let moved: FxHashSet<_> = left_behind.filter_map(|fault| Some((&fault.rule, hash(other, fault)?))).collect();
        let has_moved = |fault: &Finding| hash(self, fault).is_some_and(|hash| moved.contains(&(&fault.rule, hash)));
        own.iter()
            .filter(|fault| fault.is_broken() && !known.contains(&fault.fingerprint) && !has_moved(fault))
            .collect()
    }

    /// Plugins that changed themselves come first, each group by the size of its effect.
    pub fn plugin_changes_since(&self, earlier: &Self) -> Vec<PluginChange> {
        let ids: BTreeSet<_> = self.plugins.keys().chain(earlier.plugins.keys()).collect();
        let changes = ids.into_iter().filter_map(|id| {
            let (before, after) = (earlier.plugins.get(id), self.plugins.get(id));
            let change = match (before, after) {
                _ if before == after => return None,
                (_, None) => PluginEvent::Disabled,
                (_, Some(after)) if after.is_dropped => PluginEvent::Dropped,
                (None, _) => PluginEvent::Enabled,
                (Some(before), Some(after)) if before.is_dropped && before.version == after.version => {
                    PluginEvent::Enabled
                }
                (Some(before), Some(after))
                    if (&before.version, before.files.hash) != (&after.version, after.files.hash) =>
                {
                    PluginEvent::Updated
                }
                _ => PluginEvent::Affected,
            };
            let [old, new] = [before, after].map(|state| state.map(|state| state.files).unwrap_or_default());
            Some(PluginChange {
                plugin: id.clone(),
                change,
                version: after
                    .and_then(|state| state.version.clone())
                    .filter(|version| before.is_none_or(|old| old.version.as_ref() != Some(version))),
                always_delta: delta(old.always, new.always),
                ondemand_delta: delta(old.ondemand, new.ondemand),
            })
        });
        let mut changes: Vec<_> = changes.collect();
        changes.sort_by_key(|plugin| (plugin.change == PluginEvent::Affected, Reverse(plugin.always_delta.abs())));
        changes
    }

    /// Files whose content changed come first, each group by the size of its effect.
    pub fn changes_since(&self, earlier: &Self, fs: &dyn FileSystem) -> Vec<FileChange> {
        // Settings are named only when nothing says it better.
        let plugins = self.plugin_changes_since(earlier);
        let has_broken_or_mended = !self.broken_beyond(earlier).is_empty() || !earlier.broken_beyond(self).is_empty();
        let totals_moved = (self.summary.totals != earlier.summary.totals || has_broken_or_mended)
            && plugins.iter().all(|plugin| plugin.change == PluginEvent::Affected);
        let paths: BTreeSet<_> = self.files.keys().chain(earlier.files.keys()).collect();
        let changes = paths.into_iter().filter_map(|path| {
            let (before, after) = (earlier.files.get(path), self.files.get(path));
            let change = match (before, after) {
                _ if before == after => return None,
                (None, _) => Change::Added,
                // A file whose import has ended is still there.
                (_, None) if matches!(fs.stat(path.as_ref()), Stat::File { .. }) => Change::Affected,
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
