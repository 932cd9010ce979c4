use std::cmp::Reverse;
use std::collections::BTreeMap;

use ctxc_common::text::grouped;
use ctxc_proto::context::{Context, Entry, Kind, Load, Scope};

use super::{Formatter, bar, percent};
use crate::page::{Page, Table, Tone, row};
use crate::words::{self, label};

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

pub(super) fn largest_always_on(context: &Context, formatter: &Formatter) -> Table {
    breakdown(&groups(context, Load::Always), context.summary.totals.always_tokens, FEW_ROWS, formatter)
}

pub fn context(context: &Context, all: bool, formatter: &Formatter) -> Page {
    let summary = &context.summary;
    let limit = |rows| if all { usize::MAX } else { rows };
    let tokens = |tokens: usize| formatter.say(words::summary::tokens(tokens));
    let mut page = Page::default();
    page.heading(1, Tone::Accent.on(formatter.full_path(&summary.project)));
    if summary.estimated {
        page.text(Tone::Faint.on(formatter.say(words::summary::estimated())));
    }
    let sections = [
        (Load::Always, label::always(), summary.totals.always_tokens, ALWAYS_ROWS),
        (Load::OnDemand, label::ondemand(), summary.totals.ondemand_tokens, FEW_ROWS),
    ];
    for (load, label, whole, rows) in sections.into_iter().filter(|(_, _, whole, _)| *whole > 0) {
        page.heading(2, format!("{}: {}", formatter.say(label), tokens(whole)));
        page.table(breakdown(&groups(context, load), whole, limit(rows), formatter));
    }

    let never: Vec<_> = context.entries.iter().filter(|entry| entry.load == Load::Never).collect();
    if !never.is_empty() {
        let mut table = Table::new("ll");
        for entry in never.iter().take(limit(NEVER_ROWS)) {
            row!(table, Tone::Accent.on(path_or_name(entry, formatter)), Tone::Warn.on(why(entry, formatter)));
        }
        if let Some(more @ 1..) = never.len().checked_sub(limit(NEVER_ROWS)) {
            row!(table, Tone::Faint.on(formatter.say(words::report::more(more))), "");
        }
        page.heading(2, formatter.say(label::never())).table(table);
    }
    for (entry, text) in context
        .entries
        .iter()
        .filter(|entry| entry.load == Load::Always)
        .filter_map(|entry| Some((entry, entry.text.as_ref()?)))
    {
        page.heading(2, Tone::Accent.on(path_or_name(entry, formatter)).and(Tone::Faint.on(tokens(entry.tokens))))
            .code(text);
    }
    page
}

fn breakdown(groups: &[(Kind, Vec<&Entry>)], whole: usize, rows: usize, formatter: &Formatter) -> Table {
    let mut table = Table::new("rlll");
    let largest = groups.first().map_or(0, |(_, entries)| total(entries));
    for (kind, entries) in groups {
        let title = format!("{} ({})", formatter.say(label::kind(*kind)), entries.len());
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
                Tone::Faint.on(why(entry, formatter))
            );
        }
        if !rest.is_empty() {
            let more = formatter.say(words::report::more(rest.len()));
            row!(table, grouped(total(rest)), Tone::Faint.on(bar(total(rest), largest)), Tone::Faint.on(more), "");
        }
    }
    table
}

fn name(entry: &Entry) -> String {
    match (&entry.path, entry.scope) {
        (Some(path), _) if entry.kind == Kind::Memory => path.file_name().unwrap_or_default().to_owned(),
        (_, Scope::Project) => entry.name.clone(),
        (_, scope) => format!("{} ({scope})", entry.name),
    }
}

fn path_or_name(entry: &Entry, formatter: &Formatter) -> String {
    entry.path.as_ref().map_or_else(|| entry.name.clone(), |path| formatter.path(path))
}

fn why(entry: &Entry, formatter: &Formatter) -> String {
    if let Some(setting) = &entry.setting {
        return format!("{} ({})", entry.reason, formatter.location(setting));
    }
    if entry.imported_by.len() < 2 {
        return entry.reason.clone();
    }
    formatter.say(words::imported_by(
        entry.imported_by.iter().map(|path| formatter.path(path)).collect::<Vec<_>>().join(" → "),
    ))
}
