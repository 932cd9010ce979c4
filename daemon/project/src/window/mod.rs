//! What a loaded project puts into the context window of one model.

pub mod counted;
pub mod entries;
pub mod listing;
pub mod reason;
pub mod spawn;
