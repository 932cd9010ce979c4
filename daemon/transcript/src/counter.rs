//! Counts each text once, since every session repeats the same tools and listings.

use ctxc_syntax::tokens::Tokens;
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use crate::facts::SentText;

const REMEMBERED_TEXTS: usize = 7000;
/// A longer text is counted in parts, to bound the tokenizer's memory.
const PART_BYTES: usize = 256 << 10;

/// Counts tokens, and remembers each count by the hash of its text. It holds no text.
#[derive(Default)]
pub struct Counter(Mutex<FxHashMap<u64, Tokens>>);

impl Counter {
    pub(super) fn count(&self, text: SentText) -> Tokens {
        let (SentText::Plain(written) | SentText::Json(written)) = text;
        let key = xxh3_64(written.as_bytes());
        if let Some(tokens) = self.0.lock().get(&key) {
            return *tokens;
        }
        let tokens = match text {
            SentText::Plain(text) => count_in_parts(text.trim()),
            SentText::Json(json) => count_in_parts(&compact(json).unwrap_or_else(|| json.to_owned())),
        };
        let mut remembered = self.0.lock();
        if remembered.len() >= REMEMBERED_TEXTS {
            remembered.clear();
        }
        remembered.insert(key, tokens);
        tokens
    }
}

fn compact(json: &str) -> Option<String> {
    Some(serde_json::from_str::<serde_json::Value>(json).ok()?.to_string())
}

fn count_in_parts(mut text: &str) -> Tokens {
    let mut tokens = Tokens::default();
    while !text.is_empty() {
        let (part, rest) = text.split_at(text.floor_char_boundary(PART_BYTES));
        tokens += Tokens::count(part);
        text = rest;
    }
    tokens
}
