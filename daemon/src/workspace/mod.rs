//! The open projects.

pub mod background;
pub mod daily;
pub mod follow;
pub mod monitor;
pub mod project;
pub mod projects;
pub mod schedule;
pub mod sessions;
pub mod task;
