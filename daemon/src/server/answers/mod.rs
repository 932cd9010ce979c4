//! The answer to each request.

pub mod doctor;
pub mod gate;
pub mod hook;
pub mod overview;
pub mod queries;
pub mod usage;
