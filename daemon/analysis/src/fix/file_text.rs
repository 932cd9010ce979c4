//! A file's text, exactly as it was judged.

use std::cell::OnceCell;

use ctxc_common::bom;
use ctxc_project::claude::ClaudeCode;
use ctxc_syntax::text::lines::{LineIndex, Lines};
use xxhash_rust::xxh3::xxh3_64;

use super::markdown::Structure;
use crate::prose::intent::ToolMarks;

pub(crate) struct FileText {
    /// The text as it is on disk, with any byte order mark.
    pub whole: String,
    pub hash: u64,
    /// The lines of [`Self::body`].
    pub index: LineIndex,
    claude: &'static ClaudeCode,
    marks: OnceCell<ToolMarks>,
    structure: OnceCell<Structure>,
}

impl FileText {
    pub fn new(whole: String, claude: &'static ClaudeCode) -> Self {
        Self {
            hash: xxh3_64(whole.as_bytes()),
            index: LineIndex::new(bom::strip(&whole)),
            whole,
            claude,
            marks: OnceCell::new(),
            structure: OnceCell::new(),
        }
    }

    /// Returns the signs that a tool writes this file. They are found once, since thousands of fixes may ask.
    pub fn tool_marks(&self) -> &ToolMarks {
        self.marks.get_or_init(|| ToolMarks::find(self.body()))
    }

    pub fn structure(&self) -> &Structure {
        self.structure.get_or_init(|| Structure::parse(self.body(), self.claude))
    }

    /// Returns the text without its byte order mark, which is what every range counts in.
    pub fn body(&self) -> &str {
        bom::strip(&self.whole)
    }

    /// Returns these lines with their line ends.
    pub fn lines(&self, lines: Lines) -> &str {
        &self.body()[self.index.bytes_of(lines)]
    }

    /// Returns another body behind this file's byte order mark, if it has one.
    pub fn with_body(&self, body: &str) -> String {
        [bom::split(&self.whole).0, body].concat()
    }
}
