//! Rules on the frontmatter of any Markdown file.

pub mod field_ignored;
pub mod frontmatter_not_strict;
pub mod misread;
pub mod unknown_keys;
pub mod unknown_tool;
