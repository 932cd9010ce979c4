//! Claude Code's transcripts on disk.
//!
//! The [`finder`] lists them, a [`scope`] says whose they are, a [`cursor`] reads what is new in each, and the
//! [`archive`] keeps the result. The [`index`] does all four.

mod archive;
mod cursor;
pub mod daily;
mod finder;
mod index;
mod latest;
mod scope;
pub mod survey;

pub use archive::MAX_BYTES;
pub use index::{Access, Index};
