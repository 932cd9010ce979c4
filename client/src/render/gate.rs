//! The page of `ctxc check`.

use ctxc_common::text::grouped;
use ctxc_proto::history::delta;
use ctxc_proto::report::{Comparison, Gate};

use super::report::{before_and_after, footnotes};
use super::{Formatter, change, findings, left_launch, owners, signed, status};
use crate::page::{Page, PageTable, StyledLine, Tone, row};
use crate::words::{self, label};

const FILE_ROWS: usize = 30;

pub fn gate(gate: &Gate, all: bool, formatter: &Formatter) -> Page {
    let report = &gate.report;
    let verdict = if gate.passed {
        Tone::Good.on(formatter.say(words::gate::passed()))
    } else {
        Tone::Bad.on(formatter.say(words::gate::failed()))
    };
    let mut page = Page::default();
    page.heading(1, StyledLine::from("ctxc check:").and(verdict));
    for failure in &gate.failures {
        page.item(Tone::Bad.on(failure), []);
    }
    page.table(status::headline(&report.summary, formatter));
    owners::own_plugins(&mut page, &report.beyond_launch, true, formatter);
    if let Some(base) = &gate.base {
        page.heading(2, formatter.say(words::gate::base(&*base.revision)));
        let mut table = before_and_after(&base.totals, &report.summary.totals, formatter);
        let before = base.silent_failures;
        let after = report.summary.silent_failures;
        row!(
            table,
            formatter.say(label::broken()),
            grouped(before),
            grouped(after),
            change(delta(before, after), false)
        );
        page.table(table);
        let files_delta: isize = base.files.iter().map(|file| file.ondemand_delta).sum();
        if files_delta != delta(base.totals.ondemand_tokens, report.summary.totals.ondemand_tokens) {
            page.text(Tone::Faint.on(formatter.say(words::gate::folders_not_in_total())));
        }
        moved(&mut page, base, formatter);
        left_launch::list(&mut page, &base.left_launch, all, formatter);
    }
    findings::serious(&mut page, &report.findings, all, formatter);
    if !report.beyond_launch.packages_complete {
        page.text(Tone::Warn.on(formatter.say(words::context::cut_short())));
    }
    footnotes(&mut page, report, formatter);
    page
}

fn moved(page: &mut Page, base: &Comparison, formatter: &Formatter) {
    if base.files.is_empty() {
        page.text(formatter.say(words::gate::unchanged()));
    }
    let mut files = PageTable::new("llrr").header([
        formatter.say(label::file()),
        String::new(),
        formatter.say(label::always()),
        formatter.say(label::ondemand()),
    ]);
    for file in base.files.iter().take(FILE_ROWS) {
        row!(
            files,
            Tone::Accent.on(formatter.path(&file.path)),
            formatter.say(label::change(file.change)),
            change(file.always_delta, false),
            signed(file.ondemand_delta)
        );
    }
    if base.files.len() > FILE_ROWS {
        row!(files, formatter.say(words::report::others(base.files.len() - FILE_ROWS)), "", "", "");
    }
    let mut checks = PageTable::new("llll").header([
        formatter.say(words::report::checks()),
        formatter.say(label::before()),
        formatter.say(label::after()),
        formatter.say(label::file()),
    ]);
    for check in &base.checks {
        let paths: Vec<_> = check.paths.iter().map(|path| formatter.path(path)).collect();
        row!(
            checks,
            &check.name,
            formatter.outcome(check.before),
            formatter.outcome(check.after),
            Tone::Accent.on(paths.join(", "))
        );
    }
    page.table(files).table(checks);
}
