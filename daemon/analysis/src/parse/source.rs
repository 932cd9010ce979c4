//! Decoded text, and positions in it.

use std::borrow::Cow;
use std::ops::Range;

use ctxc_common::bom;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Encoding {
    Utf8,
    Utf16,
    /// Some legacy code page, first seen on this line.
    Other {
        line: usize,
    },
}

/// First and last line, counted from one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Lines {
    pub first: usize,
    pub last: usize,
}

impl Lines {
    pub fn one(line: usize) -> Self {
        Self { first: line, last: line }
    }
}

pub(crate) struct Source<'a> {
    /// Without the byte order mark.
    pub text: Cow<'a, str>,
    pub had_bom: bool,
    pub encoding: Encoding,
    line_ends: Vec<usize>,
}

impl<'a> Source<'a> {
    /// As Claude Code does: UTF-8, with replacement characters for anything else.
    pub fn decode(bytes: &'a [u8]) -> Self {
        let body = bom::strip_bytes(bytes);
        let (text, invalid_at) = match str::from_utf8(body) {
            Ok(text) => (Cow::Borrowed(text), None),
            Err(error) => (String::from_utf8_lossy(body), Some(error.valid_up_to())),
        };
        let line_ends: Vec<_> = memchr::memchr_iter(b'\n', text.as_bytes()).collect();
        let encoding = match (body, invalid_at) {
            ([0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [_, 0, _, 0, ..] | [0, _, 0, _, ..], _) => Encoding::Utf16,
            (_, Some(offset)) => Encoding::Other { line: line_ends.partition_point(|&end| end < offset) + 1 },
            (_, None) => Encoding::Utf8,
        };
        Self { text, had_bom: body.len() < bytes.len(), encoding, line_ends }
    }

    pub fn line_at(&self, offset: usize) -> usize {
        self.line_ends.partition_point(|&end| end < offset) + 1
    }

    /// Trailing blank lines are left out.
    pub fn lines_of(&self, range: &Range<usize>) -> Lines {
        let length = self.text[range.clone()].trim_end().len();
        Lines { first: self.line_at(range.start), last: self.line_at(range.start + length.saturating_sub(1)) }
    }

    /// The line that holds `offset`, without its line feed.
    pub fn line_around(&self, offset: usize) -> Range<usize> {
        let index = self.line_at(offset) - 1;
        let start = index.checked_sub(1).map_or(0, |previous| self.line_ends[previous] + 1);
        start..self.line_ends.get(index).copied().unwrap_or(self.text.len())
    }

    pub fn line_count(&self) -> usize {
        self.line_ends.len() + usize::from(!self.text.is_empty() && !self.text.ends_with('\n'))
    }
}

pub(crate) fn decoded(bytes: &[u8]) -> String {
    Source::decode(bytes).text.into_owned()
}

/// Claude Code measures text in UTF-16 code units.
pub(crate) fn characters(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.chars().map(char::len_utf16).sum() }
}

/// The longest start of `text` that has at most `limit` [`characters`].
pub(crate) fn first_characters(text: &str, limit: usize) -> &str {
    let mut used = 0;
    let over = text.char_indices().find(|(_, c)| {
        used += c.len_utf16();
        used > limit
    });
    over.map_or(text, |(end, _)| &text[..end])
}

/// `text` if it fits in `limit` characters, or else as much as fits with `mark` at the end.
pub(crate) fn shortened(text: &str, limit: usize, mark: &str) -> String {
    if characters(text) <= limit {
        return text.to_owned();
    }
    [first_characters(text, limit.saturating_sub(characters(mark))), mark].concat()
}
