//! Token counts: real for current models, estimated for older ones.

use std::ops::AddAssign;
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};
use tokwc::claude::{ClaudeTokenizer, ClaudeVersion};

use crate::text::writing_system::is_cjk;

const TOKENIZER: ClaudeTokenizer = ClaudeTokenizer::new(ClaudeVersion::V4_8);
/// The tokenizer counts a whole message, whose frame has this many tokens.
const MESSAGE_FRAME: usize = 6;
/// Current tokens per older token, on Markdown in English.
const LATIN_RATIO: f64 = 1.42;
/// Tokens that both families spend alike, for each Korean, Japanese or Chinese character.
const TOKENS_PER_CJK_CHARACTER: f64 = 1.45;

static COUNTER: OnceLock<fn(&str) -> usize> = OnceLock::new();

/// Models of one family share a tokenizer.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Family {
    Current,
    Older,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tokens {
    pub current: usize,
    older: usize,
}

impl Tokens {
    pub fn count(text: &str) -> Self {
        let current = count(text);
        let cjk_characters = if text.is_ascii() { 0 } else { text.chars().filter(|&c| is_cjk(c)).count() };
        let cjk = (cjk_characters as f64 * TOKENS_PER_CJK_CHARACTER).min(current as f64);
        Self { current, older: (cjk + (current as f64 - cjk) / LATIN_RATIO).round() as usize }
    }

    pub fn for_family(self, family: Family) -> usize {
        match family {
            Family::Current => self.current,
            Family::Older => self.older,
        }
    }
}

impl AddAssign for Tokens {
    fn add_assign(&mut self, more: Self) {
        self.current += more.current;
        self.older += more.older;
    }
}

/// Has every count go through `counter`, which stands in for [`count_in_this_process`].
pub fn count_with(counter: fn(&str) -> usize) {
    COUNTER.get_or_init(|| counter);
}

/// Unpacks the tokenizer's table, which the first count would otherwise wait for.
pub fn load_tokenizer() {
    count("tables");
}

/// The tokens of a text for the current models.
pub fn count(text: &str) -> usize {
    if text.is_empty() {
        return 0;
    }
    match COUNTER.get() {
        Some(counter) => counter(text),
        None => count_in_this_process(text),
    }
}

/// Runs the tokenizer. Its table takes 12 MB, and stays in memory until the process ends.
pub fn count_in_this_process(text: &str) -> usize {
    TOKENIZER.token_count(text).saturating_sub(MESSAGE_FRAME)
}
