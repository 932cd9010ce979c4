//! A file's text, exactly as it was judged.

use std::cell::OnceCell;

use ctxc_common::bom;
use ctxc_project::claude::ClaudeCode;
use ctxc_syntax::text::lines::{LineIndex, Lines};
use xxhash_rust::xxh3::xxh3_64;

use super::structure::Structure;
use crate::prose::intent::ToolMarks;

pub(crate) struct FileText {
    /// As it is on disk.
    pub whole: String,
    pub hash: u64,
    /// Of [`Self::body`].
    pub index: LineIndex,
    claude: &'static ClaudeCode,
    marks: OnceCell<ToolMarks>,
    structure: OnceCell<Structure>,
}

impl FileText {
    pub fn new(whole: String, claude: &'static ClaudeCode) -> Self {
        Self {
            hash: xxh3_64(whole.as_bytes()),
            index: LineIndex::of(bom::strip(&whole)),
            whole,
            claude,
            marks: OnceCell::new(),
            structure: OnceCell::new(),
        }
    }

    /// Thousands of fixes of one file may ask for them.
    pub fn tool_marks(&self) -> &ToolMarks {
        self.marks.get_or_init(|| ToolMarks::find(self.body()))
    }

    pub fn structure(&self) -> &Structure {
        self.structure.get_or_init(|| Structure::parse(self.body(), self.claude))
    }

    /// Without the byte order mark, which is how every range counts.
    pub fn body(&self) -> &str {
        bom::strip(&self.whole)
    }

    /// With their line ends.
    pub fn lines(&self, lines: Lines) -> &str {
        &self.body()[self.index.bytes_of(lines)]
    }

    /// With its byte order mark, if it has one.
    pub fn with_body(&self, body: &str) -> String {
        [bom::split(&self.whole).0, body].concat()
    }
}
