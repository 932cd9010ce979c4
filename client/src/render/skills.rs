use ctxc_proto::audit::{Criterion, SkillAudit, SkillScore};

use super::Formatter;
use super::audit::{self, FEW, LOWEST_ROWS, some_names};
use crate::page::terminal::inert;
use crate::page::{Page, Table, Tone, row};

const FIX_ROWS: usize = 10;

pub fn skills(audit: &SkillAudit, all: bool, formatter: &Formatter) -> Page {
    let mut page = Page::default();
    let mut skills: Vec<_> = audit.skills.iter().collect();
    skills.sort_by_key(|skill| skill.card.score);
    if skills.is_empty() {
        page.text("There are no skills here.");
    } else {
        audit::title(&mut page, "Skill", skills.len(), formatter);
        summary(&mut page, &skills);
    }
    for skipped in &audit.skipped {
        page.item(
            Tone::Accent
                .on(formatter.path(&skipped.path))
                .and(Tone::Bad.on(format!("was not read: {}", skipped.reason))),
            [],
        );
    }
    if all || skills.len() <= FEW {
        details(&mut page, &skills, formatter);
    } else {
        lowest(&mut page, &skills);
    }
    fix_summary(&mut page, &skills, if all { usize::MAX } else { FIX_ROWS }, formatter);
    page
}

fn summary(page: &mut Page, skills: &[&SkillScore]) {
    page.heading(2, "Summary").table(audit::status_counts(skills.iter().map(|skill| &skill.card)));
    let with_effort = skills.iter().filter(|skill| skill.effort.declared.is_some()).count();
    page.text(format!("Effort coverage: {with_effort}/{} skills have an effort field", skills.len()));
    audit::say_how_many_were_used(page, skills.iter().map(|skill| &skill.card));
    let alarms: [(_, fn(&SkillScore) -> _); 3] = [
        ("Not loaded", |skill| !skill.card.loaded),
        ("Effort mismatch", |skill| skill.effort.mismatch),
        ("Placeholder text", |skill| !skill.card.placeholders.is_empty()),
    ];
    for (label, applies) in alarms {
        let names: Vec<_> = skills.iter().filter(|skill| applies(skill)).map(|skill| &*skill.card.name).collect();
        if !names.is_empty() {
            page.item(Tone::Warn.on(format!("{label} ({}):", names.len())).and(some_names(names.into_iter(), 4)), []);
        }
    }
}

fn details(page: &mut Page, skills: &[&SkillScore], formatter: &Formatter) {
    if !skills.is_empty() {
        page.heading(2, "Per-skill results");
    }
    for skill in skills {
        audit::heading(page, &skill.card, formatter);
        page.text(audit::inference("effort", &skill.effort, "none")).table(audit::criteria(&skill.card));
    }
}

fn lowest(page: &mut Page, skills: &[&SkillScore]) {
    let mut table = Table::new("lrll");
    for SkillScore { card, .. } in skills.iter().take(LOWEST_ROWS) {
        // The effort field has a section of its own.
        let criteria =
            card.notes.iter().filter(|criterion| !matches!(criterion.criterion, Criterion::Effort | Criterion::Bonus));
        let notes: Vec<_> = criteria.flat_map(|criterion| &criterion.notes).take(2).map(String::as_str).collect();
        row!(table, Tone::Accent.on(&card.name), audit::score(card), notes.join(". "), audit::uses(card));
    }
    page.heading(2, "Lowest scores")
        .table(table)
        .text(Tone::Faint.on("--name NAME shows one in full, and --all every one."));
}

fn fix_summary(page: &mut Page, skills: &[&SkillScore], rows: usize, formatter: &Formatter) {
    let mut wanting: Vec<_> =
        skills.iter().filter(|skill| skill.effort.declared.is_none() || skill.effort.mismatch).collect();
    if wanting.is_empty() {
        return;
    }
    wanting.sort_by_key(|skill| !skill.effort.mismatch);
    let line = |skill: &&&SkillScore| {
        let was = skill.effort.declared.as_ref().map(|declared| format!(", now {declared}")).unwrap_or_default();
        format!(
            "effort: {:<6}  # {}\n",
            skill.effort.inferred,
            inert(&format!("{}{was}", formatter.path(&skill.card.path)))
        )
    };
    page.heading(2, "Fix summary").code(wanting.iter().take(rows).map(line).collect::<String>());
    let more = wanting
        .len()
        .checked_sub(rows)
        .filter(|&more| more > 0)
        .map(|more| format!("… and {more} more (--all). "))
        .unwrap_or_default();
    page.text(Tone::Faint.on(format!("{more}`ctxc skills --fix` writes the missing ones.")));
}
