//! Running git. Only plumbing is run, which starts no hook or filter. It writes nothing, but for the
//! tree of `check --staged`.

use std::process::{Command, Stdio};

use camino::Utf8Path;
use ctxc_common::repository::{OnDisk, git_dir, is_worktree};

/// Modes of files, as git prints them.
pub(super) const LINK: &str = "120000";
pub(super) const EXECUTABLE: &str = "100755";

/// Those that would point git at another repository: the daemon may have been started from a hook.
const PLACE_VARIABLES: [&str; 4] = ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR"];

pub(super) fn is_repository(root: &Utf8Path) -> bool {
    is_worktree(root) || git_dir(&mut OnDisk, root).join("HEAD").exists()
}

/// For the repository at `root`, and none above it.
pub(super) fn git(root: &Utf8Path) -> Command {
    let mut git = Command::new("git");
    git.current_dir(root).env("GIT_NO_LAZY_FETCH", "1").stdin(Stdio::null());
    git.args(["--git-dir=.git", "--work-tree=.", "-c", "core.fsmonitor=false", "-c", "protocol.allow=never"]);
    PLACE_VARIABLES.iter().for_each(|variable| _ = git.env_remove(variable));
    git
}

pub(super) fn output(root: &Utf8Path, arguments: &[&str]) -> Option<String> {
    let output = git(root).args(arguments).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).into_owned())
}
