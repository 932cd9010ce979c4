//! Files that the text names, that were tracked, and that are gone.

use std::cell::OnceCell;

use camino::Utf8PathBuf;
use ctxc_common::pattern;
use ctxc_project::documents::{Files, PlainText};
use ctxc_project::fs::git::Past;
use ctxc_project::load::site::Site;
use ctxc_project::load::uncommitted::Uncommitted;
use ctxc_syntax::markdown::outline::Span;
use ctxc_syntax::paths::{is_among_samples, normalized, relative_link};
use rustc_hash::FxHashMap;

use super::texts::JudgedText;
use crate::prose::mentions::paths::PathMention;

const MAX_RENAMES: usize = 8;
/// How much of the line on each side of a mention must be unchanged for it to count as old.
const AROUND_BYTES: usize = 40;

pub(crate) struct GonePath {
    pub written: String,
    pub span: Span,
    /// The file's present path, from the root.
    pub renamed_to: Option<String>,
    /// The only living file of its name, if its folder has the same name too.
    pub namesake: Option<String>,
}

/// Paths from the root, by their last part.
type ByName<'a> = FxHashMap<&'a str, Vec<&'a str>>;

/// The repository's files, living and deleted.
pub(super) struct RepositoryFiles<'a> {
    pub site: &'a Site,
    pub living: &'a [String],
    pub past: &'a dyn Past,
    pub uncommitted: Uncommitted<'a>,
    living_by_name: ByName<'a>,
    deleted_by_name: OnceCell<ByName<'a>>,
}

/// The deleted file that a mention stands for.
struct DeletedFile<'a> {
    path: &'a str,
    /// The written path leads to the file. Otherwise it is only the end of the file's path.
    is_exact: bool,
}

impl<'a> RepositoryFiles<'a> {
    pub fn new(site: &'a Site, living: &'a [String], past: &'a dyn Past) -> Self {
        Self {
            site,
            living,
            past,
            uncommitted: Uncommitted::new(site),
            living_by_name: by_name(living),
            deleted_by_name: OnceCell::new(),
        }
    }

    /// The proof that a mention is stale, if there is one.
    pub fn gone(&mut self, files: &mut Files, text: &JudgedText, mention: &PathMention) -> Option<GonePath> {
        let path = &*mention.path;
        let name = file_name(path);
        let namesakes = self.living_by_name.get(name).map_or(&[][..], Vec::as_slice);
        if is_bare(path) && (!namesakes.is_empty() || is_common_name(name)) {
            return None;
        }
        if namesakes.contains(&path) || (mention.may_be_sample && !text.is_about_project) {
            return None;
        }

        let deleted_namesakes = self.deleted_by_name.get_or_init(|| by_name(self.past.deleted())).get(name)?;
        let places = self.places(text, path)?;
        let deleted = self.meant_file(deleted_namesakes, text, path, &places)?;
        let whole = files.document::<PlainText>(text.file).ok()?;
        let is_weak_match = is_bare(path) || !deleted.is_exact || !text.is_about_project;
        if is_weak_match && self.came_after(deleted.path, text, &whole.0, &mention.span) {
            return None;
        }
        // The path may be written from a folder that the text has named.
        for folder in namesakes.iter().filter_map(|living| folder_before(living, path)) {
            if !deleted.is_exact || names_folder(&whole.0, file_name(folder)) {
                return None;
            }
        }
        let old_place = self.site.root.real.join(deleted.path);
        for place in places.iter().filter(|place| self.site.contains(place)).chain([&old_place]) {
            if files.find(place).is_ok() || self.uncommitted.covers(files, place) {
                return None;
            }
        }

        let namesake = match namesakes {
            [only] if folder_name(only) == folder_name(deleted.path) => Some((*only).to_owned()),
            _ => None,
        };
        let renamed_to = self.present_path(deleted.path);
        Some(GonePath { written: path.to_owned(), span: mention.span.clone(), renamed_to, namesake })
    }

    /// Where the path leads from each folder that it may start in. The folder of the text's own file is the first.
    fn places(&self, text: &JudgedText, path: &str) -> Option<Vec<Utf8PathBuf>> {
        let mut bases = vec![text.file.real.parent()?, text.file.path.parent()?];
        if !text.is_for_others {
            bases.extend([text.anchor, &self.site.root.real]);
        }
        Some(bases.iter().map(|base| normalized(&base.join(path.trim_start_matches('/')))).collect())
    }

    /// Which of the deleted files of its name the path stands for.
    fn meant_file(
        &self,
        deleted: &[&'a str],
        text: &JudgedText,
        path: &str,
        places: &[Utf8PathBuf],
    ) -> Option<DeletedFile<'a>> {
        let root = &self.site.root.real;
        let from_root: Vec<_> = places.iter().map(|place| relative_link(root, place)).collect();
        if let Some(&exact) = deleted.iter().find(|file| from_root.iter().any(|place| place == **file)) {
            // To a skill, `plan.md` is a file that it has made, not one that the project once had.
            if is_bare(path) && !text.is_about_project && exact != from_root[0] {
                return None;
            }
            return Some(DeletedFile { path: exact, is_exact: true });
        }
        if !text.is_about_project {
            return None;
        }
        let anchor = relative_link(root, text.anchor);
        for &file in deleted {
            let is_below_anchor = file.strip_prefix(&anchor).is_some_and(|rest| !is_among_samples(rest));
            if is_below_anchor && folder_before(file, path).is_some() {
                return Some(DeletedFile { path: file, is_exact: false });
            }
        }
        None
    }

    /// Whether the mention was written once the file was gone. It is then more likely about another file, or a look back.
    fn came_after(&self, deleted: &str, text: &JudgedText, whole: &str, mention: &Span) -> bool {
        let then = self.past.before_deletion_of(deleted, &relative_link(&self.site.root.real, &text.file.real));
        then.is_some_and(|bytes| memchr::memmem::find(&bytes, words_around(whole, mention).as_bytes()).is_none())
    }

    /// Follows the renames of a deleted file to a file that lives.
    fn present_path(&self, path: &str) -> Option<String> {
        let mut path = path.to_owned();
        for _ in 0..MAX_RENAMES {
            path = self.past.renamed(&path)?;
            if self.living_by_name.get(file_name(&path)).is_some_and(|all| all.contains(&&*path)) {
                return Some(path);
            }
        }
        None
    }
}

/// Whether texts use the name for a kind of file, or for a program, whether or not the project has one.
fn is_common_name(name: &str) -> bool {
    pattern!(
        r"(?:\.lock|\.lockb|-lock\.json|-lock\.yaml|\.exe|\.dll|\.log)$|^\.env",
        r"|^(?:robots\.txt|sitemap\.xml|favicon\.ico|(?i-u:README|CHANGELOG|AGENTS|CLAUDE|CLAUDE\.local|SKILL|MEMORY)\.md|settings(?:\.local)?\.json)$",
        r"|^config\.(?:json|ya?ml|toml)$",
    )
    .is_match(name)
}

/// The mention, with what is near it on its line.
fn words_around<'t>(text: &'t str, mention: &Span) -> &'t str {
    let start = text.ceil_char_boundary(mention.start.saturating_sub(AROUND_BYTES));
    let end = text.floor_char_boundary(mention.end + AROUND_BYTES);
    let start = text.get(start..mention.start).and_then(|before| before.rfind('\n')).map_or(start, |at| start + at);
    let end = text.get(mention.end..end).and_then(|after| after.find('\n')).map_or(end, |at| mention.end + at);
    text.get(start..end).unwrap_or_default().trim()
}

/// Whether the text has the name as that of a folder, and not just as a word.
fn names_folder(text: &str, name: &str) -> bool {
    text.match_indices(name).any(|(start, _)| {
        let before = &text[..start];
        let after = &text[start + name.len()..];
        after.starts_with(['/', '`']) || before.ends_with('/') || before.ends_with("cd ")
    })
}

fn by_name(paths: &[String]) -> ByName<'_> {
    let mut by_name = ByName::default();
    for path in paths {
        by_name.entry(file_name(path)).or_default().push(path);
    }
    by_name
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

fn folder_name(path: &str) -> Option<&str> {
    path.rsplit('/').nth(1)
}

/// Whether the path is a file's name alone.
fn is_bare(path: &str) -> bool {
    !path.trim_start_matches('/').contains('/')
}

/// The folder from which `ending` leads to the path.
fn folder_before<'p>(path: &'p str, ending: &str) -> Option<&'p str> {
    path.strip_suffix(ending)?.strip_suffix('/')
}
