//! Finding the known name that a mistyped one stands for.

pub(crate) use ctxc_project::claude::spelling::{letters, near_miss};

/// The normalised Levenshtein likeness from which one name is taken for another, mistyped.
pub(crate) const LIKELY_TYPO: f64 = 0.75;
