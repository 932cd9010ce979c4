//! Which project a session belongs to.

use camino::{Utf8Path, Utf8PathBuf};
use ctxc_common::memory_dir::folder_name;
use ctxc_common::repository::{self, OnDisk};
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

/// Where worktrees are usually made. Once they are removed, nothing else tells them from a plain folder.
const WORKTREE_FOLDERS: [&str; 2] = [".claude/worktrees", ".worktrees"];

/// Stored, since a worktree seldom lives as long as its transcripts.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    /// Where the session was launched. Empty if no row says.
    pub cwd: Utf8PathBuf,
    /// The main checkout, or outside git `cwd`.
    pub project: Utf8PathBuf,
    /// `None` outside git.
    pub checkout: Option<Utf8PathBuf>,
}

/// The sessions that are asked for: one project's, or by default all.
#[derive(Default)]
pub struct Scope {
    only: Option<Project>,
    /// For each launch directory, with whether it still exists.
    seen: Mutex<FxHashMap<Utf8PathBuf, (Origin, bool)>>,
}

struct Project {
    origin: Origin,
    /// Innermost first.
    checkouts: Vec<Utf8PathBuf>,
}

impl Scope {
    /// The repository that `dir` is in, with its worktrees.
    pub fn around(dir: &Utf8Path) -> Self {
        let origin = Origin::on_disk(dir);
        let mut checkouts = vec![origin.project.clone()];
        if let Some(checkout) = &origin.checkout {
            checkouts.extend(repository::linked_worktrees(checkout));
            checkouts.push(checkout.clone());
        }
        checkouts.sort_by(|a, b| b.cmp(a));
        Self { only: Some(Project { origin, checkouts }), ..Self::default() }
    }

    /// Whether the name of a folder of transcripts is enough reason to look at all of them.
    pub fn suggests(&self, folder: &str) -> bool {
        let is_below = |checkout: &Utf8PathBuf| folder.starts_with(&folder_name(checkout.as_str()));
        self.only.as_ref().is_none_or(|project| project.checkouts.iter().any(is_below))
    }

    /// Whether a folder of transcripts is named after one of the checkouts, or after a folder in one.
    pub fn may_own(&self, folder: &str) -> bool {
        let Some(project) = &self.only else { return true };
        project.checkouts.iter().any(|checkout| {
            let below = folder.strip_prefix(&folder_name(checkout.as_str()));
            below.is_some_and(|below| below.is_empty() || below.starts_with('-'))
        })
    }

    /// `None` for another project's session. That project's folders are never touched, as their drive may hang.
    pub fn place(&self, cwd: &Utf8Path, remembered: Option<&Origin>) -> Option<Origin> {
        let remembered = remembered.filter(|origin| origin.cwd == cwd);
        let Some(Project { origin: own, checkouts }) = &self.only else { return Some(self.origin(cwd, remembered)) };
        let Some(checkout) = checkouts.iter().find(|checkout| cwd.starts_with(checkout)) else {
            return remembered.filter(|origin| origin.project == own.project).cloned();
        };
        let origin = self.origin(cwd, remembered);
        match (&origin.checkout, &own.checkout) {
            (Some(_), _) => (origin.project == own.project).then_some(origin),
            // A worktree that is gone, and that git still lists.
            (None, Some(_)) => {
                Some(Origin { project: own.project.clone(), checkout: Some(checkout.clone()), ..origin })
            }
            (None, None) => Some(origin),
        }
    }

    fn origin(&self, cwd: &Utf8Path, remembered: Option<&Origin>) -> Origin {
        let mut seen = self.seen.lock();
        let (origin, exists) = seen.entry(cwd.to_owned()).or_insert_with(|| (Origin::on_disk(cwd), cwd.is_dir()));
        remembered.filter(|_| !*exists).unwrap_or(origin).clone()
    }
}

impl Origin {
    fn on_disk(cwd: &Utf8Path) -> Self {
        // A transcript may come from another system, whose paths are relative here.
        let Some(root) = repository::find_root(cwd.ancestors().filter(|dir| dir.is_absolute()), Utf8Path::exists)
        else {
            return Self { cwd: cwd.to_owned(), project: cwd.to_owned(), checkout: None };
        };
        let is_worktree_folder = |dir: &Utf8Path| WORKTREE_FOLDERS.iter().any(|name| dir == root.join(name));
        let removed_worktree = cwd.ancestors().find(|dir| dir.parent().is_some_and(is_worktree_folder));
        let project = repository::main_checkout(&mut OnDisk, root).unwrap_or_else(|| root.to_owned());
        Self { cwd: cwd.to_owned(), project, checkout: Some(removed_worktree.unwrap_or(root).to_owned()) }
    }
}
