//! Text as trees that know their positions: Markdown, YAML, JSON, shell lines, path patterns and tool rules.
//!
//! There is one reader and one editor for each. Nothing here opens a file or knows a project.
//!
//! This crate is a part of ctxc, pinned to its exact version. It offers no API of its own.

#![doc(hidden)]

pub mod frontmatter;
pub mod globs;
pub mod json;
pub mod manifest;
pub mod markdown;
pub mod names;
pub mod path_patterns;
pub mod paths;
pub mod shell;
pub mod text;
pub mod tokens;
pub mod tool_rule;
pub mod yaml;
