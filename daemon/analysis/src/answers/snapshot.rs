//! A project's state at one moment, kept to explain the next.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use camino::Utf8Path;
use ctxc_project::fs::{FileSystem, Record, Stat};
use ctxc_project::load::Loaded;
use ctxc_proto::context::Load;
use ctxc_proto::history::{Change, FileChange, PluginChange, PluginEvent, delta};
use ctxc_proto::report::WordedFinding;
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
    /// The installed plugins by id. Their files are not among `files`.
    plugins: BTreeMap<String, PluginState>,
    /// What is broken or dangerous.
    pub(crate) faults: Vec<WordedFinding>,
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
    /// All the plugin's files, summed up as one.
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
                if let Some(hash) = hashes.remove(file.real.as_str()) {
                    files.insert(file.path.to_string(), FileState { hash, is_entry: true, ..FileState::default() });
                }
            }
        }
        // Claude Code rewrites its own files all day; they are never the news.
        let roots = loaded.plugins.enabled.iter().filter_map(|plugin| plugin.root.as_ref()).chain(&loaded.plugins.dir);
        let roots: Vec<_> = roots.map(|root| &root.real).filter(|root| **root != loaded.site.dir.real).collect();
        for (path, hash) in hashes {
            if !path.ends_with(".claude.json") && !roots.iter().any(|root| Utf8Path::new(path).starts_with(root)) {
                files.insert(path.to_owned(), FileState { hash, ..FileState::default() });
            }
        }
        Snapshot { summary: self.summary(), files, plugins, faults: self.faults(&Packages::default()) }
    }

    /// A snapshot that also has the packages' files, which count as on demand.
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
    let mut states = BTreeMap::new();
    for plugin in loaded.plugins.enabled.iter().filter(|plugin| plugin.root.is_some()) {
        let version = plugin.version.clone();
        let state = PluginState { version, is_dropped: plugin.dropped.is_some(), files: FileState::default() };
        states.insert(plugin.name.id.clone(), state);
    }
    states
}

impl Snapshot {
    /// The snapshot as it may be stored. A finding's words can quote a hook's arguments, and its fingerprint is enough to know it again.
    pub fn without_quotes(&self) -> Self {
        let mut stored = self.clone();
        for fault in &mut stored.faults {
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
    pub fn broken_beyond(&self, other: &Self) -> Vec<&WordedFinding> {
        let known: FxHashSet<_> = other.faults.iter().map(|fault| &fault.fingerprint).collect();
        // The faults of the other's files that this one lacks, by their rule and the file's content.
        let mut left_behind = FxHashSet::default();
        for fault in other.faults.iter().filter(|fault| self.hash_of_file_with(fault).is_none()) {
            left_behind.extend(other.hash_of_file_with(fault).map(|hash| (&fault.rule, hash)));
        }
        let mut broken = Vec::new();
        for fault in self.faults.iter().filter(|fault| fault.is_broken() && !known.contains(&fault.fingerprint)) {
            let has_moved =
                self.hash_of_file_with(fault).is_some_and(|hash| left_behind.contains(&(&fault.rule, hash)));
            if !has_moved {
                broken.push(fault);
            }
        }
        broken
    }

    fn hash_of_file_with(&self, fault: &WordedFinding) -> Option<u64> {
        Some(self.files.get(fault.location.path.as_str())?.hash)
    }

    /// The plugins that differ. Those that changed themselves come first, and each group is by the size of its effect.
    pub fn plugin_changes_since(&self, earlier: &Self) -> Vec<PluginChange> {
        let ids: BTreeSet<_> = self.plugins.keys().chain(earlier.plugins.keys()).collect();
        let mut changes = Vec::new();
        for id in ids {
            let before = earlier.plugins.get(id);
            let after = self.plugins.get(id);
            if before == after {
                continue;
            }
            let old = before.cloned().unwrap_or_default();
            let new = after.cloned().unwrap_or_default();
            changes.push(PluginChange {
                plugin: id.clone(),
                change: plugin_event(before, after),
                version: if new.version == old.version { None } else { new.version },
                always_delta: delta(old.files.always, new.files.always),
                ondemand_delta: delta(old.files.ondemand, new.files.ondemand),
            });
        }
        changes.sort_by_key(|plugin| (plugin.change == PluginEvent::Affected, Reverse(plugin.always_delta.abs())));
        changes
    }

    /// The files that differ. Those whose content changed come first, and each group is by the size of its effect.
    pub fn changes_since(&self, earlier: &Self, fs: &dyn FileSystem) -> Vec<FileChange> {
        // Settings are named only when nothing says it better.
        let plugins = self.plugin_changes_since(earlier);
        let has_broken_or_mended = !self.broken_beyond(earlier).is_empty() || !earlier.broken_beyond(self).is_empty();
        let names_settings = (self.summary.totals != earlier.summary.totals || has_broken_or_mended)
            && plugins.iter().all(|plugin| plugin.change == PluginEvent::Affected);
        let paths: BTreeSet<_> = self.files.keys().chain(earlier.files.keys()).collect();
        let mut changes = Vec::new();
        for path in paths {
            let before = earlier.files.get(path);
            let after = self.files.get(path);
            let old = before.copied().unwrap_or_default();
            let new = after.copied().unwrap_or_default();
            if before == after || !(old.is_entry || new.is_entry || names_settings) {
                continue;
            }
            let change = match (before, after) {
                (None, _) => Change::Added,
                // A file whose import has ended is still there.
                (_, None) if matches!(fs.stat(path.as_ref()), Stat::File { .. }) => Change::Affected,
                (_, None) => Change::Removed,
                _ if old.hash != new.hash => Change::Edited,
                _ => Change::Affected,
            };
            changes.push(FileChange {
                path: path.into(),
                change,
                always_delta: delta(old.always, new.always),
                ondemand_delta: delta(old.ondemand, new.ondemand),
            });
        }
        changes.sort_by_key(|file| {
            (file.change == Change::Affected, Reverse((file.always_delta.abs(), file.ondemand_delta.abs())))
        });
        changes
    }
}

fn plugin_event(before: Option<&PluginState>, after: Option<&PluginState>) -> PluginEvent {
    let Some(after) = after else { return PluginEvent::Disabled };
    if after.is_dropped {
        return PluginEvent::Dropped;
    }
    let Some(before) = before else { return PluginEvent::Enabled };
    if before.is_dropped && before.version == after.version {
        PluginEvent::Enabled
    } else if before.version != after.version || before.files.hash != after.files.hash {
        PluginEvent::Updated
    } else {
        PluginEvent::Affected
    }
}
