//! The word lists by which text is understood, and the searches that use them.

pub mod intent;
pub mod mentions;
pub mod ordered_work;
pub mod orders;
pub mod phrases;
pub mod quotes;
pub mod shingles;
pub mod signals;
pub mod terms;
pub mod trigger;
pub mod work;
