//! What several rules share.

pub mod balance;
pub mod each;
pub mod frontmatter;
pub mod limits;
pub mod names;
pub mod new_skill;
pub mod nothing;
pub mod references;
pub mod signals;
pub mod skill_names;
pub mod terms;
