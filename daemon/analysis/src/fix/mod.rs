//! What a rule writes its fixes with.
//!
//! A fix is safe only when nobody has a doubt about it: not the rule, not [`safety`] on seeing which
//! files it touches, and not the planner on measuring what it does.

pub mod chapters;
mod editor;
mod file_edit;
mod file_text;
pub mod folders;
pub mod identifiers;
pub mod indexes;
pub mod layout;
pub mod links;
pub mod listing_room;
pub mod mend;
pub mod moves;
pub mod pointer;
pub mod proposed;
pub mod repair;
pub mod reshape;
pub mod safety;
pub mod settings;
pub mod sources;
pub mod structure;
pub mod switch_off;
pub mod transfer;
mod wrappers;

pub(crate) use self::editor::Editor;
pub(crate) use self::file_edit::Edit;
pub(crate) use self::file_text::FileText;
pub(crate) use self::proposed::{Fix, FixKind, LazyFix, MAX_SEPARATE, Phase};
