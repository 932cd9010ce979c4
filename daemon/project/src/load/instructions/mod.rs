//! Finds the `CLAUDE.md` files and rule files, and follows their imports.

pub mod graph;
mod pass;

pub(super) use self::pass::Pass;
