//! What the daemon keeps between runs, and the user's `config.toml`.
//!
//! The [`cache`] holds what can be rebuilt. What can't be is in a [`state_file`], and so outlives a damaged cache.

pub mod cache;
pub mod calendar;
pub mod clock;
pub mod config;
pub mod known;
pub mod state_file;
