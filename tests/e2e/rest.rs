//! A daemon that has let go of its projects answers as it did before.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, fed, filler, rows, succeeded, wait_for};

/// A daemon that rests after 300 ms.
struct RestingDaemon {
    sandbox: Sandbox,
}

impl RestingDaemon {
    /// Returns once the daemon has loaded the project and come to rest.
    fn start(fixture: &str) -> Self {
        let daemon = Self { sandbox: Sandbox::new(fixture) };
        succeeded(daemon.sandbox.ctxc(&["status"]).env("CTXC_REST_AFTER", "300"));
        wait_for(|| daemon.rests() > 0);
        daemon
    }

    fn rests(&self) -> usize {
        self.sandbox.read("state/ctxcd.log").matches("at rest").count()
    }

    /// Does something that makes work for the daemon, and waits until the daemon has come to rest again.
    fn rest_after(&self, action: impl FnOnce(&Sandbox)) {
        let rests = self.rests();
        action(&self.sandbox);
        wait_for(|| self.rests() > rests);
    }
}

#[test]
fn answers_after_a_rest_are_fresh_and_parse_only_what_changed() {
    let skill = "//- project/.claude/skills/ship/SKILL.md\n---\ndescription: Ships the shop.\n---\nPush the tag.\n";
    let daemon = RestingDaemon::start(&format!("{skill}//- project/CLAUDE.md\n{}", filler(100)));
    let parsed = daemon.sandbox.daemon("files_parsed");
    daemon.rest_after(Sandbox::assert_fresh);
    assert_eq!(daemon.sandbox.daemon("files_parsed"), parsed);

    let tokens = daemon.sandbox.tokens();
    daemon.rest_after(|sandbox| {
        sandbox.write("project/CLAUDE.md", filler(150));
        sandbox.assert_fresh();
    });
    assert_eq!(daemon.sandbox.tokens(), tokens + 50);
    assert_eq!(daemon.sandbox.json(&["status", "--all"])["projects"][0]["always_tokens"], tokens + 50);
}

#[test]
fn a_change_after_a_rest_is_recorded_and_announced() {
    let daemon = RestingDaemon::start(&format!("//- project/CLAUDE.md\n{}", filler(100)));
    let sandbox = &daemon.sandbox;
    sandbox.write("project/CLAUDE.md", filler(22_000));
    wait_for(|| sandbox.read("state/ctxcd.log").contains("up to warning"));
    wait_for(|| sandbox.recorded_events() == 2);

    let history = sandbox.json(&["history"]);
    let edit = rows(&history["events"]).find(|event| event["cause"] == "edit").unwrap();
    assert_eq!(edit["always_delta"], 21_900);
    assert_eq!(edit["files"][0]["path"], json!(sandbox.path("project/CLAUDE.md")));
}

#[test]
fn a_hook_that_is_not_told_the_old_text_still_knows_it_after_a_rest() {
    let daemon = RestingDaemon::start("//- project/CLAUDE.md\n@docs/old.md\n");
    daemon.rest_after(|sandbox| sandbox.write("project/CLAUDE.md", "@docs/old.md\n@docs/new.md\n"));

    let sandbox = &daemon.sandbox;
    let file = sandbox.path("project/CLAUDE.md");
    let input = json!({ "cwd": sandbox.path("project"), "tool_name": "Edit", "tool_input": { "file_path": file } });
    let output = fed(sandbox.ctxc(&["hook"]).env("CLAUDE_PROJECT_DIR", sandbox.path("project")), &input.to_string());
    let answer: Value = serde_json::from_slice(&output.stdout).unwrap();
    let told = answer["hookSpecificOutput"]["additionalContext"].as_str().unwrap();
    assert!(told.contains("new.md") && !told.contains("old.md"), "{told}");
}

#[cfg(target_os = "linux")]
#[test]
fn the_tokenizer_ends_at_rest_and_comes_back_when_it_is_needed_or_was_killed() {
    use rustix::process::{Pid, Signal, kill_process};

    let sandbox = Sandbox::new(&format!("//- project/CLAUDE.md\n{}", filler(100)));
    let tokens = sandbox.tokens();
    let [child] = children(&sandbox)[..] else { panic!("one child counts the tokens") };
    kill_process(Pid::from_raw(child).unwrap(), Signal::KILL).unwrap();
    sandbox.write("project/CLAUDE.md", filler(150));
    assert_eq!(sandbox.tokens(), tokens + 50);
    assert!(matches!(children(&sandbox)[..], [next] if next != child));

    let resting = RestingDaemon::start(&format!("//- project/CLAUDE.md\n{}", filler(100)));
    wait_for(|| children(&resting.sandbox).is_empty());
}

/// The ids of the daemon's child processes.
#[cfg(target_os = "linux")]
fn children(sandbox: &Sandbox) -> Vec<i32> {
    let daemon = sandbox.daemon("pid").to_string();
    let listed = std::process::Command::new("pgrep").args(["-P", &daemon]).output().unwrap();
    String::from_utf8(listed.stdout).unwrap().lines().map(|id| id.parse().unwrap()).collect()
}
