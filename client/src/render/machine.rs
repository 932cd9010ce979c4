//! Findings for code scanning and for GitHub Actions.

use camino::Utf8Path;
use ctxc_proto::report::{Finding, Gate, Location, Severity};
use ctxc_proto::rule::RuleDoc;
use ctxc_proto::wire::RELEASE;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use crate::page::build_log::defused;
use crate::page::terminal::inert;

const ESCAPED_IN_URI: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

fn relative(path: &Utf8Path, root: &Utf8Path) -> String {
    let parts: Vec<_> = path.strip_prefix(root).unwrap_or(path).iter().collect();
    if parts.is_empty() { ".".to_owned() } else { parts.join("/") }
}

fn full_text(finding: &Finding) -> String {
    inert(&ctxc_common::secrets::masked(&format!("{} {}", finding.message, finding.fix)))
}

pub fn sarif(gate: &Gate, rules: &[RuleDoc]) -> Value {
    let level = |severity| match severity {
        Severity::Critical => "error",
        Severity::Warning => "warning",
        Severity::Info => "note",
    };
    // In a SARIF message, brackets make a link and braces a placeholder.
    let message = |text: &str| json!({ "text": text.replace('\\', r"\\").replace('[', r"\[").replace(']', r"\]").replace('{', "{{").replace('}', "}}") });
    let location = |Location { path, line, end_line }: &Location| {
        let uri = utf8_percent_encode(&relative(path, &gate.root), ESCAPED_IN_URI).to_string();
        json!({ "physicalLocation": {
            "artifactLocation": { "uri": uri, "uriBaseId": "%SRCROOT%" },
            "region": { "startLine": line, "endLine": end_line.max(line) },
        }})
    };
    let rule = |rule: &RuleDoc| {
        json!({
            "id": rule.rule,
            "shortDescription": { "text": rule.title },
            "fullDescription": { "text": format!("{} {}", rule.what, rule.why) },
            "help": { "text": rule.fix },
            "defaultConfiguration": { "level": level(rule.severity) },
        })
    };
    let result = |finding: &Finding| {
        let mut result = json!({
            "ruleId": finding.rule,
            "level": level(finding.severity),
            "message": message(&full_text(finding)),
            "locations": [location(&finding.location)],
            "relatedLocations": finding.related.iter().map(location).collect::<Vec<_>>(),
            "partialFingerprints": { "ctxc/v1": finding.fingerprint },
            "properties": { "savesTokens": finding.saves_tokens },
        });
        if let Some(is_new) = finding.new {
            result["baselineState"] = if is_new { "new" } else { "unchanged" }.into();
        }
        result
    };
    let has_findings = |rule: &RuleDoc| gate.report.findings.iter().any(|finding| finding.rule == rule.rule);
    let reported = rules.iter().filter(|rule| rule.in_report || has_findings(rule));
    let totals = &gate.report.summary.totals;
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": { "name": "ctxc", "version": RELEASE, "rules": reported.map(rule).collect::<Vec<_>>() } },
            "results": gate.report.findings.iter().map(result).collect::<Vec<_>>(),
            "properties": { "score": totals.score, "alwaysTokens": totals.always_tokens, "failures": gate.failures },
        }],
    })
}

/// Workflow commands, one on each line.
pub fn annotations(gate: &Gate) -> String {
    let data = |text: &str| {
        defused(&ctxc_common::secrets::masked(text).replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A"))
    };
    let property =
        |text: &str| data(text).replace(':', "%3A").replace(',', "%2C").replace(char::is_control, "\u{fffd}");
    let annotation = |finding: &Finding| {
        let level = match finding.severity {
            Severity::Critical => "error",
            Severity::Warning => "warning",
            Severity::Info => "notice",
        };
        let Location { path, line, end_line } = &finding.location;
        let (file, title) = (property(&relative(path, &gate.root)), property(&format!("ctxc {}", finding.rule)));
        format!("::{level} file={file},line={line},endLine={end_line},title={title}::{}\n", data(&full_text(finding)))
    };
    let gate_errors = gate.failures.iter().map(|failure| format!("::error title=ctxc check::{}\n", data(failure)));
    let totals = &gate.report.summary.totals;
    let broken = gate.report.summary.silent_failures;
    let summary = format!(
        "ctxc: score {} ({}), {} always-on tokens, {broken} broken\n",
        totals.score, totals.grade, totals.always_tokens
    );
    gate_errors.chain(gate.report.findings.iter().map(annotation)).chain([summary]).collect()
}
