//! What the daemon keeps in its state folder.

pub mod cache;
pub mod calendar;
pub mod config;
pub mod known;
pub mod state_file;
