//! Rules on the names and descriptions by which Claude chooses a skill or an agent.

pub mod agent_duplicates_skill;
pub mod catch_all;
pub mod description_cut;
pub mod dispatch_conflict;
pub mod late_trigger;
pub mod long_description;
pub mod no_trigger;
pub mod shadowed;
pub mod short_description;
pub mod stem_conflict;
pub mod twin;
pub mod wordiness;
