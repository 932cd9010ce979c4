//! Rules on the links and the names of skills by which one file refers to another.

pub mod agent_skills;
pub mod claude_md_skills;
pub mod cross_references;
pub mod preload_skipped;
pub mod rule_skill_pointers;
pub mod skill_links;
mod skill_names;
mod tally;
