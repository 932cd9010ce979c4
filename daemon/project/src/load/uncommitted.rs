//! Paths that a fresh clone lacks on purpose, so that their absence is no fault.

use camino::Utf8Path;

use super::site::Site;
use crate::documents::{Files, PlainText};
use crate::fs::git::Ignores;

/// What package managers fill, whether or not a `.gitignore` says so.
const INSTALLED_DIRS: [&str; 3] = ["node_modules", ".venv", "venv"];

pub struct Uncommitted<'a> {
    site: &'a Site,
    ignores: Ignores,
}

impl<'a> Uncommitted<'a> {
    /// By the repository's own ignore files alone, which all who clone it have.
    pub fn of(site: &'a Site) -> Self {
        Self { site, ignores: Ignores::new(&site.root.real, "") }
    }

    /// Whether the path, which need not exist, is ignored, installed or in a submodule.
    pub fn covers(&mut self, files: &mut Files, path: &Utf8Path) -> bool {
        let root = &self.site.root;
        let Ok(inside) = path.strip_prefix(&root.real) else { return false };
        let mut read = |file: &Utf8Path| {
            Some(files.document_in::<PlainText>(root, file.strip_prefix(&root.real).ok()?.as_str())?.0.clone())
        };
        inside.iter().any(|part| INSTALLED_DIRS.contains(&part))
            || [false, true].into_iter().any(|is_dir| self.ignores.covers(&root.real, path, is_dir, &mut read))
            || read(&root.real.join(".gitmodules"))
                .is_some_and(|list| submodules(&list).any(|dir| inside.starts_with(dir)))
    }

    /// Also for a link to such a path, as an installer of skills leaves.
    pub fn covers_or_leads_there(&mut self, files: &mut Files, path: &Utf8Path) -> bool {
        self.covers(files, path) || files.link_target(path).is_some_and(|target| self.covers(files, &target))
    }
}

fn submodules(list: &str) -> impl Iterator<Item = &str> {
    let settings = list.lines().filter_map(|line| line.split_once('='));
    settings.filter(|(key, _)| key.trim() == "path").map(|(_, dir)| dir.trim())
}
