//! The files that bring a text back.

use ctxc_project::load::instructions::Instruction;
use ctxc_project::load::markdown_file::MarkdownFile;
use ctxc_syntax::frontmatter::edit::quoted;
use ctxc_syntax::path_patterns::PathPatterns;
use ctxc_syntax::paths::normalized;

use crate::fix::Editor;
use crate::fix::layout::Layout;

/// Prettier breaks a longer line, and a project that runs it in CI would refuse the file.
const MAX_LINE: usize = 80;

/// Folders, each with a slash at its end, and patterns as `paths` takes them. All start at the launch directory.
#[derive(Clone, Default)]
pub(crate) struct Patterns(Vec<String>);

impl Patterns {
    /// Those under a key of the file's frontmatter.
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

    /// Whether the path is one of them, or lies in one of the folders.
    pub fn cover(&self, path: &str) -> bool {
        self.iter().any(|known| known == path || known.ends_with('/') && path.starts_with(known))
    }

    /// Tells whether a path lies in one of the folders, or matches one of the patterns.
    pub fn matcher(&self) -> impl Fn(&str) -> bool {
        let globs = PathPatterns::with_braces(self.iter());
        move |path| self.cover(path) || globs.matching(path.into()).is_some()
    }

    /// Those that are to bring text back, and that no file of today would.
    pub fn unmatched(&self, editor: &Editor) -> Self {
        let exists = |pattern: &str| !editor.is_free(&normalized(&editor.loaded.site.dir.real.join(pattern)));
        let is_unmatched = |pattern: &&str| {
            !pattern.starts_with('!') && !exists(pattern) && !editor.safety.layout().has_match(pattern)
        };
        self.iter().filter(is_unmatched).collect()
    }

    /// The percentage of the project's source files that lie in these folders.
    pub fn share_as_folders(&self, layout: &Layout) -> usize {
        // Folders never overlap, and their counts are known without a search.
        layout.share(self.iter().map(|folder| layout.contents(folder).sources).sum())
    }

    /// The percentage of the project's source files that match these as `paths`.
    pub fn share_as_paths(&self, layout: &Layout) -> usize {
        // As a pattern, a top folder such as `src/` also matches every other `src`.
        let has_namesake = |folder: &str| {
            folder.matches('/').count() == 1 && layout.only_folder_named(folder.trim_end_matches('/')).is_none()
        };
        if self.are_folders() && !self.iter().any(has_namesake) {
            return self.share_as_folders(layout);
        }
        layout.share(layout.matched_by(self.globs()).sources)
    }

    /// As `paths` has them.
    pub fn globs(&self) -> Vec<String> {
        let glob = |pattern: &str| if pattern.ends_with('/') { format!("{pattern}**") } else { pattern.to_owned() };
        self.iter().map(glob).collect()
    }

    /// The value of `paths`.
    pub fn yaml(&self) -> String {
        let items: Vec<_> = self.globs().iter().map(|glob| quoted(glob)).collect();
        let on_one_line = format!("[{}]", items.join(", "));
        if "paths: ".len() + on_one_line.len() <= MAX_LINE {
            return on_one_line;
        }
        format!("\n  - {}", items.join("\n  - "))
    }

    /// For a person or for Claude.
    pub fn shown(&self) -> String {
        self.iter().map(|pattern| format!("`{pattern}`")).collect::<Vec<_>>().join(", ")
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

fn is_special(c: char) -> bool {
    matches!(c, '[' | '{' | '*' | '?' | ',' | '\\' | '!' | '#')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_counts_once_towards_the_share() {
        let layout = Layout::new(["web/a.ts", "web/b.css", "api/c.ts", "api/d.py"].into_iter());
        let share = |patterns: &str| patterns.split(' ').collect::<Patterns>().share_as_paths(&layout);
        assert_eq!(["web/ api/", "web/ **/*.ts", "**/*.ts *.ts", "**/*.ts !api/*.ts"].map(share), [100, 75, 50, 25]);
    }

    #[test]
    fn as_paths_a_top_folder_also_counts_its_namesakes() {
        let layout = Layout::new(["src/a.ts", "web/src/b.ts", "web/SRC/c.ts", "web/d.ts"].into_iter());
        let top = Patterns::from_iter(["src/"]);
        assert_eq!((top.share_as_folders(&layout), top.share_as_paths(&layout)), (25, 75));
        assert_eq!(Patterns::from_iter(["web/src/"]).share_as_folders(&layout), 25);
    }
}
