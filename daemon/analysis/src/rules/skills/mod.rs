//! Rules on skills and commands.

pub mod broad_allowed_tools;
pub mod no_allowed_tools;
pub mod no_argument_hint;
pub mod no_credit;
pub mod no_description;
pub mod no_purpose;
pub mod no_workflow;
pub mod skill_description_length;
pub mod skill_frontmatter;
pub mod skill_name;
pub mod skill_not_loaded;
pub mod skill_orphan;
pub mod skill_size;
