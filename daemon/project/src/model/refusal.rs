//! Why Claude Code takes nothing from a JSON file, or none of its hooks or servers.

use std::sync::Arc;

use ctxc_syntax::json::SyntaxCause;
use ctxc_syntax::json::shape::BadValue;

use super::owner::WiringOwner;
use super::place::Place;
use crate::fs::ReadFault;

#[derive(Clone)]
pub struct Refusal {
    pub place: Place,
    pub cause: RefusalCause,
}

#[derive(Clone)]
pub enum RefusalCause {
    Unreadable(ReadFault),
    NotJson(SyntaxCause),
    BadValues { first: Box<BadValue>, others: Vec<KeyAndLine> },
}

/// A further bad value in a refused file.
#[derive(Clone)]
pub struct KeyAndLine {
    pub key: String,
    pub line: usize,
}

impl RefusalCause {
    pub fn bad_value(bad_value: &BadValue) -> Self {
        Self::BadValues { first: Box::new(bad_value.clone()), others: Vec::new() }
    }
}

/// A file that was meant to define hooks or servers, and defines none.
#[derive(Clone)]
pub struct DeadFile {
    pub place: Place,
    pub owner: Arc<WiringOwner>,
    pub cause: DeadFileCause,
}

#[derive(Clone)]
pub enum DeadFileCause {
    Refused(RefusalCause),
    /// The definitions don't stand by name under `hooks` or `mcpServers`.
    Unwrapped,
    ByteOrderMark,
}
