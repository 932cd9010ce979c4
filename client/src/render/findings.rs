//! The list of findings in a report or a gate.

use std::cmp::Reverse;

use ctxc_proto::report::WordedFinding;
use ctxc_proto::rule::Severity;

use super::{Formatter, severity_tone};
use crate::page::{Page, StyledLine, Tone};
use crate::words::{self, label};

/// How many findings of one rule are shown, unless all are asked for.
const SHOWN: usize = 3;

/// Lists the findings, which must already be sorted by severity and then by rule.
pub fn list(page: &mut Page, findings: &[WordedFinding], all: bool, formatter: &Formatter) {
    if findings.is_empty() {
        page.text(Tone::Good.on(formatter.say(words::report::no_issues())));
    }
    for same_severity in findings.chunk_by(|a, b| a.severity == b.severity) {
        let severity = same_severity[0].severity;
        page.heading(
            3,
            severity_tone(severity).on(format!(
                "{} ({})",
                formatter.say(label::severity(severity)),
                same_severity.len()
            )),
        );
        for same_rule in same_severity.chunk_by(|a, b| a.rule == b.rule) {
            group(page, same_rule, if all { usize::MAX } else { SHOWN }, formatter);
        }
    }
}

/// Lists the findings above Info under a heading, if there are any.
pub(super) fn serious(page: &mut Page, findings: &[WordedFinding], all: bool, formatter: &Formatter) {
    let serious = &findings[..findings.partition_point(|finding| finding.severity != Severity::Info)];
    if !serious.is_empty() {
        page.heading(2, formatter.say(words::report::issues()));
        list(page, serious, all, formatter);
    }
}

fn group(page: &mut Page, findings: &[WordedFinding], limit: usize, formatter: &Formatter) {
    let first = &findings[0];
    let count = if findings.len() > 1 { format!("({})", findings.len()) } else { String::new() };
    let saved_by_all = findings.iter().map(|finding| finding.saves_tokens).sum();
    let total = if findings.len() > 1 { saving(saved_by_all, 0, formatter) } else { String::new() };
    page.heading(
        4,
        StyledLine::from(&first.title)
            .and(count)
            .and(Tone::Faint.on(format!("[{}]", first.rule)))
            .and(Tone::Good.on(total)),
    );

    let has_one_fix = findings.len() > 1 && findings.iter().all(|finding| finding.fix == first.fix);
    let mut findings: Vec<_> = findings.iter().collect();
    findings.sort_by_key(|finding| Reverse((finding.saves_tokens, finding.saves_ondemand_tokens)));
    for finding in findings.iter().take(limit) {
        let saved = saving(finding.saves_tokens, finding.saves_ondemand_tokens, formatter);
        let lead = Tone::Accent.on(formatter.location(&finding.location)).and(Tone::Good.on(saved));
        let mut details = vec![StyledLine::from(&finding.message)];
        if !has_one_fix {
            details.push(fix(finding, formatter));
        }
        page.item(lead, details);
    }
    if findings.len() > limit {
        page.item(Tone::Faint.on(formatter.say(words::report::more(findings.len() - limit))), []);
    }
    if has_one_fix {
        page.item(fix(first, formatter), []);
    }
}

fn fix(finding: &WordedFinding, formatter: &Formatter) -> StyledLine {
    Tone::Faint.on(format!("{}:", formatter.say(label::fix()))).and(&finding.fix)
}

pub(super) fn saving(always: usize, ondemand: usize, formatter: &Formatter) -> String {
    match (always, ondemand) {
        (0, 0) => String::new(),
        (0, tokens) => formatter.say(words::report::saves_ondemand(tokens)),
        (tokens, _) => formatter.say(words::report::saves(tokens)),
    }
}
