//! The page of `ctxc context`.

use camino::Utf8Path;
use ctxc_common::text::{Text, grouped};
use ctxc_proto::context::{Context, Counting, Entry, Load};
use ctxc_proto::entry::{Kind, Scope};

use super::{Formatter, bar, first_and_rest, largest_first, owners, percent, start, status};
use crate::page::{Page, PageTable, Tone, row};
use crate::words::{self, label};

const ALWAYS_ROWS: usize = 10;
const FEW_ROWS: usize = 3;
const NEVER_ROWS: usize = 15;

pub(super) fn total(entries: &[&Entry]) -> usize {
    entries.iter().map(|entry| entry.tokens).sum()
}

/// Groups by kind the entries that load in this way, leaving out the packages below the launch.
pub(super) fn groups(context: &Context, load: Load) -> Vec<(Kind, Vec<&Entry>)> {
    by_kind(context.entries.iter().filter(|entry| entry.load == load && entry.package.is_none()))
}

/// Groups the entries by kind. Both the groups and their entries come largest first.
fn by_kind<'a>(entries: impl Iterator<Item = &'a Entry>) -> Vec<(Kind, Vec<&'a Entry>)> {
    largest_first(entries, |entry| entry.kind, |entry| entry.tokens)
}

/// Returns the status of a folder outside any project, where all that loads is the user's own.
pub fn own_files(context: &Context, formatter: &Formatter) -> Page {
    let mut page = status::unconfigured(&context.summary, formatter);
    if context.summary.totals.always_tokens == 0 {
        page.text(formatter.say(words::summary::user_none()));
    }
    page.table(breakdown(&groups(context, Load::Always), FEW_ROWS, formatter));
    page
}

pub fn context(context: &Context, all: bool, formatter: &Formatter) -> Page {
    let summary = &context.summary;
    let mut builder = ContextPage { page: Page::default(), context, all, formatter };
    builder.page.heading(1, Tone::Accent.on(formatter.full_path(&summary.project)));
    if context.entries.iter().any(|entry| entry.counting == Counting::Estimated) {
        builder.page.text(Tone::Faint.on(formatter.say(words::summary::estimated())));
    }
    if let Some(source) = status::older_version_source(summary, formatter) {
        builder
            .page
            .text(Tone::Warn.on(format!("Claude Code {}", summary.claude_code_version)).and(Tone::Faint.on(source)));
    }
    match (&context.for_file, &context.for_agent) {
        (Some(file), _) => builder.for_file(file),
        (_, Some(agent)) => builder.for_agent(agent),
        _ => builder.at_launch(),
    }
    builder.texts();
    builder.page
}

pub fn unconfigured(context: &Context, all: bool, formatter: &Formatter) -> Page {
    let mut page = status::unconfigured(&context.summary, formatter);
    start::beyond_files(&mut page, &context.beyond_files, all, formatter);
    page
}

struct ContextPage<'a> {
    page: Page,
    context: &'a Context,
    all: bool,
    formatter: &'a Formatter<'a>,
}

impl ContextPage<'_> {
    fn at_launch(&mut self) {
        let Self { context, formatter, .. } = *self;
        owners::owners(&mut self.page, &context.owners, formatter);
        self.group(label::always(), ALWAYS_ROWS, |entry| entry.load == Load::Always);
        start::beyond_files(&mut self.page, &context.beyond_files, self.all, formatter);
        self.group(label::ondemand(), FEW_ROWS, |entry| entry.load == Load::OnDemand && entry.package.is_none());
        owners::packages(&mut self.page, &context.beyond_launch, self.all, formatter);
        self.table(FEW_ROWS, |entry| entry.load == Load::OnDemand && entry.package.is_some());
        owners::own_plugins(&mut self.page, &context.beyond_launch, self.all, formatter);
        self.never(|_| true);
    }

    fn for_file(&mut self, file: &Utf8Path) {
        let Self { context, formatter, .. } = *self;
        self.page.heading(2, formatter.say(words::context::after_reading(formatter.path(file), context.sent_tokens)));
        if !file.starts_with(&context.summary.project) {
            self.page.text(formatter.say(words::context::outside_launch()));
        } else if !context.entries.iter().any(is_added) {
            self.page.text(formatter.say(words::context::nothing_added()));
        }
        self.group(words::context::added(), usize::MAX, is_added);
        self.group(label::always(), FEW_ROWS, |entry| entry.load == Load::Always);
        self.group(words::context::not_matched(), ALWAYS_ROWS, is_unmatched_rule);
        self.never(|entry| entry.package.is_some());
    }

    fn for_agent(&mut self, agent: &str) {
        self.page.heading(2, self.formatter.say(words::context::starts_with(agent, self.context.sent_tokens)));
        self.table(ALWAYS_ROWS, |entry| entry.sent);
        self.group(words::context::not_given(), 0, |entry| !entry.sent);
    }

    fn limit(&self, rows: usize) -> usize {
        if self.all { usize::MAX } else { rows }
    }

    /// Adds the matching entries under a heading with their total, unless the total is zero.
    fn group(&mut self, title: Text, rows: usize, is_in: impl Fn(&Entry) -> bool) {
        let tokens = self.context.entries.iter().filter(|entry| is_in(entry)).map(|entry| entry.tokens).sum::<usize>();
        if tokens > 0 {
            self.page.heading(2, format!("{}: {}", self.formatter.say(title), self.formatter.tokens(tokens)));
            self.table(rows, is_in);
        }
    }

    fn table(&mut self, rows: usize, is_in: impl Fn(&Entry) -> bool) {
        let groups = by_kind(self.context.entries.iter().filter(|entry| is_in(entry)));
        self.page.table(breakdown(&groups, self.limit(rows), self.formatter));
    }

    fn never(&mut self, is_in: impl Fn(&Entry) -> bool) {
        let formatter = self.formatter;
        let rows = self.limit(NEVER_ROWS);
        let never: Vec<_> =
            self.context.entries.iter().filter(|entry| entry.load == Load::Never && is_in(entry)).collect();
        if never.is_empty() {
            return;
        }
        let mut table = PageTable::new("ll");
        for entry in never.iter().take(rows) {
            let name = if entry.plugin.is_some() { entry.name.clone() } else { path_or_name(entry, formatter) };
            row!(table, Tone::Accent.on(name), Tone::Warn.on(why(entry, formatter)));
        }
        if let Some(more @ 1..) = never.len().checked_sub(rows) {
            row!(table, Tone::Faint.on(formatter.say(words::report::more(more))), "");
        }
        self.page.heading(2, formatter.say(label::never())).table(table);
    }

    fn texts(&mut self) {
        for entry in self.context.entries.iter().filter(|entry| entry.sent) {
            let Some(text) = &entry.text else { continue };
            let tokens = Tone::Faint.on(self.formatter.tokens(entry.tokens));
            self.page.heading(2, Tone::Accent.on(path_or_name(entry, self.formatter)).and(tokens)).unmasked_code(text);
        }
    }
}

/// Whether reading the file has brought the entry in.
fn is_added(entry: &Entry) -> bool {
    entry.sent && entry.load != Load::Always
}

fn is_unmatched_rule(entry: &Entry) -> bool {
    entry.kind == Kind::RuleFile && entry.load == Load::OnDemand && !entry.sent
}

fn breakdown(groups: &[(Kind, Vec<&Entry>)], rows: usize, formatter: &Formatter) -> PageTable {
    let whole = groups.iter().map(|(_, entries)| total(entries)).sum();
    let mut table = PageTable::new("rlll");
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
        let (shown, rest) = first_and_rest(entries, rows);
        for entry in shown {
            row!(
                table,
                grouped(entry.tokens),
                Tone::Faint.on(bar(entry.tokens, largest)),
                Tone::Accent.on(name(entry)),
                Tone::Faint.on(why(entry, formatter))
            );
        }
        if !rest.is_empty() && rows > 0 {
            let more = formatter.say(words::report::more(rest.len()));
            row!(table, grouped(total(rest)), Tone::Faint.on(bar(total(rest), largest)), Tone::Faint.on(more), "");
        }
    }
    table
}

pub(super) fn name(entry: &Entry) -> String {
    match (&entry.path, entry.scope) {
        (Some(path), _) if entry.kind == Kind::Memory => path.file_name().unwrap_or_default().to_owned(),
        (_, Scope::Project | Scope::Plugin) => entry.name.clone(),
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
