//! A range of lines in a file.

use camino::Utf8PathBuf;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Location {
    pub path: Utf8PathBuf,
    pub line: usize,
    pub end_line: usize,
}
