//! The daemon as a process.

pub mod allocator;
pub mod hosts;
pub mod instance;
pub mod job;
pub mod lock;
pub mod log;
