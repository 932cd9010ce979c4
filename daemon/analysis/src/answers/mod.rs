//! What the commands answer, made from a loaded project and its findings.

pub mod audit;
pub mod context;
pub mod edit_effects;
pub mod findings;
pub mod gate;
pub mod report;
pub mod shareable;
pub mod snapshot;
pub mod usage;
