//! The 25 checks and every other finding.

pub mod advice;
mod agents;
pub mod balance;
pub mod duplicates;
pub mod fields;
mod habits;
pub mod lost_files;
pub mod lost_text;
pub mod policy;
mod references;
pub mod size;
mod skills;
mod verdict;
mod words;

use ctxc_common::text::Text;
use ctxc_proto::report::{RuleDoc, Severity};

pub(crate) use verdict::{Draft, Saving, Subject, Verdict};

use crate::error::Error;

pub(crate) struct Rule {
    pub name: &'static str,
    pub title: fn() -> Text,
    pub class: Class,
    /// The gravest that its findings get.
    pub severity: Severity,
    pub effort: Effort,
    /// Rules that say the same more exactly. Where one of them speaks, this one stays quiet.
    pub yields_to: &'static [&'static Rule],
    pub what: &'static str,
    pub why: &'static str,
    pub fix: &'static str,
    pub run: fn(&Subject) -> Verdict,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Class {
    /// Counts towards the score, under this number.
    Check(u8),
    /// Something that Claude Code does without a word.
    Silent,
    Advice,
}

/// The value is what a saving is divided by when quick wins are ranked.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Effort {
    Small = 1,
    Medium = 4,
    Large = 16,
}

pub(crate) static ALL: &[&Rule] = &[
    &size::CLAUDE_MD_SIZE,
    &size::ALWAYS_ON_TOKENS,
    &size::RULE_SIZE,
    &size::RULE_COUNT,
    &duplicates::DUPLICATE_SECTION,
    &balance::PROGRESSIVE_DISCLOSURE,
    &size::SKILL_SIZE,
    &balance::TOKEN_ALLOCATION,
    &agents::AGENT_FRONTMATTER,
    &agents::AGENT_FIELDS,
    &skills::SKILL_FRONTMATTER,
    &skills::SKILL_LINKS,
    &references::RULE_SKILL_POINTERS,
    &balance::RULE_SCOPING,
    &skills::SKILL_ORPHAN,
    &skills::SKILL_DESCRIPTION_LENGTH,
    &references::AGENT_SKILLS,
    &agents::AGENT_PRIVILEGE,
    &habits::RULE_KEYWORDS,
    &references::CLAUDE_MD_SKILLS,
    &size::MEMORY_SIZE,
    &agents::AGENT_MODEL,
    &habits::CONTEXT_SAVING,
    &agents::AGENT_MODEL_COST,
    &references::CROSS_REFERENCES,
    &fields::RULE_SCOPE_IGNORED,
    &lost_files::IMPORT_MISSING,
    &lost_files::IMPORT_SKIPPED,
    &lost_files::SKILL_NOT_LOADED,
    &lost_files::AGENT_NOT_LOADED,
    &lost_text::DESCRIPTION_CUT,
    &lost_text::LISTING_OVER_BUDGET,
    &lost_text::MEMORY_CUT,
    &lost_text::MEMORY_NEAR_LIMIT,
    &lost_files::SHADOWED,
    &fields::FIELD_IGNORED,
    &lost_files::AGENTS_MD_IGNORED,
    &lost_text::BAD_ENCODING,
    &lost_files::SETTINGS_IGNORED,
    &lost_files::FILE_TOO_LARGE,
    &lost_files::FILE_UNREADABLE,
    &size::TOKEN_BUDGET,
    &advice::AGENT_DUPLICATES_SKILL,
    &advice::RULE_COULD_BE_SKILL,
    &advice::RULES_TOO_GRANULAR,
    &advice::SKILL_UNUSED,
    &fields::FRONTMATTER_NOT_STRICT,
];

impl Rule {
    pub fn check(&self) -> Option<u8> {
        match self.class {
            Class::Check(id) => Some(id),
            _ => None,
        }
    }

    pub fn title(&self) -> Text {
        (self.title)()
    }
}

/// By name or check number.
pub(crate) fn find(name: &str) -> Result<&'static Rule, Error> {
    let matches = |rule: &&&Rule| rule.name == name || rule.check().is_some_and(|id| name.parse() == Ok(id));
    ALL.iter().find(matches).copied().ok_or_else(|| {
        let nearest = ALL.iter().map(|rule| rule.name).min_by_key(|known| strsim::levenshtein(known, name));
        Error(format!("there is no rule `{name}`; the nearest is `{}`", nearest.unwrap_or_default()))
    })
}

/// The documentation of one rule, or of all.
pub fn rule_docs(name: Option<&str>) -> Result<Vec<RuleDoc>, Error> {
    let rules = name.map_or(Ok(ALL.to_vec()), |name| find(name).map(|rule| vec![rule]))?;
    let document = |rule: &Rule| RuleDoc {
        rule: rule.name.to_owned(),
        check: rule.check(),
        title: rule.title().in_english(),
        severity: rule.severity,
        silent: rule.class == Class::Silent,
        what: rule.what.to_owned(),
        why: rule.why.to_owned(),
        fix: rule.fix.to_owned(),
    };
    Ok(rules.into_iter().map(document).collect())
}
