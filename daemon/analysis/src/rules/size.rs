//! Limits on lines, files and tokens.

use ctxc_proto::context::Kind;
use ctxc_proto::report::{Outcome, Severity};

use super::common::limits::Limits;
use super::{Class, Effort, Finding, Rule, Saving, Subject, Verdict, lost_text};
use crate::load::place::Place;
use crate::parse::lines::Lines;

const CLAUDE_MD_LINES: Limits = Limits { pass: 200, warn: 500 };
const ALWAYS_ON: Limits = Limits { pass: 8000, warn: 12_000 };
const RULE_LINES: Limits = Limits { pass: 100, warn: 150 };
const RULES: Limits = Limits { pass: 15, warn: 20 };
pub(crate) const SKILL_LINES: Limits = Limits { pass: 150, warn: 500 };

pub(crate) use super::catalog::claude_md_size::RULE as CLAUDE_MD_SIZE;

fn claude_md_size(subject: &Subject) -> Verdict {
    let files: Vec<_> =
        subject.always_on().filter(|file| file.origin == Kind::ClaudeMd && file.is_markdown()).collect();
    let Some(longest) = files.iter().max_by_key(|file| file.doc.loaded_lines) else {
        return Verdict::not_applicable(crate::rules::words::none_claude_md());
    };
    let limit = CLAUDE_MD_LINES.pass;
    let findings = files.iter().filter(|file| file.doc.loaded_lines > limit).map(|file| {
        let (lines, tokens) = file.doc.beyond(limit);
        let message = crate::rules::words::claude_md_size_found(file.doc.loaded_lines, limit);
        let sections = file.doc.sections.iter().filter(|section| section.level > 1);
        let fix = match sections.max_by_key(|section| section.tokens) {
            Some(section) => crate::rules::words::claude_md_size_fix_section(&*section.title, section.lines.first),
            None => crate::rules::words::claude_md_size_fix(),
        };
        Finding::new(Place { lines, ..Place::start_of(&file.file.path) }, message, fix).saves(Saving::Place(tokens))
    });
    let reason = crate::rules::words::longest(subject.show(&longest.file.path), longest.doc.loaded_lines, limit);
    Verdict::new(CLAUDE_MD_LINES.outcome(longest.doc.loaded_lines), reason, findings)
}

pub(crate) use super::catalog::always_on_tokens::RULE as ALWAYS_ON_TOKENS;

pub(crate) static RULE_SIZE: Rule = Rule {
    name: "rule-size",
    title: crate::rules::words::rule_size,
    class: Class::Check(3),
    severity: Severity::Warning,
    effort: Effort::Medium,
    yields_to: &[],
    what: "Loaded lines of each rule, scoped or not. Up to 100 pass; over 150 fail.",
    why: "A long rule mixes topics, and what matters in it gets less attention.",
    remedy: "Keep the orders in the rule, and move examples and background into a skill.",
    facts: &[],
    check: rule_size,
};

fn rule_size(subject: &Subject) -> Verdict {
    let rules = subject.rule_files();
    let Some(longest) = rules.iter().max_by_key(|rule| rule.doc.loaded_lines) else {
        return Verdict::not_applicable(crate::rules::words::none_rules());
    };
    let limit = RULE_LINES.pass;
    let findings = rules.iter().filter(|rule| rule.doc.loaded_lines > limit).map(|rule| {
        let (lines, tokens) = rule.doc.beyond(limit);
        let message = crate::rules::words::rule_size_found(rule.doc.loaded_lines, limit);
        Finding::new(Place { lines, ..Place::start_of(&rule.file.path) }, message, crate::rules::words::rule_size_fix())
            .saves(if rule.is_always_on() { Saving::Place(tokens) } else { Saving::OnDemand(tokens) })
            .severity(if rule.doc.loaded_lines <= RULE_LINES.warn { Severity::Info } else { Severity::Warning })
    });
    let reason = crate::rules::words::longest(subject.show(&longest.file.path), longest.doc.loaded_lines, limit);
    Verdict::new(RULE_LINES.outcome(longest.doc.loaded_lines), reason, findings)
}

pub(crate) static RULE_COUNT: Rule = Rule {
    name: "rule-count",
    title: crate::rules::words::rule_count,
    class: Class::Check(4),
    severity: Severity::Warning,
    effort: Effort::Medium,
    yields_to: &[],
    what: "The number of always-on rules. Up to 15 pass; over 20 fail. Scoped rules don't count.",
    why: "Many rules that all apply at once are hard to keep free of contradictions.",
    remedy: "Give rules about certain files a `paths` field, and merge related ones.",
    facts: &[],
    check: |subject| {
        let rules = subject.rule_files();
        let Some(first) = rules.iter().min_by_key(|rule| !rule.is_always_on()) else {
            return Verdict::not_applicable(crate::rules::words::none_rules());
        };
        let (count, limit) = (rules.iter().filter(|rule| rule.is_always_on()).count(), RULES.pass);
        let finding = Finding::new(
            Place::start_of(&first.file.path),
            crate::rules::words::rule_count_found(count, limit),
            crate::rules::words::rule_count_fix(),
        );
        Verdict::new(RULES.outcome(count), crate::rules::words::rule_count_reason(count, limit), [finding])
    },
};

pub(crate) use super::catalog::skill_size::RULE as SKILL_SIZE;

fn skill_size(subject: &Subject) -> Verdict {
    let skills = subject.skills();
    let Some(longest) = skills.iter().max_by_key(|skill| skill.doc.file_lines) else {
        return Verdict::not_applicable(crate::rules::words::none_skills());
    };
    let limit = SKILL_LINES.pass;
    let findings = skills.iter().filter(|skill| skill.doc.file_lines > limit).map(|skill| {
        let lines = skill.doc.file_lines;
        let message = crate::rules::words::skill_size_found(lines, limit);
        Finding::new(
            Place { lines: Lines { first: limit + 1, last: lines }, ..Place::start_of(&skill.file.path) },
            message,
            crate::rules::words::skill_size_fix(),
        )
        .saves(Saving::OnDemand(skill.doc.body_tokens.current * (lines - limit) / lines))
        .severity(if lines <= SKILL_LINES.warn { Severity::Info } else { Severity::Warning })
    });
    let reason = crate::rules::words::longest(subject.show(&longest.file.path), longest.doc.file_lines, limit);
    Verdict::new(SKILL_LINES.outcome(longest.doc.file_lines), reason, findings)
}

pub(crate) static MEMORY_SIZE: Rule = Rule {
    name: "memory-size",
    title: crate::rules::words::memory_size,
    class: Class::Check(21),
    severity: Severity::Warning,
    effort: Effort::Medium,
    yields_to: &[super::Yield::InFile(&lost_text::MEMORY_CUT)],
    what: "`MEMORY.md` is within 200 lines and 25,000 characters, or absent.",
    why: "Claude Code loads no more than that.",
    remedy: "Keep `MEMORY.md` as an index, and move detail into topic files beside it.",
    facts: &[],
    check: |subject| {
        let Some(memory) = &subject.loaded.memory else {
            return Verdict::new(Outcome::Pass, crate::rules::words::memory_size_absent(), []);
        };
        let reason = crate::rules::words::memory_size_reason(
            memory.doc.loaded_lines,
            subject.loaded.claude.memory.max_lines,
            memory.characters,
            subject.loaded.claude.memory.max_characters,
        );
        let outcome = if memory.first_lost_line.is_some() { Outcome::Warn } else { Outcome::Pass };
        Verdict::new(outcome, reason, lost_text::lost_memory(memory))
    },
};

pub(crate) static TOKEN_BUDGET: Rule = Rule {
    name: "token-budget",
    title: crate::rules::words::token_budget,
    class: Class::Advice,
    severity: Severity::Warning,
    effort: Effort::Large,
    yields_to: &[],
    what: "Always-on tokens exceed `budget.max_tokens` in `.ctxc.toml`.",
    why: "`ctxc check` fails when the project's own files exceed it.",
    remedy: "Trim what `ctxc context` shows as largest, or raise the budget.",
    facts: &[],
    check: |subject| {
        let tokens = subject.counted.total(ctxc_proto::context::Load::Always);
        let exceeded = subject.policy.budget.max_tokens.filter(|&limit| tokens > limit);
        let finding = |limit| {
            Finding::new(
                subject.at_project(),
                crate::rules::words::token_budget_found(tokens, limit),
                crate::rules::words::always_on_tokens_fix(),
            )
        };
        exceeded.map(|limit| finding(limit).saves(Saving::Anywhere(tokens - limit))).into_iter().collect()
    },
};
