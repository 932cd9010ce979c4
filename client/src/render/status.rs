use camino::Utf8Path;
use ctxc_common::text::grouped;
use ctxc_proto::context::Context;
use ctxc_proto::summary::{Overview, Summary, VersionSource};

use super::{Formatter, broken, context, marked, percent, score_tone};
use crate::page::{Page, Span, Table, Tone, row};
use crate::words::{self, label};

pub fn unconfigured(summary: &Summary, formatter: &Formatter) -> Page {
    let mut page = Page::default();
    page.text(formatter.say(words::summary::unconfigured(formatter.full_path(&summary.project))));
    if summary.totals.always_tokens > 0 {
        page.text(formatter.say(words::summary::user_only(marked(summary, grouped(summary.totals.always_tokens)))));
    }
    page
}

/// Outside a project, all that loads is the user's own.
pub fn own_files(context: &Context, formatter: &Formatter) -> Page {
    let mut page = unconfigured(&context.summary, formatter);
    if context.summary.totals.always_tokens == 0 {
        page.text(formatter.say(words::summary::user_none()));
    }
    page.table(context::largest_always_on(context, formatter));
    page
}

/// What is broken, quality and cost, each on a row of its own.
pub(super) fn headline(summary: &Summary, formatter: &Formatter) -> Table {
    let totals = &summary.totals;
    let quality = formatter.say(words::summary::quality(totals.score, &*totals.grade));
    let checks = formatter.say(words::summary::checks(totals.pass, totals.warn, totals.fail));
    let thresholds =
        formatter.say(words::summary::thresholds(summary.thresholds.warning_from, summary.thresholds.critical_above));
    let tokens = |tokens: usize| marked(summary, grouped(tokens));
    let share = formatter.say(words::summary::window(percent(totals.always_tokens, summary.window)));
    let mut table = Table::new("lll");
    row!(
        table,
        formatter.say(label::broken()),
        broken(summary.silent_failures),
        Tone::Faint.on(formatter.say(words::summary::silent()))
    );
    row!(table, formatter.say(label::quality()), score_tone(totals.score).on(quality), Tone::Faint.on(checks));
    row!(table, formatter.say(label::cost()), formatter.cost(summary.cost), Tone::Faint.on(thresholds));
    row!(
        table,
        formatter.say(label::always()),
        Tone::Strong.on(formatter.say(words::summary::tokens(tokens(totals.always_tokens)))),
        Tone::Faint.on(share)
    );
    row!(
        table,
        formatter.say(label::ondemand()),
        formatter.say(words::summary::tokens(tokens(totals.ondemand_tokens))),
        ""
    );
    if let Some(own) = summary.own_plugin_tokens {
        let note = Tone::Faint.on(formatter.say(words::summary::own_plugins()));
        row!(
            table,
            formatter.say(words::summary::per_install()),
            formatter.say(words::summary::tokens(tokens(own))),
            note
        );
    }
    row!(
        table,
        formatter.say(label::plan()),
        words::plan(summary.plan),
        Tone::Faint.on(formatter.say(words::plan_source(summary.plan_source)))
    );
    if let Some(model) = summary.model.as_deref() {
        let note = summary.estimated.then(|| formatter.say(words::summary::estimated()));
        row!(table, formatter.say(label::model()), model, Tone::Faint.on(note.unwrap_or_default()));
    }
    if let Some(source) = older_version_source(summary, formatter) {
        row!(table, "Claude Code", &summary.claude_code_version, Tone::Faint.on(source));
    }
    table
}

/// `None` when the answer is for the newest version.
pub(super) fn older_version_source(summary: &Summary, formatter: &Formatter) -> Option<String> {
    match summary.version_source {
        VersionSource::StatusLine => Some(formatter.say(words::summary::from_status_line())),
        VersionSource::Transcript => Some(formatter.say(words::summary::from_transcript())),
        VersionSource::Default => None,
    }
}

/// For a command that was run in a folder `below` the project.
pub fn chosen(below: &Utf8Path, formatter: &Formatter) -> Span {
    Tone::Faint.on(formatter.say(words::summary::chosen(formatter.full_path(formatter.base), formatter.path(below))))
}

pub(super) fn opening(summary: &Summary, below: Option<&Utf8Path>, formatter: &Formatter) -> Page {
    let mut page = Page::default();
    page.heading(1, Tone::Accent.on(formatter.full_path(&summary.project)));
    if let Some(below) = below {
        page.text(chosen(below, formatter));
    }
    page.table(headline(summary, formatter));
    page
}

pub fn status(summary: &Summary, below: Option<&Utf8Path>, formatter: &Formatter) -> Page {
    let mut page = opening(summary, below, formatter);
    let notes = [
        (summary.unreadable_files, Tone::Warn, words::summary::unreadable(summary.unreadable_files)),
        (summary.totals.saveable_tokens, Tone::Plain, words::summary::saveable(summary.totals.saveable_tokens)),
    ];
    let notes: Vec<_> = notes.into_iter().filter(|(count, ..)| *count > 0).collect();
    if !notes.is_empty() || summary.silent_failures > 0 {
        page.text(formatter.say(words::summary::see_report()));
    }
    for (_, tone, note) in notes {
        page.item(tone.on(formatter.say(note)), []);
    }
    page
}

pub fn overview(overview: &Overview, formatter: &Formatter) -> Page {
    let mut page = Page::default();
    if overview.projects.is_empty() && overview.errors.is_empty() {
        page.text(formatter.say(words::summary::no_projects()));
    }
    let mut table = Table::new("lrrlrl").header(
        [label::project(), label::broken(), label::score(), label::grade(), label::always(), label::cost()]
            .map(|label| formatter.say(label)),
    );
    for summary in &overview.projects {
        let totals = &summary.totals;
        let score = score_tone(totals.score).on(totals.score.to_string());
        let project = Tone::Accent.on(formatter.full_path(&summary.project));
        row!(
            table,
            project,
            broken(summary.silent_failures),
            score,
            &totals.grade,
            grouped(totals.always_tokens),
            formatter.cost(summary.cost)
        );
    }
    page.table(table);
    for failed in &overview.errors {
        page.item(Tone::Accent.on(formatter.full_path(&failed.project)).and(Tone::Bad.on(&failed.error)), []);
    }
    page
}
