//! Claude Code's transcripts: bytes → [`lines`] → [`row`]s → [`facts`].
//!
//! A [`Digest`] keeps the names and counts of a whole transcript. An [`Opening`] holds the texts of its first
//! request, and is never stored.

#![doc(hidden)]

mod attachment;
mod counter;
pub mod digest;
pub mod events;
mod facts;
pub mod hook_name;
mod hooks;
mod lines;
pub mod opening;
mod row;
pub mod thing;

pub use counter::Counter;
pub use digest::Digest;
pub use opening::{Header, Opening, model_of_row};
