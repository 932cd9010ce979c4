//! What the next commit would hold, and what it is compared with.

use std::env;

use anyhow::{Context, Result, ensure};
use camino::Utf8Path;

use super::command::{git, is_repository, output};

/// Writes the index as a tree, as the commit is about to, and returns the id of that tree.
pub fn tree(root: &Utf8Path) -> Result<String> {
    ensure!(is_repository(root), "--staged needs a git repository, and {root} is none");
    let mut git = git(root);
    // `git commit --all` and `git commit FILE` give their hooks an index of their own.
    if let Some(index) = env::var_os("GIT_INDEX_FILE") {
        git.env("GIT_INDEX_FILE", index);
    }
    let written = git.args(["-c", "core.hooksPath=/dev/null", "write-tree"]).output().context("--staged needs git")?;
    ensure!(
        written.status.success(),
        "cannot read what is staged: {}",
        String::from_utf8_lossy(&written.stderr).trim()
    );
    Ok(String::from_utf8_lossy(&written.stdout).trim().to_owned())
}

/// The revision to compare with. Before the first commit, `HEAD` stands for the empty tree.
pub fn base(root: &Utf8Path, revision: &str) -> String {
    let is_unborn = revision == "HEAD" && output(root, &["rev-parse", "--quiet", "--verify", "HEAD"]).is_none();
    if is_unborn && let Some(empty_tree) = output(root, &["hash-object", "-t", "tree", "--stdin"]) {
        return empty_tree.trim().to_owned();
    }
    revision.to_owned()
}
