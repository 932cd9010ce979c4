//! How full `MEMORY.md` is. This is the one check behind all three rules on auto memory.

use ctxc_project::model::memory::Memory;
use ctxc_syntax::text::lines::Lines;

use crate::rules::prelude::*;

const NEAR_LIMIT_PERCENT: usize = 90;

pub(super) enum Fullness {
    HasRoom,
    /// All of the file loads. `percent` is its share of the nearer limit, in lines or in characters.
    NearLimit {
        percent: usize,
    },
    /// The lines in `lost` don't load.
    Cut {
        lost: Lines,
    },
}

impl Fullness {
    pub fn measure(subject: &Subject, memory: &Memory) -> Self {
        if let Some(first) = memory.first_lost_line {
            return Self::Cut { lost: Lines { first, last: memory.doc.file_lines } };
        }
        let limits = &subject.loaded.claude.memory;
        let line_percent = memory.doc.loaded_lines * 100 / limits.max_lines;
        let character_percent = memory.characters * 100 / limits.max_characters;
        let percent = line_percent.max(character_percent);
        if percent < NEAR_LIMIT_PERCENT { Self::HasRoom } else { Self::NearLimit { percent } }
    }
}
