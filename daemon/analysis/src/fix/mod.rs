//! The tools with which a rule writes its fixes.
//!
//! A [`Fix`] is a list of edits and a list of doubts. It is safe only when nobody has a doubt about it: not the rule,
//! not [`safety`] on seeing which files it touches, and not the planner on measuring what it does.
//!
//! # Adding a kind of fix
//!
//! A new kind belongs beside its rule under `rules/`, and needs no entry here or in the planner. Declare a `static`
//! [`FixKind`], and attach a [`LazyFix`] to the finding, which reads and edits files through the [`Editor`]. For a
//! change at the place of a finding in JSON or frontmatter, return a [`repair::Repair`] to `rules::repairs` instead.
//! A new way to take text out of the launch belongs in [`moves`].
//!
//! Code comes into this folder once several rules share it. Nothing here may use `engine` or `rules`.

mod claims;
mod editor;
mod file_edit;
mod file_text;
pub mod folders;
pub mod identifiers;
pub mod indexes;
pub mod joining;
pub mod layout;
mod lazy;
pub mod links;
pub mod listing_room;
pub mod markdown;
pub mod mend;
pub mod moves;
pub mod pointer;
pub mod proposed;
pub mod repair;
pub mod reshape;
pub mod safety;
pub mod settings;
pub mod sources;
pub mod switch_off;
pub mod transfer;

pub(crate) use self::claims::{ClaimedText, Spacing};
pub(crate) use self::editor::Editor;
pub(crate) use self::file_edit::FileEdit;
pub(crate) use self::file_text::FileText;
pub(crate) use self::joining::MAX_SEPARATE;
pub(crate) use self::lazy::LazyFix;
pub(crate) use self::proposed::{Fix, FixKind, Phase};
