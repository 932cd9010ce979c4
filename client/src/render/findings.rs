use std::cmp::Reverse;

use ctxc_proto::report::Finding;
use ctxc_proto::text;

use super::{Voice, severity_tone};
use crate::page::{Line, Page, Tone};

/// Of one rule, unless all are asked for.
const SHOWN: usize = 3;

/// By severity, then by rule, as they arrive.
pub fn list(page: &mut Page, findings: &[Finding], all: bool, voice: &Voice) {
    if findings.is_empty() {
        page.text(Tone::Good.on(voice.say(text!("report.no-issues"))));
    }
    for of_severity in findings.chunk_by(|a, b| a.severity == b.severity) {
        let severity = of_severity[0].severity;
        page.heading(
            3,
            severity_tone(severity).on(format!("{} ({})", voice.word("severity", severity), of_severity.len())),
        );
        for of_rule in of_severity.chunk_by(|a, b| a.rule == b.rule) {
            group(page, of_rule, if all { usize::MAX } else { SHOWN }, voice);
        }
    }
}

fn group(page: &mut Page, findings: &[Finding], limit: usize, voice: &Voice) {
    let first = &findings[0];
    let count = if findings.len() > 1 { format!("({})", findings.len()) } else { String::new() };
    let sum = |saving: fn(&Finding) -> usize| findings.iter().map(saving).sum();
    let total = if findings.len() > 1 { saving(sum(|finding| finding.saves_tokens), 0, voice) } else { String::new() };
    page.heading(
        4,
        Line::from(&first.title).and(count).and(Tone::Faint.on(format!("[{}]", first.rule))).and(Tone::Good.on(total)),
    );

    let fix = |finding: &Finding| Tone::Faint.on(format!("{}:", voice.label("fix"))).and(&finding.fix);
    let has_one_fix = findings.len() > 1 && findings.iter().all(|finding| finding.fix == first.fix);
    let mut findings: Vec<_> = findings.iter().collect();
    findings.sort_by_key(|finding| Reverse((finding.saves_tokens, finding.saves_ondemand_tokens)));
    for finding in findings.iter().take(limit) {
        let saved = saving(finding.saves_tokens, finding.saves_ondemand_tokens, voice);
        let lead = Tone::Accent.on(voice.location(&finding.location)).and(Tone::Good.on(saved));
        page.item(lead, [Line::from(&finding.message)].into_iter().chain((!has_one_fix).then(|| fix(finding))));
    }
    if findings.len() > limit {
        page.item(Tone::Faint.on(voice.say(text!("report.more", count = findings.len() - limit))), []);
    }
    if has_one_fix {
        page.item(fix(first), []);
    }
}

pub(super) fn saving(always: usize, ondemand: usize, voice: &Voice) -> String {
    match (always, ondemand) {
        (0, 0) => String::new(),
        (0, tokens) => voice.say(text!("report.saves-ondemand", tokens = tokens)),
        (tokens, _) => voice.say(text!("report.saves", tokens = tokens)),
    }
}
