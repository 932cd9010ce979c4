//! The files that bring a text back.

use ctxc_project::model::instruction::Instruction;
use ctxc_project::model::markdown_file::MarkdownFile;
use ctxc_syntax::frontmatter::edit::quoted;
use ctxc_syntax::path_patterns::PathPatterns;
use ctxc_syntax::paths::normalized;

use crate::fix::Editor;
use crate::fix::layout::ProjectLayout;
use crate::fix::pointer::ScopedFiles;

/// Prettier breaks a longer line, and a project that runs it in CI would refuse the file.
const MAX_LINE: usize = 80;
const MAX_FOLDERS_IN_POINTER: usize = 3;

/// Folders, each with a slash at its end, and patterns as `paths` takes them. All start at the launch directory.
#[derive(Clone, Default)]
pub(crate) struct Patterns(Vec<String>);

impl Patterns {
    /// Reads the patterns under a key of the file's frontmatter.
    pub fn written_in(file: &Instruction, key: &str) -> Self {
        file.frontmatter().narrow_patterns(key).into_iter().collect()
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(String::as_str)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn are_folders(&self) -> bool {
        self.iter().all(|pattern| pattern.ends_with('/'))
    }

    /// In `paths`, `[id]` would be a class of characters, and a comma the end of the pattern.
    pub fn has_folder_that_is_no_pattern(&self) -> bool {
        self.iter().any(|pattern| pattern.ends_with('/') && pattern.contains(is_special))
    }

    /// Whether the path is one of the patterns, or lies in one of the folders.
    pub fn cover(&self, path: &str) -> bool {
        self.iter().any(|known| known == path || known.ends_with('/') && path.starts_with(known))
    }

    /// Returns a test of whether a path lies in one of the folders, or matches one of the patterns.
    pub fn matcher(&self) -> impl Fn(&str) -> bool {
        let globs = PathPatterns::with_braces(self.iter());
        move |path| self.cover(path) || globs.matches(path)
    }

    /// Returns the patterns that match no file today. Negated ones are left out.
    pub fn unmatched(&self, editor: &Editor) -> Self {
        let launch = &editor.loaded.site.dir.real;
        self.iter()
            .filter(|pattern| !pattern.starts_with('!'))
            .filter(|pattern| editor.is_free(&normalized(&launch.join(pattern))))
            .filter(|pattern| !editor.safety.indexes.layout().has_match(pattern))
            .collect()
    }

    /// Returns the percentage of the project's source files that lie in these folders.
    pub fn share_as_folders(&self, layout: &ProjectLayout) -> usize {
        // Folders never overlap, and their counts are known without a search.
        layout.share(self.iter().map(|folder| layout.contents(folder).sources).sum())
    }

    /// Returns the percentage of the project's source files that match these as `paths`.
    pub fn share_as_paths(&self, layout: &ProjectLayout) -> usize {
        if self.are_folders() && !self.iter().any(|folder| matches_namesakes(folder, layout)) {
            return self.share_as_folders(layout);
        }
        layout.share(layout.matched_by(self.globs()).sources)
    }

    /// Returns the patterns as `paths` has them, with `**` after each folder.
    pub fn globs(&self) -> Vec<String> {
        self.iter()
            .map(|pattern| if pattern.ends_with('/') { format!("{pattern}**") } else { pattern.to_owned() })
            .collect()
    }

    /// Returns the value of `paths` in YAML.
    pub fn yaml(&self) -> String {
        let items: Vec<_> = self.globs().iter().map(|glob| quoted(glob)).collect();
        let on_one_line = format!("[{}]", items.join(", "));
        if "paths: ".len() + on_one_line.len() <= MAX_LINE {
            return on_one_line;
        }
        format!("\n  - {}", items.join("\n  - "))
    }

    /// Returns the patterns as a list for a person or for Claude to read.
    pub fn shown(&self) -> String {
        self.iter().map(|pattern| format!("`{pattern}`")).collect::<Vec<_>>().join(", ")
    }

    pub(super) fn for_pointer(&self) -> ScopedFiles {
        ScopedFiles { shown: self.shown(), are_few_folders: self.are_folders() && self.len() <= MAX_FOLDERS_IN_POINTER }
    }
}

/// `src/**` becomes the folder `src/`, and what lies in another of the folders is left out.
impl<'p> FromIterator<&'p str> for Patterns {
    fn from_iter<I: IntoIterator<Item = &'p str>>(patterns: I) -> Self {
        let mut all = Self::default();
        for pattern in patterns {
            let pattern = match pattern.strip_suffix("**") {
                Some(folder) if folder.ends_with('/') && !folder.contains(is_special) => folder,
                _ => pattern,
            };
            if !all.cover(pattern) {
                all.0.retain(|known| !(pattern.ends_with('/') && known.starts_with(pattern)));
                all.0.push(pattern.to_owned());
            }
        }
        all
    }
}

/// As a pattern, a top folder such as `src/` also matches every other `src`.
fn matches_namesakes(folder: &str, layout: &ProjectLayout) -> bool {
    folder.matches('/').count() == 1 && layout.only_folder_named(folder.trim_end_matches('/')).is_none()
}

fn is_special(c: char) -> bool {
    matches!(c, '[' | '{' | '*' | '?' | ',' | '\\' | '!' | '#')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_counts_once_towards_the_share() {
        let layout = ProjectLayout::new(["web/a.ts", "web/b.css", "api/c.ts", "api/d.py"].into_iter());
        let share = |patterns: &str| patterns.split(' ').collect::<Patterns>().share_as_paths(&layout);
        assert_eq!(["web/ api/", "web/ **/*.ts", "**/*.ts *.ts", "**/*.ts !api/*.ts"].map(share), [100, 75, 50, 25]);
    }

    #[test]
    fn as_paths_a_top_folder_also_counts_its_namesakes() {
        let layout = ProjectLayout::new(["src/a.ts", "web/src/b.ts", "web/SRC/c.ts", "web/d.ts"].into_iter());
        let top = Patterns::from_iter(["src/"]);
        assert_eq!((top.share_as_folders(&layout), top.share_as_paths(&layout)), (25, 75));
        assert_eq!(Patterns::from_iter(["web/src/"]).share_as_folders(&layout), 25);
    }
}
