//! The page of `ctxc skills`, and the rows of `ctxc skills --fix`.

use ctxc_common::text::Text;
use ctxc_proto::audit::{Criterion, SkillAudit, SkillScore};

use super::Formatter;
use super::audit::{self, FEW, LOWEST_ROWS, some_names};
use crate::page::printable;
use crate::page::{Page, PageTable, Span, Tone, row};
use crate::words::{audit as words, report};

const FIX_ROWS: usize = 10;

pub fn skills(audit: &SkillAudit, all: bool, formatter: &Formatter) -> Page {
    let mut page = Page::default();
    let mut skills: Vec<_> = audit.skills.iter().collect();
    skills.sort_by_key(|skill| (!skill.card.is_own(), skill.card.score));
    if skills.is_empty() {
        page.text(formatter.say(words::no_skills()));
    } else {
        audit::title(&mut page, words::skills_title(), words::skills(skills.len()), formatter);
        summary(&mut page, &skills, formatter);
    }
    for skipped in &audit.skipped {
        let reason = Tone::Bad.on(formatter.say(words::not_read(&skipped.reason)));
        page.item(Tone::Accent.on(formatter.path(&skipped.path)).and(reason), []);
    }
    if all || skills.len() <= FEW {
        details(&mut page, &skills, formatter);
    } else {
        lowest(&mut page, &skills, formatter);
    }
    fix_summary(&mut page, &skills, if all { usize::MAX } else { FIX_ROWS }, formatter);
    page
}

fn summary(page: &mut Page, skills: &[&SkillScore], formatter: &Formatter) {
    audit::summary(page, &skills.iter().map(|skill| &skill.card).collect::<Vec<_>>(), &[], formatter);
    let with_effort = skills.iter().filter(|skill| skill.effort.declared.is_some()).count();
    page.text(formatter.say(words::effort_coverage(with_effort, skills.len())));
    warn_about(page, skills, |skill| !skill.card.loaded, words::unloaded_skills, formatter);
    warn_about(page, skills, |skill| skill.effort.mismatch, words::mismatches, formatter);
    warn_about(page, skills, |skill| !skill.card.placeholders.is_empty(), words::placeholders, formatter);
}

/// Names the skills that have a fault, if there are any. `warning` words their count.
fn warn_about(
    page: &mut Page,
    skills: &[&SkillScore],
    has_fault: fn(&SkillScore) -> bool,
    warning: fn(usize) -> Text,
    formatter: &Formatter,
) {
    let names: Vec<_> = skills.iter().filter(|skill| has_fault(skill)).map(|skill| &*skill.card.name).collect();
    if !names.is_empty() {
        let warning = Tone::Warn.on(formatter.say(warning(names.len())));
        page.item(warning.and(formatter.say(some_names(names.into_iter(), 4))), []);
    }
}

fn details(page: &mut Page, skills: &[&SkillScore], formatter: &Formatter) {
    if !skills.is_empty() {
        page.heading(2, formatter.say(words::each_skill()));
    }
    for skill in skills {
        audit::heading(page, &skill.card, formatter);
        page.text(audit::inference("effort", &skill.effort, words::no_effort(), formatter))
            .table(audit::criteria(&skill.card, formatter));
    }
}

fn lowest(page: &mut Page, skills: &[&SkillScore], formatter: &Formatter) {
    let mut table = PageTable::new("lrll");
    for SkillScore { card, .. } in skills.iter().take(LOWEST_ROWS) {
        // The effort field has a section of its own.
        let criteria =
            card.notes.iter().filter(|criterion| !matches!(criterion.criterion, Criterion::Effort | Criterion::Bonus));
        let notes: Vec<_> = criteria.flat_map(|criterion| &criterion.notes).take(2).map(String::as_str).collect();
        row!(table, audit::name(card), audit::score(card), notes.join(". "), audit::uses(card, formatter));
    }
    page.heading(2, formatter.say(words::lowest_scores()))
        .table(table)
        .text(Tone::Faint.on(formatter.say(words::more_of_skills())));
}

fn wants_effort(skill: &SkillScore) -> bool {
    skill.effort.declared.is_none() || skill.effort.mismatch
}

fn fix_summary(page: &mut Page, skills: &[&SkillScore], rows: usize, formatter: &Formatter) {
    // The field does nothing in a skill that doesn't load.
    let mut wanting: Vec<_> = skills.iter().copied().filter(|skill| skill.card.loaded && wants_effort(skill)).collect();
    if wanting.is_empty() {
        return;
    }
    wanting.sort_by_key(|skill| (!skill.card.is_own(), !skill.effort.mismatch));
    let mut lines = String::new();
    for SkillScore { card, effort, .. } in wanting.iter().take(rows) {
        let mut remarks = vec![formatter.path(&card.path), formatter.say(words::confidence(effort.confidence))];
        if let Some(declared) = &effort.declared {
            remarks.push(formatter.say(words::now(declared)));
        }
        lines += &format!("effort: {:<6}  # {}\n", effort.inferred, printable(&remarks.join(", ")));
    }
    page.heading(2, formatter.say(words::fix_summary())).code(&lines);
    if wanting.len() > rows {
        page.text(Tone::Faint.on(formatter.say(report::more(wanting.len() - rows))));
    }
    let about_fix = Tone::Faint.on(formatter.say(words::fix_writes()));
    page.text(about_fix.and(Tone::Faint.on(formatter.say(words::effort_overrides()))));
}

/// Returns a row of `skills --fix`, for a skill that gets its field.
pub fn added_effort(SkillScore { card, effort, .. }: &SkillScore, formatter: &Formatter) -> [Span; 3] {
    let grounds = [words::confidence(effort.confidence), audit::evidence(effort)].map(|text| formatter.say(text));
    [
        Tone::Accent.on(formatter.path(&card.path)),
        Tone::Good.on(format!("+ effort: {}", effort.inferred)),
        Tone::Faint.on(grounds.join(": ")),
    ]
}

/// Returns a row of `skills --fix`, for a skill that is left as it is.
pub fn skipped_effort(skill: &SkillScore, reason: Text, formatter: &Formatter) -> [Span; 3] {
    [
        Tone::Accent.on(formatter.path(&skill.card.path)),
        Tone::Warn.on(formatter.say(words::skipped())),
        formatter.say(reason).into(),
    ]
}
