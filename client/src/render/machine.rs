//! Findings for code scanning and for GitHub Actions.

use camino::Utf8Path;
use ctxc_proto::location::Location;
use ctxc_proto::report::{Gate, WordedFinding};
use ctxc_proto::rule::{RuleDoc, Severity};
use ctxc_proto::wire::RELEASE;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use crate::page::build_log::defused;
use crate::page::printable;

const ESCAPED_IN_URI: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

fn relative(path: &Utf8Path, root: &Utf8Path) -> String {
    let parts: Vec<_> = path.strip_prefix(root).unwrap_or(path).iter().collect();
    if parts.is_empty() { ".".to_owned() } else { parts.join("/") }
}

fn full_text(finding: &WordedFinding) -> String {
    printable(&ctxc_common::secrets::masked(&format!("{} {}", finding.message, finding.fix)))
}

pub fn sarif(gate: &Gate, rules: &[RuleDoc]) -> Value {
    let findings = &gate.report.findings;
    let mut reported = Vec::new();
    for rule in rules {
        if rule.in_report || findings.iter().any(|finding| finding.rule == rule.rule) {
            reported.push(sarif_rule(rule));
        }
    }
    let results: Vec<_> = findings.iter().map(|finding| sarif_result(finding, &gate.root)).collect();
    let totals = &gate.report.summary.totals;
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": { "name": "ctxc", "version": RELEASE, "rules": reported } },
            "results": results,
            "properties": { "score": totals.score, "alwaysTokens": totals.always_tokens, "failures": gate.failures },
        }],
    })
}

fn sarif_rule(rule: &RuleDoc) -> Value {
    json!({
        "id": rule.rule,
        "shortDescription": { "text": rule.title },
        "fullDescription": { "text": format!("{} {}", rule.what, rule.why) },
        "help": { "text": rule.fix },
        "defaultConfiguration": { "level": sarif_level(rule.severity) },
    })
}

fn sarif_result(finding: &WordedFinding, root: &Utf8Path) -> Value {
    let related: Vec<_> = finding.related.iter().map(|location| sarif_location(location, root)).collect();
    let mut result = json!({
        "ruleId": finding.rule,
        "level": sarif_level(finding.severity),
        "message": { "text": sarif_escaped(&full_text(finding)) },
        "locations": [sarif_location(&finding.location, root)],
        "relatedLocations": related,
        "partialFingerprints": { "ctxc/v1": finding.fingerprint },
        "properties": { "savesTokens": finding.saves_tokens },
    });
    if let Some(is_new) = finding.new {
        result["baselineState"] = if is_new { "new" } else { "unchanged" }.into();
    }
    result
}

fn sarif_level(severity: Severity) -> &'static str {
    match severity {
        Severity::Critical => "error",
        Severity::Warning => "warning",
        Severity::Info => "note",
    }
}

/// In a SARIF message, brackets make a link and braces a placeholder.
fn sarif_escaped(text: &str) -> String {
    text.replace('\\', r"\\").replace('[', r"\[").replace(']', r"\]").replace('{', "{{").replace('}', "}}")
}

fn sarif_location(Location { path, line, end_line }: &Location, root: &Utf8Path) -> Value {
    let uri = utf8_percent_encode(&relative(path, root), ESCAPED_IN_URI).to_string();
    json!({ "physicalLocation": {
        "artifactLocation": { "uri": uri, "uriBaseId": "%SRCROOT%" },
        "region": { "startLine": line, "endLine": end_line.max(line) },
    }})
}

/// Returns GitHub's workflow commands, one on each line, and then a summary.
pub fn annotations(gate: &Gate) -> String {
    let mut out = String::new();
    for failure in &gate.failures {
        out += &format!("::error title=ctxc check::{}\n", workflow_data(failure));
    }
    for finding in &gate.report.findings {
        out += &annotation(finding, &gate.root);
    }
    let summary = &gate.report.summary;
    let totals = &summary.totals;
    out += &format!(
        "ctxc: score {} ({}), {} always-on tokens, {} broken\n",
        totals.score, totals.grade, totals.always_tokens, summary.silent_failures
    );
    out
}

fn annotation(finding: &WordedFinding, root: &Utf8Path) -> String {
    let level = match finding.severity {
        Severity::Critical => "error",
        Severity::Warning => "warning",
        Severity::Info => "notice",
    };
    let Location { path, line, end_line } = &finding.location;
    let file = workflow_property(&relative(path, root));
    let title = workflow_property(&format!("ctxc {}", finding.rule));
    let message = workflow_data(&full_text(finding));
    format!("::{level} file={file},line={line},endLine={end_line},title={title}::{message}\n")
}

/// Escapes the message of a workflow command.
fn workflow_data(text: &str) -> String {
    defused(&ctxc_common::secrets::masked(text).replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A"))
}

/// Escapes the value of a workflow command's property, such as `file`.
fn workflow_property(text: &str) -> String {
    workflow_data(text).replace(':', "%3A").replace(',', "%2C").replace(char::is_control, "\u{fffd}")
}
