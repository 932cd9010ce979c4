//! The daemon as a process: its lock, its log, its memory, and the work that it does for a client.

pub mod allocator;
pub mod hosts;
pub mod instance;
pub mod job;
pub mod lock;
pub mod log;
pub mod setup;
pub mod tokenizer;
