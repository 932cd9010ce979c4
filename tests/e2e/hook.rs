//! `ctxc hook`, fed as Claude Code feeds it.

use std::fs;

use rustix::process::Signal;
use serde_json::{Value, json};

use crate::broken::MISSPELT_EVENT;
use crate::sandbox::{SMALL, Sandbox, fed, filler, is_running, wait_for};

const SETTINGS: &str = "project/.claude/settings.json";

/// What the model is told. The hook must succeed, whatever it is given.
fn told_by(sandbox: &Sandbox, command: &mut std::process::Command, input: &str) -> String {
    let output = fed(command.env("CLAUDE_PROJECT_DIR", sandbox.path("project")), input);
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    if output.stdout.is_empty() {
        return String::new();
    }
    let answer: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(answer["hookSpecificOutput"]["hookEventName"], "PostToolUse");
    answer["hookSpecificOutput"]["additionalContext"].as_str().unwrap().to_owned()
}

fn told(sandbox: &Sandbox, input: &Value) -> String {
    told_by(sandbox, &mut sandbox.ctxc(&["hook"]), &input.to_string())
}

/// Writes the file, and returns what Claude Code gives a hook after its Write tool.
fn written(sandbox: &Sandbox, file: &str, text: &str) -> Value {
    let before = fs::read_to_string(sandbox.path(file)).ok();
    sandbox.write(file, text);
    json!({
        "cwd": sandbox.path("project"),
        "tool_name": "Write",
        "tool_input": { "file_path": sandbox.path(file), "content": text },
        "tool_response": { "type": if before.is_some() { "update" } else { "create" }, "originalFile": before },
    })
}

fn write(sandbox: &Sandbox, file: &str, text: &str) -> String {
    told(sandbox, &written(sandbox, file, text))
}

#[test]
fn it_tells_what_this_edit_broke_and_nothing_older() {
    let sandbox = Sandbox::new("//- project/CLAUDE.md\n@docs/old.md\n");
    let message = write(&sandbox, "project/CLAUDE.md", "# Shop\n\n@docs/old.md\n@docs/new.md\n");
    assert!(message.contains("CLAUDE.md:4") && message.contains("@docs/new.md"), "{message}");
    assert!(!message.contains("old.md") && message.lines().count() == 2, "{message}");
    assert_eq!(write(&sandbox, "project/CLAUDE.md", "Be brief.\n\n\n@docs/new.md\n\n@docs/old.md\n"), "");
    assert_eq!(write(&sandbox, "project/CLAUDE.md", "Be brief.\n"), "");
    assert_eq!(write(&sandbox, "project/src/main.rs", "@docs/new.md"), "");
}

#[test]
fn it_knows_every_kind_of_file_that_loads() {
    let sandbox = Sandbox::new(SMALL);
    for (file, text, said) in [
        (SETTINGS, MISSPELT_EVENT, "`Stop`"),
        (SETTINGS, "{,}", "settings.json"),
        ("project/.mcp.json", r#"{"servers": {"db": {"command": "db"}}}"#, "mcpServers"),
        ("project/.claude/rules/api.md", "---\nglobs: src/**\n---\nBe kind.", "paths"),
        ("project/.claude/skills/ship.md", "---\ndescription: Ships.\n---\n", "ship/SKILL.md"),
        ("project/.claude/agents/scout.md", "---\nname: scout\ndescription: Looks.\ntools: Raed\n---\n", "Read"),
        ("project/web/CLAUDE.md", "@docs/gone.md", "web/CLAUDE.md"),
        ("home/.claude/CLAUDE.md", "@docs/gone.md", "~/.claude/CLAUDE.md"),
    ] {
        let message = write(&sandbox, file, text);
        assert!(message.contains(said), "{file}: {message}");
    }
}

#[test]
fn the_budget_is_named_once_as_it_is_crossed() {
    let sandbox = Sandbox::new(SMALL);
    let crosses = |tokens| write(&sandbox, "project/CLAUDE.md", &filler(tokens)).contains("over the budget");
    assert_eq!([19_000, 21_000, 22_000, 100].map(crosses), [false, true, false, false]);
    sandbox.write("project/.ctxc.toml", "[budget]\nmax_tokens = 500\n");
    assert_eq!([499, 600, 21_000].map(crosses), [false, true, false]);
}

#[test]
fn without_the_earlier_text_it_takes_the_edit_back_or_asks_the_daemon() {
    let sandbox = Sandbox::new("//- project/CLAUDE.md\n@docs/old.md\n@docs/first.md\n");
    let edit = json!({"file_path": "CLAUDE.md", "old_string": "Soon.", "new_string": "@docs/first.md"});
    let message = told(&sandbox, &json!({"tool_name": "Edit", "tool_input": edit}));
    assert!(message.contains("first.md") && !message.contains("old.md"), "{message}");

    sandbox.run(&["history"]);
    sandbox.write("project/CLAUDE.md", "@docs/old.md\n@docs/first.md\n@docs/second.md\n");
    let bare = json!({"tool_name": "Write", "tool_input": {"file_path": "CLAUDE.md"}});
    let message = told(&sandbox, &bare);
    assert!(message.contains("second.md") && message.lines().count() == 2, "{message}");
    assert_eq!(told(&sandbox, &bare), "");
}

#[test]
fn installed_twice_it_speaks_once() {
    let sandbox = Sandbox::new(SMALL);
    let mut input = written(&sandbox, SETTINGS, "{,}");
    input["tool_use_id"] = "toolu_1".into();
    assert_eq!([(); 2].map(|()| told(&sandbox, &input).is_empty()), [false, true]);
}

#[test]
fn many_faults_take_a_few_lines() {
    let sandbox = Sandbox::new(SMALL);
    let imports: String = (0..50).map(|number| format!("@docs/{number}{}.md\n", "x".repeat(200))).collect();
    let message = write(&sandbox, "project/CLAUDE.md", &imports);
    assert!(message.lines().count() == 6 && message.len() < 2000 && message.contains("46 more"), "{message}");
}

#[test]
fn nothing_makes_it_fail_or_wait() {
    let sandbox = Sandbox::new(SMALL);
    let hook = |flags: &[&str], input: &str| told_by(&sandbox, sandbox.ctxc(&["hook"]).args(flags), input);
    for input in
        ["", "junk", "[]", r#"{"tool_input": {"file_path": 7}}"#, r#"{"tool_input": {"file_path": "/no/where"}}"#]
    {
        assert_eq!(hook(&[], input), "");
    }
    let input = written(&sandbox, SETTINGS, "{,}").to_string();
    let mistyped = sandbox.ctxc(&["hook", "--no-such-flag"]).output().unwrap();
    assert!(mistyped.status.success() && mistyped.stdout.is_empty() && !mistyped.stderr.is_empty());
    assert_ne!(hook(&[], &input), "");

    let frozen = sandbox.signal_daemon(Signal::STOP);
    assert_eq!(hook(&["--deadline=50"], &input), "");
    wait_for(|| !is_running(frozen) && sandbox.daemon("pid") > 0);
    sandbox.write("state/config.toml", "plan = ???");
    assert_eq!(hook(&[], &input), "");
}

#[test]
fn setup_and_the_plugin_install_a_command_that_works() {
    const OWN: &str = "home/.claude/settings.json";
    let original = "{\n  \"model\": \"opus\"\n}\n";
    let sandbox = Sandbox::new(&format!("{SMALL}//- {OWN}\n{original}"));
    sandbox.run(&["setup", "claude", "--hook", "--yes"]);
    assert_eq!(sandbox.json(&["status"])["silent_failures"], 0);
    for hooks in [&sandbox.read(OWN), include_str!("../../contrib/plugin/hooks/hooks.json")] {
        let hooks: Value = serde_json::from_str(hooks).unwrap();
        let command = hooks["hooks"]["PostToolUse"][0]["hooks"][0]["command"].as_str().unwrap();
        sandbox.write(SETTINGS, "{}");
        let input = written(&sandbox, SETTINGS, "{,}").to_string();
        assert!(told_by(&sandbox, sandbox.program("sh").args(["-c", command]), &input).contains("settings.json"));
    }
    sandbox.run(&["setup", "claude", "--remove", "--hook", "--yes"]);
    assert!(sandbox.read(OWN).contains("statusline") && !sandbox.read(OWN).contains("hooks"));
    sandbox.run(&["setup", "claude", "--hook", "--yes"]);
    sandbox.run(&["setup", "claude", "--remove", "--yes"]);
    assert_eq!(sandbox.read(OWN), original);
}

#[test]
fn an_edit_is_not_blamed_for_line_ends_that_the_file_always_had() {
    let hooks = json!({"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "./tool.sh"}]}]}});
    let sandbox = Sandbox::new(&format!("{SMALL}//- {SETTINGS}\n{hooks}"));
    sandbox.script("project/tool.sh", "");
    sandbox.write("project/tool.sh", "#!/bin/sh\r\necho one\r\necho three\r\n");
    assert_eq!(sandbox.json(&["status"])["silent_failures"], 1);
    let input = json!({"file_path": "tool.sh", "old_string": "one\necho two", "new_string": "one\necho three"});
    for response in [json!({"originalFile": "#!/bin/sh\necho one\necho two\n"}), json!({})] {
        let edit = json!({"tool_name": "Edit", "tool_input": input, "tool_response": response});
        assert_eq!(told(&sandbox, &edit), "");
    }
}
