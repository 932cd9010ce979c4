//! The whole window as the last session began, and where that differs from the prediction.

use std::fs::File;
use std::time::{Duration, SystemTime};

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, filler, rows};
use crate::transcript::{INPUT, Transcript, item, numbers};

const PROJECT: &str = "\
//- project/CLAUDE.md
Run the tests.
//- project/.claude/rules/style.md
Keep lines short.
//- project/.claude/rules/sql.md
---
paths: ['*.sql']
---
Name every constraint.
//- project/.claude/skills/ship/SKILL.md
---
description: Ships a release.
---
";
const FILES: [(&str, &str); 2] = [("CLAUDE.md", "Run the tests."), (".claude/rules/style.md", "Keep lines short.")];
const SKILLS: [&str; 1] = ["- ship: Ships a release."];

/// It lacks one rule, has one that should wait, and describes the skill otherwise.
fn astray(session: Transcript) -> Transcript {
    session.opening(&[FILES[0], (".claude/rules/sql.md", "Name every constraint.")], &["- ship: Ships."]).reply()
}

fn drift(sandbox: &Sandbox) -> Vec<String> {
    let describe = |drift: &Value| ["name", "difference"].map(|field| drift[field].as_str().unwrap()).join(" ");
    let mut all: Vec<_> = rows(&sandbox.json(&["context"])["launch"]["drift"]).map(describe).collect();
    all.sort();
    all
}

fn prediction(sandbox: &Sandbox) -> Value {
    rows(&sandbox.json(&["doctor"])["checks"]).find(|check| check["topic"] == "prediction").unwrap().clone()
}

#[test]
fn without_a_transcript_servers_and_hooks_are_named_as_not_counted() {
    let sandbox = Sandbox::new(PROJECT);
    assert!(!sandbox.run(&["context"]).contains("not counted"));

    let server = json!({"command": "serve"});
    let settings = json!({
        "hooks": {"Stop": [{"hooks": [{"type": "command", "command": "./done"}]}]},
        "disabledMcpjsonServers": ["off"],
    });
    sandbox.write("project/.mcp.json", json!({"mcpServers": {"db": server, "off": server}}).to_string());
    sandbox.write("home/.claude.json", json!({"mcpServers": {"db": server, "mail": server}}).to_string());
    sandbox.write("project/.claude/settings.json", settings.to_string());
    for command in ["context", "report"] {
        assert!(sandbox.run(&[command]).contains("Configured but not counted: 2 MCP servers, 1 hook."));
        assert!(sandbox.json(&[command])["launch"].is_null());
    }
    assert_eq!(prediction(&sandbox)["outcome"], "na");
}

#[test]
fn the_last_start_adds_up_to_what_was_billed_and_changes_no_other_figure() {
    let sandbox = Sandbox::new(PROJECT);
    let status = sandbox.json(&["status", "--model", "claude-opus-5"]);
    let server = json!({"type": "mcp_instructions_delta", "addedNames": ["db"], "addedBlocks": [filler(300)]});
    Transcript::new(&sandbox, "last")
        .after_all_edits()
        .hook("hook_success", "./greet", "SessionStart", json!({"content": filler(40)}))
        .opening(&FILES, &[SKILLS[0], "- simplify: Simplifies code."])
        .attach(server)
        .reply()
        .hook("hook_success", "./too-late", "UserPromptSubmit", json!({"content": "Hello"}))
        .reply()
        .save(&sandbox);
    // Written later, but one began earlier and the other has made no request.
    Transcript::new(&sandbox, "earlier").opening(&[], &[]).reply().save(&sandbox);
    Transcript::new(&sandbox, "waiting").after_all_edits().says("Hello").save(&sandbox);

    let launch = &sandbox.json(&["context"])["launch"];
    let kinds = ["Claude Code", "Workflow", "simplify", "db", "./greet"].map(|name| &item(launch, name)["kind"]);
    assert_eq!(kinds, ["system_prompt", "builtin_tool", "builtin_skill", "mcp_server", "hook"]);
    let counted: u64 = rows(&launch["items"]).map(|item| item["tokens"].as_u64().unwrap()).sum();
    let figures = numbers(launch, ["counted_tokens", "billed_tokens", "unexplained_tokens"]);
    assert_eq!(figures, [counted, INPUT, INPUT - counted]);
    assert_eq!(sandbox.json(&["report"])["launch"], *launch);
    let page = sandbox.run(&["context"]);
    assert!(page.contains("The last session began with 10,000 tokens") && !page.contains("too-late"));
    assert_eq!(sandbox.json(&["status", "--model", "claude-opus-5"]), status);
    assert_eq!((drift(&sandbox), &prediction(&sandbox)["outcome"]), (vec![], &json!("pass")));
}

#[test]
fn drift_names_each_file_that_was_sent_otherwise_than_predicted() {
    let sandbox = Sandbox::new(PROJECT);
    astray(Transcript::new(&sandbox, "a").after_all_edits()).save(&sandbox);
    let expected = [".claude/rules/sql.md not_predicted", ".claude/rules/style.md not_sent", "ship other_text"];
    assert_eq!(drift(&sandbox), expected);
    assert!(sandbox.run(&["context"]).contains("That session and ctxc disagree"));
    let prediction = prediction(&sandbox);
    assert_eq!(prediction["outcome"], "warn");
    assert!(prediction["detail"].as_str().unwrap().contains("style.md: ctxc expects it in the window"));
}

#[test]
fn what_has_changed_since_is_no_drift() {
    let sandbox = Sandbox::new(PROJECT);
    let change_later = |path: &str| {
        let tomorrow = SystemTime::now() + Duration::from_secs(24 * 60 * 60);
        File::open(sandbox.path(path)).unwrap().set_modified(tomorrow).unwrap();
    };
    astray(Transcript::new(&sandbox, "a").after_all_edits()).save(&sandbox);
    change_later("project/.claude/skills/ship/SKILL.md");
    assert_eq!(drift(&sandbox).len(), 2);

    sandbox.write("project/.claude/settings.json", "{}");
    change_later("project/.claude/settings.json");
    assert_eq!(drift(&sandbox), [""; 0]);
}

#[test]
fn an_older_version_is_held_only_to_what_it_records() {
    let sandbox = Sandbox::new(PROJECT);
    Transcript::new(&sandbox, "a").after_all_edits().with_version("2.1.240").skills(&SKILLS).reply().save(&sandbox);
    let launch = &sandbox.json(&["context"])["launch"];
    assert_eq!(["CLAUDE.md", "ship"].map(|name| &item(launch, name)["estimated"]), [true, false]);
    assert_eq!(drift(&sandbox), [""; 0]);
}
