//! Running git. Only plumbing is run, which starts no hook or filter. It writes nothing, but for the
//! tree of `check --staged`.

use std::process::{Command, Stdio};

use camino::Utf8Path;
use ctxc_common::repository::{OnDisk, git_dir, is_worktree};

pub(super) const LINK_MODE: &str = "120000";
pub(super) const EXECUTABLE_MODE: &str = "100755";

/// These variables would point git at another repository. A daemon that was started from a git hook has them set.
const PLACE_VARIABLES: [&str; 4] = ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR"];

pub(super) fn is_repository(root: &Utf8Path) -> bool {
    is_worktree(root) || git_dir(&mut OnDisk, root).join("HEAD").exists()
}

/// A git command for the repository at `root`, which never looks for one above it.
pub(super) fn git(root: &Utf8Path) -> Command {
    let mut git = Command::new("git");
    git.current_dir(root).env("GIT_NO_LAZY_FETCH", "1").stdin(Stdio::null());
    git.args(["--git-dir=.git", "--work-tree=.", "-c", "core.fsmonitor=false", "-c", "protocol.allow=never"]);
    for variable in PLACE_VARIABLES {
        git.env_remove(variable);
    }
    git
}

/// What git prints, or `None` if it fails.
pub(super) fn output(root: &Utf8Path, arguments: &[&str]) -> Option<String> {
    let output = git(root).args(arguments).output().ok()?;
    if !output.status.success() {
        return None;
    }
    Some(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// The details and the path of each entry that `git ls-files --stage -z` or `git ls-tree -z` has listed.
pub(super) fn listed_files(listing: &str) -> impl Iterator<Item = (&str, &str)> {
    listing.split('\0').filter_map(|line| line.split_once('\t'))
}
