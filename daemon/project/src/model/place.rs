//! Parts of files, for findings and edits to point at.

use std::ops::Range;

use camino::{Utf8Path, Utf8PathBuf};
use ctxc_proto::location::Location;
use ctxc_syntax::text::lines::{LineIndex, Lines};

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Place {
    /// The path as Claude Code names it, with no link followed.
    pub path: Utf8PathBuf,
    /// The range in the decoded text, without its byte order mark.
    pub bytes: Range<usize>,
    pub lines: Lines,
}

/// A string from a file, and where it stands.
#[derive(Clone)]
pub struct PlacedText {
    pub text: String,
    pub place: Place,
}

impl Place {
    /// Returns the place for what is said of a file or folder as a whole.
    pub fn start_of(path: &Utf8Path) -> Self {
        Self { path: path.to_owned(), bytes: 0..0, lines: Lines::one(1) }
    }

    pub fn from_bytes(path: &Utf8Path, index: &LineIndex, bytes: Range<usize>) -> Self {
        Self { path: path.to_owned(), lines: index.lines_of(&bytes), bytes }
    }

    pub fn from_lines(path: &Utf8Path, index: &LineIndex, lines: Lines) -> Self {
        Self { path: path.to_owned(), bytes: index.bytes_of(lines), lines }
    }

    /// Returns the place without its bytes, which differ between two checkouts of one commit.
    pub fn location(&self) -> Location {
        Location { path: self.path.clone(), line: self.lines.first, end_line: self.lines.last }
    }
}
