//! The keys that Claude Code ignores. `unknown-field` lists them all, and `field-ignored` names the near misses.

use ctxc_syntax::frontmatter::{Frontmatter, FrontmatterKey};
use ctxc_syntax::names::Names;

/// Returns the top-level keys that are not among the `known` fields, in the order of the file.
pub(crate) fn unknown_keys(frontmatter: &Frontmatter, known: Names) -> impl Iterator<Item = &FrontmatterKey> {
    frontmatter.keys.iter().filter(move |key| !known.contains(&key.name))
}
