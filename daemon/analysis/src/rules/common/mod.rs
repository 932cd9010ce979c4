//! What several rules share.

pub mod limits;
pub mod names;
