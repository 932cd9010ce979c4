//! One watched folder.

use std::sync::Arc;

use notify::EventKindMask;

/// A folder in which no file is read gets no events for writes. That is why Claude Code's
/// transcripts, beside the memory folder, cost nothing.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Depth {
    Names,
    Contents,
}

impl Depth {
    pub const BOTH: [Self; 2] = [Self::Names, Self::Contents];

    pub fn mask(self) -> EventKindMask {
        match self {
            Self::Names => EventKindMask::CORE - EventKindMask::MODIFY_DATA,
            Self::Contents => EventKindMask::CORE,
        }
    }
}

pub(super) type Watch = (Depth, Arc<str>);
