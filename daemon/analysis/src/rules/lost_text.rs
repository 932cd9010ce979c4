//! Text that Claude Code cuts or garbles without a word.

use camino::Utf8Path;
use ctxc_common::text::Text;
use ctxc_proto::context::Scope;
use ctxc_proto::report::Severity;

use super::{Class, Effort, Finding, Rule, Subject, Verdict};
use crate::load::memory::Memory;
use crate::load::place::Place;
use crate::load::skills::Skill;
use crate::parse::frontmatter::{Cut, Frontmatter, State};
use crate::parse::lines::Lines;
use crate::parse::source::Encoding;

const NEAR_LIMIT_PERCENT: usize = 90;

pub(crate) use super::catalog::description_cut::RULE as DESCRIPTION_CUT;

fn description_cut(subject: &Subject) -> Verdict {
    let cap = subject.loaded.settings.description_cap(subject.loaded.claude);
    let skills = subject.editable_skills().filter(|skill| skill.is_found()).filter_map(|skill| {
        cut_short(&skill.file.path, &skill.doc.markdown.frontmatter)
            .or_else(|| (skill.summary_length > cap).then(|| over_cap(skill, skill.summary_length, cap)))
    });
    let agents = subject
        .editable_agents()
        .filter(|agent| agent.is_valid())
        .filter_map(|agent| cut_short(&agent.file.path, &agent.doc.markdown.frontmatter));
    skills.chain(agents).collect()
}

fn cut_short(path: &Utf8Path, frontmatter: &Frontmatter) -> Option<Finding> {
    let mut keys = ["description", "when_to_use"].iter().filter_map(|name| frontmatter.key(name)).peekable();
    keys.peek()?;
    let (line, message, fix) = match keys.find_map(|key| Some((key.line, key.cut?))) {
        Some((line, Cut::Fence)) => {
            (line, crate::rules::words::description_cut_fence(), crate::rules::words::description_cut_fix_fence())
        }
        Some((line, Cut::Comment)) => {
            (line, crate::rules::words::description_cut_comment(), crate::rules::words::description_cut_fix_quote())
        }
        None if frontmatter.is_readable() => return None,
        None => {
            let (line, cause, fix) = unreadable_frontmatter(frontmatter.state);
            (line, crate::rules::words::description_cut_lost(cause), fix)
        }
    };
    Some(Finding::new(Place { lines: Lines::one(line), ..Place::start_of(path) }, message, fix))
}

pub(super) fn over_cap(skill: &Skill, length: usize, cap: usize) -> Finding {
    let message = crate::rules::words::description_cut_cap(length, cap);
    Finding::new(
        Place { lines: skill.doc.markdown.frontmatter.lines_of("description"), ..Place::start_of(&skill.file.path) },
        message,
        crate::rules::words::description_cut_fix_shorten(),
    )
}

/// The line, cause and fix of frontmatter that is there but gives no fields.
pub(super) fn unreadable_frontmatter(state: State) -> (usize, Text, Text) {
    match state {
        State::Unreadable { line } => {
            (line, crate::rules::words::frontmatter_invalid(), crate::rules::words::frontmatter_fix_invalid())
        }
        State::OverLimit => {
            (1, crate::rules::words::frontmatter_over_limit(), crate::rules::words::frontmatter_fix_over_limit())
        }
        _ => (1, crate::rules::words::frontmatter_misplaced(), crate::rules::words::frontmatter_fix_misplaced()),
    }
}

pub(crate) use super::catalog::listing_over_budget::RULE as LISTING_OVER_BUDGET;

fn listing_over_budget(subject: &Subject) -> Verdict {
    let listing = &subject.counted.listing;
    let finding = listing.stripped.iter().min_by_key(|skill| skill.scope != Scope::Project).map(|first| {
        let is_top = |dir: &&Utf8Path| dir.ends_with("skills") || dir.ends_with("commands");
        let dir = first.file.path.ancestors().skip(1).find(is_top).unwrap_or(&first.file.path);
        let skills_dir = dir.with_file_name("skills");
        let has_skills = subject.loaded.skills.all.iter().any(|skill| skill.file.path.starts_with(&skills_dir));
        let names = super::common::names::name_list(listing.stripped.iter().map(|skill| &*skill.name));
        let message = crate::rules::words::listing_over_budget_found(
            listing.wanted,
            listing.budget,
            listing.stripped.len(),
            names,
        );
        Finding {
            names: listing.stripped.iter().map(|skill| skill.name.clone()).collect(),
            ..Finding::new(
                Place::start_of(if has_skills { &skills_dir } else { dir }),
                message,
                crate::rules::words::listing_over_budget_fix(),
            )
        }
    });
    finding.into_iter().filter(|finding| subject.covers(&finding.place.path)).collect()
}

pub(crate) use super::catalog::memory_cut::RULE as MEMORY_CUT;

pub(super) fn lost_memory(memory: &Memory) -> Option<Finding> {
    let lines = Lines { first: memory.first_lost_line?, last: memory.doc.file_lines };
    Some(Finding::new(
        Place { lines, ..Place::start_of(&memory.file.path) },
        crate::rules::words::memory_cut_found(lines.first),
        crate::rules::words::memory_cut_fix(),
    ))
}

pub(crate) use super::catalog::memory_near_limit::RULE as MEMORY_NEAR_LIMIT;

pub(crate) static BAD_ENCODING: Rule = Rule {
    name: "bad-encoding",
    title: crate::rules::words::bad_encoding,
    class: Class::Silent,
    severity: Severity::Critical,
    effort: Effort::Small,
    yields_to: &[],
    what: "A file isn't UTF-8.",
    why: "Claude Code reads every file as UTF-8, so UTF-16 arrives as noise and other encodings lose their letters.",
    remedy: "Save the file as UTF-8.",
    facts: &[],
    check: |subject| {
        let instructions = subject.editable_instructions().map(|file| (&file.file, file.doc.markdown.encoding));
        let memory = subject.loaded.memory.iter().map(|memory| (&memory.file, memory.doc.markdown.encoding));
        let skills = subject.editable_skills().map(|skill| (&skill.file, skill.doc.markdown.encoding));
        let agents = subject.editable_agents().map(|agent| (&agent.file, agent.doc.markdown.encoding));
        let findings =
            instructions.chain(memory).chain(skills).chain(agents).filter_map(|(file, encoding)| match encoding {
                Encoding::Utf8 => None,
                Encoding::Utf16 => Some(Finding::new(
                    Place::start_of(&file.path),
                    crate::rules::words::bad_encoding_utf16(),
                    crate::rules::words::bad_encoding_fix(),
                )),
                Encoding::Other { line } => Some(
                    Finding::new(
                        Place { lines: Lines::one(line), ..Place::start_of(&file.path) },
                        crate::rules::words::bad_encoding_found(),
                        crate::rules::words::bad_encoding_fix(),
                    )
                    .severity(Severity::Warning),
                ),
            });
        findings.collect()
    },
};
