use ctxc_proto::context::Context;
use ctxc_proto::i18n::grouped;
use ctxc_proto::summary::{Overview, Summary};
use ctxc_proto::text;

use super::{Voice, context, marked, percent, score_tone};
use crate::page::{Page, Table, Tone, row};

pub fn unconfigured(summary: &Summary, voice: &Voice) -> Page {
    let mut page = Page::default();
    page.text(voice.say(text!("summary.unconfigured", project = voice.full_path(&summary.project))));
    if summary.totals.always_tokens > 0 {
        page.text(
            voice.say(text!("summary.user-only", tokens = marked(summary, grouped(summary.totals.always_tokens)))),
        );
    }
    page
}

/// Outside a project, all that loads is the user's own.
pub fn own_files(context: &Context, voice: &Voice) -> Page {
    let mut page = unconfigured(&context.summary, voice);
    if context.summary.totals.always_tokens == 0 {
        page.text(voice.say(text!("summary.user-none")));
    }
    page.table(context::largest_always_on(context, voice));
    page
}

/// Quality and cost, each on a row of its own.
pub(super) fn headline(summary: &Summary, voice: &Voice) -> Table {
    let totals = &summary.totals;
    let quality = voice.say(text!("summary.quality", score = totals.score, grade = &*totals.grade));
    let checks = voice.say(text!("summary.checks", pass = totals.pass, warn = totals.warn, fail = totals.fail));
    let thresholds = voice.say(text!(
        "summary.thresholds",
        warning = summary.plan.warning_from(),
        critical = summary.plan.critical_above()
    ));
    let tokens = |tokens: usize| marked(summary, grouped(tokens));
    let share = voice.say(text!("summary.window", percent = percent(totals.always_tokens, summary.window)));
    let mut table = Table::new("lll");
    row!(table, voice.label("quality"), score_tone(totals.score).on(quality), Tone::Faint.on(checks));
    row!(table, voice.label("cost"), voice.cost(summary.cost), Tone::Faint.on(thresholds));
    row!(
        table,
        voice.label("always"),
        Tone::Strong.on(voice.say(text!("summary.tokens", tokens = tokens(totals.always_tokens)))),
        Tone::Faint.on(share)
    );
    row!(
        table,
        voice.label("ondemand"),
        voice.say(text!("summary.tokens", tokens = tokens(totals.ondemand_tokens))),
        ""
    );
    row!(
        table,
        voice.label("plan"),
        summary.plan.label(),
        Tone::Faint.on(voice.word("plan-source", summary.plan_source))
    );
    if let Some(model) = summary.model.as_deref() {
        let note = summary.estimated.then(|| voice.say(text!("summary.estimated")));
        row!(table, voice.label("model"), model, Tone::Faint.on(note.unwrap_or_default()));
    }
    table
}

pub fn status(summary: &Summary, voice: &Voice) -> Page {
    let mut page = Page::default();
    page.heading(1, Tone::Accent.on(voice.full_path(&summary.project))).table(headline(summary, voice));
    let notes = [
        (summary.silent_failures, Tone::Bad, text!("summary.silent", count = summary.silent_failures)),
        (summary.unreadable_files, Tone::Warn, text!("summary.unreadable", count = summary.unreadable_files)),
        (
            summary.totals.saveable_tokens,
            Tone::Plain,
            text!("summary.saveable", tokens = summary.totals.saveable_tokens),
        ),
    ];
    let notes: Vec<_> = notes.into_iter().filter(|(count, ..)| *count > 0).collect();
    if !notes.is_empty() {
        page.text(voice.say(text!("summary.see-report")));
    }
    for (_, tone, note) in notes {
        page.item(tone.on(voice.say(note)), []);
    }
    page
}

pub fn overview(overview: &Overview, voice: &Voice) -> Page {
    let mut page = Page::default();
    if overview.projects.is_empty() && overview.errors.is_empty() {
        page.text(voice.say(text!("summary.no-projects")));
    }
    let mut table = Table::new("lrlrlr")
        .header(["project", "score", "grade", "always", "cost", "silent"].map(|name| voice.label(name)));
    for summary in &overview.projects {
        let totals = &summary.totals;
        let score = score_tone(totals.score).on(totals.score.to_string());
        let project = Tone::Accent.on(voice.full_path(&summary.project));
        row!(
            table,
            project,
            score,
            &totals.grade,
            grouped(totals.always_tokens),
            voice.cost(summary.cost),
            summary.silent_failures.to_string()
        );
    }
    page.table(table);
    for failed in &overview.errors {
        page.item(Tone::Accent.on(voice.full_path(&failed.project)).and(Tone::Bad.on(&failed.error)), []);
    }
    page
}
