//! The registry. A rule's `mod` line is all that adds it: `build.rs` lists each module's `RULE`, in this
//! order, which is also the order of findings of equal severity.

// The scored checks, by number.
pub mod claude_md_size;
pub mod always_on_tokens;
pub mod rule_size;
pub mod rule_count;
pub mod duplicate_section;
pub mod progressive_disclosure;
pub mod skill_size;
pub mod token_allocation;
pub mod agent_frontmatter;
pub mod agent_fields;
pub mod skill_frontmatter;
pub mod skill_links;
pub mod rule_skill_pointers;
pub mod rule_scoping;
pub mod skill_orphan;
pub mod skill_description_length;
pub mod agent_skills;
pub mod agent_privilege;
pub mod rule_keywords;
pub mod claude_md_skills;
pub mod memory_size;
pub mod agent_model;
pub mod context_saving;
pub mod agent_model_cost;
pub mod cross_references;

// What Claude Code does without a word.
pub mod rule_scope_ignored;
pub mod import_missing;
pub mod import_skipped;
pub mod skill_not_loaded;
pub mod agent_not_loaded;
pub mod description_cut;
pub mod listing_over_budget;
pub mod memory_cut;
pub mod memory_near_limit;
pub mod shadowed;
pub mod field_ignored;
pub mod agents_md_ignored;
pub mod bad_encoding;
pub mod settings_ignored;
pub mod file_too_large;
pub mod file_unreadable;

// Advice.
pub mod token_budget;
pub mod agent_duplicates_skill;
pub mod rule_could_be_skill;
pub mod rules_too_granular;
pub mod skill_unused;
pub mod frontmatter_not_strict;

pub(crate) static ALL: &[&super::Rule] = &include!(concat!(env!("OUT_DIR"), "/rules.rs"));
