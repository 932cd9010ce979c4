//! Where a git repository starts, and where git keeps its own files.

use std::path::Path;

use camino::{Utf8Path, Utf8PathBuf};

pub const DOT_GIT: &str = ".git";

/// The first of the folders that is a repository's root. `exists` looks at some file system.
pub fn find_root<'a>(
    upward: impl IntoIterator<Item = &'a Utf8Path>,
    mut exists: impl FnMut(&Utf8Path) -> bool,
) -> Option<&'a Utf8Path> {
    upward.into_iter().find(|dir| exists(&dir.join(DOT_GIT)))
}

/// On disk, the root of the repository that `dir` is in, or outside git `dir` itself.
pub fn root_of(dir: &Utf8Path) -> &Utf8Path {
    find_root(dir.ancestors(), Utf8Path::exists).unwrap_or(dir)
}

pub fn is_worktree(root: &Utf8Path) -> bool {
    root.join(DOT_GIT).is_file()
}

/// Where the `.git` file of a worktree or a submodule leads, from its own folder.
pub fn linked_git_dir(dot_git_text: &str) -> Option<&str> {
    Some(dot_git_text.strip_prefix("gitdir:")?.trim())
}

/// On disk, the folder that holds the index of the work tree at `root`. It need not exist.
pub fn git_dir(root: &Utf8Path) -> Utf8PathBuf {
    let dot_git = root.join(DOT_GIT);
    if is_worktree(root)
        && let Ok(text) = std::fs::read_to_string(&dot_git)
        && let Some(linked) = linked_git_dir(&text)
    {
        return root.join(linked);
    }
    dot_git
}

/// Whether the path goes through git's own folder. Case is ignored, as macOS and Windows do.
pub fn goes_through_dot_git(path: impl AsRef<Path>) -> bool {
    path.as_ref().iter().any(|name| name.eq_ignore_ascii_case(DOT_GIT))
}
