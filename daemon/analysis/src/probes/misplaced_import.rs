//! The file that a broken import was meant to name.

use std::collections::VecDeque;

use camino::{Utf8Path, Utf8PathBuf};
use ctxc_common::repository::goes_through_dot_git;
use ctxc_project::documents::imports::Import;
use ctxc_project::documents::{Files, PlainText};
use ctxc_project::fs::Found;
use ctxc_project::fs::git::Ignores;
use ctxc_project::load::site::Site;
use ctxc_syntax::paths::{normalized, relative_link};
use rustc_hash::FxHashMap;

/// Every searched folder is also watched, so the search stays small.
pub(crate) const MAX_SEARCHED_DIRS: usize = 200;
const MAX_NAMESAKES: usize = 8;
const NOT_SEARCHED: [&str; 8] =
    ["node_modules", "target", "vendor", "dist", "build", "worktrees", "scratch", "__pycache__"];

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Candidate {
    pub file: Found,
    /// As it would be written in the importer.
    pub link: String,
    /// The written path leads to it from another of the project's usual folders.
    pub is_same_path: bool,
    is_ignored: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Candidates {
    all: Vec<Candidate>,
    /// False when there may be others.
    pub is_complete: bool,
}

impl Candidates {
    /// What git ignores may hold a secret, and is never advised.
    pub fn advisable(&self) -> impl Iterator<Item = &Candidate> {
        self.all.iter().filter(|candidate| !candidate.is_ignored)
    }

    /// The one advisable file, or else the one file.
    pub fn only(&self) -> Option<&Candidate> {
        match (self.advisable().count(), &self.all[..]) {
            (1, _) => self.advisable().next(),
            (_, [only]) => Some(only),
            _ => None,
        }
    }
}

/// Searches the project at most once, for all its broken imports.
pub(crate) struct Finder<'a> {
    site: &'a Site,
    ignores: Ignores,
    names: Option<Names>,
}

pub(crate) struct Names {
    /// By lower-case name, nearest the root first.
    files: FxHashMap<String, Vec<Utf8PathBuf>>,
    pub is_complete: bool,
}

impl Names {
    pub fn into_paths(self) -> Vec<Utf8PathBuf> {
        self.files.into_values().flatten().collect()
    }
}

impl<'a> Finder<'a> {
    pub fn new(site: &'a Site) -> Self {
        Self { site, ignores: Ignores::new(&site.root.real, ""), names: None }
    }

    /// For an import in a file in the folder `base`.
    pub fn candidates(&mut self, files: &mut Files, base: &Utf8Path, import: &Import) -> Candidates {
        let (site, target) = (self.site, import.meant_target());
        let mut paths: Vec<_> = [base, &site.dir.real, &site.root.real, &site.dir.real.join(".claude")]
            .iter()
            .map(|dir| normalized(&dir.join(target.trim_start_matches('/'))))
            .filter(|path| site.contains(path) && files.find(path).is_ok_and(|file| !file.is_dir))
            .collect();
        let (is_same_path, mut is_complete) = (!paths.is_empty(), true);
        if !is_same_path && site.contains(base) && !target.starts_with('~') {
            let names = self.names.get_or_insert_with(|| search(files, site));
            let name = Utf8Path::new(target).file_name().unwrap_or_default().to_ascii_lowercase();
            let namesakes = names.files.get(&name).map_or(&[][..], Vec::as_slice);
            is_complete = names.is_complete && namesakes.len() <= MAX_NAMESAKES;
            paths.extend(namesakes.iter().take(MAX_NAMESAKES).cloned());
        }
        paths.sort();
        paths.dedup();
        let mut all = Vec::new();
        for path in paths {
            let link = relative_link(base, &path).replace(' ', "\\ ");
            // An import ends at `#`, so such a path can't be written as one.
            let Some(file) = files.find(&path).ok().filter(|file| !file.is_dir && !link.contains('#')) else {
                continue;
            };
            let read = |path: &Utf8Path| {
                let found = files.find(path).ok()?;
                Some(files.document::<PlainText>(&found).ok()?.0.clone())
            };
            let is_ignored =
                goes_through_dot_git(&file.real) || self.ignores.covers(&site.root.real, &file.real, false, read);
            all.push(Candidate { file, link, is_same_path, is_ignored });
        }
        Candidates { all, is_complete }
    }
}

pub(super) fn search(files: &mut Files, site: &Site) -> Names {
    let mut by_name = FxHashMap::<_, Vec<_>>::default();
    let mut pending = VecDeque::from([(site.root.clone(), String::from("."))]);
    for _ in 0..MAX_SEARCHED_DIRS {
        let Some((parent, child)) = pending.pop_front() else { break };
        let Some(dir) = files.dir_in(&parent, &child).filter(|dir| dir.real == normalized(&dir.path)) else { continue };
        for entry in files.list(&dir).unwrap_or_default().iter() {
            by_name.entry(entry.name.to_ascii_lowercase()).or_default().push(dir.real.join(&entry.name));
            let is_searched =
                (entry.name == ".claude" || !entry.name.starts_with('.')) && !NOT_SEARCHED.contains(&&*entry.name);
            if entry.may_be_dir && is_searched {
                pending.push_back((dir.clone(), entry.name.clone()));
            }
        }
    }
    Names { files: by_name, is_complete: pending.is_empty() }
}
