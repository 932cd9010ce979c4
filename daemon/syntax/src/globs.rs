//! Patterns from users' files. Each becomes a regular expression, at hundreds of times its size.

use globset::{Glob, GlobBuilder};

/// The limit on one pattern. No path is longer than this.
pub const MAX_BYTES: usize = 4096;
/// The limit on all the patterns of one list.
pub const MAX_TOTAL_BYTES: usize = 256 << 10;

/// What an error says of patterns that are past the limits.
pub const LIMITS: &str = "a pattern is over 4096 bytes, or all together are over 256 KiB";

/// Leaves out each item whose pattern is too long, and stops once all together are.
pub fn within_limits<T>(items: impl Iterator<Item = T>, pattern: fn(&T) -> &str) -> impl Iterator<Item = T> {
    let mut total = 0;
    items.filter(move |item| pattern(item).len() <= MAX_BYTES).take_while(move |item| {
        total += pattern(item).len();
        total <= MAX_TOTAL_BYTES
    })
}

pub fn are_within_limits<'p>(patterns: impl Iterator<Item = &'p str> + Clone) -> bool {
    within_limits(patterns.clone(), |pattern| pattern).count() == patterns.count()
}

/// Reads an ordinary glob, in which `*` stops at a slash. For `paths`, use [`crate::path_patterns`].
pub fn compile(pattern: &str) -> Result<Glob, globset::Error> {
    GlobBuilder::new(pattern).literal_separator(true).empty_alternates(true).build()
}

/// Escapes the braces, since in a `.gitignore` a brace is a character like any other.
pub fn with_plain_braces(pattern: &str) -> String {
    pattern.replace(r"\{", "{").replace(r"\}", "}").replace('{', r"\{").replace('}', r"\}")
}
