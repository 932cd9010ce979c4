//! What the two audits show alike.

use ctxc_common::text::Text;
use ctxc_proto::audit::{Criterion, Inference, Scorecard, Status};
use ctxc_proto::entry::Scope;

use super::{Formatter, dates};
use crate::page::{Page, PageTable, Span, StyledLine, Tone, row};
use crate::words::{audit as words, label};

/// Up to this many skills or agents get their full card without being asked.
pub const FEW: usize = 5;
pub const LOWEST_ROWS: usize = 8;

fn tone(status: Status) -> Tone {
    match status {
        Status::Good => Tone::Good,
        Status::NeedsWork => Tone::Warn,
        Status::Fix => Tone::Bad,
    }
}

pub fn score(card: &Scorecard) -> Span {
    tone(card.status).on(format!("{}/{}", card.score, card.max_score))
}

/// Shows the name, with its scope unless the file is the user's own.
pub fn name(card: &Scorecard) -> Span {
    if card.is_own() { Tone::Accent.on(&card.name) } else { Tone::Faint.on(format!("{} ({})", card.name, card.scope)) }
}

pub fn title(page: &mut Page, title: Text, scanned: Text, formatter: &Formatter) {
    page.heading(1, StyledLine::from(formatter.say(title)).and(Tone::Accent.on(formatter.full_path(formatter.base))));
    let today = jiff::ZonedDateTime::now().date();
    page.text(Tone::Faint.on(formatter.say(words::scanned(today.to_string(), scanned))));
}

/// Adds the table of counts by status. `more` are further rows for it.
pub fn summary(page: &mut Page, cards: &[&Scorecard], more: &[(Text, usize)], formatter: &Formatter) {
    let mut table =
        PageTable::new("lr").header([words::status_label(), words::count()].map(|text| formatter.say(text)));
    for status in [Status::Good, Status::NeedsWork, Status::Fix] {
        let count = cards.iter().filter(|card| card.status == status).count();
        row!(table, tone(status).on(formatter.say(words::status_range(status))), count.to_string());
    }
    for (label, count) in more {
        row!(table, formatter.say(label.clone()), count.to_string());
    }
    page.heading(2, formatter.say(words::summary())).table(table);
    if let others @ 1.. = cards.iter().filter(|card| !card.is_own()).count() {
        page.text(formatter.say(words::not_yours(others)));
    }
    let uses: Vec<_> = cards.iter().filter_map(|card| card.uses.uses).collect();
    if !uses.is_empty() {
        let used = uses.iter().filter(|&&count| count > 0).count();
        page.text(formatter.say(words::how_many_used(used, uses.len())));
    }
}

pub fn heading(page: &mut Page, card: &Scorecard, formatter: &Formatter) {
    let status = tone(card.status).on(formatter.say(words::status(card.status)));
    let unloaded = if card.loaded { String::new() } else { formatter.say(words::not_loaded()) };
    page.heading(3, StyledLine::from(&card.name).and(score(card)).and(status).and(Tone::Bad.on(unloaded)));
    let scope = if card.scope == Scope::Project { String::new() } else { format!("({})", card.scope) };
    page.text(Tone::Accent.on(formatter.path(&card.path)).and(Tone::Faint.on(scope)));
    if card.uses.uses.is_some() {
        page.text(StyledLine::from(formatter.say(words::last_30_days())).and(uses(card, formatter)));
    }
}

/// Shows how often the skill or agent was used. The span is empty when there was no session.
pub fn uses(card: &Scorecard, formatter: &Formatter) -> Span {
    match (card.uses.uses, card.uses.last_used) {
        (Some(count), Some(last)) => formatter.say(words::last_used(words::uses(count), dates::day(last))).into(),
        (Some(_), None) => Tone::Faint.on(formatter.say(words::not_used())),
        (None, _) => Span::default(),
    }
}

pub fn criteria(card: &Scorecard, formatter: &Formatter) -> PageTable {
    let titles = [words::criterion_label(), label::score(), words::notes()];
    let mut table = PageTable::new("lrl").header(titles.map(|title| formatter.say(title)));
    for criterion in &card.notes {
        let tone = match criterion.points {
            points if points == criterion.max => Tone::Good,
            0 if criterion.criterion == Criterion::Bonus => Tone::Faint,
            0 => Tone::Bad,
            _ => Tone::Warn,
        };
        row!(
            table,
            formatter.say(words::criterion(criterion.criterion)),
            tone.on(format!("{}/{}", criterion.points, criterion.max)),
            criterion.notes.join(". ")
        );
    }
    table
}

pub fn inference(field: &str, inference: &Inference, absent: Text, formatter: &Formatter) -> StyledLine {
    let declared = inference.declared.clone().unwrap_or_else(|| formatter.say(absent));
    let inferred = words::inferred(&inference.inferred, words::confidence(inference.confidence), evidence(inference));
    let tone = if inference.mismatch { Tone::Warn } else { Tone::Faint };
    StyledLine::from(format!("{field}: {declared}")).and(tone.on(formatter.say(inferred)))
}

pub fn evidence(inference: &Inference) -> Text {
    if inference.evidence.is_empty() { words::no_evidence() } else { inference.evidence.join(", ").into() }
}

/// Lists the first few names, and says how many more there are.
pub fn some_names<'a>(names: impl Iterator<Item = &'a str>, shown: usize) -> Text {
    let names: Vec<_> = names.collect();
    match names.len().saturating_sub(shown) {
        0 => names.join(", ").into(),
        more => words::and_more(names[..shown].join(", "), more),
    }
}
