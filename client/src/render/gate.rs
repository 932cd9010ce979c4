use ctxc_proto::report::{Comparison, Gate, Severity};
use ctxc_proto::text;

use super::report::before_and_after;
use super::{Voice, change, findings, signed, status};
use crate::page::{Line, Page, Table, Tone, row};

const FILE_ROWS: usize = 30;

pub fn gate(gate: &Gate, voice: &Voice) -> Page {
    let report = &gate.report;
    let verdict = if gate.passed {
        Tone::Good.on(voice.say(text!("gate.passed")))
    } else {
        Tone::Bad.on(voice.say(text!("gate.failed")))
    };
    let mut page = Page::default();
    page.heading(1, Line::from("ctxc check:").and(verdict));
    for failure in &gate.failures {
        page.item(Tone::Bad.on(failure), []);
    }
    page.table(status::headline(&report.summary, voice));
    if let Some(base) = &gate.base {
        page.heading(2, voice.say(text!("gate.base", revision = &*base.revision)));
        page.table(before_and_after(&base.totals, &report.summary.totals, voice));
        moved(&mut page, base, voice);
    }
    let serious = &report.findings[..report.findings.partition_point(|finding| finding.severity != Severity::Info)];
    if !serious.is_empty() {
        page.heading(2, voice.say(text!("report.issues")));
        findings::list(&mut page, serious, false, voice);
    }
    page
}

fn moved(page: &mut Page, base: &Comparison, voice: &Voice) {
    if base.files.is_empty() {
        page.text(voice.say(text!("gate.unchanged")));
    }
    let mut files =
        Table::new("llrr").header([voice.label("file"), String::new(), voice.label("always"), voice.label("ondemand")]);
    for file in base.files.iter().take(FILE_ROWS) {
        row!(
            files,
            Tone::Accent.on(voice.path(&file.path)),
            voice.word("history", file.change),
            change(file.always_delta, false),
            signed(file.ondemand_delta)
        );
    }
    if base.files.len() > FILE_ROWS {
        row!(files, voice.say(text!("report.others", count = base.files.len() - FILE_ROWS)), "", "", "");
    }
    let mut checks = Table::new("llll").header([
        voice.say(text!("report.checks")),
        voice.label("before"),
        voice.label("after"),
        voice.label("file"),
    ]);
    for check in &base.checks {
        let paths: Vec<_> = check.paths.iter().map(|path| voice.path(path)).collect();
        row!(
            checks,
            &check.name,
            voice.outcome(check.before),
            voice.outcome(check.after),
            Tone::Accent.on(paths.join(", "))
        );
    }
    page.table(files).table(checks);
}
