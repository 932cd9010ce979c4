//! A repository's files and their history, each part asked of git when it is first needed.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;

use camino::Utf8Path;
use ctxc_analysis::{Past, Store, is_manifest};
use ctxc_proto::report::GitHistory;
use rustc_hash::{FxHashMap, FxHashSet};

use super::command::{is_repository, listed_files, output};
use super::log::{CommitLog, CommitStep};
use super::objects::BlobReader;

const MAX_BLOB_BYTES: u64 = 4 << 20;
/// In a change of more files, comparing each with each takes seconds, so only plain moves are found.
const RENAME_LIMIT: &str = "-l200";

/// The new path of each renamed file, by its old path.
type Renames = FxHashMap<String, String>;

/// Where the files are that count as existing now.
#[derive(Clone, Copy, PartialEq)]
enum LivingFiles<'a> {
    InCommit,
    InWorkTree,
    /// Holds the id of a tree that is yet to be committed.
    Staged(&'a str),
}

pub struct GitPast<'a> {
    root: &'a Utf8Path,
    /// This is `None` before the first commit, and outside git.
    commit: Option<String>,
    is_shallow: bool,
    living_files: LivingFiles<'a>,
    store: Option<&'a dyn Store>,
    blobs: BlobReader,
    living: OnceCell<Option<Vec<String>>>,
    /// The blob of each file in the commit, by its path.
    committed: OnceCell<BTreeMap<String, String>>,
    log: OnceCell<Option<CommitLog>>,
    deleted: OnceCell<Vec<String>>,
    manifests: OnceCell<Vec<(String, Vec<u8>)>>,
    /// The renames of each commit. The key `None` stands for what is staged.
    renames: RefCell<FxHashMap<Option<CommitStep>, Renames>>,
}

impl<'a> GitPast<'a> {
    pub fn for_work_tree(root: &'a Utf8Path, store: Option<&'a dyn Store>) -> Self {
        let past = Self::at(root, "HEAD");
        // A shallow clone can be deepened with no new commit, so its log is not stored.
        let store = if past.is_shallow { None } else { store };
        Self { living_files: LivingFiles::InWorkTree, store, ..past }
    }

    pub fn for_staged(root: &'a Utf8Path, tree: &'a str) -> Self {
        Self { living_files: LivingFiles::Staged(tree), ..Self::at(root, "HEAD") }
    }

    pub fn at(root: &'a Utf8Path, revision: &str) -> Self {
        let arguments =
            ["rev-parse", "--is-shallow-repository", "--verify", "--end-of-options", &format!("{revision}^{{commit}}")];
        let answer = if is_repository(root) { output(root, &arguments).unwrap_or_default() } else { String::new() };
        Self {
            root,
            commit: answer.lines().nth(1).map(str::to_owned),
            is_shallow: answer.starts_with("true"),
            living_files: LivingFiles::InCommit,
            store: None,
            blobs: BlobReader::new(root),
            living: OnceCell::new(),
            committed: OnceCell::new(),
            log: OnceCell::new(),
            deleted: OnceCell::new(),
            manifests: OnceCell::new(),
            renames: RefCell::default(),
        }
    }

    fn read_living(&self) -> Option<Vec<String>> {
        match self.living_files {
            LivingFiles::InCommit => Some(self.committed().keys().cloned().collect()),
            LivingFiles::InWorkTree => self.files_in_work_tree(),
            LivingFiles::Staged(tree) => Some(self.blobs_in_tree(tree).into_keys().collect()),
        }
    }

    /// A file that a sparse checkout leaves out counts as still there.
    fn files_in_work_tree(&self) -> Option<Vec<String>> {
        if !is_repository(self.root) {
            return None;
        }
        let arguments = ["ls-files", "-z", "-t", "--cached", "--deleted", "--others", "--exclude-standard"];
        let listing = output(self.root, &arguments)?;
        let mut files = Vec::new();
        let mut removed = FxHashSet::default();
        for (tag, path) in listing.split('\0').filter_map(|line| line.split_once(' ')) {
            if tag == "R" {
                removed.insert(path);
            } else {
                files.push(path.to_owned());
            }
        }
        files.retain(|path| !removed.contains(path.as_str()));
        Some(files)
    }

    fn committed(&self) -> &BTreeMap<String, String> {
        self.committed.get_or_init(|| self.commit.as_ref().map(|commit| self.blobs_in_tree(commit)).unwrap_or_default())
    }

    fn blobs_in_tree(&self, tree: &str) -> BTreeMap<String, String> {
        let listing = output(self.root, &["ls-tree", "-r", "-z", tree]).unwrap_or_default();
        listed_files(&listing)
            .filter_map(|(details, path)| Some((path.to_owned(), details.split(' ').nth(2)?.to_owned())))
            .collect()
    }

    fn log(&self) -> Option<&CommitLog> {
        self.log.get_or_init(|| CommitLog::up_to(self.root, self.commit.as_ref()?, self.store)).as_ref()
    }

    /// The renames in a commit, or with no `step` those that are staged.
    fn read_renames(&self, step: Option<&CommitStep>) -> Option<Renames> {
        let command = match (step, self.living_files) {
            (Some(step), _) => ["diff-tree", "-r", &step.parent, &step.commit],
            (None, LivingFiles::Staged(tree)) => ["diff-tree", "-r", self.commit.as_ref()?, tree],
            (None, _) => ["diff-index", "-r", "--cached", self.commit.as_ref()?],
        };
        let options = ["-z", "--name-status", "--find-renames", RENAME_LIMIT, "--diff-filter=R", "--"];
        let listing = output(self.root, &[&command[..], &options].concat())?;
        let fields: Vec<_> = listing.split('\0').collect();
        let (renames, _) = fields.as_chunks();
        Some(renames.iter().map(|&[_status, old, new]| (old.to_owned(), new.to_owned())).collect())
    }

    fn read_earlier_manifests(&self) -> Vec<(String, Vec<u8>)> {
        let mut versions = Vec::new();
        if self.living_files != LivingFiles::InCommit {
            versions.extend(self.committed().iter().filter(|(path, _)| is_manifest(path)));
        }
        if let Some(log) = self.log() {
            versions.extend(log.manifests.iter().map(|version| (&version.path, &version.blob)));
        }
        let mut manifests = Vec::new();
        for (path, blob) in versions {
            if let Ok(bytes) = self.blobs.read(blob, MAX_BLOB_BYTES) {
                manifests.push((path.clone(), bytes));
            }
        }
        manifests
    }
}

impl Past for GitPast<'_> {
    fn depth(&self) -> GitHistory {
        // A log that nobody has asked for is not read for this.
        let log = self.log.get();
        if self.commit.is_none() || matches!(log, Some(None)) {
            GitHistory::Missing
        } else if self.is_shallow {
            GitHistory::Shallow
        } else if matches!(log, Some(Some(log)) if log.is_partial) {
            GitHistory::Partial
        } else {
            GitHistory::Whole
        }
    }

    fn living(&self) -> Option<&[String]> {
        self.living.get_or_init(|| self.read_living()).as_deref()
    }

    fn deleted(&self) -> &[String] {
        self.deleted.get_or_init(|| {
            let living: FxHashSet<_> = self.living().unwrap_or_default().iter().collect();
            let mut once_tracked: Vec<_> = self.committed().keys().collect();
            if let Some(log) = self.log() {
                once_tracked.extend(log.deleted.keys());
            }
            once_tracked.into_iter().filter(|path| !living.contains(path)).cloned().collect()
        })
    }

    fn renamed(&self, path: &str) -> Option<String> {
        let step = if self.committed().contains_key(path) { None } else { Some(self.log()?.deleted.get(path)?) };
        let mut by_step = self.renames.borrow_mut();
        let renames = by_step.entry(step.cloned()).or_insert_with(|| self.read_renames(step).unwrap_or_default());
        renames.get(path).cloned()
    }

    fn before_deletion_of(&self, deleted: &str, file: &str) -> Option<Vec<u8>> {
        let step = self.log()?.deleted.get(deleted)?;
        // The blob reader takes one name on each line.
        if file.contains('\n') || self.committed().contains_key(deleted) {
            return None;
        }
        match self.blobs.read(&format!("{}:{file}", step.parent), MAX_BLOB_BYTES) {
            Ok(bytes) => Some(bytes),
            // The file was committed later, so it had no text then.
            Err(_) if self.committed().contains_key(file) => Some(Vec::new()),
            Err(_) => None,
        }
    }

    fn earlier_manifests(&self) -> &[(String, Vec<u8>)] {
        self.manifests.get_or_init(|| self.read_earlier_manifests())
    }
}
