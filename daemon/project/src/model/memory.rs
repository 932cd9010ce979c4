//! Auto memory and the memory of agents: the start of a `MEMORY.md`.

use std::sync::Arc;

use ctxc_proto::entry::Scope;
use ctxc_syntax::tokens::Tokens;

use super::line::SentLine;
use crate::documents::instruction::InstructionFile;
use crate::fs::Found;

pub struct Memory {
    pub file: Found,
    pub doc: Arc<InstructionFile>,
    /// The part that is sent, quoted as Claude Code quotes it.
    pub text: String,
    pub tokens: Tokens,
    /// The length of the whole file's text.
    pub characters: usize,
    /// The first line of the file that is past the limits.
    pub first_lost_line: Option<usize>,
}

/// Unlike auto memory, an agent's memory is sent as it stands.
pub struct AgentMemory {
    pub file: Found,
    pub scope: Scope,
    pub text: SentLine,
}
