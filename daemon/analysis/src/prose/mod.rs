//! The word lists by which text is understood, and the searches that use them.

pub mod agent_scope;
pub mod called_names;
pub mod concepts;
pub mod excerpts;
pub mod file_names;
pub mod firm_words;
pub mod headings;
pub mod intent;
pub mod mentions;
pub mod near_misses;
pub mod ordered_work;
pub mod orders;
pub mod phrases;
pub mod placeholders;
pub mod quotes;
pub mod scratch;
pub mod shingles;
pub mod signals;
pub mod surroundings;
pub mod terms;
pub mod tool_needs;
pub mod trigger;
pub mod waiting;
pub mod work;
