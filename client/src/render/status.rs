//! The pages of `ctxc status`, and the headline that other pages start with.

use camino::Utf8Path;
use ctxc_common::text::grouped;
use ctxc_proto::summary::{Overview, Summary, VersionSource};

use super::{Formatter, broken, percent, score_tone, with_estimate_mark};
use crate::page::{Page, PageTable, Span, Tone, row};
use crate::words::{self, label};

pub fn unconfigured(summary: &Summary, formatter: &Formatter) -> Page {
    let mut page = Page::default();
    page.text(formatter.say(words::summary::unconfigured(formatter.full_path(&summary.project))));
    if summary.totals.always_tokens > 0 {
        page.text(
            formatter
                .say(words::summary::user_only(with_estimate_mark(summary, grouped(summary.totals.always_tokens)))),
        );
    }
    page
}

/// Shows what is broken, quality and cost, each on a row of its own.
pub(super) fn headline(summary: &Summary, formatter: &Formatter) -> PageTable {
    let totals = &summary.totals;
    let quality = formatter.say(words::summary::quality(totals.score, &*totals.grade));
    let checks = formatter.say(words::summary::checks(totals.pass, totals.warn, totals.fail));
    let thresholds =
        formatter.say(words::summary::thresholds(summary.thresholds.warning_from, summary.thresholds.critical_above));
    let share = formatter.say(words::summary::window(percent(totals.always_tokens, summary.window)));
    let mut table = PageTable::new("lll");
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
        Tone::Strong.on(tokens(totals.always_tokens, summary, formatter)),
        Tone::Faint.on(share)
    );
    row!(table, formatter.say(label::ondemand()), tokens(totals.ondemand_tokens, summary, formatter), "");
    if let Some(own) = summary.own_plugin_tokens {
        let note = Tone::Faint.on(formatter.say(words::summary::own_plugins()));
        row!(table, formatter.say(words::summary::per_install()), tokens(own, summary, formatter), note);
    }
    row!(
        table,
        formatter.say(label::plan()),
        words::plan(summary.plan),
        Tone::Faint.on(formatter.say(words::plan_source(summary.plan_source)))
    );
    if let Some(model) = summary.model.as_deref() {
        let note = if summary.estimated { formatter.say(words::summary::estimated()) } else { String::new() };
        row!(table, formatter.say(label::model()), model, Tone::Faint.on(note));
    }
    if let Some(source) = older_version_source(summary, formatter) {
        row!(table, "Claude Code", &summary.claude_code_version, Tone::Faint.on(source));
    }
    table
}

fn tokens(count: usize, summary: &Summary, formatter: &Formatter) -> String {
    formatter.say(words::summary::tokens(with_estimate_mark(summary, grouped(count))))
}

/// Says what showed an older Claude Code, or returns `None` when the answer is for the newest version.
pub(super) fn older_version_source(summary: &Summary, formatter: &Formatter) -> Option<String> {
    match summary.version_source {
        VersionSource::StatusLine => Some(formatter.say(words::summary::from_status_line())),
        VersionSource::Transcript => Some(formatter.say(words::summary::from_transcript())),
        VersionSource::Default => None,
    }
}

/// Says which project was chosen, for a command that was run in a folder `below` it.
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
    let unreadable = summary.unreadable_files;
    let saveable = summary.totals.saveable_tokens;
    if unreadable > 0 || saveable > 0 || summary.silent_failures > 0 {
        page.text(formatter.say(words::summary::see_report()));
    }
    if unreadable > 0 {
        page.item(Tone::Warn.on(formatter.say(words::summary::unreadable(unreadable))), []);
    }
    if saveable > 0 {
        page.item(formatter.say(words::summary::saveable(saveable)), []);
    }
    page
}

pub fn overview(overview: &Overview, formatter: &Formatter) -> Page {
    let mut page = Page::default();
    if overview.projects.is_empty() && overview.errors.is_empty() {
        page.text(formatter.say(words::summary::no_projects()));
    }
    let mut table = PageTable::new("lrrlrl").header(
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
