//! The files and folders that a project has, by their paths from the launch directory. Claude's own are left out.

use std::cell::RefCell;
use std::collections::VecDeque;

use camino::Utf8Path;
use ctxc_common::pattern;
use globset::GlobBuilder;
use rustc_hash::FxHashMap;

use crate::fs::{FileSystem, Stat};
use crate::git::{Repository, Status};

/// Where git lists no files.
const MAX_SEARCHED_DIRS: usize = 2000;
/// A name that more paths end in tells nothing.
const MAX_NAMESAKES: usize = 64;

#[derive(Default)]
pub(crate) struct Layout {
    /// For each file and folder, its source files and its documents. A folder's path ends in a slash.
    counts: FxHashMap<String, [usize; 2]>,
    /// Those paths by their last part, in lower case.
    by_name: FxHashMap<String, Vec<String>>,
    /// By pattern.
    matching_names: RefCell<FxHashMap<String, usize>>,
    pub source_count: usize,
}

impl Layout {
    pub fn of(fs: &dyn FileSystem, repository: &Repository, dir: &Utf8Path) -> Self {
        let below: String =
            dir.strip_prefix(repository.root()).into_iter().flatten().flat_map(|it| [it, "/"]).collect();
        let mut files: Vec<_> =
            repository.tracked_paths().filter_map(|path| Some(path.strip_prefix(&below)?.to_owned())).collect();
        if files.is_empty() {
            files = walk(fs, repository, dir);
        }
        Self::new(files.iter().map(String::as_str))
    }

    pub fn new<'p>(files: impl Iterator<Item = &'p str>) -> Self {
        let mut layout = Self::default();
        for file in files.filter(|file| !pattern!(r"(?:^|/)(?:\.claude/|(?:CLAUDE|AGENTS)\.md$)").is_match(file)) {
            let is_document = is_document(file);
            layout.source_count += usize::from(!is_document);
            for path in file.match_indices('/').map(|(slash, _)| &file[..=slash]).chain([file]) {
                layout.add(path, is_document);
            }
        }
        layout
    }

    fn add(&mut self, path: &str, is_document: bool) {
        if let Some(counts) = self.counts.get_mut(path) {
            counts[usize::from(is_document)] += 1;
        } else {
            self.counts.insert(path.to_owned(), [!is_document, is_document].map(usize::from));
            self.by_name.entry(last_part(path).to_lowercase()).or_default().push(path.to_owned());
        }
    }

    pub fn sources_in(&self, path: &str) -> usize {
        self.counts.get(path).map_or(0, |[sources, _]| *sources)
    }

    pub fn documents_in(&self, path: &str) -> usize {
        self.counts.get(path).map_or(0, |[_, documents]| *documents)
    }

    /// Those with source files, by a name in lower case.
    pub fn folders_named(&self, name: &str) -> impl Iterator<Item = &str> {
        let paths = self.by_name.get(name).into_iter().flatten().map(String::as_str);
        paths.filter(|path| path.ends_with('/') && self.sources_in(path) > 0)
    }

    /// The files whose name matches a pattern such as `*.test.*`.
    pub fn files_named(&self, pattern: &str) -> usize {
        let count = || {
            let Ok(glob) = GlobBuilder::new(pattern).case_insensitive(true).build() else { return 0 };
            let glob = glob.compile_matcher();
            let paths = self.by_name.iter().filter(|(name, _)| glob.is_match(name)).flat_map(|(_, paths)| paths);
            paths.filter(|path| !path.ends_with('/')).count()
        };
        *self.matching_names.borrow_mut().entry(pattern.to_owned()).or_insert_with(count)
    }

    /// What a path in a text stands for: itself, the one path that ends like it, or else its nearest folder.
    pub fn meant_by(&self, written: &str) -> Option<&str> {
        let path = written.trim_start_matches("./").trim_matches('/');
        let exact = |path: &str| {
            let found = self.counts.get_key_value(path).or_else(|| self.counts.get_key_value(&format!("{path}/")));
            found.map(|(known, _)| known.as_str())
        };
        let by_its_end = || {
            let (all, end) = (self.by_name.get(&last_part(path).to_lowercase())?, format!("/{path}"));
            let mut alike = all.iter().filter(|known| known.trim_end_matches('/').ends_with(&end));
            (all.len() <= MAX_NAMESAKES).then(|| alike.next().filter(|_| alike.next().is_none()))?.map(String::as_str)
        };
        exact(path).or_else(by_its_end).or_else(|| path.rmatch_indices('/').find_map(|(end, _)| exact(&path[..end])))
    }
}

fn last_part(path: &str) -> &str {
    path.trim_end_matches('/').rsplit('/').next().unwrap_or_default()
}

pub(crate) fn is_document(path: &str) -> bool {
    pattern!(r"(?i-u)\.(?:mdx?|mdc|txt|rst|adoc|pdf|png|jpe?g|gif|svg|webp)$|(?:^|/)(?:\.gitkeep|license)$")
        .is_match(path)
}

/// Nearest first, and without what git would ignore.
fn walk(fs: &dyn FileSystem, repository: &Repository, top: &Utf8Path) -> Vec<String> {
    let (mut files, mut pending) = (Vec::new(), VecDeque::from([String::new()]));
    for _ in 0..MAX_SEARCHED_DIRS {
        let Some(dir) = pending.pop_front() else { break };
        for entry in fs.list(&top.join(&dir)).unwrap_or_default() {
            let path = format!("{dir}{}", entry.name);
            let is_wanted =
                || entry.name != "node_modules" && repository.status(&top.join(&path), true) != Status::Ignored;
            if !entry.may_be_dir {
                files.push(path);
            } else if matches!(fs.stat(&top.join(&path)), Stat::Dir { .. }) && is_wanted() {
                pending.push_back(path + "/");
            }
        }
    }
    files
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_written_path_stands_for_what_exists() {
        let layout = Layout::new(["web/src/api/a.ts", "web/src/index.ts", "cli/index.ts", "docs/a.md"].into_iter());
        let meant = ["./web/src", "api/a.ts", "web/src/api/new.ts", "index.ts", "and/or"].map(|it| layout.meant_by(it));
        assert_eq!(meant, [Some("web/src/"), Some("web/src/api/a.ts"), Some("web/src/api/"), None, None]);
        assert_eq!([layout.sources_in("web/"), layout.sources_in("docs/"), layout.files_named("*.TS")], [2, 0, 3]);
    }
}
