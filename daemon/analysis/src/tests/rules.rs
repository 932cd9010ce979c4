//! What holds for all rules, and between them. Each rule's own examples stand beside it.

use std::fs;
use std::path::Path;

use rustc_hash::FxHashSet;

use super::examples::{agent, rule_files};
use super::load;
use crate::rules::catalog::ALL;
use crate::{Packages, Preferences};

/// Each rule is in the catalog once, in a module of its name, and has examples.
#[test]
fn the_catalog_lists_the_rules_in_the_sources() {
    let mut in_sources = Vec::new();
    let mut pending = vec![Path::new(env!("CARGO_MANIFEST_DIR")).join("src/rules")];
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            pending.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
            continue;
        }
        let source = fs::read_to_string(&path).unwrap();
        if source.contains("static RULE: Rule") {
            let module = if path.ends_with("mod.rs") { path.parent().unwrap() } else { &path };
            let name = module.file_stem().unwrap().to_str().unwrap().replace('_', "-");
            assert!(source.contains("verify(&RULE, "), "{name} has no examples");
            in_sources.push(name);
        }
    }
    let mut listed: Vec<_> = ALL.iter().map(|rule| rule.name()).collect();
    in_sources.sort();
    listed.sort_unstable();
    assert_eq!(in_sources, listed);
}

#[test]
fn the_checks_come_first_and_in_order() {
    let numbers: Vec<_> = ALL.iter().map_while(|rule| rule.check_number()).collect();
    assert_eq!(numbers, (1..=25).collect::<Vec<_>>());
    assert!(ALL[numbers.len()..].iter().all(|rule| rule.check_number().is_none()));
}

#[test]
fn no_two_facts_share_an_id() {
    let scanners: Vec<_> = ALL.iter().flat_map(|rule| rule.facts()).collect();
    let names: FxHashSet<_> = scanners.iter().map(|scanner| (scanner.name)()).collect();
    assert_eq!(scanners.iter().map(|scanner| scanner.id()).collect::<FxHashSet<_>>().len(), names.len());
}

#[test]
fn a_fault_is_reported_once_and_a_token_saved_once() {
    let fixture = rule_files(1, &format!("---\nglobs: src/**\n---\n{}", "line\n".repeat(160)))
        + "//- CLAUDE.md\n@gone.md\n"
        + &agent("a", "tools: Read", "");
    let report = load(&fixture).assess(&Preferences::default()).report(
        &Packages::default(),
        &Default::default(),
        &Default::default(),
        None,
    );
    let of_file = |name: &str| {
        report
            .findings
            .iter()
            .filter(|finding| finding.location.path.ends_with(name))
            .map(|finding| finding.rule.as_str())
            .collect::<Vec<_>>()
    };
    assert_eq!(of_file("a.md"), ["agent-not-loaded"]);
    assert_eq!(of_file("CLAUDE.md"), ["import-missing", "context-saving"]);
    let scope = report.findings.iter().find(|finding| finding.rule.as_str() == "rule-scope-ignored").unwrap();
    assert_eq!(report.summary.totals.saveable_tokens, scope.saves_tokens);
}

#[test]
fn personal_files_and_the_model_move_the_cost_but_not_the_score() {
    let shared = format!("//- AGENTS.md\n{}\n", "word ".repeat(9000));
    let personal = format!("{shared}//- CLAUDE.local.md\n{}", "line\n".repeat(600));
    let older = Preferences { model_flag: Some("claude-haiku-4-5".into()), ..Preferences::default() };
    let [clean, local, estimated] =
        [(&shared, &Preferences::default()), (&personal, &Preferences::default()), (&shared, &older)]
            .map(|(fixture, preferences)| load(fixture).assess(preferences).summary().totals);
    assert_eq!([local.score, estimated.score], [clean.score; 2]);
    assert!(local.always_tokens != clean.always_tokens && estimated.always_tokens < clean.always_tokens);
}
