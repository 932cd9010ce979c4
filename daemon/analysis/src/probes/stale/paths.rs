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

use super::Text;
use crate::prose::mentions::paths::NamedPath;

const MAX_RENAMES: usize = 8;
const AROUND_BYTES: usize = 40;

pub(crate) struct GonePath {
    pub written: String,
    pub span: Span,
    /// From the root.
    pub renamed_to: Option<String>,
    /// The only living file of its name, if its folder has the same name too.
    pub namesake: Option<String>,
}

/// Paths from the root, by their last part.
type ByName<'a> = FxHashMap<&'a str, Vec<&'a str>>;

/// The repository's files, living and deleted.
pub(super) struct Tree<'a> {
    pub site: &'a Site,
    pub living: &'a [String],
    pub past: &'a dyn Past,
    pub uncommitted: Uncommitted<'a>,
    living_by_name: ByName<'a>,
    deleted_by_name: OnceCell<ByName<'a>>,
}

impl<'a> Tree<'a> {
    pub fn new(site: &'a Site, living: &'a [String], past: &'a dyn Past) -> Self {
        Self {
            site,
            living,
            past,
            uncommitted: Uncommitted::of(site),
            living_by_name: by_name(living),
            deleted_by_name: OnceCell::new(),
        }
    }

    pub fn gone(
        &mut self,
        files: &mut Files,
        text: &Text,
        NamedPath { path, span, may_be_sample }: &NamedPath,
    ) -> Option<GonePath> {
        let (name, is_bare) = (name_of(path), !path.trim_start_matches('/').contains('/'));
        let namesakes = self.living_by_name.get(name).map_or(&[][..], Vec::as_slice);
        if is_bare && (!namesakes.is_empty() || is_common_name(name))
            || namesakes.contains(&&**path)
            || *may_be_sample && !text.is_about_project
        {
            return None;
        }
        let deleted = self.deleted_by_name.get_or_init(|| by_name(self.past.deleted())).get(name)?;
        let root = &self.site.root.real;
        let bases = [text.file.real.parent()?, text.file.path.parent()?, text.anchor, root];
        let bases = if text.is_for_others { &bases[..2] } else { &bases };
        let places: Vec<Utf8PathBuf> =
            bases.iter().map(|base| normalized(&base.join(path.trim_start_matches('/')))).collect();
        let from_root: Vec<_> = places.iter().map(|place| relative_link(root, place)).collect();
        let exact = deleted.iter().find(|deleted| from_root.iter().any(|place| place == **deleted));
        let anchor = relative_link(root, text.anchor);
        let is_below = |deleted: &str| deleted.strip_prefix(&anchor).is_some_and(|rest| !is_among_samples(rest));
        let by_ending = || deleted.iter().find(|deleted| is_below(deleted) && folder_before(deleted, path).is_some());
        let was = match exact {
            // To a skill, `plan.md` is a file that it has made, not one that the project once had.
            Some(was) if is_bare && !text.is_about_project && *was != from_root[0] => return None,
            Some(was) => *was,
            None => *by_ending().filter(|_| text.is_about_project)?,
        };
        let whole = files.document::<PlainText>(text.file).ok()?;
        if (is_bare || exact.is_none() || !text.is_about_project) && self.came_after(was, text, &whole.0, span) {
            return None;
        }
        // The path may be written from a folder that the text has named.
        let mut folders = namesakes.iter().filter_map(|living| folder_before(living, path));
        if folders.any(|folder| exact.is_none() || names_folder(&whole.0, name_of(folder))) {
            return None;
        }
        let inside = places.iter().filter(|place| self.site.contains(place));
        if inside
            .chain([&root.join(was)])
            .any(|place| files.find(place).is_ok() || self.uncommitted.covers(files, place))
        {
            return None;
        }
        let folder_name = |path: &'a str| path.rsplit('/').nth(1);
        let namesake = match namesakes[..] {
            [only] if folder_name(only) == folder_name(was) => Some(only.to_owned()),
            _ => None,
        };
        Some(GonePath { written: path.to_string(), span: span.clone(), renamed_to: self.renamed(was), namesake })
    }

    /// Words that were written once the file was gone are more likely about another file, or a look back.
    fn came_after(&self, deleted: &str, text: &Text, whole: &str, mention: &Span) -> bool {
        let then = self.past.before_deletion_of(deleted, &relative_link(&self.site.root.real, &text.file.real));
        then.is_some_and(|bytes| memchr::memmem::find(&bytes, words_around(whole, mention).as_bytes()).is_none())
    }

    fn renamed(&self, path: &str) -> Option<String> {
        let mut path = path.to_owned();
        for _ in 0..MAX_RENAMES {
            path = self.past.renamed(&path)?;
            if self.living_by_name.get(name_of(&path)).is_some_and(|all| all.contains(&&*path)) {
                return Some(path);
            }
        }
        None
    }
}

/// Text uses these for a kind of file, or for a program, whether or not the project has one.
fn is_common_name(name: &str) -> bool {
    pattern!(
        r"(?:\.lock|\.lockb|-lock\.json|-lock\.yaml|\.exe|\.dll|\.log)$|^\.env",
        r"|^(?:robots\.txt|sitemap\.xml|favicon\.ico|(?i-u:README|CHANGELOG|AGENTS|CLAUDE|CLAUDE\.local|SKILL|MEMORY)\.md|settings(?:\.local)?\.json)$",
        r"|^config\.(?:json|ya?ml|toml)$",
    )
    .is_match(name)
}

/// With what is near it on its line.
fn words_around<'t>(text: &'t str, mention: &Span) -> &'t str {
    let start = text.ceil_char_boundary(mention.start.saturating_sub(AROUND_BYTES));
    let end = text.floor_char_boundary(mention.end + AROUND_BYTES);
    let start = text.get(start..mention.start).and_then(|before| before.rfind('\n')).map_or(start, |at| start + at);
    let end = text.get(mention.end..end).and_then(|after| after.find('\n')).map_or(end, |at| mention.end + at);
    text.get(start..end).unwrap_or_default().trim()
}

/// As a folder, and not just as a word.
fn names_folder(text: &str, name: &str) -> bool {
    text.match_indices(name).any(|(start, _)| {
        let (before, after) = (&text[..start], &text[start + name.len()..]);
        after.starts_with(['/', '`']) || before.ends_with('/') || before.ends_with("cd ")
    })
}

fn by_name(paths: &[String]) -> ByName<'_> {
    let mut by_name = ByName::default();
    paths.iter().for_each(|path| by_name.entry(name_of(path)).or_default().push(path));
    by_name
}

fn name_of(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

fn folder_before<'p>(path: &'p str, ending: &str) -> Option<&'p str> {
    path.strip_suffix(ending)?.strip_suffix('/')
}
