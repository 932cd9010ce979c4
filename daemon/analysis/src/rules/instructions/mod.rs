//! Rules on `CLAUDE.md`, rule files and their imports.

pub mod agents_md_ignored;
pub mod claude_md_size;
pub mod context_saving;
pub mod dead_pattern;
pub mod duplicate_section;
pub mod import_missing;
pub mod import_skipped;
pub mod instructions_denied;
pub mod large_import;
pub mod launch;
pub mod rule_could_be_skill;
pub mod rule_count;
pub mod rule_keywords;
pub mod rule_scope_ignored;
pub mod rule_scoping;
pub mod rule_size;
pub mod rules_too_granular;
pub mod scoped_rule_imported;
