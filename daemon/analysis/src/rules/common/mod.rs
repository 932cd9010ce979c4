//! What several rules share.

pub mod balance;
pub mod frontmatter;
pub mod limits;
pub mod names;
pub mod new_skill;
pub mod nothing;
