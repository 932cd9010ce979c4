use std::cmp::Reverse;
use std::collections::BTreeMap;

use ctxc_proto::context::{Context, Entry, Kind, Load, Scope};
use ctxc_proto::i18n::grouped;
use ctxc_proto::text;

use super::{Voice, bar, percent};
use crate::page::{Page, Table, Tone, row};

const ALWAYS_ROWS: usize = 10;
const FEW_ROWS: usize = 3;
const NEVER_ROWS: usize = 15;

pub(super) fn total(entries: &[&Entry]) -> usize {
    entries.iter().map(|entry| entry.tokens).sum()
}

/// By kind, with both the groups and their entries largest first.
pub(super) fn groups(context: &Context, load: Load) -> Vec<(Kind, Vec<&Entry>)> {
    let mut by_kind = BTreeMap::<_, Vec<_>>::new();
    for entry in context.entries.iter().filter(|entry| entry.load == load) {
        by_kind.entry(entry.kind).or_default().push(entry);
    }
    let mut groups: Vec<_> = by_kind.into_iter().collect();
    groups.iter_mut().for_each(|(_, entries)| entries.sort_by_key(|entry| Reverse(entry.tokens)));
    groups.sort_by_key(|(_, entries)| Reverse(total(entries)));
    groups
}

pub(super) fn largest_always_on(context: &Context, voice: &Voice) -> Table {
    breakdown(&groups(context, Load::Always), context.summary.totals.always_tokens, FEW_ROWS, voice)
}

pub fn context(context: &Context, all: bool, voice: &Voice) -> Page {
    let summary = &context.summary;
    let limit = |rows| if all { usize::MAX } else { rows };
    let tokens = |tokens: usize| voice.say(text!("summary.tokens", tokens = tokens));
    let mut page = Page::default();
    page.heading(1, Tone::Accent.on(voice.full_path(&summary.project)));
    if summary.estimated {
        page.text(Tone::Faint.on(voice.say(text!("summary.estimated"))));
    }
    let sections = [
        (Load::Always, "always", summary.totals.always_tokens, ALWAYS_ROWS),
        (Load::OnDemand, "ondemand", summary.totals.ondemand_tokens, FEW_ROWS),
    ];
    for (load, label, whole, rows) in sections.into_iter().filter(|(_, _, whole, _)| *whole > 0) {
        page.heading(2, format!("{}: {}", voice.label(label), tokens(whole)));
        page.table(breakdown(&groups(context, load), whole, limit(rows), voice));
    }

    let never: Vec<_> = context.entries.iter().filter(|entry| entry.load == Load::Never).collect();
    if !never.is_empty() {
        let mut table = Table::new("ll");
        for entry in never.iter().take(limit(NEVER_ROWS)) {
            row!(table, Tone::Accent.on(voice.path(&entry.path)), Tone::Warn.on(&entry.reason));
        }
        if let Some(more @ 1..) = never.len().checked_sub(limit(NEVER_ROWS)) {
            row!(table, Tone::Faint.on(voice.say(text!("report.more", count = more))), "");
        }
        page.heading(2, voice.label("never")).table(table);
    }
    for (entry, text) in context
        .entries
        .iter()
        .filter(|entry| entry.load == Load::Always)
        .filter_map(|entry| Some((entry, entry.text.as_ref()?)))
    {
        page.heading(2, Tone::Accent.on(voice.path(&entry.path)).and(Tone::Faint.on(tokens(entry.tokens)))).code(text);
    }
    page
}

fn breakdown(groups: &[(Kind, Vec<&Entry>)], whole: usize, rows: usize, voice: &Voice) -> Table {
    let mut table = Table::new("rlll");
    let largest = groups.first().map_or(0, |(_, entries)| total(entries));
    for (kind, entries) in groups {
        let title = format!("{} ({})", voice.word("kind", kind), entries.len());
        let sum = total(entries);
        row!(
            table,
            Tone::Strong.on(grouped(sum)),
            bar(sum, largest),
            Tone::Strong.on(title),
            Tone::Faint.on(format!("{}%", percent(sum, whole)))
        );
        let (shown, rest) = entries.split_at(if entries.len() - 1 > rows { rows } else { entries.len() });
        for entry in shown {
            row!(
                table,
                grouped(entry.tokens),
                Tone::Faint.on(bar(entry.tokens, largest)),
                Tone::Accent.on(name(entry)),
                Tone::Faint.on(why(entry, voice))
            );
        }
        if !rest.is_empty() {
            let more = voice.say(text!("report.more", count = rest.len()));
            row!(table, grouped(total(rest)), Tone::Faint.on(bar(total(rest), largest)), Tone::Faint.on(more), "");
        }
    }
    table
}

fn name(entry: &Entry) -> String {
    match entry.scope {
        _ if entry.kind == Kind::Memory => entry.path.file_name().unwrap_or_default().to_owned(),
        Scope::Project => entry.name.clone(),
        scope => format!("{} ({scope})", entry.name),
    }
}

fn why(entry: &Entry, voice: &Voice) -> String {
    if entry.imported_by.len() < 2 {
        return entry.reason.clone();
    }
    voice.say(text!(
        "reason.imported",
        file = entry.imported_by.iter().map(|path| voice.path(path)).collect::<Vec<_>>().join(" → ")
    ))
}
