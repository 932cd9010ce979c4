//! References from one file to another.

use std::cell::Cell;

use ctxc_common::text::Text;
use ctxc_proto::context::Kind;
use ctxc_proto::report::{Outcome, Severity};
use rustc_hash::FxHashSet;

use super::{Class, Effort, Finding, Rule, Subject, Verdict, lost_files};
use crate::load::instructions::{ImportOutcome, Instruction};
use crate::load::place::Place;
use crate::parse::lines::Lines;

const LIKELY_TYPO: f64 = 0.75;
/// Each compares a name with every other.
const MAX_SUGGESTIONS: usize = 100;

/// The names that a reference can resolve to, from every scope.
struct Names<'a> {
    known: FxHashSet<&'a str>,
    suggestions_left: Cell<usize>,
}

impl<'a> Names<'a> {
    fn of(subject: &Subject<'a>) -> Self {
        let skills = subject.loaded.skills.all.iter().filter(|skill| skill.is_found());
        let names = skills.flat_map(|skill| {
            [Some(&*skill.name), skill.name.rsplit(':').next(), skill.doc.markdown.frontmatter.scalar("name")]
        });
        let known = names.flatten().chain(subject.policy.external.iter().map(String::as_str)).collect();
        Self { known, suggestions_left: Cell::new(MAX_SUGGESTIONS) }
    }

    fn resolves(&self, name: &str) -> bool {
        let is_listed_by_prefix =
            || name.split_once(':').is_some_and(|(plugin, _)| self.known.contains(&*format!("{plugin}:*")));
        self.known.contains(name) || crate::claude_code::LATEST.builtin_commands.contains(name) || is_listed_by_prefix()
    }

    fn fix_for(&self, name: &str) -> Text {
        let Some(left) = self.suggestions_left.get().checked_sub(1) else {
            return crate::rules::words::cross_references_fix();
        };
        self.suggestions_left.set(left);
        let similar_length = self.known.iter().filter(|known| known.len().abs_diff(name.len()) * 3 <= name.len());
        let scored = similar_length.map(|known| (strsim::normalized_levenshtein(known, name), *known));
        match scored
            .filter(|(likeness, _)| *likeness >= LIKELY_TYPO)
            .max_by(|a, b| a.0.total_cmp(&b.0).then(b.1.cmp(a.1)))
        {
            Some((_, nearest)) => crate::rules::words::cross_references_fix_typo(nearest),
            None => crate::rules::words::cross_references_fix(),
        }
    }

    /// One item for each reference in the file: a finding if it is broken.
    fn judge<'s>(&'s self, file: &'s Instruction) -> impl Iterator<Item = Option<Finding>> + 's {
        let references = file.doc.references.iter().filter(|_| file.is_markdown());
        references.filter_map(|reference| match (self.resolves(&reference.name), reference.insists) {
            (true, _) => Some(None),
            (false, false) => None,
            (false, true) => {
                let message = crate::rules::words::cross_references_found(&*reference.name);
                Some(Some(Finding::new(
                    Place {
                        bytes: reference.span.clone(),
                        lines: Lines::one(reference.line),
                        ..Place::start_of(&file.file.path)
                    },
                    message,
                    self.fix_for(&reference.name),
                )))
            }
        })
    }
}

fn all_valid(reason: impl FnOnce(usize, usize) -> Text, references: impl Iterator<Item = Option<Finding>>) -> Verdict {
    let references: Vec<_> = references.collect();
    if references.is_empty() {
        return Verdict::not_applicable(crate::rules::words::none_references());
    }
    Verdict::unless_any(Outcome::Fail, reason, references.len(), references.into_iter().flatten())
}

pub(crate) static RULE_SKILL_POINTERS: Rule = Rule {
    name: "rule-skill-pointers",
    title: crate::rules::words::rule_skill_pointers,
    class: Class::Check(13),
    severity: Severity::Info,
    effort: Effort::Medium,
    yields_to: &[],
    what: "The share of rules that point to a skill, with `> See also`, `> 심화` or any valid reference. All passes; under half fails.",
    why: "A rule can stay short when it says where the detail is.",
    remedy: "End each rule with a line such as `> See also: /release-notes`.",
    facts: &[],
    check: |subject| {
        let rules = subject.rule_files();
        if rules.is_empty() || subject.loaded.skills.of_project().next().is_none() {
            return Verdict::not_applicable(if rules.is_empty() {
                crate::rules::words::none_rules()
            } else {
                crate::rules::words::none_skills()
            });
        }
        let names = Names::of(subject);
        let points = |rule: &&&Instruction| {
            rule.doc.has_see_also || rule.doc.references.iter().any(|reference| names.known.contains(&*reference.name))
        };
        let (pointing, silent): (Vec<_>, Vec<_>) = rules.iter().partition(points);
        let outcome = match silent.len() {
            0 => Outcome::Pass,
            count if count <= pointing.len() => Outcome::Warn,
            _ => Outcome::Fail,
        };
        let finding = |rule: &&Instruction| {
            Finding::new(
                Place { lines: Lines::one(rule.doc.file_lines), ..Place::start_of(&rule.file.path) },
                crate::rules::words::rule_skill_pointers_found(),
                crate::rules::words::rule_skill_pointers_fix(),
            )
        };
        Verdict::new(
            outcome,
            crate::rules::words::rule_skill_pointers_reason(pointing.len(), rules.len()),
            silent.into_iter().map(finding),
        )
    },
};

pub(crate) static AGENT_SKILLS: Rule = Rule {
    name: "agent-skills",
    title: crate::rules::words::agent_skills,
    class: Class::Check(17),
    severity: Severity::Warning,
    effort: Effort::Small,
    yields_to: &[],
    what: "Every name in an agent's `skills` is a skill in some scope.",
    why: "The agent starts without the knowledge that it was meant to have.",
    remedy: "Correct the name. If the skill lives outside the repository, list it under `external` in `.ctxc.toml`.",
    facts: &[],
    check: |subject| {
        let names = Names::of(subject);
        let wanted = subject.agents().into_iter().flat_map(|agent| {
            agent.doc.markdown.frontmatter.names("skills").into_iter().flatten().map(move |name| (agent, name))
        });
        let judged = wanted.map(|(agent, name)| {
            let finding = || {
                Finding::new(
                    Place {
                        lines: agent.doc.markdown.frontmatter.lines_of("skills"),
                        ..Place::start_of(&agent.file.path)
                    },
                    crate::rules::words::agent_skills_found(name),
                    names.fix_for(name),
                )
            };
            (!names.resolves(name)).then(finding)
        });
        all_valid(crate::rules::words::cross_references_reason, judged)
    },
};

pub(crate) static CLAUDE_MD_SKILLS: Rule = Rule {
    name: "claude-md-skills",
    title: crate::rules::words::claude_md_skills,
    class: Class::Check(20),
    severity: Severity::Critical,
    effort: Effort::Small,
    yields_to: &[super::Yield::AtPlace(&CROSS_REFERENCES)],
    what: "Every `/name` that `CLAUDE.md` presents as a skill or command exists, in some scope or built in. Paths, routes and other programs' commands are left out.",
    why: "The model is told to use something that it doesn't have.",
    remedy: "Correct the name. If the skill lives outside the repository, list it under `external` in `.ctxc.toml`.",
    facts: &[],
    check: |subject| {
        let names = Names::of(subject);
        let files = subject.instructions().filter(|file| file.origin == Kind::ClaudeMd && file.kind != Kind::RuleFile);
        all_valid(crate::rules::words::cross_references_reason, files.flat_map(|file| names.judge(file)))
    },
};

pub(crate) static CROSS_REFERENCES: Rule = Rule {
    name: "cross-references",
    title: crate::rules::words::cross_references,
    class: Class::Check(25),
    severity: Severity::Critical,
    effort: Effort::Small,
    yields_to: &[super::Yield::AtPlace(&lost_files::IMPORT_MISSING)],
    what: "Every skill reference and import in `CLAUDE.md` and the rules leads somewhere. An `@word` counts only if it looks like a file.",
    why: "The model is pointed to something that isn't there.",
    remedy: "Correct the name or path. If a skill lives outside the repository, list it under `external` in `.ctxc.toml`.",
    facts: &[],
    check: |subject| {
        let names = Names::of(subject);
        let imports = subject.instructions().filter(|file| file.is_markdown()).flat_map(|file| {
            let counted = file.imports().filter(|(_, outcome)| **outcome != ImportOutcome::Ignored);
            counted.map(|(import, outcome)| lost_files::missing_import(file, import, outcome))
        });
        all_valid(
            crate::rules::words::cross_references_reason,
            subject.instructions().flat_map(|file| names.judge(file)).chain(imports),
        )
    },
};
