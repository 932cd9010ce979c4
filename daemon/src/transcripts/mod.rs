//! Claude Code's transcripts on disk.
//!
//! The [`finder`] lists them, a [`scope`] says whose they are, a [`cursor`] reads what is new in each, and the
//! [`archive`] keeps the result. The [`index`] does all four.

pub mod archive;
mod cursor;
mod finder;
pub mod index;
pub mod installed;
mod latest;
pub mod scope;

pub use archive::MAX_BYTES;
pub use index::{Access, Index};
