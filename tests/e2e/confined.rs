//! ctxc in Claude Code's Bash sandbox, made here of the same parts: bubblewrap, and a filter that refuses sockets.
#![cfg(target_os = "linux")]

use std::process::{Command, Output};

use serde_json::Value;

use crate::sandbox::{CTXC, SMALL, Sandbox, lacks, lacks_namespaces, rows, succeeded};
use crate::transcript::Transcript;

/// Absent configuration, on which the sandbox mounts `/dev/null`.
const PLACEHOLDERS: [&str; 8] = [
    ".mcp.json",
    ".gitmodules",
    ".claude/settings.json",
    ".claude/settings.local.json",
    ".claude/skills",
    ".claude/agents",
    ".claude/commands",
    ".claude/workflows",
];
const RULE: &str = "---\nglobs: src/**\n---\nTabs.\n";

fn cannot_confine() -> bool {
    lacks("bwrap") || lacks("strace") || lacks("git") || lacks_namespaces()
}

fn project() -> Sandbox {
    Sandbox::new(&format!("{SMALL}//- project/.claude/rules/a.md\n{RULE}"))
}

/// Everything but the project is read-only.
fn confined(sandbox: &Sandbox, arguments: &[&str]) -> Command {
    let project = sandbox.path("project");
    let mut command = sandbox.program("bwrap");
    command.args(["--ro-bind", "/", "/", "--dev", "/dev", "--bind"]).args([&project, &project]);
    for name in PLACEHOLDERS {
        command.args(["--ro-bind", "/dev/null"]).arg(project.join(name));
    }
    command.args(["--setenv", "SANDBOX_RUNTIME", "1"]);
    command.args(without_sockets()).args(arguments);
    command
}

fn without_sockets() -> [&'static str; 8] {
    ["strace", "-f", "-o/dev/null", "-e", "trace=socket", "-e", "inject=socket:error=EPERM", CTXC]
}

#[test]
fn a_query_gives_the_daemons_answer_without_a_word() {
    if cannot_confine() {
        return;
    }
    let sandbox = project();
    sandbox.commit();
    let session = Transcript::new(&sandbox, "a").opening(&[], &[]).reply().save(&sandbox);
    sandbox.run(&["usage"]);
    sandbox.remove(&session.file());
    let commands: [&[&str]; 5] = [&["status"], &["report"], &["usage"], &["context"], &["check", "--base", "HEAD"]];
    let outside = commands.map(|arguments| sandbox.json(arguments));
    assert_eq!(outside[2]["sessions"], 1);
    let daemon = sandbox.daemon("pid");

    for (arguments, outside) in commands.into_iter().zip(outside) {
        let inside = succeeded(confined(&sandbox, arguments).arg("--json"));
        assert_eq!(serde_json::from_str::<Value>(&inside).unwrap(), outside, "{arguments:?}");
    }
    let doctor: Value = serde_json::from_str(&succeeded(&mut confined(&sandbox, &["doctor", "--json"]))).unwrap();
    assert!(rows(&doctor["checks"]).all(|check| check["outcome"] == "pass" || check["outcome"] == "na"), "{doctor}");
    assert_eq!(sandbox.daemon("pid"), daemon);
}

#[test]
fn an_edit_and_its_undoing_are_refused_with_the_setting_that_allows_them() {
    if cannot_confine() {
        return;
    }
    let sandbox = project();
    let assert_refused = |arguments: &[&str]| {
        let before = sandbox.read("project/.claude/rules/a.md");
        let Output { status, stderr, .. } = confined(&sandbox, arguments).output().unwrap();
        let error = String::from_utf8(stderr).unwrap();
        assert!(status.code() == Some(2) && error.contains(r#""excludedCommands": ["ctxc *"]"#), "{error}");
        assert_eq!(sandbox.read("project/.claude/rules/a.md"), before);
    };
    assert_refused(&["optimize", "--yes"]);
    assert_refused(&["daemon", "stop"]);
    sandbox.run(&["optimize", "--yes"]);
    assert_refused(&["undo", "--yes"]);
}

#[test]
fn a_client_that_may_open_no_socket_leaves_the_daemon_in_place() {
    if lacks("strace") {
        return;
    }
    let sandbox = project();
    let status = sandbox.run(&["status"]);
    let daemon = sandbox.daemon("pid");
    let [strace, arguments @ ..] = without_sockets();
    assert_eq!(succeeded(sandbox.program(strace).args(arguments).arg("status")), status);
    // Nor does a daemon that is started there take the lock away.
    let daemon_program = CTXC.to_owned() + "d";
    succeeded(sandbox.program(strace).args(&arguments[..6]).args([&daemon_program, "serve", "--detach"]));
    assert_eq!(sandbox.daemon("pid"), daemon);
}

#[test]
fn the_empty_files_that_a_command_leaves_for_a_while_are_no_change() {
    let sandbox = project();
    let before = [sandbox.json(&["context"]), sandbox.json(&["history"])];
    for name in PLACEHOLDERS {
        sandbox.write(&format!("project/{name}"), "");
    }
    assert_eq!([sandbox.json(&["context"]), sandbox.json(&["history"])], before);
}
