//! Rules on what the transcripts show to be unused.

pub mod never_used;
pub mod skill_unused;
