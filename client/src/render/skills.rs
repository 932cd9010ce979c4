use ctxc_common::text::Text;
use ctxc_proto::audit::{Criterion, SkillAudit, SkillScore};

use super::Formatter;
use super::audit::{self, FEW, LOWEST_ROWS, some_names};
use crate::page::terminal::inert;
use crate::page::{Page, Span, Table, Tone, row};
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
    let mut alarm = |label: fn(usize) -> Text, applies: fn(&SkillScore) -> bool| {
        let names: Vec<_> = skills.iter().filter(|skill| applies(skill)).map(|skill| &*skill.card.name).collect();
        if !names.is_empty() {
            let label = Tone::Warn.on(formatter.say(label(names.len())));
            page.item(label.and(formatter.say(some_names(names.into_iter(), 4))), []);
        }
    };
    alarm(words::unloaded_skills, |skill| !skill.card.loaded);
    alarm(words::mismatches, |skill| skill.effort.mismatch);
    alarm(words::placeholders, |skill| !skill.card.placeholders.is_empty());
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
    let mut table = Table::new("lrll");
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

fn fix_summary(page: &mut Page, skills: &[&SkillScore], rows: usize, formatter: &Formatter) {
    let wants_effort = |skill: &&SkillScore| skill.effort.declared.is_none() || skill.effort.mismatch;
    // The field does nothing in a skill that doesn't load.
    let mut wanting: Vec<_> = skills.iter().copied().filter(|skill| skill.card.loaded).filter(wants_effort).collect();
    if wanting.is_empty() {
        return;
    }
    wanting.sort_by_key(|skill| (!skill.card.is_own(), !skill.effort.mismatch));
    let line = |SkillScore { card, effort, .. }: &SkillScore| {
        let mut remarks = vec![formatter.path(&card.path), formatter.say(words::confidence(effort.confidence))];
        remarks.extend(effort.declared.as_ref().map(|declared| formatter.say(words::now(declared))));
        format!("effort: {:<6}  # {}\n", effort.inferred, inert(&remarks.join(", ")))
    };
    let faintly = |text| Tone::Faint.on(formatter.say(text));
    page.heading(2, formatter.say(words::fix_summary()))
        .code(&wanting.iter().copied().take(rows).map(line).collect::<String>());
    if wanting.len() > rows {
        page.text(faintly(report::more(wanting.len() - rows)));
    }
    page.text(faintly(words::fix_writes()).and(faintly(words::effort_overrides())));
}

/// A row of `skills --fix`, for a skill that gets its field.
pub fn added_effort(SkillScore { card, effort, .. }: &SkillScore, formatter: &Formatter) -> [Span; 3] {
    let grounds = [words::confidence(effort.confidence), audit::evidence(effort)].map(|text| formatter.say(text));
    [
        Tone::Accent.on(formatter.path(&card.path)),
        Tone::Good.on(format!("+ effort: {}", effort.inferred)),
        Tone::Faint.on(grounds.join(": ")),
    ]
}

/// The same, for one that doesn't.
pub fn skipped_effort(skill: &SkillScore, reason: Text, formatter: &Formatter) -> [Span; 3] {
    [
        Tone::Accent.on(formatter.path(&skill.card.path)),
        Tone::Warn.on(formatter.say(words::skipped())),
        formatter.say(reason).into(),
    ]
}
