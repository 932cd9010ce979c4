//! Findings that aren't scored and aren't failures.

use ctxc_proto::report::Severity;
use rustc_hash::FxHashMap;

use super::common::names::name_list;
use super::{Class, Effort, Finding, Rule, Saving, Subject, Verdict, fields};
use crate::load::instructions::Instruction;
use crate::load::place::Place;
use crate::load::skills::Standing;
use crate::parse::lines::Lines;
use crate::pattern::pattern;

const SAME_TERMS_PERCENT: usize = 70;
const MIN_SHARED_TERMS: usize = 4;
/// A term that more skills have tells nothing, and skipping it keeps the search linear.
const MAX_HOLDERS: usize = 256;
const WORTH_A_SKILL_TOKENS: usize = 300;
const TINY_RULE_LINES: usize = 5;
const MANY_TINY_RULES: usize = 3;

pub(crate) static AGENT_DUPLICATES_SKILL: Rule = Rule {
    name: "agent-duplicates-skill",
    title: crate::rules::words::agent_duplicates_skill,
    class: Class::Advice,
    severity: Severity::Warning,
    effort: Effort::Medium,
    yields_to: &[],
    what: "An agent and a skill have descriptions with nearly all key terms in common, and the agent neither preloads nor names that skill.",
    why: "Both are announced in every request, and the model picks between them by chance.",
    remedy: "Keep one, or let the agent use the skill through `skills` and describe each by its own part.",
    facts: &[],
    check: agent_duplicates_skill,
};

fn agent_duplicates_skill(subject: &Subject) -> Verdict {
    let skills: Vec<_> = subject.skills().into_iter().filter(|skill| skill.standing == Standing::Listed).collect();
    let mut holders = FxHashMap::<u64, Vec<usize>>::default();
    for (index, skill) in skills.iter().enumerate() {
        skill.doc.terms.iter().for_each(|term| holders.entry(term.stem).or_default().push(index));
    }
    let findings = subject.agents().into_iter().filter(|agent| agent.is_valid()).filter_map(|agent| {
        let terms = &agent.doc.terms;
        let telling = terms.iter().filter_map(|term| holders.get(&term.stem)).filter(|all| all.len() <= MAX_HOLDERS);
        let mut hits: Vec<_> = telling.flatten().copied().collect();
        hits.sort_unstable();
        let mut sharing = hits.chunk_by(|a, b| a == b).map(|hits| (hits.len(), skills[hits[0]]));
        let (_, skill) = sharing.find(|&(shared, skill)| {
            shared >= MIN_SHARED_TERMS && shared * 100 >= terms.len().max(skill.doc.terms.len()) * SAME_TERMS_PERCENT
        })?;
        let preloads =
            agent.doc.markdown.frontmatter.names("skills").is_some_and(|names| names.contains(&&*skill.name));
        let uses_it = preloads || agent.doc.named_skills.contains(&skill.name);
        let message = crate::rules::words::agent_duplicates_skill_found(&*agent.name, &*skill.name);
        let draft = Finding::new(
            Place {
                lines: agent.doc.markdown.frontmatter.lines_of("description"),
                ..Place::start_of(&agent.file.path)
            },
            message,
            crate::rules::words::agent_duplicates_skill_fix(),
        );
        (!uses_it).then(|| {
            draft
                .related(Place {
                    lines: skill.doc.markdown.frontmatter.lines_of("description"),
                    ..Place::start_of(&skill.file.path)
                })
                .saves(Saving::File(agent.line.tokens.of(subject.counted.chosen.family)))
        })
    });
    findings.collect()
}

pub(crate) use super::catalog::rule_could_be_skill::RULE as RULE_COULD_BE_SKILL;

pub(crate) fn occasional_topic(rule: &Instruction) -> Option<String> {
    if !rule.is_always_on() || rule.doc.tokens.current < WORTH_A_SKILL_TOKENS {
        return None;
    }
    let title = rule.doc.sections.iter().find(|section| section.level > 0).map_or("", |section| &section.title);
    let label = format!("{} {title}", rule.file.path.file_stem().unwrap_or_default()).to_lowercase();
    let topics = pattern!(
        r"\b(?:releas(?:es?|ing)|deploy(?:ment|ing)?|publishing|migrations?|troubleshooting|debugging|onboarding|setup|runbook|incidents?|changelog|pull[- ]requests?)\b",
        "|배포|릴리스|마이그레이션|디버깅|リリース|デプロイ|デバッグ|发布|部署|迁移|调试",
    );
    topics.find(&label).map(|topic| topic.as_str().to_owned())
}

pub(crate) static RULES_TOO_GRANULAR: Rule = Rule {
    name: "rules-too-granular",
    title: crate::rules::words::rules_too_granular,
    class: Class::Advice,
    severity: Severity::Info,
    effort: Effort::Small,
    yields_to: &[],
    what: "Three or more always-on rules have five lines or fewer.",
    why: "Claude Code sends a header with the path of each file, which can cost more than such a rule.",
    remedy: "Merge them into one file.",
    facts: &[],
    check: |subject| {
        let tiny: Vec<_> = subject
            .rule_files()
            .into_iter()
            .filter(|rule| rule.is_always_on() && rule.doc.loaded_lines <= TINY_RULE_LINES)
            .collect();
        let finding = tiny.first().filter(|_| tiny.len() >= MANY_TINY_RULES).map(|first| {
            let names = name_list(tiny.iter().map(|rule| rule.file.path.file_name().unwrap_or_default()));
            Finding::new(
                Place { lines: first.doc.all_lines(), ..Place::start_of(&first.file.path) },
                crate::rules::words::rules_too_granular_found(tiny.len(), names),
                crate::rules::words::rules_too_granular_fix(),
            )
        });
        finding.into_iter().collect()
    },
};

pub(crate) static SKILL_UNUSED: Rule = Rule {
    name: "skill-unused",
    title: crate::rules::words::skill_unused,
    class: Class::Advice,
    severity: Severity::Info,
    effort: Effort::Small,
    yields_to: &[],
    what: "The project has a learning log (`.claude/learning-log.md`, `.json` or `.jsonl`) that never names a listed skill.",
    why: "The skill's description is sent with every request.",
    remedy: "Set `disable-model-invocation: true`, which keeps the skill and drops its line.",
    facts: &[],
    check: |subject| {
        let log = subject.loaded.scratch.learning_log.as_ref().filter(|log| !log.0.trim().is_empty());
        let unused = subject
            .skills()
            .into_iter()
            .filter(|skill| skill.standing == Standing::Listed && log.is_some_and(|log| !log.0.contains(&skill.name)));
        unused
            .map(|skill| {
                Finding::new(
                    Place { lines: Lines::one(1), ..Place::start_of(&skill.file.path) },
                    crate::rules::words::skill_unused_found(&*skill.name),
                    crate::rules::words::skill_unused_fix(),
                )
                .saves(Saving::File(skill.full_line.tokens.of(subject.counted.chosen.family)))
            })
            .collect()
    },
};
