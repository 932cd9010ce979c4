//! Files as Claude Code reads them. A document never sees its path, so it can be cached by the hash of its content.

pub mod agent;
pub mod cache;
pub mod facts;
pub mod imports;
pub mod instruction;
pub mod json;
pub mod markdown;
pub mod on_demand;
pub mod parser;
pub mod references;
pub mod requested_facts;
pub mod skill;
pub mod workflow;

use ctxc_syntax::text::source::decoded;

pub use self::cache::{Cache, Storage, Store};
pub use self::parser::{Document, Files, Parser};

/// A small file that is wanted as it is.
pub struct PlainText(pub String);

impl Document for PlainText {
    fn parse(bytes: &[u8], _: &Parser) -> Self {
        Self(decoded(bytes))
    }
}

/// Parses a document for the newest Claude Code, with no facts.
#[cfg(test)]
pub fn parsed<D: Document>(bytes: &[u8]) -> D {
    D::parse(bytes, &Parser::new(&Cache::default(), &crate::claude::LATEST, &facts::Scanners::default()))
}
