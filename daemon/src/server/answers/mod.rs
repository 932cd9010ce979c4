//! The answer to each kind of request. These gather what the analysis needs, and leave the judging to it.

pub mod doctor;
pub mod gate;
pub mod glance;
pub mod hook;
pub mod overview;
pub mod queries;
pub mod usage;
