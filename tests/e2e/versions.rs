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

#[test]
fn with_no_model_set_the_last_sessions_is_taken() {
    let sandbox = Sandbox::new("//- project/CLAUDE.md\nRun the tests.\n");
    let reply = |model: &str, input: u64, is_sidechain: bool| {
        let message = json!({"model": model, "usage": {"cache_read_input_tokens": input}});
        format!("{}\n", json!({"type": "assistant", "isSidechain": is_sidechain, "message": message}))
    };
    let chosen = || {
        let status = sandbox.json(&["status"]);
        format!("{} {}", status["model"], status["window"])
    };
    let now = SystemTime::now();
    assert_eq!(chosen(), "null 1000000");

    let long_result = format!("{}\n", json!({"type": "user", "message": {"content": "a".repeat(200_000)}}));
    let rows = [
        long_result.clone(),
        reply("claude-opus-4-1-20250805", 9000, false),
        reply("claude-haiku-4-5", 9000, true),
        reply("<synthetic>", 0, false),
        long_result.clone(),
    ];
    write_transcript(&sandbox, "a.jsonl", &rows.concat(), now - Duration::from_secs(60));
    write_transcript(&sandbox, "just-begun.jsonl", &long_result, now - Duration::from_secs(50));
    assert_eq!(chosen(), r#""claude-opus-4-1-20250805" 200000"#);
    write_transcript(&sandbox, "b.jsonl", &reply("claude-sonnet-4-6", 300_000, false), now - Duration::from_secs(40));
    assert_eq!(chosen(), r#""claude-sonnet-4-6" 1000000"#);
    sandbox.write("project/.git/HEAD", "ref: refs/heads/main\n");
    sandbox.write("project/pkg/CLAUDE.md", "Tabs.\n");
    assert_eq!(sandbox.json(&["status", "pkg"])["model"], "claude-sonnet-4-6", "no session began in the package");
    sandbox.write("home/.claude/settings.json", r#"{"model": "claude-haiku-4-5"}"#);
    assert_eq!(chosen(), r#""claude-haiku-4-5" 200000"#);
}

#[test]
fn history_names_the_model_when_it_changes_together_with_the_version() {
    let sandbox = Sandbox::new(&format!("//- project/CLAUDE.md\n{}", "Berths are dredged every spring.\n".repeat(50)));
    sandbox.run(&["history"]);
    fed(&mut sandbox.ctxc(&["statusline"]), r#"{"model": {"id": "claude-opus-4-6"}, "version": "2.1.42"}"#);
    let history = crate::sandbox::succeeded(sandbox.ctxc(&["history"]).env("COLUMNS", "200"));
    assert!(history.contains("model changed, now for Claude Code 2.1.42"), "{history}");
}

#[test]
fn a_chosen_name_for_the_projects_folder_moves_its_memory() {
    let sandbox =
        Sandbox::new("//- project/CLAUDE.md\nShop.\n//- home/.claude/projects/shop/memory/MEMORY.md\nCents.\n");
    let has_memory = |variables: &[(&str, &str)]| {
        crate::sandbox::succeeded(sandbox.ctxc(&["context"]).envs(variables.iter().copied())).contains("MEMORY.md")
    };
    let config = sandbox.path("home/.claude");
    let config = ("CLAUDE_CONFIG_DIR", config.to_str().unwrap());
    assert!(has_memory(&[config, ("CLAUDE_CODE_PROJECT_DIR_NAME", "shop")]));
    assert!(!has_memory(&[("CLAUDE_CODE_PROJECT_DIR_NAME", "shop")]));
    assert!(!has_memory(&[config, ("CLAUDE_CODE_PROJECT_DIR_NAME", "./shop")]));
}
