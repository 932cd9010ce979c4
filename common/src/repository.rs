//! Where a git repository starts, and where git keeps its own files.
//!
//! In a main checkout, `.git` is the folder of git's own files. In a linked worktree or a submodule, `.git` is a file
//! whose `gitdir:` line names that folder. A linked worktree's folder has a `commondir` file in turn, which names the
//! folder that all the checkouts of the repository share.

use std::fs;
use std::path::Path;

use camino::{Utf8Path, Utf8PathBuf};

pub const DOT_GIT: &str = ".git";

/// How git's pointer files are read: from the disk, or through a file system that records what was looked at.
///
/// The paths are absolute, and may hold `..` and links.
pub trait PointerReader {
    /// The text of the regular file at `path`, or `None` for anything else.
    fn file_text(&mut self, path: &Utf8Path) -> Option<String>;

    /// The path of the folder at `path` with every link followed, or `None` for anything but a folder.
    fn real_dir(&mut self, path: &Utf8Path) -> Option<Utf8PathBuf>;
}

/// Reads git's pointer files straight from the disk.
pub struct OnDisk;

impl PointerReader for OnDisk {
    fn file_text(&mut self, path: &Utf8Path) -> Option<String> {
        // Reading a named pipe would never return.
        if !path.is_file() {
            return None;
        }
        fs::read_to_string(path).ok()
    }

    fn real_dir(&mut self, path: &Utf8Path) -> Option<Utf8PathBuf> {
        if !path.is_dir() {
            return None;
        }
        dunce::canonicalize(path).ok()?.try_into().ok()
    }
}

/// The first of the folders that is a repository's root. `exists` says whether anything is at a path.
pub fn find_root<'a>(
    upward: impl IntoIterator<Item = &'a Utf8Path>,
    mut exists: impl FnMut(&Utf8Path) -> bool,
) -> Option<&'a Utf8Path> {
    upward.into_iter().find(|dir| exists(&dir.join(DOT_GIT)))
}

/// The root of the repository on disk that `dir` is in, or `dir` itself outside git.
pub fn nearest_root(dir: &Utf8Path) -> &Utf8Path {
    find_root(dir.ancestors(), Utf8Path::exists).unwrap_or(dir)
}

/// Whether `.git` is a file on disk, as it is in a linked worktree or a submodule.
pub fn is_worktree(root: &Utf8Path) -> bool {
    root.join(DOT_GIT).is_file()
}

/// The path in the text of a `.git` file. A relative one starts from the file's own folder.
pub fn linked_git_dir(dot_git_text: &str) -> Option<&str> {
    Some(dot_git_text.strip_prefix("gitdir:")?.trim())
}

/// The folder that holds the index and `HEAD` of the checkout at `root`. It need not exist.
pub fn git_dir(reader: &mut impl PointerReader, root: &Utf8Path) -> Utf8PathBuf {
    follow_dot_git_file(reader, root).unwrap_or_else(|| root.join(DOT_GIT))
}

/// The real path of the main checkout, or of the bare repository, if `root` is a linked worktree.
pub fn main_checkout(reader: &mut impl PointerReader, root: &Utf8Path) -> Option<Utf8PathBuf> {
    let git_dir = follow_dot_git_file(reader, root)?;
    let mut checkout = follow_commondir_file(reader, &git_dir)?;
    if checkout.ends_with(DOT_GIT) {
        checkout.pop();
    }
    Some(checkout)
}

/// The `info/exclude` file that applies to the checkout at `root`. It need not exist.
pub fn exclude_file(reader: &mut impl PointerReader, root: &Utf8Path) -> Utf8PathBuf {
    common_dir(reader, root).join("info").join("exclude")
}

/// The linked worktrees that the repository at `root` lists on disk, including those that have been deleted since.
pub fn linked_worktrees(root: &Utf8Path) -> Vec<Utf8PathBuf> {
    let Ok(entries) = common_dir(&mut OnDisk, root).join("worktrees").read_dir_utf8() else { return Vec::new() };
    let mut worktrees = Vec::new();
    for entry in entries.flatten() {
        let Some(pointer) = OnDisk.file_text(&entry.path().join("gitdir")) else { continue };
        let dot_git = entry.path().join(pointer.trim());
        let Some(worktree) = dot_git.parent() else { continue };
        worktrees.push(OnDisk.real_dir(worktree).unwrap_or_else(|| worktree.to_owned()));
    }
    worktrees
}

/// Whether the path goes through git's own folder. Case is ignored, as macOS and Windows do.
pub fn goes_through_dot_git(path: impl AsRef<Path>) -> bool {
    path.as_ref().iter().any(|name| name.eq_ignore_ascii_case(DOT_GIT))
}

/// The folder of git's own files that all the checkouts of the repository share. It need not exist.
fn common_dir(reader: &mut impl PointerReader, root: &Utf8Path) -> Utf8PathBuf {
    match follow_dot_git_file(reader, root) {
        Some(git_dir) => follow_commondir_file(reader, &git_dir).unwrap_or(git_dir),
        None => root.join(DOT_GIT),
    }
}

fn follow_dot_git_file(reader: &mut impl PointerReader, root: &Utf8Path) -> Option<Utf8PathBuf> {
    let text = reader.file_text(&root.join(DOT_GIT))?;
    Some(root.join(linked_git_dir(&text)?))
}

fn follow_commondir_file(reader: &mut impl PointerReader, git_dir: &Utf8Path) -> Option<Utf8PathBuf> {
    let text = reader.file_text(&git_dir.join("commondir"))?;
    reader.real_dir(&git_dir.join(text.trim()))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Writes the files into a scratch folder, and returns that with its real path.
    fn scratch(files: &[(&str, &str)]) -> (tempfile::TempDir, Utf8PathBuf) {
        let dir = tempfile::tempdir().unwrap();
        let top = OnDisk.real_dir(dir.path().try_into().unwrap()).unwrap();
        for (path, text) in files {
            let path = top.join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        (dir, top)
    }

    #[test]
    fn a_linked_worktree_shares_the_excludes_of_its_main_checkout() {
        let (_dir, top) = scratch(&[
            ("main/.git/worktrees/topic/commondir", "../..\n"),
            ("main/.git/worktrees/topic/gitdir", "../../../../topic/.git\n"),
            ("topic/.git", "gitdir: ../main/.git/worktrees/topic\n"),
        ]);
        assert_eq!(main_checkout(&mut OnDisk, &top.join("topic")), Some(top.join("main")));
        assert_eq!(main_checkout(&mut OnDisk, &top.join("main")), None);
        for checkout in [top.join("main"), top.join("topic")] {
            assert_eq!(exclude_file(&mut OnDisk, &checkout), top.join("main/.git/info/exclude"));
            assert_eq!(linked_worktrees(&checkout), [top.join("topic")]);
        }
    }

    #[test]
    fn a_bare_repository_stands_for_the_main_checkout() {
        let (_dir, top) = scratch(&[
            ("shop.git/worktrees/topic/commondir", "../..\n"),
            ("topic/.git", "gitdir: ../shop.git/worktrees/topic\n"),
        ]);
        assert_eq!(main_checkout(&mut OnDisk, &top.join("topic")), Some(top.join("shop.git")));
    }

    #[test]
    fn a_submodule_has_its_own_excludes_and_no_main_checkout() {
        let (_dir, top) = scratch(&[(".git/modules/lib/HEAD", ""), ("lib/.git", "gitdir: ../.git/modules/lib\n")]);
        let submodule = top.join("lib");
        assert_eq!(main_checkout(&mut OnDisk, &submodule), None);
        assert_eq!(exclude_file(&mut OnDisk, &submodule), submodule.join("../.git/modules/lib/info/exclude"));
    }
}
