//! Bytes to documents. Nothing here knows a path, so the results can be kept by content hash.

pub mod agent;
pub mod frontmatter;
pub mod imports;
pub mod instruction;
pub mod markdown;
pub mod passages;
pub mod prose;
pub mod references;
pub mod script;
pub mod signals;
pub mod skill;
pub mod source;
pub mod terms;
pub mod yaml;

use serde::{Deserialize, Serialize};

use crate::fs::Document;

/// Imports, references or links that are followed from one file. Each costs a look at the disk.
const MAX_MENTIONS: usize = 2000;

/// A small file that is wanted as it is.
#[derive(Serialize, Deserialize)]
pub(crate) struct PlainText(pub String);

impl Document for PlainText {
    fn parse(bytes: &[u8]) -> Self {
        Self(source::Source::decode(bytes).text.into_owned())
    }
}

/// A pattern that is compiled on first use. `\b` is the ASCII boundary, which keeps the fast
/// engine running on text in any script.
macro_rules! pattern {
    ($($part:literal),+ $(,)?) => {{
        static PATTERN: std::sync::LazyLock<regex::Regex> = std::sync::LazyLock::new(|| {
            let source = concat!($($part),+).replace(r"\b", r"(?-u:\b)");
            regex::Regex::new(&source).expect("built-in patterns are valid")
        });
        &*PATTERN
    }};
}
pub(crate) use pattern;
