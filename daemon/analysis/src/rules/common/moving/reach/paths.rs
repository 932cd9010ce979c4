//! The paths in a text that lead to source files of the project.

use std::collections::BTreeSet;

use ctxc_common::pattern;

use crate::edit::layout::{Layout, is_document};

/// The source files and folders that it names. Other files at the top, such as a manifest, belong to every part.
pub(super) fn named_paths<'l>(text: &str, layout: &'l Layout) -> BTreeSet<&'l str> {
    resolved(text, layout).map(|(_, meant)| meant).collect()
}

/// Those of them that it writes from the project's folder. In a monorepo, `src/ui` may be any package's.
pub(super) fn paths_in_full<'l>(text: &str, layout: &'l Layout) -> BTreeSet<&'l str> {
    let is_in_full =
        |(written, meant): &(&str, &str)| written.trim_start_matches("./").starts_with(meant.trim_end_matches('/'));
    resolved(text, layout).filter(is_in_full).map(|(_, meant)| meant).collect()
}

/// Each as it is written, and what it stands for.
fn resolved<'t, 'l>(text: &'t str, layout: &'l Layout) -> impl Iterator<Item = (&'t str, &'l str)> {
    let runs = pattern!(r"(?:://)?[A-Za-z0-9_.@()-]*(?:/[A-Za-z0-9_.()\[\]-]*)+|[A-Za-z0-9_.-]+\.[a-z]{1,5}\b")
        .find_iter(text);
    // A route or an address starts with a slash, and a path in the project seldom does.
    let written = runs.map(|run| run.as_str()).filter(|run| !run.starts_with([':', '/']));
    let written = written.map(|run| run.trim_start_matches(['(', '@']).trim_end_matches(['.', ')']));
    let meant = written.filter(|path| !is_document(path)).filter_map(|path| Some((path, layout.meant_by(path)?)));
    let is_code = |path: &str| pattern!(r"^[^.]+\.(?:py|go|rs|rb|php|[jt]sx?|java|kt|swift|cs|c|cpp)$").is_match(path);
    meant.filter(move |(_, path)| {
        (path.contains('/') || is_code(path)) && !path.starts_with('.') && layout.sources_in(path) > 0
    })
}
