//! What Claude Code loads when it starts in a folder, as plain data, and what of that reaches the window.
//!
//! Nothing here judges a project. Every path that is looked at ends up in a [`fs::Record`].
//!
//! This crate is a part of ctxc, pinned to its exact version. It offers no API of its own.

#![doc(hidden)]

pub mod claude;
pub mod documents;
pub mod error;
pub mod fs;
pub mod load;
pub mod model;
pub mod window;
