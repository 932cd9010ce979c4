//! One watched folder.

use std::sync::Arc;

use notify::EventKindMask;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct FolderWatch {
    pub depth: WatchDepth,
    pub dir: Arc<str>,
}

/// A folder in which no file is read gets no events for writes. That is why Claude Code's
/// transcripts, beside the memory folder, cost nothing.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum WatchDepth {
    /// Events come when an entry appears, goes, or changes its metadata.
    Names,
    /// Events come for writes too.
    Contents,
}

impl WatchDepth {
    pub fn mask(self) -> EventKindMask {
        match self {
            Self::Names => EventKindMask::CORE - EventKindMask::MODIFY_DATA,
            Self::Contents => EventKindMask::CORE,
        }
    }
}
