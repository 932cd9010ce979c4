//! From bytes to lines and back. Offsets are in the decoded text, without its byte order mark.

use std::ops::Range;

use serde::{Deserialize, Serialize};

/// A first and a last line, counted from one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Lines {
    pub first: usize,
    pub last: usize,
}

impl Lines {
    pub fn one(line: usize) -> Self {
        Self { first: line, last: line }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct LineIndex {
    /// The offset of each line feed. They are 32 bits wide, since every loaded file keeps them and none is near 4 GiB.
    feeds: Box<[u32]>,
    length: usize,
}

impl LineIndex {
    pub fn new(text: &str) -> Self {
        let feeds = memchr::memchr_iter(b'\n', text.as_bytes()).map(|offset| offset as u32).collect();
        Self { feeds, length: text.len() }
    }

    /// Returns the number of lines. A last line counts only if it has something on it.
    pub fn count(&self) -> usize {
        self.feeds.len() + usize::from(self.line_start(self.feeds.len() + 1) < self.length)
    }

    pub fn line_at(&self, offset: usize) -> usize {
        self.feeds.partition_point(|&feed| (feed as usize) < offset) + 1
    }

    /// Returns the lines that hold the bytes.
    pub fn lines_of(&self, bytes: &Range<usize>) -> Lines {
        Lines { first: self.line_at(bytes.start), last: self.line_at(bytes.end.saturating_sub(1).max(bytes.start)) }
    }

    /// Returns the bytes of the lines, with their line ends. The range is empty if the last comes before the first.
    pub fn bytes_of(&self, lines: Lines) -> Range<usize> {
        self.line_start(lines.first)..self.line_start(lines.first.max(lines.last + 1))
    }

    /// Returns the line that holds `offset`, without its line feed.
    pub fn line_around(&self, offset: usize) -> Range<usize> {
        let line = self.line_at(offset);
        self.line_start(line)..self.feeds.get(line - 1).map_or(self.length, |&feed| feed as usize)
    }

    fn line_start(&self, line: usize) -> usize {
        if line <= 1 {
            return 0;
        }
        self.feeds.get(line - 2).map_or(self.length, |&feed| feed as usize + 1)
    }
}

/// Returns the line end that the text uses, judged by its first line.
pub fn line_end(text: &str) -> &'static str {
    if text.split_inclusive('\n').next().is_some_and(|line| line.ends_with("\r\n")) { "\r\n" } else { "\n" }
}

/// Whether only CRs end the lines. ctxc counts lines by their line feeds, so an edit to one line would take them all.
pub fn has_lone_returns(text: &str) -> bool {
    text.contains('\r') && !text.contains('\n')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_and_bytes_lead_to_each_other() {
        let text = "one\r\n\n가\nlast";
        let index = LineIndex::new(text);
        let bytes = index.bytes_of(Lines { first: 2, last: 3 });
        assert_eq!((&text[bytes.clone()], index.lines_of(&bytes)), ("\n가\n", Lines { first: 2, last: 3 }));
        assert_eq!(&text[index.bytes_of(Lines { first: 4, last: 9 })], "last");
        assert_eq!(["", "a", "a\n", "a\nb"].map(|text| LineIndex::new(text).count()), [0, 1, 1, 2]);
    }
}
