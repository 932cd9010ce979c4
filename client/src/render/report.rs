use ctxc_proto::context::Context;
use ctxc_proto::history::{History, delta};
use ctxc_proto::i18n::grouped;
use ctxc_proto::report::{AgentCost, Outcome, Report};
use ctxc_proto::summary::Totals;
use ctxc_proto::text;

use super::{Voice, change, figures, findings, history, percent, status};
use crate::page::{Line, Page, Table, Tone, row};

const AGENT_ROWS: usize = 5;
const HISTORY_ROWS: usize = 10;

/// What only the HTML page shows.
pub struct Pictures {
    pub context: Context,
    pub history: History,
}

pub fn report(report: &Report, all: bool, pictures: Option<&Pictures>, voice: &Voice) -> Page {
    let summary = &report.summary;
    let mut page = Page::default();
    page.heading(
        1,
        Line::from(voice.say(text!("report.title"))).and(Tone::Accent.on(voice.full_path(&summary.project))),
    );
    page.table(status::headline(summary, voice));
    if let Some(before) = &report.before {
        page.heading(2, voice.say(text!("report.since"))).table(before_and_after(before, &summary.totals, voice));
    }
    if let Some(pictures) = pictures {
        page.heading(2, voice.say(text!("report.treemap")));
        figures::treemaps(&mut page, &pictures.context, voice);
    }
    page.heading(2, voice.say(text!("report.tokens"))).table(tokens(report, voice));
    page.heading(2, voice.say(text!("report.checks"))).table(checks(report, voice));
    page.heading(2, voice.say(text!("report.issues")));
    findings::list(&mut page, &report.findings, all, voice);
    cost(&mut page, report, all, voice);
    quick_wins(&mut page, report, voice);
    if let Some(Pictures { history, .. }) = pictures {
        page.heading(2, voice.say(text!("report.history")));
        match &history.events[..] {
            [] => page.text(Tone::Faint.on(voice.say(text!("report.no-history")))),
            events => page.figure(figures::trend(events)).table(history::changes(events, HISTORY_ROWS, voice)),
        };
    }
    page
}

pub fn before_and_after(before: &Totals, after: &Totals, voice: &Voice) -> Table {
    let mut table =
        Table::new("lrrr").header([String::new(), voice.label("before"), voice.label("after"), String::new()]);
    let score = |totals: &Totals| format!("{} ({})", totals.score, totals.grade);
    row!(table, voice.label("score"), score(before), score(after), change(delta(before.score, after.score), true));
    let counts = [
        (voice.label("always"), before.always_tokens, after.always_tokens, Some(false)),
        (voice.label("ondemand"), before.ondemand_tokens, after.ondemand_tokens, None),
        (voice.word("outcome", Outcome::Pass), before.pass, after.pass, Some(true)),
        (voice.word("outcome", Outcome::Warn), before.warn, after.warn, Some(false)),
        (voice.word("outcome", Outcome::Fail), before.fail, after.fail, Some(false)),
    ];
    for (label, before, after, more_is_better) in counts {
        let moved = delta(before, after);
        row!(
            table,
            label,
            grouped(before),
            grouped(after),
            more_is_better.map_or_else(|| Tone::Faint.on(super::signed(moved)), |better| change(moved, better))
        );
    }
    table
}

fn tokens(report: &Report, voice: &Voice) -> Table {
    let (summary, totals) = (&report.summary, &report.summary.totals);
    let mut table = Table::new("lrr").header([String::new(), voice.label("always"), voice.label("ondemand")]);
    for kind in &report.tokens_by_kind {
        row!(table, voice.word("kind", kind.kind), grouped(kind.always_tokens), grouped(kind.ondemand_tokens));
    }
    table.row(
        [voice.label("total"), grouped(totals.always_tokens), grouped(totals.ondemand_tokens)]
            .map(|cell| Tone::Strong.on(cell)),
    );
    table.row(
        [voice.label("files"), grouped(summary.always_files), grouped(summary.ondemand_files)]
            .map(|cell| Tone::Faint.on(cell)),
    );
    row!(table, voice.label("saveable"), Tone::Good.on(grouped(totals.saveable_tokens)), "");
    table
}

fn checks(report: &Report, voice: &Voice) -> Table {
    let mut table = Table::new("rlll");
    for check in &report.checks {
        let tone = if check.outcome == Outcome::Na { Tone::Faint } else { Tone::Plain };
        row!(
            table,
            Tone::Faint.on(check.id.to_string()),
            voice.outcome(check.outcome),
            tone.on(&check.name),
            Tone::Faint.on(&check.reason)
        );
    }
    table
}

fn cost(page: &mut Page, report: &Report, all: bool, voice: &Voice) {
    let summary = &report.summary;
    page.heading(2, voice.say(text!("report.cost", plan = summary.plan.label())));
    page.item(
        voice.cost(summary.cost).and(voice.say(text!(
            "report.budget",
            tokens = summary.totals.always_tokens,
            limit = summary.plan.warning_from()
        ))),
        [],
    );
    page.item(voice.say(text!("report.spawn", tokens = report.spawn_tokens)), []);
    if report.agent_costs.is_empty() {
        return;
    }
    let weighted = |agent: &AgentCost| (agent.weight * agent.spawn_tokens as f64) as usize;
    let whole = report.agent_costs.iter().map(weighted).sum();
    let dearest: Vec<_> = report.agent_costs.iter().filter(|agent| agent.weight > 1.0).map(weighted).collect();
    page.item(
        voice.say(text!("report.opus", count = dearest.len(), percent = percent(dearest.iter().sum(), whole))),
        [],
    );

    let mut table =
        Table::new("llrrr").header(["agent", "model", "weight", "per-spawn", "share"].map(|name| voice.label(name)));
    let shown = if all { report.agent_costs.len() } else { AGENT_ROWS };
    for agent in report.agent_costs.iter().take(shown) {
        row!(
            table,
            Tone::Accent.on(&agent.name),
            &agent.model,
            format!("{}×", agent.weight),
            grouped(agent.spawn_tokens),
            format!("{}%", percent(weighted(agent), whole))
        );
    }
    page.table(table);
    if let Some(more @ 1..) = report.agent_costs.len().checked_sub(shown) {
        page.item(Tone::Faint.on(voice.say(text!("report.more", count = more))), []);
    }
}

fn quick_wins(page: &mut Page, report: &Report, voice: &Voice) {
    if report.quick_wins.is_empty() {
        return;
    }
    page.heading(2, voice.say(text!("report.quick-wins")));
    for win in &report.quick_wins {
        let count = if win.findings > 1 { format!("({})", win.findings) } else { String::new() };
        let lead =
            Tone::Strong.on(&win.title).and(count).and(Tone::Good.on(findings::saving(win.saves_tokens, 0, voice)));
        page.item(lead, [Tone::Accent.on(voice.path(&win.path)).and(&win.fix)]);
    }
    page.text(voice.say(text!("report.optimize")));
}
