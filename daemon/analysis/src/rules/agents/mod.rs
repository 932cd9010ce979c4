//! Rules on an agent's file, prompt and tools.

pub mod agent_fields;
pub mod agent_frontmatter;
pub mod agent_name;
pub mod agent_not_loaded;
pub mod agent_privilege;
pub mod bypass_permissions;
pub mod duplicate_name;
mod load_fault;
pub mod name_clash;
pub mod needless_tools;
pub mod needless_worktree;
pub mod no_boundaries;
pub mod no_role;
pub mod no_tools;
pub mod redundant_disallowed;
pub mod stub_prompt;
pub mod tools;
pub mod unknown_field;
pub mod unreadable;
pub mod waits_for_human;
pub mod wildcard_tools;
