//! The paths of Markdown files wherever they stand in a text, in a link or not.

use std::collections::BTreeSet;

use camino::{Utf8Path, Utf8PathBuf};
use ctxc_common::pattern;
use ctxc_common::pattern::Pattern;
use ctxc_syntax::paths::{normalized, relative_link};
use ctxc_syntax::text::splice::Splice;
use rustc_hash::FxHashMap;

fn markdown_path() -> &'static Pattern {
    pattern!(r#"[^\s()\[\]<>`'"@*=]+\.md\b"#)
}

/// Returns whatever in the text looks like the path of a Markdown file.
pub(crate) fn markdown_paths(text: &str) -> impl Iterator<Item = &str> {
    markdown_path().find_iter(text).map(|path| path.as_str())
}

/// For each path, the files that have it in their text.
#[derive(Default)]
pub(crate) struct MentionIndex(FxHashMap<Utf8PathBuf, BTreeSet<Utf8PathBuf>>);

impl MentionIndex {
    /// Notes each path in the text twice, since it may start at the file's folder or at the root.
    pub fn add(&mut self, file: &Utf8Path, text: &str, root: &Utf8Path) {
        for path in markdown_paths(text) {
            for base in file.parent().into_iter().chain([root]) {
                let path = normalized(&base.join(path.trim_start_matches('/')));
                self.0.entry(path).or_default().insert(file.to_owned());
            }
        }
    }

    pub fn files_naming(&self, path: &Utf8Path) -> impl Iterator<Item = &Utf8Path> + use<'_> {
        self.0.get(path).into_iter().flatten().map(|file| &**file)
    }
}

/// Returns the splices that make the text of `file` name the new places of moved files.
pub(crate) fn repointings(
    text: &str,
    file: &Utf8Path,
    root: &Utf8Path,
    new_places: &FxHashMap<&Utf8Path, &Utf8Path>,
) -> Vec<Splice> {
    let mut splices = Vec::new();
    for path in markdown_path().find_iter(text) {
        for base in file.parent().into_iter().chain([root]) {
            if let Some(new_place) = new_places.get(&*normalized(&base.join(path.as_str()))) {
                splices.push(Splice::new(path.range(), relative_link(base, new_place)));
                break;
            }
        }
    }
    splices
}
