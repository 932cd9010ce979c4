//! Patterns from users' files. Each becomes a regular expression, which a long one takes minutes for.

use globset::{Glob, GlobBuilder};

/// No path is longer.
pub(crate) const MAX_BYTES: usize = 4096;

pub(crate) fn compile(pattern: &str) -> Result<Glob, String> {
    if pattern.len() > MAX_BYTES {
        return Err(format!("a pattern is over {MAX_BYTES} bytes"));
    }
    GlobBuilder::new(pattern).literal_separator(true).build().map_err(|error| error.to_string())
}
