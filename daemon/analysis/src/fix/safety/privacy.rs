//! Whether a file's path suggests that it is private.

use camino::Utf8Path;
use ctxc_common::pattern;

/// Whether the path marks one person's own text, as `notes.local.md` does.
pub(super) fn is_private_note(path: &Utf8Path) -> bool {
    pattern!(r"(?i)[./_-](?:local|private|personal)[./]").is_match(path.as_str())
}

/// Whether the path suggests a personal file or a secret. A path in the project is given from its root.
pub(super) fn is_private(path: &Utf8Path) -> bool {
    let words = pattern!(
        r"(?i)(?:^|[^a-z])(?:local|private|personal|secrets?|credentials?|passwords?|tokens?|keys?|env|confidential)(?:[^a-z]|$)",
        r"|(?:^|[/\\])(?:id_[a-z0-9]+|\.[a-z]+rc|\.ssh|\.aws)(?:[/\\]|$)",
    );
    // Above a user's own file are folders such as `/private` and `/usr/local`.
    words.is_match(if path.is_absolute() { path.file_name().unwrap_or_default() } else { path.as_str() })
}
