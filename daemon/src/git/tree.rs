//! A git revision as a file system.

use std::io;

use anyhow::{Context, Result, bail};
use camino::{Utf8Path, Utf8PathBuf};
use ctxc_analysis::{DirEntry, FileStamp, FileSystem, Repository, Stat, is_script};
use ctxc_common::repository::{DOT_GIT, goes_through_dot_git};
use rustc_hash::FxHashMap;

use super::command::{EXECUTABLE_MODE, LINK_MODE, git, listed_files};
use super::objects::BlobReader;

const MAX_LINK_BYTES: u64 = 4096;

enum TreeNode {
    Dir(Vec<DirEntry>),
    File {
        id: String,
        size: u64,
        executable: bool,
    },
    Link {
        id: String,
    },
    /// The submodule is at the commit that is checked out, so the work tree has its files.
    Submodule,
}

impl TreeNode {
    /// `details` holds the entry's mode, type, id and size.
    fn from_listing(details: &str, path: &Utf8Path, repository: &Repository) -> Self {
        match details.split_whitespace().collect::<Vec<_>>()[..] {
            [LINK_MODE, _, id, _] => Self::Link { id: id.to_owned() },
            [mode, "blob", id, size] => Self::File {
                id: id.to_owned(),
                size: size.parse().unwrap_or_default(),
                executable: mode == EXECUTABLE_MODE,
            },
            [_, "commit", id, _] if repository.object_id(path) == Some(id) => Self::Submodule,
            _ => Self::Dir(Vec::new()),
        }
    }
}

pub struct GitTree<'a> {
    nodes: FxHashMap<Utf8PathBuf, TreeNode>,
    blobs: BlobReader,
    work_tree: &'a dyn FileSystem,
}

impl<'a> GitTree<'a> {
    /// `launch_dir` exists in the tree even if the revision is older than it.
    pub fn open(
        repository: &Repository,
        work_tree: &'a dyn FileSystem,
        launch_dir: &Utf8Path,
        revision: &str,
    ) -> Result<Self> {
        let root = repository.root();
        let listing = git(root)
            .args(["ls-tree", "-r", "-t", "-l", "-z", "--end-of-options", revision])
            .output()
            .context("--base needs git")?;
        if !listing.status.success() {
            bail!("cannot read revision {revision}: {}", String::from_utf8_lossy(&listing.stderr).trim());
        }
        let mut nodes = FxHashMap::default();
        for dir in launch_dir.ancestors() {
            nodes.insert(dir.to_owned(), TreeNode::Dir(Vec::new()));
        }
        nodes.insert(root.join(DOT_GIT), TreeNode::Dir(Vec::new()));
        for (details, name) in listed_files(&String::from_utf8_lossy(&listing.stdout)) {
            // A commit can hold names that git would refuse to check out.
            if goes_through_dot_git(name) || name.split('/').any(|part| matches!(part, "" | "." | "..")) {
                continue;
            }
            let path = root.join(name);
            let node = TreeNode::from_listing(details, &path, repository);
            if let Some(TreeNode::Dir(siblings)) = path.parent().and_then(|parent| nodes.get_mut(parent)) {
                siblings.push(DirEntry {
                    name: path.file_name().unwrap_or_default().to_owned(),
                    may_be_dir: !matches!(node, TreeNode::File { .. }),
                });
            }
            nodes.insert(path, node);
        }
        Ok(Self { nodes, blobs: BlobReader::new(root), work_tree })
    }

    fn is_in_submodule(&self, path: &Utf8Path) -> bool {
        path.ancestors().any(|part| matches!(self.nodes.get(part), Some(TreeNode::Submodule)))
    }

    /// The work tree's bytes if git has only changed the line ends on checking the file out, or else the blob.
    fn as_checked_out(&self, file: &Utf8Path, blob: Vec<u8>, limit: u64) -> Vec<u8> {
        let is_file = matches!(self.work_tree.stat(file), Stat::File { .. });
        if is_file
            && !is_script(file, &blob)
            && let Ok(bytes) = self.work_tree.read(file, limit)
            && bytes.iter().filter(|&&byte| byte != b'\r').eq(&blob)
        {
            return bytes;
        }
        blob
    }
}

impl FileSystem for GitTree<'_> {
    fn stat(&self, path: &Utf8Path) -> Stat {
        if self.is_in_submodule(path) {
            return self.work_tree.stat(path);
        }
        match self.nodes.get(path) {
            None | Some(TreeNode::Submodule) => Stat::Absent,
            Some(TreeNode::Dir(_)) => Stat::Dir { stamp: FileStamp::default() },
            Some(&TreeNode::File { size, executable, .. }) => {
                Stat::File { size, stamp: FileStamp { executable, ..FileStamp::default() } }
            }
            Some(TreeNode::Link { id }) => match self.blobs.read(id, MAX_LINK_BYTES) {
                Ok(target) => Stat::Link(String::from_utf8_lossy(&target).into_owned().into()),
                Err(error) => Stat::Failed(error.kind()),
            },
        }
    }

    fn list(&self, dir: &Utf8Path) -> io::Result<Vec<DirEntry>> {
        if self.is_in_submodule(dir) {
            return self.work_tree.list(dir);
        }
        match self.nodes.get(dir) {
            Some(TreeNode::Dir(entries)) => Ok(entries.clone()),
            _ => Err(io::ErrorKind::NotADirectory.into()),
        }
    }

    fn read(&self, file: &Utf8Path, limit: u64) -> io::Result<Vec<u8>> {
        if self.is_in_submodule(file) {
            return self.work_tree.read(file, limit);
        }
        match self.nodes.get(file) {
            Some(TreeNode::File { id, .. }) => Ok(self.as_checked_out(file, self.blobs.read(id, limit)?, limit)),
            _ => Err(io::ErrorKind::NotFound.into()),
        }
    }
}
