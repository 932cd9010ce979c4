//! Quoting what a user has written in a message or a title.

use ctxc_syntax::text::source::excerpt;

const MAX_QUOTED: usize = 100;

/// Returns the text shortened, and without what may be a secret.
pub(crate) fn quotable(text: &str) -> String {
    excerpt(text, MAX_QUOTED)
}
