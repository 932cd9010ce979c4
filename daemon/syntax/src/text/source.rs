//! Decoded text, and positions in it.

use std::borrow::Cow;
use std::ops::Range;

use ctxc_common::{bom, secrets};
use serde::{Deserialize, Serialize};

use super::lines::{LineIndex, Lines};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Encoding {
    Utf8,
    Utf16,
    /// The file is in some legacy code page, which first shows on this line.
    Other {
        line: usize,
    },
}

/// The text of a file, and what decoding it has shown.
pub struct SourceText<'a> {
    /// The text, without its byte order mark.
    pub text: Cow<'a, str>,
    pub had_bom: bool,
    pub encoding: Encoding,
    pub lines: LineIndex,
}

impl<'a> SourceText<'a> {
    /// Decodes as Claude Code does: as UTF-8, with replacement characters for anything else.
    pub fn decode(bytes: &'a [u8]) -> Self {
        let body = bom::strip_bytes(bytes);
        let (text, invalid_at) = match str::from_utf8(body) {
            Ok(text) => (Cow::Borrowed(text), None),
            Err(error) => (String::from_utf8_lossy(body), Some(error.valid_up_to())),
        };
        let lines = LineIndex::new(&text);
        let encoding = match (body, invalid_at) {
            ([0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [_, 0, _, 0, ..] | [0, _, 0, _, ..], _) => Encoding::Utf16,
            (_, Some(offset)) => Encoding::Other { line: lines.line_at(offset) },
            (_, None) => Encoding::Utf8,
        };
        Self { text, had_bom: body.len() < bytes.len(), encoding, lines }
    }

    pub fn line_at(&self, offset: usize) -> usize {
        self.lines.line_at(offset)
    }

    /// Returns the lines that hold the bytes, without trailing blank lines.
    pub fn lines_of(&self, range: &Range<usize>) -> Lines {
        let length = self.text[range.clone()].trim_end().len();
        self.lines.lines_of(&(range.start..range.start + length))
    }

    /// Returns the line that holds `offset`, without its line feed.
    pub fn line_around(&self, offset: usize) -> Range<usize> {
        self.lines.line_around(offset)
    }
}

/// Returns the same text as [`SourceText::decode`], without the work of finding its lines.
pub fn decoded(bytes: &[u8]) -> String {
    let body = bom::strip_bytes(bytes);
    str::from_utf8(body).map_or_else(|_| String::from_utf8_lossy(body).into_owned(), str::to_owned)
}

/// Returns the length in UTF-16 code units, which is how Claude Code measures text.
pub fn characters(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.chars().map(char::len_utf16).sum() }
}

/// Returns the longest start of `text` that has at most `limit` [`characters`].
pub fn first_characters(text: &str, limit: usize) -> &str {
    let mut used = 0;
    let over = text.char_indices().find(|(_, c)| {
        used += c.len_utf16();
        used > limit
    });
    over.map_or(text, |(end, _)| &text[..end])
}

/// Prepares a user's text for a message. It is masked before it is cut, since a part of a secret is no longer
/// recognised.
pub fn excerpt(text: &str, limit: usize) -> String {
    shortened(&secrets::masked(text), limit, "…")
}

/// Returns `text` if it fits in `limit` characters, or else as much as fits with `mark` at the end.
pub fn shortened(text: &str, limit: usize, mark: &str) -> String {
    if characters(text) <= limit {
        return text.to_owned();
    }
    [first_characters(text, limit.saturating_sub(characters(mark))), mark].concat()
}
