//! The paths and patterns in a text, and what they stand for in the project.

use std::collections::BTreeSet;

use ctxc_common::pattern;

use crate::fix::layout::ProjectLayout;

/// Returns the folders and files of the project that a text names.
pub(crate) fn named_paths(text: &str, layout: &ProjectLayout) -> BTreeSet<String> {
    let paths = names(text).into_iter().filter(|name| name.contains(['/', '.']) && !name.contains('*'));
    paths.filter_map(|name| meant_by(name, layout)).collect()
}

/// Returns what is written as a path or a name: each code span, and each word with a slash in it.
pub(super) fn names(text: &str) -> Vec<&str> {
    let written = pattern!(r"`([^`\n]+)`|\]\([^()]*\)|(?-u:\w+)://\S+|((?-u:[\w.@*\[\]-])*(?:/(?-u:[\w.*\[\]-])*)+)");
    let mut all = Vec::new();
    for found in written.captures_iter(text) {
        let name = match (found.get(1), found.get(2)) {
            (Some(code), _) => code.as_str(),
            (_, Some(word)) if word.as_str().starts_with("**/") => word.as_str(),
            (_, Some(word)) if word.as_str().starts_with(['*', '[']) => word.as_str().trim_matches(['*', '[', ']']),
            (_, Some(word)) => word.as_str(),
            _ => continue,
        };
        let name = name.trim_start_matches('@').trim_end_matches('.');
        if name.contains(char::is_alphanumeric) {
            all.push(name);
        }
    }
    all
}

/// Returns the folder or file that a name stands for, or the name itself if it is a pattern that matches some.
pub(super) fn meant_by(name: &str, layout: &ProjectLayout) -> Option<String> {
    // A route starts with a slash, and a folder that is written that way ends with one.
    if name.starts_with('/') && !name.ends_with(['/', '*']) {
        return None;
    }
    if !is_glob(name) {
        let written = without_wildcard_end(name);
        let meant = layout.meant_by(written)?;
        // `/api/` is a route too, unless that folder lies at the top.
        let is_route = pattern!(r"\A/[^/]*/?\z").is_match(written) && meant.matches('/').count() > 1;
        return if is_route { None } else { Some(meant.to_owned()) };
    }
    // Like a path, a pattern may start at a package rather than at the top.
    let pattern = name.trim_start_matches("./");
    [pattern.to_owned(), format!("**/{pattern}")].into_iter().find(|pattern| !layout.contents(pattern).is_empty())
}

fn without_wildcard_end(name: &str) -> &str {
    name.trim_end_matches("/**/*").trim_end_matches("/**").trim_end_matches("/*")
}

/// Whether the name is a pattern for files, as `src/*.ts` is. `src/**` is a folder, `/api/*` a route, and `*-send` the
/// name of anything.
pub(super) fn is_glob(name: &str) -> bool {
    let is_path = pattern!(r"\A[^/\s]\S*\z").is_match(name) && pattern!(r"/|\*\S*\.").is_match(name);
    is_path && without_wildcard_end(name).contains('*')
}

pub(super) fn is_folder_or_glob(path: &str) -> bool {
    path.ends_with('/') || path.contains('*')
}
