//! The audits, `skills --fix`, and the review in a real terminal.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use serde_json::json;

use crate::sandbox::{Sandbox, in_terminal, reply, rows, succeeded};

const FLEET: &str = "\
//- project/.claude/agents/planner.md
---
# Keep this comment.
name: planner
description: Plans.
---
Plan the work. If unsure, ask the user.
//- project/.claude/agents/code-reviewer.md
---
name: code-reviewer
description: Use for code review of pull requests with quality, security and performance checks.
model: haiku
tools: Read, Grep
---
You are a reviewer. Analyze the diff. Do not edit files. Return a table.
//- project/.claude/agents/old/AGENT.md
---
name: pull-reviewer
description: Use for reviewing pull requests: code quality checks, performance and security.
model: sonnet
tools: Read, Grep
effort: medium
---
You are a reviewer. Analyze the diff. Do not edit files. Return a table.
//- project/.claude/skills/tidy/SKILL.md
---
name: tidy
description: Format staged files. Use when committing.
---
1. Format the staged files.
2. Commit them.
//- project/.claude/skills/threats/SKILL.md
---
name: threats
description: Threat-model the whole architecture. Use when a security audit is due.
effort: low
---
TODO: write the steps
";

fn without_date(text: &str) -> String {
    text.lines().filter(|line| !line.starts_with("Date:")).collect::<Vec<_>>().join("\n")
}

#[test]
fn snapshots() {
    let sandbox = Sandbox::new(FLEET);
    let page = |arguments: &[&str]| without_date(&succeeded(sandbox.ctxc(arguments).env("HOME", &sandbox.root)));
    insta::assert_snapshot!("agents", page(&["agents"]));
    insta::assert_snapshot!("skills-markdown", page(&["skills", "--format", "markdown"]));
}

#[test]
fn one_name_or_another_folder_can_be_audited() {
    let sandbox = Sandbox::new(&format!(
        "{FLEET}//- examples/solo.md\n---\nname: solo\ndescription: Use when alone in a folder.\n---\nText.\n"
    ));
    let one = sandbox.json(&["agents", "--name", "code-reviewer"]);
    assert_eq!((rows(&one["agents"]).count(), &one["conflicts"][0]["b"]), (1, &json!("pull-reviewer")));
    let elsewhere = sandbox.json(&["agents", "--dir", "../examples"]);
    assert_eq!(rows(&elsewhere["agents"]).map(|agent| &agent["name"]).collect::<Vec<_>>(), ["solo"]);
}

#[test]
fn a_large_fleet_still_starts_with_what_matters() {
    let sandbox = Sandbox::new(FLEET);
    for index in 0..170 {
        sandbox.write(
            &format!("project/.claude/agents/a{index}.md"),
            format!("---\nname: a{index}\ndescription: Use when topic{index} comes up.\n---\nText."),
        );
    }
    let text = sandbox.run(&["agents"]);
    let first_screen: Vec<_> = text.lines().take(24).collect();
    assert!(text.lines().count() < 50 && first_screen.iter().any(|line| line.contains("waits-for-human")), "{text}");
}

#[test]
fn fix_adds_only_missing_effort_and_keeps_everything_else() {
    let sandbox = Sandbox::new(FLEET);
    let original = "\u{feff}---\r\ndescription: Reviews one file. # why\r\n---\r\nText";
    sandbox.write("project/shared/linked.md", original);
    fs::set_permissions(sandbox.path("project/shared/linked.md"), fs::Permissions::from_mode(0o640)).unwrap();
    fs::hard_link(sandbox.path("project/.claude/skills/tidy/SKILL.md"), sandbox.path("project/alias.md")).unwrap();
    sandbox.link("project/.claude/skills/linked/SKILL.md", "../../../shared/linked.md");
    sandbox.write("home/.claude/skills/mine/SKILL.md", original);
    let before = sandbox.tree("project");
    assert!(sandbox.run(&["skills", "--fix"]).contains("+ effort: low"));
    assert_eq!(sandbox.tree("project"), before);

    sandbox.run(&["skills", "--fix", "--yes"]);
    assert_eq!(sandbox.read("project/shared/linked.md"), original.replace("why\r\n", "why\r\neffort: medium\r\n"));
    assert!(sandbox.read("project/alias.md").contains("effort: low"));
    assert_eq!(sandbox.read("home/.claude/skills/mine/SKILL.md"), original);
    let modes =
        |tree: &std::collections::BTreeMap<_, (u32, String)>| tree.values().map(|(mode, _)| *mode).collect::<Vec<_>>();
    assert_eq!(modes(&sandbox.tree("project")), modes(&before));

    sandbox.run(&["undo", "--yes"]);
    assert_eq!(sandbox.tree("project"), before);
}

#[test]
fn the_review_edits_deletes_and_is_undone() {
    let sandbox = Sandbox::new(FLEET);
    let before = sandbox.tree("project");
    let mut command = sandbox.ctxc(&["agents", "--review"]);
    sandbox.write("editor.sh", r#"printf 'Return a table.\n' >> "$1""#);
    command.env("EDITOR", "sh ../editor.sh").env("NO_COLOR", "1");
    let mut terminal = in_terminal(command);

    assert!(reply(&mut terminal, "n = rewrite)", "n").contains("UNCONSTRAINED"));
    reply(&mut terminal, "New description:", "Use when: work needs a plan #1");
    assert!(reply(&mut terminal, "inherit)", "gpt").contains("Applied. Score:"));
    assert!(reply(&mut terminal, "inherit)", "sonnet").contains("not one of the answers"));
    assert!(reply(&mut terminal, "set TOOL", "a").contains("Suggested: Read, Grep, Glob"));
    reply(&mut terminal, "your editor)", "e");

    assert!(reply(&mut terminal, "n = rewrite)", "y").contains("overlaps with pull-reviewer"));
    reply(&mut terminal, "inherit)", "a");
    reply(&mut terminal, "set TOOL", "remove Grep");
    reply(&mut terminal, "your editor)", "");

    reply(&mut terminal, "n = rewrite)", "stale");
    reply(&mut terminal, "to delete it:", "yes, remove it");
    let end = terminal.exp_eof().unwrap();
    assert!(
        end.contains("What changed this session")
            && end.contains("6 edits applied")
            && end.contains("1 dispatch conflict resolved"),
        "{end}"
    );

    let planner = "---\n# Keep this comment.\nname: planner\ndescription: \"Use when: work needs a plan #1\"\nmodel: sonnet\ntools: Read, Grep, Glob\n---\n\
        Plan the work. If unsure, ask the user.\nReturn a table.\n";
    assert_eq!(sandbox.read("project/.claude/agents/planner.md"), planner);
    assert!(sandbox.read("project/.claude/agents/code-reviewer.md").contains("model: sonnet\ntools: Read\n"));
    assert!(!sandbox.path("project/.claude/agents/old/AGENT.md").exists());

    sandbox.run(&["undo", "--yes"]);
    assert_eq!(sandbox.tree("project"), before);
}

#[test]
fn the_review_deletes_nothing_on_a_mere_yes_and_refuses_a_file_changed_meanwhile() {
    let sandbox = Sandbox::new(FLEET);
    let mut terminal = in_terminal(sandbox.ctxc(&["agents", "--review", "--name", "planner"]));
    reply(&mut terminal, "n = rewrite)", "y");
    sandbox.write("project/.claude/agents/planner.md", "Edited elsewhere.");
    reply(&mut terminal, "inherit)", "opus");
    assert!(reply(&mut terminal, "set TOOL", "stale").contains("changed"));
    reply(&mut terminal, "to delete it:", "y");
    terminal.exp_eof().unwrap();
    assert_eq!(sandbox.read("project/.claude/agents/planner.md"), "Edited elsewhere.");
}

#[test]
fn an_interrupted_review_keeps_its_edits_and_can_be_undone() {
    let sandbox = Sandbox::new(FLEET);
    let before = sandbox.tree("project");
    let mut terminal = in_terminal(sandbox.ctxc(&["agents", "--review"]));
    reply(&mut terminal, "n = rewrite)", "y");
    reply(&mut terminal, "inherit)", "opus");
    terminal.exp_string("set TOOL").unwrap();
    // Not Ctrl-C, which a suite that is started in the background hands down as ignored.
    terminal.process_mut().exit().unwrap();
    assert!(sandbox.read("project/.claude/agents/planner.md").contains("model: opus"));
    sandbox.run(&["undo", "--yes"]);
    assert_eq!(sandbox.tree("project"), before);
}

#[test]
fn the_review_needs_a_terminal() {
    assert!(Sandbox::new(FLEET).error(&["agents", "--review"]).contains("needs a terminal; nothing was changed"));
}
