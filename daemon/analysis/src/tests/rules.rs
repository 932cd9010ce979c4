//! What holds for all rules, and between them. Each rule's own examples stand beside it.

use super::examples::{agent, rule_files};
use super::load;
use crate::Preferences;

#[test]
fn a_fault_is_reported_once_and_a_token_saved_once() {
    let fixture = rule_files(1, &format!("---\nglobs: src/**\n---\n{}", "line\n".repeat(160)))
        + "//- CLAUDE.md\n@gone.md\n"
        + &agent("a", "tools: Read", "");
    let report = load(&fixture).assess(&Preferences::default()).report(None);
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
