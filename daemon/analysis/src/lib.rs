//! What Claude Code loads, what that costs, and what is wrong with it.
//!
//! Data flows one way: a [`Loader`] reads files into a [`LoadedProject`], which an [`Assessment`] judges for
//! one model. Every path that was looked at ends up in a [`Record`].
//!
//! This crate is a part of ctxc, pinned to its exact version. It offers no API of its own.

#![doc(hidden)]

mod aftermath;
mod assessment;
mod audit;
mod claude_code;
mod context;
mod edit;
mod error;
mod findings;
mod fs;
mod gate;
mod git;
mod globs;
mod load;
mod model;
mod optimize;
mod packages;
mod parse;
mod paths;
mod plan;
mod project;
mod report;
mod rules;
mod shareable;
mod snapshot;
#[cfg(test)]
mod tests;
mod transcript;
mod usage;

pub use aftermath::{Baseline, EditedFile, may_be_of_package};
pub use assessment::Assessment;
pub use claude_code::versions::{Installed, LastModel};
pub use context::Focus;
pub use edit::frontmatter::set_field;
pub use error::Error;
pub use fs::{DirEntry, Disk, FileSystem, Interest, Interruptible, Record, Stamp, Stat};
pub use gate::Side;
pub use git::{Checkout, Committable, Index, Past, Repository, Tracked, is_manifest, is_script};
pub use load::Viewpoint;
pub use load::packages::Packages;
pub use load::stale::Stale;
pub use model::Preferences;
pub use packages::PackageCache;
pub use parse::tokens::load_tokenizer;
pub use parse::{Cache, Store};
pub use plan::cost;
pub use project::{LoadedProject, Loader};
pub use rules::rule_docs;
pub use snapshot::Snapshot;
pub use transcript::{Counter, Digest, Header, Opening, model_of_row};
pub use usage::{Session, Survey, Today};
