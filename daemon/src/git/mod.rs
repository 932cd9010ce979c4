//! What git says about a project: its index, its ignore files, its revisions and its history.

mod command;
mod index;
mod log;
mod objects;
mod past;
pub mod staged;
mod tree;

pub use self::index::repository;
pub use self::past::GitPast;
pub use self::tree::GitTree;
