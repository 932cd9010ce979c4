//! The balance between what always loads and what loads on demand.

use ctxc_proto::context::{Kind, Scope};
use ctxc_proto::report::{Outcome, Severity};

use super::common::limits::Limits;
use super::{Class, Effort, Finding, Rule, Saving, Subject, Verdict};
use crate::load::place::Place;

/// A project this small has nothing worth moving.
const SMALL_PROJECT_TOKENS: usize = 2000;
const LARGE_RULES_TOKENS: usize = 4000;
const ALWAYS_ON_PERCENT: Limits = Limits { pass: 30, warn: 50 };

#[derive(Default)]
struct Balance {
    always_files: usize,
    instruction_tokens: usize,
    listing_tokens: usize,
    ondemand_files: usize,
    ondemand_tokens: usize,
}

impl Balance {
    /// `None` for a small project.
    fn of(subject: &Subject) -> Option<Self> {
        let mut balance = Self::default();
        for file in subject.instructions() {
            if file.is_always_on() {
                balance.always_files += 1;
                balance.instruction_tokens += file.doc.tokens.current;
            } else {
                balance.add_ondemand(0, file.doc.tokens.current);
            }
        }
        // Personal overrides and the listing budget must not move the score.
        for skill in subject.editable_skills().filter(|skill| skill.scope == Scope::Project && skill.is_found()) {
            let frontmatter = &skill.doc.markdown.frontmatter;
            let is_scoped = skill.kind == Kind::Skill && !frontmatter.narrow_patterns("paths").is_empty();
            let is_announced = !is_scoped && !frontmatter.is_true("disable-model-invocation");
            balance.add_ondemand(
                if is_announced { skill.full_line.tokens.current } else { 0 },
                skill.doc.body_tokens.current,
            );
        }
        for agent in subject.agents().into_iter().filter(|agent| agent.is_valid()) {
            balance.add_ondemand(agent.line.tokens.current, agent.doc.body_tokens.current);
        }
        (balance.instruction_tokens > SMALL_PROJECT_TOKENS).then_some(balance)
    }

    fn add_ondemand(&mut self, listing_tokens: usize, body_tokens: usize) {
        self.listing_tokens += listing_tokens;
        self.ondemand_files += 1;
        self.ondemand_tokens += body_tokens;
    }
}

fn too_small() -> Verdict {
    Verdict::not_applicable(crate::rules::words::none_small(SMALL_PROJECT_TOKENS))
}

pub(crate) static PROGRESSIVE_DISCLOSURE: Rule = Rule {
    name: "progressive-disclosure",
    title: crate::rules::words::progressive_disclosure,
    class: Class::Check(6),
    severity: Severity::Warning,
    effort: Effort::Large,
    yields_to: &[],
    what: "The share of files that load on demand: scoped rules, skills, commands and agents. Half or more passes; under 30% fails. Not scored while always-on instructions are 2,000 tokens or less.",
    why: "Text that loads only for the task that needs it costs nothing the rest of the time.",
    remedy: "Turn procedures into skills, and give rules about certain files a `paths` field.",
    facts: &[],
    check: |subject| {
        let Some(Balance { always_files, ondemand_files, .. }) = Balance::of(subject) else {
            return too_small();
        };
        let all = always_files + ondemand_files;
        let outcome = match ondemand_files * 100 / all {
            50.. => Outcome::Pass,
            30.. => Outcome::Warn,
            _ => Outcome::Fail,
        };
        let message = crate::rules::words::progressive_disclosure_found(ondemand_files, all);
        let finding = Finding::new(subject.at_project(), message, crate::rules::words::progressive_disclosure_fix());
        Verdict::new(outcome, crate::rules::words::progressive_disclosure_reason(ondemand_files, all), [finding])
    },
};

pub(crate) static TOKEN_ALLOCATION: Rule = Rule {
    name: "token-allocation",
    title: crate::rules::words::token_allocation,
    class: Class::Check(8),
    severity: Severity::Info,
    effort: Effort::Large,
    yields_to: &[],
    what: "The share of the project's tokens that is always on. Up to 30% passes; over 50% fails. Not scored while always-on instructions are 2,000 tokens or less.",
    why: "Most of what a project knows is needed for few of its tasks.",
    remedy: "Move task-specific text into skills or scoped rules.",
    facts: &[],
    check: |subject| {
        let Some(balance) = Balance::of(subject) else {
            return too_small();
        };
        let always = balance.instruction_tokens + balance.listing_tokens;
        let total = always + balance.ondemand_tokens;
        let (percent, limit) = ((always * 100 + total / 2) / total, ALWAYS_ON_PERCENT.pass);
        let to_move = always.saturating_sub(total * limit / 100).min(balance.instruction_tokens - SMALL_PROJECT_TOKENS);
        let message = crate::rules::words::token_allocation_found(percent, limit);
        let finding = Finding::new(subject.at_project(), message, crate::rules::words::token_allocation_fix(to_move))
            .saves(Saving::Anywhere(to_move));
        Verdict::new(
            ALWAYS_ON_PERCENT.outcome(percent),
            crate::rules::words::token_allocation_reason(percent, limit),
            [finding],
        )
    },
};

pub(crate) use super::catalog::rule_scoping::RULE as RULE_SCOPING;
