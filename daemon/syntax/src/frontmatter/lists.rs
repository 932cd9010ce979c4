//! Lists that are written as one string, such as `Read, Bash(git log, -p:*)` or `*.{ts,tsx}, docs/**`.

use super::trimmed;

/// Splits at commas, spaces and line ends that stand outside parentheses.
pub fn split_names(list: &str) -> impl Iterator<Item = &str> + Clone {
    ListItems { rest: list, open: b'(', close: b')', splits_at_blanks: true }
}

/// Splits at commas that stand outside braces.
pub(super) fn split_patterns(list: &str) -> impl Iterator<Item = &str> {
    ListItems { rest: list, open: b'{', close: b'}', splits_at_blanks: false }
}

/// The items of a list, trimmed, and without empty ones. Every sign is ASCII, so the text is read as bytes.
#[derive(Clone)]
struct ListItems<'a> {
    rest: &'a str,
    open: u8,
    close: u8,
    splits_at_blanks: bool,
}

impl ListItems<'_> {
    fn next_separator(&self) -> Option<usize> {
        let mut depth = 0_usize;
        for (offset, byte) in self.rest.bytes().enumerate() {
            if byte == self.open {
                depth += 1;
            } else if byte == self.close {
                depth = depth.saturating_sub(1);
            } else if depth == 0 && (byte == b',' || self.splits_at_blanks && matches!(byte, b' ' | b'\n')) {
                return Some(offset);
            }
        }
        None
    }
}

impl<'a> Iterator for ListItems<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        while !self.rest.is_empty() {
            let end = self.next_separator().unwrap_or(self.rest.len());
            let item = trimmed(&self.rest[..end]);
            self.rest = self.rest.get(end + 1..).unwrap_or_default();
            if !item.is_empty() {
                return Some(item);
            }
        }
        None
    }
}
