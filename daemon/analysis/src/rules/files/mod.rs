//! Rules that hold for every file, whatever it is read as.

pub mod bad_encoding;
pub mod credential;
pub mod file_too_large;
pub mod file_unreadable;
pub mod over_limit;
pub mod unknown_rule;
