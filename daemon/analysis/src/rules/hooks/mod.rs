//! Rules on hooks, and on the commands that hooks, servers and the status line run.

pub mod dead_command;
pub mod hook_event;
pub mod hook_matcher;
pub mod hook_shape;
