//! Rules on settings files and the permission rules in them.

pub mod allows_everything;
pub mod file_misplaced;
pub mod ignore_patterns;
pub mod permission_ignored;
pub mod permission_rule;
pub mod refusal;
pub mod setting_misplaced;
pub mod setting_unmatched;
pub mod settings_ignored;
