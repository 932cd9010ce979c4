//! The limits on what is followed from one file, and a note of each that a file goes past.

use std::cell::RefCell;

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Limit {
    /// Every `@word` counts, since any of them may name a file.
    Imports,
    Links,
    SkillReferences,
    /// Paths and project commands, which are held against git's history.
    Mentions,
    DisabledRules,
}

impl Limit {
    /// Returns how many are followed. Each costs a look at the disk, or a comparison with the name of every rule.
    pub fn count(self) -> usize {
        match self {
            Self::Imports | Self::Links | Self::SkillReferences | Self::Mentions => 2000,
            Self::DisabledRules => 200,
        }
    }
}

/// The limits that one file has gone past.
#[derive(Debug, Default)]
pub struct Exceeded(RefCell<Vec<Limit>>);

impl Exceeded {
    /// Returns as many of the first items as the limit allows. If there are more, that is noted.
    pub fn take<T>(&self, limit: Limit, mut items: impl Iterator<Item = T>) -> Vec<T> {
        let first = items.by_ref().take(limit.count()).collect();
        if items.next().is_some() && !self.0.borrow().contains(&limit) {
            self.0.borrow_mut().push(limit);
        }
        first
    }

    pub fn into_limits(self) -> Vec<Limit> {
        self.0.into_inner()
    }
}
