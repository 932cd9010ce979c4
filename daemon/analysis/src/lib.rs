//! What Claude Code loads, what that costs, and what is wrong with it.
//!
//! Data flows one way: a [`Loader`] reads files into [`Loaded`], which an [`Assessment`] judges for
//! one model. Every path that was looked at ends up in a [`Record`].
//!
//! This crate is a part of ctxc, pinned to its exact version. It offers no API of its own.

#![doc(hidden)]

mod assessment;
mod audit;
mod fixes;
mod fs;
mod gate;
mod git;
mod globs;
mod load;
mod model;
mod parse;
mod paths;
mod plan;
mod report;
mod rules;
mod snapshot;
#[cfg(test)]
mod tests;
mod tokens;

pub use assessment::Assessment;
pub use fixes::set_field;
pub use fs::{Cache, DirEntry, Disk, FileSystem, Interest, Interruptible, Record, Stamp, Stat, Store};
pub use git::{Committable, Index, Repository, Tracked};
pub use load::policy::Budget;
pub use load::{Error, Loaded, Loader, Viewpoint};
pub use model::Preferences;
pub use plan::cost;
pub use rules::rule_docs;
pub use snapshot::Snapshot;
