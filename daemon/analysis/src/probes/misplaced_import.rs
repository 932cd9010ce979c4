//! The file that a broken import was meant to name.

use camino::{Utf8Path, Utf8PathBuf};
use ctxc_common::project::CLAUDE_DIR;
use ctxc_common::repository::goes_through_dot_git;
use ctxc_project::documents::Files;
use ctxc_project::documents::imports::Import;
use ctxc_project::fs::Found;
use ctxc_project::load::git_files::IgnoredPaths;
use ctxc_project::load::site::Site;
use ctxc_syntax::paths::{normalized, relative_link};
use rustc_hash::FxHashMap;

use super::nearby_files::NearbyFiles;

const MAX_NAMESAKES: usize = 8;

/// A file that a broken import may have meant.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct ImportCandidate {
    pub file: Found,
    /// The path as it would be written in the importer.
    pub link: String,
    /// The written path leads to the file from another of the project's usual folders.
    pub is_same_path: bool,
    is_ignored: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct ImportCandidates {
    all: Vec<ImportCandidate>,
    /// The search met no limit, so there are no other candidates.
    pub is_complete: bool,
}

impl ImportCandidates {
    /// The candidates that git doesn't ignore. An ignored file may hold a secret, and is never advised.
    pub fn advisable(&self) -> impl Iterator<Item = &ImportCandidate> {
        self.all.iter().filter(|candidate| !candidate.is_ignored)
    }

    /// The one advisable file, or else the one file.
    pub fn only(&self) -> Option<&ImportCandidate> {
        match (self.advisable().count(), &self.all[..]) {
            (1, _) => self.advisable().next(),
            (_, [only]) => Some(only),
            _ => None,
        }
    }
}

/// Searches the project at most once, for all its broken imports.
pub(crate) struct ImportFinder<'a> {
    site: &'a Site,
    ignored: IgnoredPaths<'a>,
    namesakes: Option<FilesByName>,
}

struct FilesByName {
    /// The paths that have each name, in lower case. Those nearest the root come first.
    by_name: FxHashMap<String, Vec<Utf8PathBuf>>,
    is_complete: bool,
}

impl FilesByName {
    fn search(files: &mut Files, site: &Site) -> Self {
        let nearby = NearbyFiles::search(files, site);
        let mut by_name = FxHashMap::<_, Vec<_>>::default();
        for path in nearby.paths {
            by_name.entry(lower_case_name(&path)).or_default().push(path);
        }
        Self { by_name, is_complete: nearby.is_complete }
    }

    fn named_like(&self, path: &Utf8Path) -> &[Utf8PathBuf] {
        self.by_name.get(&lower_case_name(path)).map_or(&[], Vec::as_slice)
    }
}

fn lower_case_name(path: &Utf8Path) -> String {
    path.file_name().unwrap_or_default().to_ascii_lowercase()
}

impl<'a> ImportFinder<'a> {
    pub fn new(site: &'a Site) -> Self {
        Self { site, ignored: IgnoredPaths::in_every_clone(&site.root.real), namesakes: None }
    }

    /// The files that an import may have meant, in a file that lies in the folder `base`.
    pub fn candidates(&mut self, files: &mut Files, base: &Utf8Path, import: &Import) -> ImportCandidates {
        let target = import.meant_target();
        let mut paths = self.files_from_usual_folders(files, base, target);
        let is_same_path = !paths.is_empty();
        let mut is_complete = true;
        if !is_same_path && self.site.contains(base) && !target.starts_with('~') {
            let namesakes = self.namesakes.get_or_insert_with(|| FilesByName::search(files, self.site));
            let found = namesakes.named_like(target.into());
            is_complete = namesakes.is_complete && found.len() <= MAX_NAMESAKES;
            paths.extend(found.iter().take(MAX_NAMESAKES).cloned());
        }
        paths.sort();
        paths.dedup();

        let mut all = Vec::new();
        for path in paths {
            let Ok(file) = files.find(&path) else { continue };
            let link = relative_link(base, &path).replace(' ', "\\ ");
            // An import ends at `#`, so such a path can't be written as one.
            if file.is_dir || link.contains('#') {
                continue;
            }
            let is_ignored = goes_through_dot_git(&file.real) || self.ignored.has_file(files, &file.real);
            all.push(ImportCandidate { file, link, is_same_path, is_ignored });
        }
        ImportCandidates { all, is_complete }
    }

    /// The files that the target leads to from the folders that authors expect an import to start in.
    fn files_from_usual_folders(&self, files: &mut Files, base: &Utf8Path, target: &str) -> Vec<Utf8PathBuf> {
        let site = self.site;
        let mut paths = Vec::new();
        for dir in [base, &site.dir.real, &site.root.real, &site.dir.real.join(CLAUDE_DIR)] {
            let path = normalized(&dir.join(target.trim_start_matches('/')));
            if site.contains(&path) && files.find(&path).is_ok_and(|file| !file.is_dir) {
                paths.push(path);
            }
        }
        paths
    }
}
