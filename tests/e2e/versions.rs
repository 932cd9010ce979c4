//! Following an older Claude Code, as the status line or a transcript shows it.

use std::fs::File;
use std::time::{Duration, SystemTime};

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, fed};

const PROJECT: &str = "//- project/AGENTS.md\nRun the tests.\n";

fn write_transcript(sandbox: &Sandbox, name: &str, text: &str, modified: SystemTime) {
    let path = sandbox.memory_file().replace("memory/MEMORY.md", name);
    sandbox.write(&path, text);
    File::options().write(true).open(sandbox.path(&path)).unwrap().set_modified(modified).unwrap();
}

/// The version and its source, and whether `AGENTS.md` loads. A cold run agrees.
fn followed(sandbox: &Sandbox) -> String {
    let status = sandbox.json(&["status"]);
    assert_eq!(status, sandbox.json(&["status", "--no-daemon"]));
    format!("{} {} {}", status["claude_code_version"], status["version_source"], status["always_tokens"] != 0)
        .replace('"', "")
}

#[test]
fn the_newest_transcript_shows_the_version_whatever_else_it_holds() {
    let sandbox = Sandbox::new(PROJECT);
    let hours_ago = |hours: u64| SystemTime::now() - Duration::from_secs(hours * 3600);
    assert_eq!(followed(&sandbox), "2.1.358 default true");
    let long_row = json!({"message": {"version": "1.0.0", "content": "x".repeat(200_000)}});
    write_transcript(
        &sandbox,
        "b.jsonl",
        &format!("junk\n{{\"version\": \"2.1.240\"}}\n{long_row}\n{{\"vers"),
        hours_ago(2),
    );
    write_transcript(&sandbox, "c.jsonl", r#"{"version": "2.1.100"}"#, hours_ago(3));
    assert_eq!(followed(&sandbox), "2.1.240 transcript false");
    assert!(sandbox.run(&["status"]).contains("2.1.240") && sandbox.run(&["report"]).contains("version 2.1.281"));
    assert!(sandbox.run(&["history"]).contains("now for Claude Code 2.1.240"));
    write_transcript(&sandbox, "a.jsonl", "{\"version\": \"2.1.240\"}\n{\"version\": \"2.2.0\"}\n", hours_ago(1));
    assert_eq!(followed(&sandbox), "2.1.358 default true");
}

#[test]
fn the_status_line_holds_until_a_later_transcript_says_otherwise() {
    let sandbox = Sandbox::new(PROJECT);
    write_transcript(&sandbox, "a.jsonl", r#"{"version": "2.1.358"}"#, SystemTime::now() - Duration::from_secs(60));
    let assert_old_session_is_answered = || {
        let line = fed(&mut sandbox.ctxc(&["statusline", "--deadline=60000"]), r#"{"version": "2.1.240"}"#);
        assert!(String::from_utf8_lossy(&line.stdout).contains(" 0 always on"), "{line:?}");
    };
    assert_old_session_is_answered();
    sandbox.run(&["daemon", "stop"]);
    assert_eq!(followed(&sandbox), "2.1.240 status_line false");
    write_transcript(&sandbox, "a.jsonl", r#"{"version": "2.1.358"}"#, SystemTime::now() + Duration::from_secs(600));
    assert_eq!(followed(&sandbox), "2.1.240 status_line false");

    sandbox.run(&["daemon", "stop"]);
    let mut known: Value = serde_json::from_str(&sandbox.read("state/projects.json")).unwrap();
    known["session_times"].as_object_mut().unwrap().values_mut().for_each(|time| *time = json!(1));
    sandbox.write("state/projects.json", known.to_string());
    write_transcript(&sandbox, "a.jsonl", r#"{"version": "2.1.358"}"#, SystemTime::now() - Duration::from_secs(60));
    assert_eq!(followed(&sandbox), "2.1.358 default true");
    assert_old_session_is_answered();
    assert_eq!(followed(&sandbox), "2.1.240 status_line false");
}
