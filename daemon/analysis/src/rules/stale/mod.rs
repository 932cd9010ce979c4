//! Rules on text that names something which git shows to be gone.

pub mod stale_command;
pub mod stale_glob;
pub mod stale_path;
