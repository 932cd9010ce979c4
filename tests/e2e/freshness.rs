//! An answer straight after a change equals a cold run, and costs no more parsing than it must.

use std::fs;

use crate::sandbox::{SMALL, Sandbox, filler, rows, succeeded, wait_for};

const PROJECT: &str = "\
//- project/CLAUDE.md
# Shop
@docs/later.md
//- project/.claude/rules/style.md
Always use tabs.
//- project/shared/linked.md
Linked rule.
//- project/.claude/skills/ship/SKILL.md
---
description: Ships a release. Use when asked to.
---
Steps.
//- project/.claude/agents/logs.md
---
name: logs
description: Use when a log needs a summary.
---
You summarise logs.
";

#[test]
fn every_kind_of_change_is_seen_at_once() {
    let sandbox = Sandbox::new(PROJECT);
    sandbox.link("project/.claude/rules/linked.md", "../../shared/linked.md");
    let changes: &[(&str, &dyn Fn())] = &[
        ("write", &|| sandbox.write("project/.claude/rules/style.md", filler(20))),
        ("rename-save", &|| {
            sandbox.write("project/.claude/rules/style.tmp", filler(40));
            sandbox.rename("project/.claude/rules/style.tmp", "project/.claude/rules/style.md");
        }),
        ("new folder", &|| sandbox.write("project/.claude/rules/a/b/c.md", filler(10))),
        ("edit in the new folder", &|| sandbox.write("project/.claude/rules/a/b/c.md", filler(30))),
        ("folder replaced", &|| {
            sandbox.rename("project/.claude/rules/a", "moved-away");
            sandbox.write("project/.claude/rules/a/b/c.md", filler(50));
        }),
        ("edit in the replacement", &|| sandbox.write("project/.claude/rules/a/b/c.md", filler(70))),
        ("link target", &|| sandbox.write("project/shared/linked.md", filler(25))),
        ("new import", &|| sandbox.write("project/docs/later.md", filler(15))),
        ("memory before its folder", &|| sandbox.write(&sandbox.memory_file(), filler(12))),
        ("user file", &|| sandbox.write("home/.claude/CLAUDE.md", filler(9))),
        ("managed file", &|| sandbox.write("managed/CLAUDE.md", filler(8))),
        ("ancestor", &|| sandbox.write("CLAUDE.md", filler(7))),
        ("settings", &|| sandbox.write("project/.claude/settings.json", r#"{"claudeMdExcludes": ["**/style.md"]}"#)),
        ("delete", &|| sandbox.remove("project/.claude/agents/logs.md")),
        ("delete a folder", &|| sandbox.remove("project/.claude/skills")),
    ];
    for (name, change) in changes {
        let before = sandbox.tokens();
        sandbox.wait_until_watched();
        change();
        sandbox.assert_fresh();
        assert_ne!(sandbox.tokens(), before, "{name}");
    }
}

#[test]
fn writes_of_the_same_size_in_quick_succession_are_told_apart() {
    let sandbox = Sandbox::new(SMALL);
    for round in 0..40 {
        let text = format!("round {round:02}");
        sandbox.write("project/CLAUDE.md", &text);
        assert_eq!(sandbox.json(&["context", "--text"])["entries"][0]["text"], text);
    }
}

#[test]
fn an_edit_through_a_hard_link_is_seen() {
    let sandbox = Sandbox::new(SMALL);
    fs::hard_link(sandbox.path("project/CLAUDE.md"), sandbox.path("home/alias")).unwrap();
    sandbox.wait_until_watched();
    sandbox.write("home/alias", filler(99));
    sandbox.assert_fresh();
}

#[test]
fn status_sees_a_write_through_a_new_hard_link_beside_another_edit() {
    let sandbox = Sandbox::new(PROJECT);
    sandbox.wait_until_watched();
    fs::hard_link(sandbox.path("project/.claude/rules/style.md"), sandbox.path("home/alias")).unwrap();
    sandbox.write("home/alias", filler(99));
    sandbox.write("project/CLAUDE.md", "Edited.");
    assert_eq!(sandbox.json(&["status"]), sandbox.json(&["status", "--no-daemon"]));
}

#[cfg(target_os = "linux")]
#[test]
fn the_prompt_sees_a_mount_and_the_edits_under_it() {
    if crate::sandbox::lacks_namespaces() {
        return;
    }
    let sandbox = Sandbox::new(&format!("{PROJECT}//- outside.md\nOutside.\n"));
    let script = r#"
        watched() { for _ in $(seq 100); do ctxc doctor | grep -q 'pass *watches' && return; done; false; }
        trap 'ctxc daemon stop > /dev/null' EXIT
        both() { echo "$(ctxc prompt --deadline=60000 --no-color --format={always_tokens}) $(ctxc status --json --no-daemon | grep always_tokens | tr -dc 0-9)"; }
        watched; mount -t tmpfs none .claude/rules; both
        watched; seq 100 > .claude/rules/new.md; both
        watched; mount --bind ../outside.md CLAUDE.md; both
        ctxc doctor > /dev/null; seq 200 >> ../outside.md; both"#;
    let said = succeeded(sandbox.program("unshare").args(["--mount", "sh", "-ec", script]));
    let pairs: std::collections::BTreeSet<_> = said.lines().map(|line| line.split_once(' ').unwrap()).collect();
    assert!(pairs.len() == 4 && pairs.iter().all(|(prompt, truth)| prompt == truth), "{said}");
}

#[test]
fn the_prompt_shows_whatever_status_does() {
    for path in ["CLAUDE.md", ".claude/rules/a.md", "memory"] {
        let sandbox = Sandbox::new("");
        sandbox.write(&path.replace("memory", &sandbox.memory_file()), "Text.");
        assert_eq!(sandbox.json(&["status"])["configured"], true, "{path}");
        sandbox.assert_fresh();
    }
}

#[test]
fn one_edit_is_one_parse_a_touch_is_none_and_an_audit_reads_its_files_once() {
    let sandbox = Sandbox::new(PROJECT);
    sandbox.run(&["status"]);
    assert_eq!(sandbox.daemon("files_parsed"), 4);

    sandbox.write("project/CLAUDE.md", sandbox.read("project/CLAUDE.md"));
    for command in ["status", "report"] {
        sandbox.run(&[command]);
    }
    assert_eq!(sandbox.daemon("files_parsed"), 4);

    for command in ["skills", "agents", "skills", "agents"] {
        sandbox.run(&[command]);
    }
    assert_eq!(sandbox.daemon("files_parsed"), 6);

    sandbox.write("project/.claude/rules/style.md", "Never use tabs.");
    sandbox.run(&["status"]);
    assert_eq!(sandbox.daemon("files_parsed"), 7);
}

#[test]
fn a_restart_parses_only_what_changed_while_it_was_down() {
    let sandbox = Sandbox::new(PROJECT);
    sandbox.run(&["status"]);
    sandbox.run(&["daemon", "restart"]);
    sandbox.assert_fresh();
    assert_eq!(sandbox.daemon("files_parsed"), 0);

    sandbox.run(&["daemon", "stop"]);
    sandbox.write("project/.claude/rules/style.md", "Never use tabs.");
    sandbox.run(&["daemon", "start"]);
    wait_for(|| sandbox.daemon("files_parsed") > 0);
    sandbox.assert_fresh();
    assert_eq!(sandbox.daemon("files_parsed"), 1);
}

#[test]
fn one_daemon_serves_many_projects_and_profiles() {
    let sandbox = Sandbox::new(&format!("{SMALL}//- other/CLAUDE.md\nOther.\n//- profile/CLAUDE.md\n{}", filler(50)));
    let plain = sandbox.tokens();
    let with_profile = succeeded(
        sandbox
            .ctxc(&["prompt", "--deadline=60000", "--no-color", "--format={always_tokens}"])
            .env("CLAUDE_CONFIG_DIR", sandbox.path("profile")),
    );
    assert!(with_profile.trim().parse::<u64>().unwrap() >= plain + 50);
    assert_eq!(sandbox.tokens(), plain);

    sandbox.run(&["status", "../other"]);
    let all = sandbox.json(&["status", "--all"]);
    let projects: Vec<_> =
        rows(&all["projects"]).map(|row| sandbox.portable(row["project"].as_str().unwrap())).collect();
    assert_eq!(projects, ["/other", "/project"]);
}

#[test]
fn the_project_is_found_upward_but_a_given_path_is_exact() {
    let sandbox = Sandbox::new(&format!(
        "{SMALL}//- project/src/deep/main.rs\n//- home/.claude/CLAUDE.md\nMine.\n//- home/notes/a.txt\n"
    ));
    let from = |dir: &str, arguments: &[&str]| {
        sandbox.portable(&succeeded(sandbox.ctxc(arguments).current_dir(sandbox.path(dir))))
    };
    assert!(from("project/src/deep", &["status", "--json"]).contains(r#""project": "/project","#));
    assert!(from("project", &["status", "--json", "src"]).contains(r#""project": "/project/src","#));
    assert!(from("home/notes", &["status"]).starts_with("~/notes has no Claude Code configuration."));
}

#[test]
fn no_daemon_stores_nothing() {
    let sandbox = Sandbox::new(PROJECT);
    let before = sandbox.tree("");
    for command in ["status", "context", "report", "skills", "agents", "history", "optimize", "check"] {
        sandbox.run(&[command, "--no-daemon"]);
    }
    assert_eq!(sandbox.tree(""), before);
}
