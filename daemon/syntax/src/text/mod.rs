//! Plain text: decoding it, finding lines in it, and replacing ranges of it.

pub mod lines;
pub mod source;
pub mod splice;
pub mod writing_system;
