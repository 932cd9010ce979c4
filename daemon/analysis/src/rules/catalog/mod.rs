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
pub mod scoped_rule_imported;
pub mod dead_pattern;
pub mod import_missing;
pub mod import_skipped;
pub mod instructions_denied;
pub mod skill_not_loaded;
pub mod agent_not_loaded;
pub mod description_cut;
pub mod listing_over_budget;
pub mod memory_cut;
pub mod memory_near_limit;
pub mod shadowed;
pub mod field_ignored;
pub mod unknown_model;
pub mod unknown_tool;
pub mod preload_skipped;
pub mod agents_md_ignored;
pub mod bad_encoding;
pub mod settings_ignored;
pub mod file_misplaced;
pub mod setting_misplaced;
pub mod setting_unmatched;
pub mod permission_ignored;
pub mod hook_event;
pub mod hook_shape;
pub mod hook_matcher;
pub mod server_ignored;
pub mod dead_command;
pub mod plugin_not_loaded;
pub mod plugin_path_ignored;
pub mod file_too_large;
pub mod file_unreadable;
pub mod over_limit;

// Dangers.
pub mod credential;
pub mod allows_everything;

// Text that names what is gone.
pub mod stale_path;
pub mod stale_command;
pub mod stale_glob;

// Advice.
pub mod token_budget;
pub mod large_import;
pub mod agent_duplicates_skill;
pub mod rule_could_be_skill;
pub mod rules_too_granular;
pub mod skill_unused;
pub mod never_used;
pub mod frontmatter_not_strict;
pub mod unknown_rule;

// What costs points in an audit, in the order of a scorecard's notes.
pub mod skill_name;
pub mod agent_name;
pub mod no_description;
pub mod no_trigger;
pub mod dispatch_conflict;
pub mod late_trigger;
pub mod no_allowed_tools;
pub mod broad_allowed_tools;
pub mod model_not_chosen;
pub mod needless_tools;
pub mod no_role;
pub mod no_boundaries;
pub mod no_output_format;
pub mod no_purpose;
pub mod no_example;
pub mod no_workflow;
pub mod placeholder;
pub mod no_effort;
pub mod effort_mismatch;
pub mod no_argument_hint;
pub mod no_credit;

// An agent's flags, gravest first.
pub mod unreadable;
pub mod bypass_permissions;
pub mod duplicate_name;
pub mod stem_conflict;
pub mod no_tools;
pub mod wildcard_tools;
pub mod waits_for_human;
pub mod model_too_weak;
pub mod model_too_costly;
pub mod short_description;
pub mod catch_all;
pub mod stub_prompt;
pub mod no_model;
pub mod long_description;
pub mod needless_worktree;
pub mod twin;
pub mod unknown_field;
pub mod redundant_disallowed;

pub(crate) static ALL: &[&super::Rule] = &include!(concat!(env!("OUT_DIR"), "/rules.rs"));

/// Those that judge each file by itself, and so also the files below the launch directory.
pub(crate) static FOR_PACKAGES: &[&super::Rule] = &[
    &claude_md_size::RULE,
    &rule_size::RULE,
    &skill_size::RULE,
    &skill_frontmatter::RULE,
    &skill_links::RULE,
    &skill_orphan::RULE,
    &skill_description_length::RULE,
    &claude_md_skills::RULE,
    &cross_references::RULE,
    &rule_scope_ignored::RULE,
    &scoped_rule_imported::RULE,
    &dead_pattern::RULE,
    &import_missing::RULE,
    &import_skipped::RULE,
    &instructions_denied::RULE,
    &skill_not_loaded::RULE,
    &description_cut::RULE,
    &field_ignored::RULE,
    &unknown_model::RULE,
    &unknown_tool::RULE,
    &agents_md_ignored::RULE,
    &bad_encoding::RULE,
    &file_too_large::RULE,
    &file_unreadable::RULE,
    &over_limit::RULE,
    &credential::RULE,
    &stale_path::RULE,
    &stale_command::RULE,
    &stale_glob::RULE,
    &frontmatter_not_strict::RULE,
    &unknown_rule::RULE,
];

/// Those that need the transcripts or git, and so speak only in a report.
pub(crate) static ONLY_IN_REPORT: &[&super::Rule] =
    &[&stale_path::RULE, &stale_command::RULE, &stale_glob::RULE, &skill_unused::RULE, &never_used::RULE];

/// Those of them that have fixes, for which `optimize` reads the transcripts too.
pub(crate) static OF_USE: &[&super::Rule] = &[&skill_unused::RULE, &never_used::RULE];

/// Besides the silent failures, those that the author of an edit should hear of at once.
pub(crate) static URGENT: &[&super::Rule] = &[
    &skill_links::RULE,
    &agent_skills::RULE,
    &claude_md_skills::RULE,
    &cross_references::RULE,
    &credential::RULE,
    &allows_everything::RULE,
];
