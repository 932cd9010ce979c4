//! The files and folders that a project has, by their paths from the launch directory. Claude's own are kept apart.

use std::cell::RefCell;
use std::collections::BTreeSet;

use ctxc_common::pattern;
use ctxc_syntax::path_patterns::PathPatterns;
use rustc_hash::{FxHashMap, FxHashSet};

/// A name that more paths end in tells nothing.
const MAX_NAMESAKES: usize = 64;
/// With more packages, most words of a text are the name of one.
const MAX_KNOWN_BY_NAME: usize = 50;

const MANIFESTS: [&str; 9] = [
    "package.json",
    "Cargo.toml",
    "pyproject.toml",
    "go.mod",
    "pom.xml",
    "build.gradle",
    "build.gradle.kts",
    "composer.json",
    "pubspec.yaml",
];

/// An index of the project's paths, in which a folder's path ends in a slash.
#[derive(Default)]
pub(crate) struct ProjectLayout {
    contents: FxHashMap<String, FileCounts>,
    /// The same paths by their last part, in lower case.
    by_name: FxHashMap<String, Vec<String>>,
    /// The lists of patterns that have been counted so far.
    by_patterns: RefCell<FxHashMap<Vec<String>, FileCounts>>,
    claude_files: Vec<String>,
    /// The folders below the launch that have a manifest.
    packages: BTreeSet<String>,
    total: FileCounts,
}

/// How many files a path or a pattern stands for.
#[derive(Default, Clone, Copy)]
pub(crate) struct FileCounts {
    pub sources: usize,
    /// How many of the sources are tests.
    pub tests: usize,
    pub documents: usize,
}

impl FileCounts {
    fn for_file(file: &str) -> Self {
        if is_document(file) {
            return Self { documents: 1, ..Self::default() };
        }
        Self { sources: 1, tests: usize::from(is_test(file)), documents: 0 }
    }

    fn add(&mut self, other: Self) {
        self.sources += other.sources;
        self.tests += other.tests;
        self.documents += other.documents;
    }

    pub fn is_empty(self) -> bool {
        self.sources + self.documents == 0
    }
}

impl ProjectLayout {
    pub fn new<'p>(files: impl Iterator<Item = &'p str>) -> Self {
        let mut layout = Self::default();
        for file in files {
            if pattern!(r"(?:^|/)(?:\.claude/|(?:CLAUDE|AGENTS)\.md$)").is_match(file) {
                layout.claude_files.push(file.to_owned());
                continue;
            }
            if let Some((folder, name)) = file.rsplit_once('/')
                && MANIFESTS.contains(&name)
            {
                layout.packages.insert(format!("{folder}/"));
            }
            let own = FileCounts::for_file(file);
            layout.total.add(own);
            for path in file.match_indices('/').map(|(slash, _)| &file[..=slash]).chain([file]) {
                if !layout.contents.contains_key(path) {
                    layout.by_name.entry(last_part(path).to_lowercase()).or_default().push(path.to_owned());
                }
                layout.contents.entry(path.to_owned()).or_default().add(own);
            }
        }
        layout
    }

    /// Counts the files that a folder, a file, or a pattern as `paths` takes it stands for.
    pub fn contents(&self, pattern: &str) -> FileCounts {
        match self.contents.get(pattern) {
            Some(known) => *known,
            // To try an unknown folder on every file would make a plan quadratic.
            None if pattern.ends_with('/') && !pattern.contains('*') => FileCounts::default(),
            None => self.matched_by(vec![pattern.to_owned()]),
        }
    }

    /// Counts the files that a list of patterns matches, as `paths` takes it.
    pub fn matched_by(&self, patterns: Vec<String>) -> FileCounts {
        *self.by_patterns.borrow_mut().entry(patterns).or_insert_with_key(|patterns| self.count_matches(patterns))
    }

    fn count_matches(&self, patterns: &[String]) -> FileCounts {
        let matcher = PathPatterns::with_braces(patterns.iter().map(String::as_str));
        let mut matched = FileCounts::default();
        for (path, own) in &self.contents {
            if !path.ends_with('/') && matcher.matches(path) {
                matched.add(*own);
            }
        }
        matched
    }

    /// Counts the files of the folder that this one lies in.
    pub fn contents_around(&self, folder: &str) -> FileCounts {
        match folder.trim_end_matches('/').rfind('/') {
            Some(slash) => self.contents(&folder[..=slash]),
            None => self.total,
        }
    }

    /// A number of source files, in percent of all.
    pub fn share(&self, sources: usize) -> usize {
        (sources * 100).div_ceil(self.total.sources.max(1))
    }

    /// The files that are no documents, in no order.
    pub fn source_files(&self) -> impl Iterator<Item = &str> {
        self.contents.keys().map(String::as_str).filter(|path| !path.ends_with('/') && !is_document(path))
    }

    /// Whether the pattern matches any file, counting Claude's own too.
    pub fn has_match(&self, pattern: &str) -> bool {
        if !self.contents(pattern).is_empty() {
            return true;
        }
        let matcher = PathPatterns::with_braces([pattern].into_iter());
        self.claude_files.iter().any(|file| matcher.matches(file))
    }

    /// Whether a package starts in this folder.
    pub fn has_manifest(&self, folder: &str) -> bool {
        self.packages.contains(folder)
    }

    /// The packages whose folder's name is a word of the text.
    pub fn packages_named_in(&self, text: &str) -> Vec<&str> {
        if self.packages.len() > MAX_KNOWN_BY_NAME {
            return Vec::new();
        }
        let text = text.to_lowercase();
        let words: FxHashSet<_> = pattern!(r"[a-z0-9_-]+").find_iter(&text).map(|word| word.as_str()).collect();
        let packages = self.packages.iter().map(String::as_str);
        packages.filter(|folder| words.contains(&*last_part(folder).to_lowercase())).collect()
    }

    /// What a path in a text stands for: itself, or the one path that ends like it. A namesake inside that doesn't count.
    pub fn meant_by(&self, written: &str) -> Option<&str> {
        let path = written.trim_start_matches("./").trim_matches('/');
        for exact in [format!("{path}/"), path.to_owned()] {
            if let Some((known, _)) = self.contents.get_key_value(&exact) {
                return Some(known);
            }
        }
        let end = format!("/{path}");
        outermost(self.named(last_part(path)).filter(|known| known.trim_end_matches('/').ends_with(&end)))
    }

    /// The one folder with this name, in any case. A namesake inside it doesn't count.
    pub fn only_folder_named(&self, name: &str) -> Option<&str> {
        outermost(self.named(name).filter(|path| path.ends_with('/')))
    }

    /// The paths whose last part is this name, in any case. A name that is too common has none.
    fn named(&self, name: &str) -> impl Iterator<Item = &str> + use<'_> {
        let all = self.by_name.get(&name.to_lowercase()).map_or(&[][..], Vec::as_slice);
        let all = if all.len() > MAX_NAMESAKES { &[] } else { all };
        all.iter().map(String::as_str)
    }
}

/// The path that all the others lie in.
fn outermost<'p>(paths: impl Iterator<Item = &'p str>) -> Option<&'p str> {
    let paths: Vec<_> = paths.collect();
    let shortest = *paths.iter().min_by_key(|path| path.len())?;
    if paths.iter().all(|path| path.starts_with(shortest)) { Some(shortest) } else { None }
}

fn last_part(path: &str) -> &str {
    path.trim_end_matches('/').rsplit('/').next().unwrap_or_default()
}

fn is_document(path: &str) -> bool {
    pattern!(r"(?i-u)\.(?:mdx?|mdc|txt|rst|adoc|pdf|png|jpe?g|gif|svg|webp)$|(?:^|/)(?:\.gitkeep|license)$")
        .is_match(path)
}

pub(super) fn is_test(path: &str) -> bool {
    pattern!(r"(?:^|[/_.-])(?i-u:tests?|specs?|e2e)[/_.-]|[a-z](?:Tests?|Spec)[/.]").is_match(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_written_path_stands_for_what_exists_once() {
        let files = ["web/src/api/a.ts", "web/src/api/api/b.ts", "web/src/index.ts", "cli/index.ts", "docs/a.md"];
        let layout = ProjectLayout::new(files.into_iter());
        let meant =
            ["./web/src", "api/a.ts", "api/", "web/new.ts", "index.ts", "and/or"].map(|path| layout.meant_by(path));
        assert_eq!(meant, [Some("web/src/"), Some("web/src/api/a.ts"), Some("web/src/api/"), None, None, None]);
        assert_eq!(
            ["web/", "src/", "docs/", "*.TS", "lib/**"].map(|path| layout.contents(path).sources),
            [3, 0, 0, 4, 0]
        );
    }
}
