//! What the commits up to one revision have deleted, and the manifests that they have replaced.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;
use std::thread;

use camino::Utf8Path;
use ctxc_analysis::{Store, is_manifest};
use serde::{Deserialize, Serialize};

use super::command::{git, output};

/// The newest. Text that is older than these has had time to be mended.
const MAX_COMMITS: usize = 10_000;
const MAX_MANIFESTS: usize = 500;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Log {
    commit: String,
    /// Each with the last change that deleted it: a commit, a space and its first parent.
    pub deleted: BTreeMap<String, String>,
    /// Paths and blobs, newest first.
    pub manifests: Vec<(String, String)>,
    /// There were more commits or manifests than are read.
    pub is_partial: bool,
}

impl Log {
    /// Only the commits that the store doesn't know yet are read.
    pub fn up_to(root: &Utf8Path, commit: &str, store: Option<&dyn Store>) -> Option<Self> {
        let key = format!("git log {root}");
        let stored = store.and_then(|store| postcard::from_bytes::<Self>(&store.get(key.as_bytes())?).ok());
        let known = match stored {
            Some(log) if log.commit == commit => return Some(log),
            stored => {
                stored.filter(|log| output(root, &["merge-base", "--is-ancestor", &log.commit, commit]).is_some())
            }
        };
        let since = known.as_ref().map(|known| format!("^{}", known.commit));
        let max_count = format!("--max-count={MAX_COMMITS}");
        let range: Vec<_> = ["rev-list", "--parents", &max_count, commit].into_iter().chain(since.as_deref()).collect();
        let commits = output(root, &range)?;
        let mut log = Self { commit: commit.to_owned(), ..Self::read(root, &commits)? };
        log.is_partial = commits.lines().count() == MAX_COMMITS;
        if let Some(Self { mut deleted, manifests, is_partial, .. }) = known {
            log.is_partial |= is_partial;
            deleted.append(&mut log.deleted);
            log.deleted = deleted;
            log.manifests.extend(manifests);
            log.manifests.truncate(MAX_MANIFESTS);
        }
        log.is_partial |= log.manifests.len() == MAX_MANIFESTS;
        if let Some((store, bytes)) = store.zip(postcard::to_stdvec(&log).ok()) {
            store.put(key.as_bytes(), bytes);
        }
        Some(log)
    }

    /// `commits` has one on each line, with its parents. A merge counts as a change to its first.
    fn read(root: &Utf8Path, commits: &str) -> Option<Self> {
        let changes = commits.lines().filter_map(|line| {
            let mut ids = line.split(' ');
            Some((ids.next()?, ids.next()?))
        });
        let parents: BTreeMap<_, _> = changes.clone().collect();
        let input: String = changes.map(|(commit, parent)| format!("{commit} {parent}\n")).collect();
        let mut command = git(root);
        command.args(["diff-tree", "--stdin", "-r", "-z", "--raw", "--no-renames", "--diff-filter=DM"]);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().ok()?;
        let (mut stdin, stdout) = (child.stdin.take()?, BufReader::new(child.stdout.take()?));
        let mut log = Self::default();
        thread::scope(|scope| {
            scope.spawn(move || stdin.write_all(input.as_bytes()));
            let mut fields =
                stdout.split(0).map_while(Result::ok).map(|field| String::from_utf8_lossy(&field).into_owned());
            let mut change = String::new();
            while let Some(field) = fields.next() {
                match field.split(' ').collect::<Vec<_>>()[..] {
                    [mode, _, blob, _, status] => {
                        log.note(fields.next().unwrap_or_default(), mode, blob, (status == "D").then_some(&change))
                    }
                    _ => change = format!("{field} {}", parents.get(&*field).unwrap_or(&"")),
                }
            }
        });
        child.wait().ok()?.success().then_some(log)
    }

    fn note(&mut self, path: String, mode: &str, blob: &str, deleted_by: Option<&String>) {
        // A link or a submodule may have stood for a folder.
        if !mode.starts_with(":100") {
            return;
        }
        if is_manifest(&path)
            && self.manifests.len() < MAX_MANIFESTS
            && self.manifests.iter().all(|(_, known)| known != blob)
        {
            self.manifests.push((path.clone(), blob.to_owned()));
        }
        if let Some(change) = deleted_by {
            self.deleted.entry(path).or_insert_with(|| change.clone());
        }
    }
}
