//! Runs the cases of one file in `cases/`, and names each one that fails.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::Path;
use std::{env, fs};

use rayon::prelude::*;
use serde::de::{DeserializeOwned, IgnoredAny};

use crate::case::Case;
use crate::expected::RecordedResult;
use crate::scratch::ScratchProject;

const CASES_FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/conformance/cases");
/// The variable that names the only case to run.
const ONLY_CASE: &str = "CTXC_TEST_CASE";

#[track_caller]
pub fn assert_passes<E: RecordedResult>(suite: &str) {
    let mut cases: BTreeMap<String, Case<E>> = read(&Path::new(CASES_FOLDER).join(format!("{suite}.json")));
    assert!(!cases.is_empty(), "{suite} has no cases");
    if let Ok(only) = env::var(ONLY_CASE) {
        assert!(is_in_any_suite(&only), "{ONLY_CASE} is `{only}`, but no case has that name");
        cases.retain(|name, _| *name == only);
    }

    let failures: Vec<String> =
        cases.par_iter().filter_map(|(name, case)| failure(&format!("{suite}/{name}"), case)).collect();
    assert!(
        failures.is_empty(),
        "{} of {} cases failed. To run one alone, set {ONLY_CASE} to its name without `{suite}/`.\n\n{}\n",
        failures.len(),
        cases.len(),
        failures.join("\n\n")
    );
}

fn read<T: DeserializeOwned>(path: &Path) -> BTreeMap<String, T> {
    let text = fs::read_to_string(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    serde_json::from_str(&text).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

fn is_in_any_suite(name: &str) -> bool {
    for entry in fs::read_dir(CASES_FOLDER).unwrap() {
        let path = entry.unwrap().path();
        if path.extension() == Some("json".as_ref()) && read::<IgnoredAny>(&path).contains_key(name) {
            return true;
        }
    }
    false
}

/// Runs a case, and returns a description of its failure if it has one.
fn failure<E: RecordedResult>(name: &str, case: &Case<E>) -> Option<String> {
    if let Some(feature) = case.missing_feature() {
        // The test harness would capture `eprintln!`, and hide the notice.
        io::stderr().write_all(format!("SKIPPED {name}: it needs {feature}\n").as_bytes()).unwrap();
        return None;
    }
    match ScratchProject::new(case).and_then(|project| case.expected.differences(&project)) {
        Ok(differences) if differences.is_empty() => None,
        Ok(differences) => {
            Some(format!("{name} differs from Claude Code {}:\n{}", case.observed_in, differences.join("\n")))
        }
        Err(error) => Some(format!("{name} could not run: {error:#}")),
    }
}

/// Each test gives the real `ctxc` a record that is wrong, to show that its kind of case can fail.
mod wrong_records {
    use serde_json::{Value, json};

    use super::*;
    use crate::expected::{LaunchMarkers, ReadMarkers, SubagentMarkers, WiringOutcome};

    #[track_caller]
    fn assert_fails<E: RecordedResult>(mut case: Value, reason: &str) {
        case["observed_in"] = json!("1.2.3");
        let case: Case<E> = serde_json::from_value(case).unwrap();
        let message = failure("suite/name", &case).expect("the case passed");
        assert!(message.starts_with("suite/name ") && message.contains(reason), "{message}");
    }

    #[test]
    fn a_wrong_launch_fails() {
        let files = json!({"project/CLAUDE.md": "ZZroot", "project/sub/CLAUDE.md": "ZZsub"});
        assert_fails::<LaunchMarkers>(
            json!({"files": files, "loaded": ["ZZsub"]}),
            r#"Claude Code 1.2.3:
always-on text: missing {"ZZsub"}, extra {"ZZroot"}"#,
        );
    }

    #[test]
    fn a_wrong_read_fails() {
        let files = json!({"project/a.ts": "", "project/sub/a.ts": "", "project/sub/CLAUDE.md": "ZZsub"});
        assert_fails::<ReadMarkers>(
            json!({"files": files, "reads": {"a.ts": [], "sub/a.ts": []}}),
            r#"sub/a.ts: missing {}, extra {"ZZsub"}"#,
        );
    }

    #[test]
    fn a_wrong_subagent_text_fails() {
        let files = json!({"project/.claude/agents/a.md": "---\nname: a\ndescription: Helps\n---\nZZbody\n"});
        assert_fails::<SubagentMarkers>(json!({"files": files, "agent": "a", "loaded": []}), r#"extra {"ZZbody"}"#);
    }

    #[test]
    fn an_error_from_ctxc_fails() {
        assert_fails::<SubagentMarkers>(
            json!({"files": {}, "agent": "absent", "loaded": []}),
            "could not run: ctxc context",
        );
    }

    #[test]
    fn a_false_alarm_a_missed_fault_and_blame_on_another_file_fail() {
        let blame = "project/.claude/settings.json";
        assert_fails::<WiringOutcome>(json!({"files": {blame: "{,}"}, "blame": blame, "works": true}), "this works");
        assert_fails::<WiringOutcome>(json!({"files": {blame: "{}"}, "blame": blame, "works": false}), "does nothing");
        assert_fails::<WiringOutcome>(
            json!({"files": {blame: "{,}"}, "blame": "project/a", "works": false}),
            "does nothing",
        );
    }

    #[test]
    fn a_misspelt_field_is_refused() {
        let case = json!({"observed_in": "1.2.3", "files": {}, "loaded": [], "cdw": "project/app"});
        assert!(serde_json::from_value::<Case<LaunchMarkers>>(case).is_err());
    }
}
