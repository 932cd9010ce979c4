//! Short texts that are sent as they stand, such as the line that announces a skill.

use ctxc_syntax::text::source::characters;
use ctxc_syntax::tokens::Tokens;

use crate::documents::Files;

pub struct SentLine {
    pub text: String,
    pub tokens: Tokens,
    pub characters: usize,
}

impl SentLine {
    pub fn new(files: &mut Files, text: String) -> Self {
        Self { tokens: files.remembered(&text, Tokens::count), characters: characters(&text), text }
    }
}
