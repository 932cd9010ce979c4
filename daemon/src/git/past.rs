//! A repository's files and their history, each part asked of git when it is first needed.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;

use camino::Utf8Path;
use ctxc_analysis::{Past, Store, is_manifest};
use ctxc_proto::report::GitHistory;
use rustc_hash::{FxHashMap, FxHashSet};

use super::command::{is_repository, output};
use super::log::Log;
use super::objects::Objects;

const MAX_BLOB_BYTES: u64 = 4 << 20;
/// In a change of more files, comparing each with each takes seconds, so only plain moves are found.
const RENAME_LIMIT: &str = "-l200";

/// New paths by old ones.
type Renames = FxHashMap<String, String>;

/// Where the living files are.
#[derive(Clone, Copy, PartialEq)]
enum Now<'a> {
    Commit,
    WorkTree,
    /// The id of a tree that is yet to be committed.
    Staged(&'a str),
}

pub struct GitPast<'a> {
    root: &'a Utf8Path,
    /// `None` before the first commit, and outside git.
    commit: Option<String>,
    is_shallow: bool,
    now: Now<'a>,
    store: Option<&'a dyn Store>,
    objects: Objects,
    living: OnceCell<Option<Vec<String>>>,
    /// The commit's files, with their blobs.
    committed: OnceCell<BTreeMap<String, String>>,
    log: OnceCell<Option<Log>>,
    deleted: OnceCell<Vec<String>>,
    manifests: OnceCell<Vec<(String, Vec<u8>)>>,
    /// By change.
    renames: RefCell<FxHashMap<String, Renames>>,
}

impl<'a> GitPast<'a> {
    pub fn of_work_tree(root: &'a Utf8Path, store: Option<&'a dyn Store>) -> Self {
        let past = Self::at(root, "HEAD");
        // A shallow clone can be deepened with no new commit.
        Self { now: Now::WorkTree, store: store.filter(|_| !past.is_shallow), ..past }
    }

    pub fn of_staged(root: &'a Utf8Path, tree: &'a str) -> Self {
        Self { now: Now::Staged(tree), ..Self::at(root, "HEAD") }
    }

    pub fn at(root: &'a Utf8Path, revision: &str) -> Self {
        let arguments =
            ["rev-parse", "--is-shallow-repository", "--verify", "--end-of-options", &format!("{revision}^{{commit}}")];
        let answer = is_repository(root).then(|| output(root, &arguments)).flatten().unwrap_or_default();
        Self {
            root,
            commit: answer.lines().nth(1).map(str::to_owned),
            is_shallow: answer.starts_with("true"),
            now: Now::Commit,
            store: None,
            objects: Objects::of(root),
            living: OnceCell::new(),
            committed: OnceCell::new(),
            log: OnceCell::new(),
            deleted: OnceCell::new(),
            manifests: OnceCell::new(),
            renames: RefCell::default(),
        }
    }

    /// A file that a sparse checkout leaves out is still there.
    fn in_work_tree(&self) -> Option<Vec<String>> {
        let arguments = ["ls-files", "-z", "-t", "--cached", "--deleted", "--others", "--exclude-standard"];
        let listing = is_repository(self.root).then(|| output(self.root, &arguments))??;
        let tagged = || listing.split('\0').filter_map(|line| line.split_once(' '));
        let removed: FxHashSet<_> = tagged().filter(|(tag, _)| *tag == "R").map(|(_, path)| path).collect();
        Some(tagged().filter(|(_, path)| !removed.contains(path)).map(|(_, path)| path.to_owned()).collect())
    }

    fn committed(&self) -> &BTreeMap<String, String> {
        self.committed.get_or_init(|| self.commit.as_ref().map(|commit| self.files_in(commit)).unwrap_or_default())
    }

    fn files_in(&self, tree: &str) -> BTreeMap<String, String> {
        let listing = output(self.root, &["ls-tree", "-r", "-z", tree]).unwrap_or_default();
        let entries = listing.split('\0').filter_map(|line| line.split_once('\t'));
        entries.filter_map(|(details, path)| Some((path.to_owned(), details.split(' ').nth(2)?.to_owned()))).collect()
    }

    fn log(&self) -> Option<&Log> {
        self.log.get_or_init(|| Log::up_to(self.root, self.commit.as_ref()?, self.store)).as_ref()
    }

    /// Of a commit and its parent, or with none, of what is staged.
    fn renames_in(&self, change: &str) -> Option<Renames> {
        let command = match (change.split_once(' '), self.now) {
            (Some((commit, parent)), _) => ["diff-tree", "-r", parent, commit],
            (None, Now::Staged(tree)) => ["diff-tree", "-r", self.commit.as_ref()?, tree],
            (None, _) => ["diff-index", "-r", "--cached", self.commit.as_ref()?],
        };
        let options = ["-z", "--name-status", "--find-renames", RENAME_LIMIT, "--diff-filter=R", "--"];
        let listing = output(self.root, &[&command[..], &options].concat())?;
        let fields: Vec<_> = listing.split('\0').collect();
        Some(fields.chunks_exact(3).map(|rename| (rename[1].to_owned(), rename[2].to_owned())).collect())
    }
}

impl Past for GitPast<'_> {
    fn depth(&self) -> GitHistory {
        match (&self.commit, self.log.get()) {
            (None, _) | (_, Some(None)) => GitHistory::Missing,
            _ if self.is_shallow => GitHistory::Shallow,
            (_, Some(Some(log))) if log.is_partial => GitHistory::Partial,
            _ => GitHistory::Whole,
        }
    }

    fn living(&self) -> Option<&[String]> {
        let read = || match self.now {
            Now::Commit => Some(self.committed().keys().cloned().collect()),
            Now::WorkTree => self.in_work_tree(),
            Now::Staged(tree) => Some(self.files_in(tree).into_keys().collect()),
        };
        self.living.get_or_init(read).as_deref()
    }

    fn deleted(&self) -> &[String] {
        self.deleted.get_or_init(|| {
            let living: FxHashSet<_> = self.living().into_iter().flatten().collect();
            let tracked = self.committed().keys().chain(self.log().into_iter().flat_map(|log| log.deleted.keys()));
            tracked.filter(|path| !living.contains(path)).cloned().collect()
        })
    }

    fn renamed(&self, path: &str) -> Option<String> {
        let change = if self.committed().contains_key(path) { "" } else { self.log()?.deleted.get(path)? };
        let mut renames = self.renames.borrow_mut();
        renames
            .entry(change.to_owned())
            .or_insert_with(|| self.renames_in(change).unwrap_or_default())
            .get(path)
            .cloned()
    }

    fn before_deletion_of(&self, deleted: &str, file: &str) -> Option<Vec<u8>> {
        // The batch takes one name on each line.
        let (_, parent) = self.log()?.deleted.get(deleted).filter(|_| !file.contains('\n'))?.split_once(' ')?;
        if self.committed().contains_key(deleted) {
            return None;
        }
        let then = self.objects.blob(&format!("{parent}:{file}"), MAX_BLOB_BYTES).ok();
        then.or_else(|| self.committed().contains_key(file).then(Vec::new))
    }

    fn earlier_manifests(&self) -> &[(String, Vec<u8>)] {
        self.manifests.get_or_init(|| {
            let committed = self.committed().iter().filter(|(path, _)| self.now != Now::Commit && is_manifest(path));
            let replaced = self.log().into_iter().flat_map(|log| &log.manifests).map(|(path, blob)| (path, blob));
            let read =
                |(path, blob): (&String, &String)| Some((path.clone(), self.objects.blob(blob, MAX_BLOB_BYTES).ok()?));
            committed.chain(replaced).filter_map(read).collect()
        })
    }
}
