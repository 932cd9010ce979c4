//! The changes that `ctxc history` and `ctxc watch` show.
//!
//! [`events`] turns two snapshots of a project into an event, and [`Histories`] keeps the events on disk.

pub mod events;
mod files;
#[cfg(test)]
pub mod test_project;

pub use self::files::Histories;
