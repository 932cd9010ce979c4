//! What the names of files and folders say about them. Every argument is in lower case.

use ctxc_common::pattern;

/// Whether many unrelated files have this name, such as `readme.md`.
pub(crate) fn is_common_file_name(name: &str) -> bool {
    pattern!(r"^(?:readme|index|claude|agents|skill|changelog|license|notes|todo)\.").is_match(name)
}

/// Whether the path leads through a folder of retired text, samples or definitions, which hold no live documents.
pub(crate) fn is_in_side_folder(path: &str) -> bool {
    pattern!(
        r"(?:^|/)(?:_[^/]*|archived?|old|legacy|deprecated|backups?|drafts?|examples?|samples?|templates?",
        r"|fixtures|tests?|testdata|third.party|skills|agents|commands)/",
    )
    .is_match(path)
}
