//! Reading git's pointer files and ignore files through [`Files`], so that an answer changes when they do.

use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};
use ctxc_common::repository::{self, PointerReader};

use crate::documents::{Files, PlainText};
use crate::fs::git::Ignores;

impl PointerReader for Files<'_> {
    fn file_text(&mut self, path: &Utf8Path) -> Option<String> {
        Some(plain_text(self, path)?.0.clone())
    }

    fn real_dir(&mut self, path: &Utf8Path) -> Option<Utf8PathBuf> {
        let found = self.find(path).ok()?;
        if found.is_dir { Some(found.real) } else { None }
    }
}

/// The text of the file at an absolute path, or `None` for any fault.
pub fn plain_text(files: &mut Files, path: &Utf8Path) -> Option<Arc<PlainText>> {
    let file = files.find(path).ok()?;
    files.document(&file).ok()
}

/// The patterns in the `info/exclude` of the checkout at `root`, wherever git keeps that file.
pub fn excludes(files: &mut Files, root: &Utf8Path) -> String {
    let path = repository::exclude_file(files, root);
    files.file_text(&path).unwrap_or_default()
}

/// What git ignores in one checkout. Each `.gitignore` is read when a path first leads through its folder.
pub struct IgnoredPaths<'a> {
    root: &'a Utf8Path,
    ignores: Ignores,
}

impl<'a> IgnoredPaths<'a> {
    /// Goes by the `.gitignore` files alone, which all who clone the repository have.
    pub fn in_every_clone(root: &'a Utf8Path) -> Self {
        Self { root, ignores: Ignores::new(root, "") }
    }

    /// Goes by this clone's `info/exclude` as well.
    pub fn in_this_clone(files: &mut Files, root: &'a Utf8Path) -> Self {
        Self { root, ignores: Ignores::new(root, &excludes(files, root)) }
    }

    /// Whether git ignores a file at the path, which need not exist.
    pub fn has_file(&mut self, files: &mut Files, path: &Utf8Path) -> bool {
        self.has(files, path, false)
    }

    /// Whether git ignores a folder at the path, which need not exist.
    pub fn has_folder(&mut self, files: &mut Files, path: &Utf8Path) -> bool {
        self.has(files, path, true)
    }

    fn has(&mut self, files: &mut Files, path: &Utf8Path, is_dir: bool) -> bool {
        self.ignores.covers(self.root, path, is_dir, |ignore_file| files.file_text(ignore_file))
    }
}
