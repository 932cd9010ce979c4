//! The changes of each project.

pub mod events;
#[cfg(test)]
pub mod test_project;
