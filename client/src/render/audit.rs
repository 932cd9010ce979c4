//! What the two audits show alike.

use ctxc_proto::audit::{Criterion, Inference, Scorecard, Status};
use ctxc_proto::context::Scope;

use super::{Formatter, counted};
use crate::dates;
use crate::page::{Line, Page, Span, Table, Tone, row};

/// Up to this many get their full card without being asked.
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

pub fn title(page: &mut Page, what: &str, count: usize, formatter: &Formatter) {
    page.heading(1, Line::from(format!("{what}s audit")).and(Tone::Accent.on(formatter.full_path(formatter.base))));
    let today = jiff::ZonedDateTime::now().date();
    page.text(Tone::Faint.on(format!("Date: {today} · Scanned: {}", counted(count, &what.to_lowercase()))));
}

pub fn status_counts<'a>(cards: impl Iterator<Item = &'a Scorecard> + Clone) -> Table {
    let mut table = Table::new("lr").header(["Status", "Count"]);
    for (status, label) in [
        (Status::Good, "Good (80% or more)"),
        (Status::NeedsWork, "Needs work (60–79%)"),
        (Status::Fix, "Fix (under 60%)"),
    ] {
        row!(table, tone(status).on(label), cards.clone().filter(|card| card.status == status).count().to_string());
    }
    table
}

pub fn heading(page: &mut Page, card: &Scorecard, formatter: &Formatter) {
    let status = match card.status {
        Status::Good => "good",
        Status::NeedsWork => "needs work",
        Status::Fix => "fix",
    };
    let unloaded = if card.loaded { "" } else { "(not loaded)" };
    page.heading(
        3,
        Line::from(&card.name).and(score(card)).and(tone(card.status).on(status)).and(Tone::Bad.on(unloaded)),
    );
    let scope = if card.scope == Scope::Project { String::new() } else { format!("({})", card.scope) };
    page.text(Tone::Accent.on(formatter.path(&card.path)).and(Tone::Faint.on(scope)));
    if card.uses.uses.is_some() {
        page.text(Line::from("last 30 days:").and(uses(card)));
    }
}

/// Empty when there was no session.
pub fn uses(card: &Scorecard) -> Span {
    match (card.uses.uses, card.uses.last_used) {
        (Some(count), Some(last)) => format!("{}, last on {}", counted(count, "use"), dates::day(last)).into(),
        (Some(_), None) => Tone::Faint.on("not used"),
        (None, _) => Span::default(),
    }
}

pub fn say_how_many_were_used<'a>(page: &mut Page, cards: impl Iterator<Item = &'a Scorecard>) {
    let uses: Vec<_> = cards.filter_map(|card| card.uses.uses).collect();
    if !uses.is_empty() {
        let used = uses.iter().filter(|&&count| count > 0).count();
        page.text(format!("Used in the last 30 days: {used}/{}. `ctxc usage` shows what each cost.", uses.len()));
    }
}

pub fn criteria(card: &Scorecard) -> Table {
    let mut table = Table::new("lrl").header(["Criterion", "Score", "Notes"]);
    for criterion in &card.notes {
        let tone = match criterion.points {
            points if points == criterion.max => Tone::Good,
            0 if criterion.criterion == Criterion::Bonus => Tone::Faint,
            0 => Tone::Bad,
            _ => Tone::Warn,
        };
        row!(
            table,
            criterion.criterion.to_string().replace('_', " "),
            tone.on(format!("{}/{}", criterion.points, criterion.max)),
            criterion.notes.join(". ")
        );
    }
    table
}

pub fn inference(field: &str, inference: &Inference, absent: &str) -> Line {
    let evidence = match &inference.evidence[..] {
        [] => "no clear signal".to_owned(),
        words => words.join(", "),
    };
    let tone = if inference.mismatch { Tone::Warn } else { Tone::Faint };
    Line::from(format!("{field}: {}", inference.declared.as_deref().unwrap_or(absent)))
        .and(tone.on(format!("(inferred {}: {evidence})", inference.inferred)))
}

/// The first few, and how many more.
pub fn some_names<'a>(names: impl Iterator<Item = &'a str>, shown: usize) -> String {
    let names: Vec<_> = names.collect();
    match names.len().saturating_sub(shown) {
        0 => names.join(", "),
        more => format!("{} and {more} more", names[..shown].join(", ")),
    }
}
