//! What the `ctxc` client and the `ctxcd` daemon must do alike, apart from what crosses the socket.
//!
//! This crate is a part of ctxc, pinned to its exact version. It offers no API of its own.

#![doc(hidden)]

pub mod bom;
pub mod memory_dir;
pub mod pattern;
pub mod private_dir;
pub mod project;
pub mod repository;
pub mod secrets;
pub mod text;
mod user_dir;
pub mod words;
