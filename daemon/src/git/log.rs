//! What the commits up to one revision have deleted, and the manifests that they have replaced.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;
use std::thread;

use camino::Utf8Path;
use ctxc_analysis::{Store, is_manifest};
use serde::{Deserialize, Serialize};

use super::command::{git, output};

/// Only the newest commits are read. Text that is older than these has had time to be mended.
const MAX_COMMITS: usize = 10_000;
const MAX_MANIFESTS: usize = 500;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct CommitLog {
    /// The newest commit that was read.
    commit: String,
    /// The last commit that deleted each path.
    pub deleted: BTreeMap<String, CommitStep>,
    /// The earlier versions of manifests, newest first.
    pub manifests: Vec<ManifestVersion>,
    /// This is true if there were more commits or manifests than are read.
    pub is_partial: bool,
}

/// A commit with its first parent. A merge counts as a change to that parent.
#[derive(Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct CommitStep {
    pub commit: String,
    pub parent: String,
}

#[derive(Serialize, Deserialize)]
pub(super) struct ManifestVersion {
    pub path: String,
    pub blob: String,
}

impl CommitLog {
    /// The log up to `commit`. Only the commits that the store doesn't know yet are read.
    pub fn up_to(root: &Utf8Path, commit: &str, store: Option<&dyn Store>) -> Option<Self> {
        let key = format!("git log {root}");
        let stored = store.and_then(|store| postcard::from_bytes::<Self>(&store.get(key.as_bytes())?).ok());
        let earlier = match stored {
            Some(log) if log.commit == commit => return Some(log),
            Some(log) if is_ancestor(root, &log.commit, commit) => Some(log),
            _ => None,
        };
        let mut log = Self::read(root, commit, earlier.as_ref().map(|earlier| earlier.commit.as_str()))?;
        if let Some(earlier) = earlier {
            log.add_earlier(earlier);
        }
        log.is_partial |= log.manifests.len() == MAX_MANIFESTS;
        if let Some(store) = store
            && let Ok(bytes) = postcard::to_stdvec(&log)
        {
            store.put(key.as_bytes(), bytes);
        }
        Some(log)
    }

    fn add_earlier(&mut self, earlier: Self) {
        self.is_partial |= earlier.is_partial;
        for (path, step) in earlier.deleted {
            self.deleted.entry(path).or_insert(step);
        }
        self.manifests.extend(earlier.manifests);
        self.manifests.truncate(MAX_MANIFESTS);
    }

    /// Reads the commits that lead to `commit`, less those that lead to `known`.
    fn read(root: &Utf8Path, commit: &str, known: Option<&str>) -> Option<Self> {
        let max_count = format!("--max-count={MAX_COMMITS}");
        let exclusion = known.map(|known| format!("^{known}"));
        let mut arguments = vec!["rev-list", "--parents", &max_count, commit];
        arguments.extend(exclusion.as_deref());
        let commits = output(root, &arguments)?;

        let mut parents = BTreeMap::new();
        let mut input = String::new();
        for line in commits.lines() {
            let mut ids = line.split(' ');
            if let (Some(commit), Some(parent)) = (ids.next(), ids.next()) {
                parents.insert(commit, parent);
                input.push_str(&format!("{commit} {parent}\n"));
            }
        }

        let mut command = git(root);
        command.args(["diff-tree", "--stdin", "-r", "-z", "--raw", "--no-renames", "--diff-filter=DM"]);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().ok()?;
        let mut stdin = child.stdin.take()?;
        let stdout = BufReader::new(child.stdout.take()?);
        let is_partial = commits.lines().count() == MAX_COMMITS;
        let mut log = Self { commit: commit.to_owned(), is_partial, ..Self::default() };
        // Git writes while it reads, so one thread doing both could wait for ever.
        thread::scope(|scope| {
            scope.spawn(move || stdin.write_all(input.as_bytes()));
            log.read_diffs(stdout, &parents);
        });
        if child.wait().ok()?.success() { Some(log) } else { None }
    }

    /// Reads the output of `git diff-tree`: a commit's id, and then the details and the path of each file it changed.
    fn read_diffs(&mut self, diffs: impl BufRead, parents: &BTreeMap<&str, &str>) {
        let mut fields = diffs.split(0).map_while(Result::ok).map(|field| String::from_utf8_lossy(&field).into_owned());
        let mut step = CommitStep::default();
        while let Some(field) = fields.next() {
            let [old_mode, _, old_blob, _, status] = field.split(' ').collect::<Vec<_>>()[..] else {
                let parent = parents.get(field.as_str()).copied().unwrap_or_default().to_owned();
                step = CommitStep { commit: field, parent };
                continue;
            };
            let path = fields.next().unwrap_or_default();
            // Only regular files count, since a link or a submodule may have stood for a folder.
            if !old_mode.starts_with(":100") {
                continue;
            }
            if is_manifest(&path) {
                self.add_manifest(&path, old_blob);
            }
            if status == "D" {
                self.deleted.entry(path).or_insert_with(|| step.clone());
            }
        }
    }

    fn add_manifest(&mut self, path: &str, blob: &str) {
        if self.manifests.len() < MAX_MANIFESTS && self.manifests.iter().all(|known| known.blob != blob) {
            self.manifests.push(ManifestVersion { path: path.to_owned(), blob: blob.to_owned() });
        }
    }
}

fn is_ancestor(root: &Utf8Path, ancestor: &str, commit: &str) -> bool {
    output(root, &["merge-base", "--is-ancestor", ancestor, commit]).is_some()
}
