//! Requests and replies.

pub mod answers;
pub mod lifecycle;
#[cfg(windows)]
pub mod pipe_access;
pub mod service;
pub mod socket;
pub mod turns;
