//! The examples that stand beside each rule: small projects, and what the rule says of them.

use camino::Utf8Path;
use ctxc_project::claude::LATEST;
use ctxc_project::claude::models::Preferences;
use ctxc_project::documents::facts::Scanners;
use ctxc_project::documents::{Cache, Parser};
use ctxc_project::fs::{FileSystem, Record};
use ctxc_project::load::Viewpoint;
use ctxc_project::load::reader::Reader;
use ctxc_project::window::counted::Counted;
use ctxc_proto::language::Language;
use ctxc_proto::report::Outcome;
use ctxc_proto::request::{Extent, Wanted};
use ctxc_proto::rule::Severity;
use ctxc_syntax::text::source::decoded;

use super::past::FixturePast;
pub(crate) use super::past::{deleted_files, earlier_file};
pub(crate) use super::usage::unused;
use super::{files, launch, propose_only, usage};
use crate::engine::uses::UsesByFile;
use crate::engine::{Judge, Judged, Occasion};
use crate::probes::packages::Packages;
use crate::probes::stale::Stale;
use crate::project::LoadedProject;
use crate::rules::prelude::{Finding, Rule, Verdict};

pub(crate) struct Example {
    fixture: String,
    /// For each finding, how its [`described`] form starts.
    findings: Vec<&'static str>,
    /// The outcome of a scored check.
    outcome: Outcome,
    /// The severity of every finding, where it matters.
    severity: Option<Severity>,
    /// Files, as the rule's first fix leaves them.
    fixed: Vec<(&'static str, String)>,
}

/// The rule finds nothing, and passes if it is a check.
pub(crate) fn clean(fixture: String) -> Example {
    Example { fixture, findings: Vec::new(), outcome: Outcome::Pass, severity: None, fixed: Vec::new() }
}

/// A check has nothing to judge.
pub(crate) fn not_applicable(fixture: String) -> Example {
    Example { outcome: Outcome::Na, ..clean(fixture) }
}

/// A check fails, unless the example [`warns`](Example::warns).
pub(crate) fn faulty<const N: usize>(fixture: String, findings: [&'static str; N]) -> Example {
    Example { findings: findings.into(), outcome: Outcome::Fail, ..clean(fixture) }
}

impl Example {
    pub fn warns(self) -> Self {
        Self { outcome: Outcome::Warn, ..self }
    }

    pub fn rated(self, severity: Severity) -> Self {
        Self { severity: Some(severity), ..self }
    }

    pub fn fixed(mut self, path: &'static str, text: impl Into<String>) -> Self {
        self.fixed.push((path, text.into()));
        self
    }
}

/// Runs the examples, and holds the rule to what every rule must do.
#[track_caller]
pub(crate) fn verify<const N: usize>(rule: &'static Rule, examples: [Example; N]) {
    assert!(examples.iter().any(|example| example.findings.is_empty()), "it needs an example that passes");
    assert!(examples.iter().any(|example| !example.findings.is_empty()), "it needs an example that fails");
    let mut has_fixes = false;
    for (number, example) in (1..).zip(&examples) {
        let verdict = verdict(rule, &example.fixture);
        let found: Vec<_> = verdict.findings.iter().map(described).collect();
        let is_expected = found.len() == example.findings.len()
            && found.iter().zip(&example.findings).all(|(found, expected)| found.starts_with(expected));
        assert!(is_expected, "example {number} finds {found:#?}");
        if rule.check_number().is_some() {
            assert_eq!(verdict.outcome, example.outcome, "example {number}");
        }
        for finding in &verdict.findings {
            let severity = finding.severity.unwrap_or(rule.severity);
            assert_eq!(severity, example.severity.unwrap_or(severity), "example {number}");
            assert_is_translated(finding);
            assert_bytes_are_on_its_lines(finding, &example.fixture);
        }
        assert_eq!(places(&self::verdict(rule, &as_on_windows(&example.fixture))), places(&verdict), "on Windows");
        assert_is_fixed(rule, example);
        if rule.applies_to(Occasion::Launch) {
            super::edited::assert_edits_give_what_a_load_gives(&example.fixture);
        }
        has_fixes |= !verdict.fixes.is_empty() || verdict.findings.iter().any(|finding| !finding.fixes.is_empty());
    }
    assert_eq!(examples.iter().any(|example| !example.fixed.is_empty()), has_fixes, "its fix needs an example");
}

/// Runs the rule with no facts but those that the rule itself lists.
fn verdict(rule: &'static Rule, fixture: &str) -> Verdict {
    let fs = files(fixture);
    let cache = Cache::default();
    let scanners = Scanners { at_parsing: rule.facts().collect(), on_request: Vec::new() };
    let mut reader = Reader::new(Parser::new(&cache, &LATEST, &scanners).files(&fs, Record::default()));
    let LoadedProject { loaded, probes, policy, .. } =
        LoadedProject::read(&mut reader, &launch("/p"), Viewpoint::Personal).unwrap();
    let stale = Stale::read(&mut reader.files, &loaded, &Packages::default(), &FixturePast::parse(fixture));
    let counted = Counted::new(&loaded, &Preferences::default());
    let usage = usage::figures(&fs);
    let verdict = |purpose| {
        let judged =
            Judged { stale: Some(&stale), uses: UsesByFile::new(&usage), ..Judged::at_launch(&loaded, &probes) };
        Judge::new(&counted, &policy, purpose, judged).verdict(rule)
    };
    let mut first = verdict(if rule.is_in_audit() { Occasion::SkillAudit } else { Occasion::Launch });
    if rule.is_in_audit() {
        first.findings.extend(verdict(Occasion::AgentAudit).findings);
    }
    first
}

/// `a.md:3-4 The message. The advice.`, with the path from `.claude/` or else from the project.
fn described(finding: &Finding) -> String {
    let (path, lines) = (finding.place.path.as_str(), finding.place.lines);
    let path = path.rsplit_once(".claude/").map_or(path.trim_start_matches("/p/"), |(_, inside)| inside);
    let last = if lines.last == lines.first { String::new() } else { format!("-{}", lines.last) };
    format!("{path}:{}{last} {} {}", lines.first, finding.message.in_english(), finding.advice.in_english())
}

fn places(verdict: &Verdict) -> Vec<(String, usize)> {
    verdict.findings.iter().map(|finding| (finding.place.path.to_string(), finding.place.lines.first)).collect()
}

fn as_on_windows(fixture: &str) -> String {
    let files = fixture.split("//- ").filter_map(|file| file.split_once('\n'));
    files.map(|(path, text)| format!("//- {path}\n\u{feff}{}", text.replace('\n', "\r\n"))).collect()
}

fn assert_is_translated(finding: &Finding) {
    for text in [&finding.message, &finding.advice] {
        for language in [Language::Ko, Language::Ja, Language::Zh] {
            assert_ne!(text.in_language(language), text.in_english());
        }
    }
}

fn assert_bytes_are_on_its_lines(Finding { place, .. }: &Finding, fixture: &str) {
    let text = decoded(&files(fixture).read(&place.path, u64::MAX).unwrap_or_default());
    assert!(text.get(place.bytes.clone()).is_some(), "{place:?}");
    assert_eq!(text[..place.bytes.start].matches('\n').count() + 1, place.lines.first, "{place:?}");
}

fn assert_is_fixed(rule: &Rule, example: &Example) {
    if example.fixed.is_empty() {
        return;
    }
    let wanted = Wanted { rules: vec![rule.id.to_string()], extent: Extent::Next, ..Wanted::default() };
    let fix = propose_only(&files(&example.fixture), &wanted).fixes.into_iter().next().expect("there is no fix");
    for (path, text) in &example.fixed {
        let edit = fix.edits.iter().find(|edit| edit.path == Utf8Path::new("/p").join(path));
        assert_eq!(edit.and_then(|edit| edit.after.as_ref()), Some(text), "{}", fix.title);
    }
}

pub(crate) fn file(path: &str, text: &str) -> String {
    format!("//- {path}\n{text}")
}

pub(crate) fn claude_md(text: &str) -> String {
    file("CLAUDE.md", text)
}

pub(crate) fn rule_file(name: &str, text: &str) -> String {
    file(&format!(".claude/rules/{name}.md"), text)
}

/// Named `r0`, `r1` and so on.
pub(crate) fn rule_files(count: usize, text: &str) -> String {
    (0..count).map(|number| rule_file(&format!("r{number}"), text)).collect()
}

pub(crate) fn scoped(text: &str) -> String {
    format!("---\npaths: src/**\n---\n{text}")
}

/// `fields` start on line 2.
pub(crate) fn skill(name: &str, fields: &str, body: &str) -> String {
    file(&format!(".claude/skills/{name}/SKILL.md"), &format!("---\n{fields}\n---\n{body}"))
}

/// `fields` start on line 3, after the name.
pub(crate) fn agent(name: &str, fields: &str, prompt: &str) -> String {
    file(&format!(".claude/agents/{name}.md"), &format!("---\nname: {name}\n{fields}\n---\n{prompt}"))
}

pub(crate) fn memory(text: &str) -> String {
    file("/home/.claude/projects/-p/memory/MEMORY.md", text)
}

pub(crate) fn lines(count: usize) -> String {
    "line\n".repeat(count)
}

/// One line of exactly so many tokens.
pub(crate) fn tokens(count: usize) -> String {
    "word ".repeat(count)
}

/// Where [`installed_plugin`] has its files.
pub(crate) const PLUGIN: &str = "/home/.claude/plugins/cache/p";

/// `p@m`, enabled by the user.
pub(crate) fn installed_plugin(manifest: &str) -> String {
    installed_as(r#""source": "./p""#) + &file(&format!("{PLUGIN}/.claude-plugin/plugin.json"), manifest)
}

/// The same with no manifest, and with these fields in its marketplace's entry.
pub(crate) fn installed_as(entry: &str) -> String {
    let marketplace = format!(r#"{{"name": "m", "owner": {{"name": "o"}}, "plugins": [{{"name": "p", {entry}}}]}}"#);
    let installed = format!(r#"{{"plugins": {{"p@m": [{{"installPath": "{PLUGIN}"}}]}}}}"#);
    file("/home/.claude/settings.json", r#"{"enabledPlugins": {"p@m": true}}"#)
        + &file("/home/.claude/plugins/installed_plugins.json", &installed)
        + &file("/home/.claude/plugins/known_marketplaces.json", r#"{"m": {"installLocation": "/m"}}"#)
        + &file("/m/.claude-plugin/marketplace.json", &marketplace)
}

/// Made here, so that no file of this repository holds what looks like a credential.
pub(crate) fn random_key(length: usize) -> String {
    let alphabet = b"Q7zX2kV9wJ4qH8vB3nM6rT5yK1";
    (0..length).map(|at| char::from(alphabet[(at * 7 + at / 26) % 26])).collect()
}

pub(crate) fn settings(text: &str) -> String {
    file(".claude/settings.json", text)
}

/// One group of hooks, on line 3 of the project's settings.
pub(crate) fn hook_group(event: &str, group: &str) -> String {
    settings(&format!("{{\"hooks\": {{\n\"{event}\": [\n{group}\n]}}}}"))
}

/// The server `s`, on line 2 of the project's `.mcp.json`.
pub(crate) fn server(definition: &str) -> String {
    file(".mcp.json", &format!("{{\"mcpServers\": {{\n\"s\": {definition}}}}}"))
}
