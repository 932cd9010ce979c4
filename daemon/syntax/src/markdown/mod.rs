//! The structure of a Markdown body.

pub mod comments;
pub mod directives;
pub mod limits;
pub mod links;
pub mod outline;
pub mod prose;
pub mod removal;
pub mod sections;
pub mod statements;
