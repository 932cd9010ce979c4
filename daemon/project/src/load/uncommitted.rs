//! Paths that a fresh clone lacks on purpose, so that their absence is no fault.

use camino::{Utf8Path, Utf8PathBuf};

use super::git_files::{IgnoredPaths, plain_text};
use super::site::Site;
use crate::documents::Files;

/// The folders that package managers fill, whether or not a `.gitignore` says so.
const INSTALLED_DIRS: [&str; 3] = ["node_modules", ".venv", "venv"];

/// The uncommitted paths by the repository's own files alone, which are the same for all who clone it.
pub struct Uncommitted<'a> {
    root: &'a Utf8Path,
    ignored: IgnoredPaths<'a>,
    /// The folders of the submodules, from the root. They are read when first needed.
    submodules: Option<Vec<Utf8PathBuf>>,
}

impl<'a> Uncommitted<'a> {
    pub fn new(site: &'a Site) -> Self {
        let root = &site.root.real;
        Self { root, ignored: IgnoredPaths::in_every_clone(root), submodules: None }
    }

    /// Whether the path, which need not exist, is ignored, installed or in a submodule.
    pub fn covers(&mut self, files: &mut Files, path: &Utf8Path) -> bool {
        let Ok(inside) = path.strip_prefix(self.root) else { return false };
        if inside.iter().any(|part| INSTALLED_DIRS.contains(&part)) {
            return true;
        }
        if self.ignored.has_file(files, path) || self.ignored.has_folder(files, path) {
            return true;
        }
        let submodules = self.submodules.get_or_insert_with(|| read_submodules(files, self.root));
        submodules.iter().any(|dir| inside.starts_with(dir))
    }

    /// Whether the path is covered, or is a link to one that is. An installer of skills leaves such links.
    pub fn covers_or_leads_there(&mut self, files: &mut Files, path: &Utf8Path) -> bool {
        self.covers(files, path) || files.link_target(path).is_some_and(|target| self.covers(files, &target))
    }
}

fn read_submodules(files: &mut Files, root: &Utf8Path) -> Vec<Utf8PathBuf> {
    let Some(list) = plain_text(files, &root.join(".gitmodules")) else { return Vec::new() };
    let mut dirs = Vec::new();
    for line in list.0.lines() {
        if let Some((key, dir)) = line.split_once('=')
            && key.trim() == "path"
        {
            dirs.push(dir.trim().into());
        }
    }
    dirs
}
