//! Frontmatter that doesn't do what it seems to.

use ctxc_proto::context::Kind;
use ctxc_proto::report::Severity;

use super::{Class, Effort, Finding, Rule, Saving, Subject, Verdict, lost_text};
use crate::fs::Found;
use crate::load::instructions::Instruction;
use crate::load::place::Place;
use crate::parse::frontmatter::{Frontmatter, Key, State};
use crate::parse::lines::Lines;

/// The fields of one kind of file.
pub(crate) struct Fields {
    known: &'static [&'static str],
    /// What other kinds of file call the same thing.
    borrowed: &'static [(&'static str, &'static str)],
}

pub(crate) const SKILL_FIELDS: Fields = Fields {
    known: &[
        "name",
        "description",
        "when_to_use",
        "argument-hint",
        "arguments",
        "allowed-tools",
        "disallowed-tools",
        "model",
        "effort",
        "context",
        "agent",
        "hooks",
        "paths",
        "shell",
        "disable-model-invocation",
        "user-invocable",
    ],
    borrowed: &[],
};

pub(crate) const AGENT_FIELDS: Fields = Fields {
    known: &[
        "name",
        "description",
        "model",
        "tools",
        "disallowedTools",
        "permissionMode",
        "effort",
        "isolation",
        "maxTurns",
        "memory",
        "background",
        "skills",
        "mcpServers",
        "hooks",
        "color",
        "initialPrompt",
    ],
    borrowed: &[("allowedtools", "tools")],
};

impl Fields {
    pub fn knows(&self, key: &str) -> bool {
        self.known.contains(&key)
    }

    /// Each key that is a near miss, with the field that it misses.
    pub fn near_misses<'a>(&'a self, frontmatter: &'a Frontmatter) -> impl Iterator<Item = (&'a Key, &'static str)> {
        let unknown = frontmatter.keys.iter().filter(|key| frontmatter.is_readable() && !self.knows(&key.name));
        unknown
            .filter_map(|key| Some((key, self.meant_by(&key.name)?)))
            .filter(|(_, meant)| frontmatter.key(meant).is_none())
    }

    fn meant_by(&self, key: &str) -> Option<&'static str> {
        // Short words one letter apart are different words: `agents` is not `agent`.
        const MIN_TYPO_LENGTH: usize = 9;
        let key = letters(key).collect::<String>();
        let is_typo = |field: &str| {
            key.len() >= MIN_TYPO_LENGTH
                && key.as_bytes().first() == field.as_bytes().first()
                && key.len().abs_diff(letters(field).count()) <= 1
                && strsim::osa_distance(&key, &letters(field).collect::<String>()) == 1
        };
        let borrowed = self.borrowed.iter().find(|(other, _)| *other == key).map(|(_, field)| *field);
        borrowed.or_else(|| self.known.iter().copied().find(|field| letters(field).eq(key.chars()) || is_typo(field)))
    }
}

fn letters(key: &str) -> impl Iterator<Item = char> {
    key.chars().filter(|c| !matches!(c, '-' | '_')).map(|c| c.to_ascii_lowercase())
}

pub(crate) use super::catalog::rule_scope_ignored::RULE as RULE_SCOPE_IGNORED;

/// The key by which an always-on rule tries to be scoped.
pub(crate) fn ignored_scope(rule: &Instruction) -> Option<&Key> {
    let frontmatter = &rule.doc.markdown.frontmatter;
    let is_plain_rule = rule.kind == Kind::RuleFile && rule.is_always_on() && rule.imported_by.is_empty();
    // As Cursor, Windsurf and Kiro each say that the patterns don't count.
    let is_meant_to_be_always_on = frontmatter.is_true("alwaysApply")
        || frontmatter.scalar("trigger") == Some("always_on")
        || frontmatter.scalar("inclusion") == Some("always");
    if !is_plain_rule || is_meant_to_be_always_on {
        return None;
    }
    let is_scope = |key: &&Key| {
        ["paths", "path", "globs", "glob", "applyto", "appliesto"]
            .iter()
            .any(|name| letters(&key.name).eq(name.chars()))
    };
    let is_narrow = |key: &&Key| {
        !frontmatter.is_readable()
            || frontmatter.narrow_patterns(&key.name).iter().any(|pattern| !matches!(*pattern, "**/*" | "*"))
    };
    frontmatter.keys.iter().filter(is_scope).find(is_narrow)
}

pub(crate) use super::catalog::field_ignored::RULE as FIELD_IGNORED;

/// The frontmatter of every skill, command and agent that the user can edit.
pub(crate) fn definitions<'a>(
    subject: &Subject<'a>,
) -> impl Iterator<Item = (&'a Found, &'a Frontmatter, &'static Fields)> {
    let skills = subject.editable_skills().map(|skill| (&skill.file, &skill.doc.markdown.frontmatter, &SKILL_FIELDS));
    skills.chain(subject.editable_agents().map(|agent| (&agent.file, &agent.doc.markdown.frontmatter, &AGENT_FIELDS)))
}

pub(crate) static FRONTMATTER_NOT_STRICT: Rule = Rule {
    name: "frontmatter-not-strict",
    title: crate::rules::words::frontmatter_not_strict,
    class: Class::Advice,
    severity: Severity::Info,
    effort: Effort::Small,
    yields_to: &[],
    what: "Frontmatter isn't valid YAML, though Claude Code reads it.",
    why: "Other tools reject it, and one more odd line can make Claude Code lose every field.",
    remedy: "Quote the value.",
    facts: &[],
    check: frontmatter_not_strict,
};

fn frontmatter_not_strict(subject: &Subject) -> Verdict {
    let findings = definitions(subject).filter_map(|(file, frontmatter, _)| match frontmatter.state {
        State::Repaired { line } => Some(Finding::new(
            Place { lines: Lines::one(line), ..Place::start_of(&file.path) },
            crate::rules::words::frontmatter_not_strict_found(),
            crate::rules::words::frontmatter_not_strict_fix(),
        )),
        _ => None,
    });
    findings.collect()
}
