//! Strict JSON as one tree of [`JsonNode`]s, in which every value knows its bytes.
//!
//! The loaders read that tree, and [`edit`] works out changes to the text from it. A field of frontmatter can be read
//! into the same tree, so that one reader serves hooks in both formats.

pub mod edit;
mod from_yaml;
mod node;
mod parse;
pub mod shape;

pub use self::node::{JsonNode, JsonStep};
pub use self::parse::{SyntaxCause, SyntaxError, parse_object};
