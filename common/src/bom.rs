//! The byte order mark that Windows editors put at the start of a file.

const BOM: &str = "\u{feff}";

/// Returns the mark, which may be empty, and the rest of the text.
pub fn split(text: &str) -> (&str, &str) {
    text.split_at(text.len() - strip(text).len())
}

pub fn strip(text: &str) -> &str {
    text.strip_prefix(BOM).unwrap_or(text)
}

pub fn strip_bytes(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix(BOM.as_bytes()).unwrap_or(bytes)
}
