//! Checks on the project's skills.

use ctxc_common::text::Text;
use ctxc_proto::report::{Outcome, Severity};

use super::{Class, Effort, Finding, Rule, Subject, Verdict, lost_files, lost_text};
use crate::load::place::Place;
use crate::load::skills::Skill;
use crate::parse::frontmatter::State;
use crate::parse::lines::Lines;
use crate::parse::source::characters;

fn each_skill<'a, F: IntoIterator<Item = Finding>>(
    subject: &Subject<'a>,
    otherwise: Outcome,
    reason: impl FnOnce(usize, usize) -> Text,
    faults: impl Fn(&'a Skill) -> F,
) -> Verdict {
    let skills = subject.skills();
    if skills.is_empty() {
        return Verdict::not_applicable(crate::rules::words::none_skills());
    }
    Verdict::unless_any(otherwise, reason, skills.len(), skills.into_iter().flat_map(faults))
}

pub(crate) static SKILL_FRONTMATTER: Rule = Rule {
    name: "skill-frontmatter",
    title: crate::rules::words::skill_frontmatter,
    class: Class::Check(11),
    severity: Severity::Warning,
    effort: Effort::Small,
    yields_to: &[super::Yield::InFile(&lost_text::DESCRIPTION_CUT), super::Yield::InFile(&lost_text::BAD_ENCODING)],
    what: "Every `SKILL.md` has frontmatter that Claude Code can read.",
    why: "Otherwise the first line of the file stands in for the description, and the model can't tell when to use the skill.",
    remedy: "Start the file with a `---` block that has a `description`, and quote values that have special characters.",
    facts: &[],
    check: |subject| {
        each_skill(subject, Outcome::Fail, crate::rules::words::skill_frontmatter_reason, |skill| {
            let (line, cause, fix) = match skill.doc.markdown.frontmatter.state {
                State::Valid | State::Repaired { .. } => return None,
                State::Absent => {
                    (1, crate::load::reason::no_frontmatter(), crate::rules::words::skill_frontmatter_fix())
                }
                state => lost_text::unreadable_frontmatter(state),
            };
            Some(Finding::new(
                Place { lines: Lines::one(line), ..Place::start_of(&skill.file.path) },
                crate::rules::words::skill_frontmatter_found(&*skill.name, cause),
                fix,
            ))
        })
    },
};

pub(crate) static SKILL_LINKS: Rule = Rule {
    name: "skill-links",
    title: crate::rules::words::skill_links,
    class: Class::Check(12),
    severity: Severity::Warning,
    effort: Effort::Small,
    yields_to: &[],
    what: "Relative links and `references/…` paths in each `SKILL.md` lead to a file. Fenced code, placeholders and all that follows a wrongly nested fence are left out.",
    why: "The model goes looking for the file, and carries on without what it held.",
    remedy: "Correct the path, add the file, or remove the link.",
    facts: &[],
    check: |subject| {
        each_skill(subject, Outcome::Fail, crate::rules::words::skill_links_reason, |skill| {
            let finding = |line, target: &str| {
                Finding::new(
                    Place { lines: Lines::one(line), ..Place::start_of(&skill.file.path) },
                    crate::rules::words::skill_links_found(target),
                    crate::rules::words::skill_links_fix(),
                )
            };
            skill.missing_links().map(move |link| finding(link.line, &link.target))
        })
    },
};

pub(crate) static SKILL_ORPHAN: Rule = Rule {
    name: "skill-orphan",
    title: crate::rules::words::skill_orphan,
    class: Class::Check(15),
    severity: Severity::Warning,
    effort: Effort::Small,
    yields_to: &[super::Yield::InFile(&lost_files::SKILL_NOT_LOADED)],
    what: "Every folder in `skills/` has a `SKILL.md`, unless its name starts with `_` or `.` or it is a plugin.",
    why: "Nothing in such a folder is offered to the model.",
    remedy: "Add a `SKILL.md`, or start the folder's name with `_` if it only holds shared files.",
    facts: &[],
    check: |subject| {
        let orphans: Vec<_> = subject.loaded.skills.orphans.iter().filter(|folder| subject.covers(folder)).collect();
        let all = subject.skills().len() + orphans.len();
        if all == 0 {
            return Verdict::not_applicable(crate::rules::words::none_skills());
        }
        let findings = orphans.into_iter().map(|folder| {
            Finding::new(
                Place::start_of(folder),
                crate::rules::words::skill_orphan_found(),
                crate::rules::words::skill_orphan_fix(),
            )
        });
        Verdict::unless_any(Outcome::Fail, crate::rules::words::skill_orphan_reason, all, findings)
    },
};

pub(crate) static SKILL_DESCRIPTION_LENGTH: Rule = Rule {
    name: "skill-description-length",
    title: crate::rules::words::skill_description_length,
    class: Class::Check(16),
    severity: Severity::Warning,
    effort: Effort::Small,
    yields_to: &[super::Yield::InFile(&lost_text::DESCRIPTION_CUT)],
    what: "`description` and `when_to_use` together have at most 1,536 characters.",
    why: "The listing cuts the rest.",
    remedy: "Say what the skill does and when to use it, and move the rest into its body.",
    facts: &[],
    check: |subject| {
        each_skill(
            subject,
            Outcome::Warn,
            |bad, all| {
                crate::rules::words::skill_description_length_reason(
                    subject.loaded.claude.listing.description_cap,
                    bad,
                    all,
                )
            },
            |skill| {
                let length = ["description", "when_to_use"]
                    .iter()
                    .filter_map(|key| skill.doc.markdown.frontmatter.scalar(key))
                    .map(characters)
                    .sum();
                (length > subject.loaded.claude.listing.description_cap)
                    .then(|| lost_text::over_cap(skill, length, subject.loaded.claude.listing.description_cap))
            },
        )
    },
};
