use std::cmp::Reverse;

use ctxc_proto::report::{Finding, Severity};

use super::{Formatter, severity_tone};
use crate::page::{Line, Page, Tone};
use crate::words::{self, label};

/// Of one rule, unless all are asked for.
const SHOWN: usize = 3;

/// By severity, then by rule, as they arrive.
pub fn list(page: &mut Page, findings: &[Finding], all: bool, formatter: &Formatter) {
    if findings.is_empty() {
        page.text(Tone::Good.on(formatter.say(words::report::no_issues())));
    }
    for of_severity in findings.chunk_by(|a, b| a.severity == b.severity) {
        let severity = of_severity[0].severity;
        page.heading(
            3,
            severity_tone(severity).on(format!("{} ({})", formatter.say(label::severity(severity)), of_severity.len())),
        );
        for of_rule in of_severity.chunk_by(|a, b| a.rule == b.rule) {
            group(page, of_rule, if all { usize::MAX } else { SHOWN }, formatter);
        }
    }
}

/// Under a heading, if there are any above Info.
pub(super) fn serious(page: &mut Page, findings: &[Finding], all: bool, formatter: &Formatter) {
    let serious = &findings[..findings.partition_point(|finding| finding.severity != Severity::Info)];
    if !serious.is_empty() {
        page.heading(2, formatter.say(words::report::issues()));
        list(page, serious, all, formatter);
    }
}

fn group(page: &mut Page, findings: &[Finding], limit: usize, formatter: &Formatter) {
    let first = &findings[0];
    let count = if findings.len() > 1 { format!("({})", findings.len()) } else { String::new() };
    let sum = |saving: fn(&Finding) -> usize| findings.iter().map(saving).sum();
    let total =
        if findings.len() > 1 { saving(sum(|finding| finding.saves_tokens), 0, formatter) } else { String::new() };
    page.heading(
        4,
        Line::from(&first.title).and(count).and(Tone::Faint.on(format!("[{}]", first.rule))).and(Tone::Good.on(total)),
    );

    let fix = |finding: &Finding| Tone::Faint.on(format!("{}:", formatter.say(label::fix()))).and(&finding.fix);
    let has_one_fix = findings.len() > 1 && findings.iter().all(|finding| finding.fix == first.fix);
    let mut findings: Vec<_> = findings.iter().collect();
    findings.sort_by_key(|finding| Reverse((finding.saves_tokens, finding.saves_ondemand_tokens)));
    for finding in findings.iter().take(limit) {
        let saved = saving(finding.saves_tokens, finding.saves_ondemand_tokens, formatter);
        let lead = Tone::Accent.on(formatter.location(&finding.location)).and(Tone::Good.on(saved));
        let mut details = vec![Line::from(&finding.message)];
        if !has_one_fix {
            details.push(fix(finding));
        }
        page.item(lead, details);
    }
    if findings.len() > limit {
        page.item(Tone::Faint.on(formatter.say(words::report::more(findings.len() - limit))), []);
    }
    if has_one_fix {
        page.item(fix(first), []);
    }
}

pub(super) fn saving(always: usize, ondemand: usize, formatter: &Formatter) -> String {
    match (always, ondemand) {
        (0, 0) => String::new(),
        (0, tokens) => formatter.say(words::report::saves_ondemand(tokens)),
        (tokens, _) => formatter.say(words::report::saves(tokens)),
    }
}
