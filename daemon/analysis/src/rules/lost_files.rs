//! Files that Claude Code leaves out without a word.

use camino::Utf8Path;
use ctxc_proto::context::{Kind, Scope};
use ctxc_proto::report::Severity;

use super::{Class, Effort, Finding, Rule, Subject, Verdict, lost_text};
use crate::fs::Fault;
use crate::load::agents::{self, Agent, Defect};
use crate::load::instructions::{ImportOutcome, Instruction, Skip};
use crate::load::place::Place;
use crate::load::skills::{self, Misplacement, SKILL_FILE};
use crate::parse::imports::Import;
use crate::parse::lines::Lines;

pub(crate) use super::catalog::import_missing::RULE as IMPORT_MISSING;

pub(super) fn missing_import(file: &Instruction, import: &Import, outcome: &ImportOutcome) -> Option<Finding> {
    let ImportOutcome::Missing(candidates) = outcome else {
        return None;
    };
    let links: Vec<_> = candidates.advisable().take(3).map(|candidate| &*candidate.link).collect();
    let fix = match &links[..] {
        [] => crate::rules::words::import_missing_fix(),
        some => crate::rules::words::import_missing_fix_meant(format!("@{}", some.join(", @"))),
    };
    Some(Finding::new(
        Place { bytes: import.span.clone(), lines: Lines::one(import.line), ..Place::start_of(&file.file.path) },
        crate::rules::words::import_missing_found(&*import.target),
        fix,
    ))
}

pub(crate) static IMPORT_SKIPPED: Rule = Rule {
    name: "import-skipped",
    title: crate::rules::words::import_skipped,
    class: Class::Silent,
    severity: Severity::Warning,
    effort: Effort::Small,
    yields_to: &[],
    what: "An import is more than four hops deep, is of a type that doesn't load, or leaves the launch directory without approval. A linked rule needs that approval too.",
    why: "The file exists, but the model never sees it.",
    remedy: "Import it from a file nearer the top, use a text type, or approve outside imports when Claude Code asks.",
    facts: &[],
    check: import_skipped,
};

fn import_skipped(subject: &Subject) -> Verdict {
    let finding = |path: &Utf8Path, line, target: String, why: Skip| {
        let fix = match why {
            Skip::TooDeep { .. } => crate::rules::words::import_skipped_fix_depth(),
            Skip::NotApproved => crate::rules::words::import_skipped_fix_approve(),
            Skip::NotText | Skip::Folder => crate::rules::words::import_skipped_fix_type(),
            Skip::Excluded | Skip::Superseded => return None,
        };
        Some(Finding::new(
            Place { lines: Lines::one(line), ..Place::start_of(path) },
            crate::rules::words::import_skipped_found(target, why.describe()),
            fix,
        ))
    };
    let imports = subject.editable_instructions().filter(|file| file.is_markdown()).flat_map(|file| {
        file.imports().filter_map(move |(import, outcome)| match outcome {
            ImportOutcome::Skipped(why) if !import.accidental => {
                finding(&file.file.path, import.line, format!("@{}", import.target), *why)
            }
            _ => None,
        })
    });
    let skipped = subject.loaded.instructions.skipped.iter();
    let linked_rules =
        skipped.filter(|skipped| skipped.kind == Kind::RuleFile && super::subject::is_editable(skipped.scope));
    imports
        .chain(linked_rules.filter_map(|rule| finding(&rule.file.path, 1, subject.show(&rule.file.real), rule.why)))
        .collect()
}

pub(crate) use super::catalog::skill_not_loaded::RULE as SKILL_NOT_LOADED;

pub(crate) use super::catalog::agent_not_loaded::RULE as AGENT_NOT_LOADED;

pub(super) fn agent_not_loaded(agent: &Agent) -> Option<Finding> {
    let agents::Standing::Invalid(defect) = agent.standing else {
        return None;
    };
    let frontmatter = &agent.doc.markdown.frontmatter;
    let (line, cause, fix) = match defect {
        Defect::UnreadableFrontmatter => lost_text::unreadable_frontmatter(frontmatter.state),
        Defect::NoFrontmatter => (1, defect.describe(), crate::rules::words::agent_not_loaded_fix_frontmatter()),
        Defect::NoName | Defect::BadName => {
            (frontmatter.lines_of("name").first, defect.describe(), crate::rules::words::agent_not_loaded_fix_name())
        }
        Defect::NoDescription => (
            frontmatter.lines_of("description").first,
            defect.describe(),
            crate::rules::words::agent_not_loaded_fix_description(),
        ),
    };
    Some(Finding::new(
        Place { lines: Lines::one(line), ..Place::start_of(&agent.file.path) },
        crate::rules::words::agent_not_loaded_found(cause),
        fix,
    ))
}

pub(crate) static SHADOWED: Rule = Rule {
    name: "shadowed",
    title: crate::rules::words::shadowed,
    class: Class::Silent,
    severity: Severity::Warning,
    effort: Effort::Small,
    yields_to: &[],
    what: "Another skill, command or agent has the same name. A user's skill beats the project's, a skill beats a command, and a project's agent beats the user's.",
    why: "The loser is never used, and edits to it change nothing.",
    remedy: "Rename or remove one of the two.",
    facts: &[],
    check: shadowed,
};

fn shadowed(subject: &Subject) -> Verdict {
    let finding = |path: &Utf8Path, message, winner: &Utf8Path| {
        Finding::new(Place::start_of(path), message, crate::rules::words::shadowed_fix())
            .related(Place { lines: Lines::one(1), ..Place::start_of(winner) })
    };
    let skills = subject.editable_skills().filter_map(|skill| match &skill.standing {
        skills::Standing::ShadowedBy(winner) => Some(finding(
            &skill.file.path,
            crate::rules::words::shadowed_found(&*skill.name, subject.show(winner)),
            winner,
        )),
        _ => None,
    });
    let agents = subject.editable_agents().filter_map(|agent| {
        let agents::Standing::ShadowedBy(winner) = &agent.standing else { return None };
        let agents_dir = agent.file.path.ancestors().filter(|dir| dir.ends_with("agents")).last();
        let message = if agents_dir.is_some_and(|dir| winner.starts_with(dir)) {
            crate::rules::words::shadowed_by_order(subject.show(winner), &*agent.name)
        } else {
            crate::rules::words::shadowed_found(&*agent.name, subject.show(winner))
        };
        Some(finding(&agent.file.path, message, winner))
    });
    skills.chain(agents).collect()
}

pub(crate) static AGENTS_MD_IGNORED: Rule = Rule {
    name: "agents-md-ignored",
    title: crate::rules::words::agents_md_ignored,
    class: Class::Silent,
    severity: Severity::Warning,
    effort: Effort::Small,
    yields_to: &[],
    what: "An `AGENTS.md` exists, and nothing loads it or the same text.",
    why: "Claude Code reads `AGENTS.md` only when there is no `CLAUDE.md` or `CLAUDE.local.md` in the launch directory or above it.",
    remedy: "Put `@AGENTS.md` in `CLAUDE.md`. If the file is only for other tools, switch this rule off.",
    facts: &[],
    check: |subject| {
        let skipped = subject.loaded.instructions.skipped.iter();
        let ignored = skipped.filter(|skipped| {
            skipped.why == Skip::Superseded && skipped.scope == Scope::Project && subject.covers(&skipped.file.path)
        });
        ignored
            .map(|skipped| {
                Finding::new(
                    Place::start_of(&skipped.file.path),
                    crate::rules::words::agents_md_ignored_found(),
                    crate::rules::words::agents_md_ignored_fix(),
                )
            })
            .collect()
    },
};

pub(crate) static SETTINGS_IGNORED: Rule = Rule {
    name: "settings-ignored",
    title: crate::rules::words::settings_ignored,
    class: Class::Silent,
    severity: Severity::Critical,
    effort: Effort::Small,
    yields_to: &[],
    what: "A settings file isn't strict JSON, or can't be read.",
    why: "Claude Code ignores all of it, permissions included.",
    remedy: "Remove comments and trailing commas.",
    facts: &[],
    check: |subject| {
        let ignored = subject.loaded.settings.ignored.iter().filter(|settings| subject.covers(&settings.place.path));
        ignored
            .map(|settings| match settings.fault {
                None => Finding::new(
                    Place { lines: settings.place.lines, ..Place::start_of(&settings.place.path) },
                    crate::rules::words::settings_ignored_found(),
                    crate::rules::words::settings_ignored_fix(),
                ),
                Some(fault) => unreadable(&settings.place.path, fault),
            })
            .collect()
    },
};

pub(crate) static FILE_TOO_LARGE: Rule = Rule {
    name: "file-too-large",
    title: crate::rules::words::file_too_large,
    class: Class::Silent,
    severity: Severity::Critical,
    effort: Effort::Medium,
    yields_to: &[],
    what: "A file is over 4 MiB.",
    why: "Claude Code skips such an instruction file whole, and ctxc doesn't read it.",
    remedy: "Cut it down, and let the model read the rest when it needs to.",
    facts: &[],
    check: |subject| problems(subject, true),
};

pub(crate) static FILE_UNREADABLE: Rule = Rule {
    name: "file-unreadable",
    title: crate::rules::words::file_unreadable,
    class: Class::Silent,
    severity: Severity::Warning,
    effort: Effort::Small,
    yields_to: &[],
    what: "A file can't be read: no permission, a dead link, a link loop, a FIFO or device, or a folder of more than 20,000 entries.",
    why: "Its text doesn't load, and isn't counted.",
    remedy: "Mend the link or the permissions, or remove the file.",
    facts: &[],
    check: |subject| problems(subject, false),
};

fn problems(subject: &Subject, too_large: bool) -> Verdict {
    let problems =
        subject.loaded.problems.iter().filter(|problem| matches!(problem.fault, Fault::TooLarge { .. }) == too_large);
    problems
        .filter(|problem| subject.covers(&problem.file.path))
        .map(|problem| unreadable(&problem.file.path, problem.fault))
        .collect()
}

fn unreadable(path: &Utf8Path, fault: Fault) -> Finding {
    let fix = if matches!(fault, Fault::TooLarge { .. } | Fault::TooMany { .. }) {
        crate::rules::words::file_too_large_fix()
    } else {
        crate::rules::words::file_unreadable_fix()
    };
    Finding::new(Place::start_of(path), crate::rules::words::file_unreadable_found(fault.describe()), fix)
}
