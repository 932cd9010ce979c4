//! What a rule file's frontmatter says about when its author wants it to load, in any tool's words.

use ctxc_syntax::frontmatter::{Frontmatter, FrontmatterKey};

use super::instruction::Instruction;
use super::markdown_file::MarkdownFile;

/// The keys that are meant to scope a file, in lower case and without `-` and `_`.
const SCOPE_KEYS: [&str; 6] = ["paths", "path", "globs", "glob", "applyto", "appliesto"];

/// Whether the file says that its patterns don't count, in the words of Cursor, Windsurf or Kiro.
pub fn is_meant_to_be_always_on(file: &Instruction) -> bool {
    let frontmatter = file.frontmatter();
    frontmatter.is_true("alwaysApply")
        || frontmatter.scalar("trigger") == Some("always_on")
        || frontmatter.scalar("inclusion") == Some("always")
}

/// Returns the key by which the file is meant to be scoped, whether or not Claude Code reads it.
pub fn scope_key(file: &Instruction) -> Option<&FrontmatterKey> {
    let frontmatter = file.frontmatter();
    frontmatter.keys.iter().find(|key| is_scope_key(&key.name) && may_narrow(frontmatter, &key.name))
}

fn is_scope_key(name: &str) -> bool {
    let mut letters = name.to_ascii_lowercase();
    letters.retain(|c| !matches!(c, '-' | '_'));
    SCOPE_KEYS.contains(&&*letters)
}

/// Whether the key has a pattern that leaves some files out, or has a value that can't be read.
fn may_narrow(frontmatter: &Frontmatter, key: &str) -> bool {
    !frontmatter.is_readable()
        || frontmatter.narrow_patterns(key).iter().any(|pattern| !matches!(*pattern, "**/*" | "*"))
}
