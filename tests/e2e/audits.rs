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
fn two_agents_with_one_job_conflict_in_whatever_words() {
    let sandbox = Sandbox::new("");
    for (name, task) in [("debugger", "Diagnoses a hung service."), ("bug-detective", "Investigates odd results.")] {
        sandbox.write(
            &format!("project/.claude/agents/{name}.md"),
            format!("---\nname: {name}\ndescription: {task}\n---\n"),
        );
    }
    let page = sandbox.run(&["agents"]);
    assert!(page.contains("bug-detective ↔ debugger one job in other words"), "{page}");
}

#[test]
fn a_model_is_a_warning_only_when_the_task_is_surely_at_the_other_end() {
    let sandbox = Sandbox::new("");
    let cases = [
        ("security-auditor", "haiku", "Runs a security audit and writes a threat model.", "warning"),
        ("formatter", "opus", "Formats the staged files and commits them.", "warning"),
        ("code-reviewer", "haiku", "Reviews a change for mistakes in its logic.", "info"),
    ];
    for (name, model, task, severity) in cases {
        let agent = format!("---\nname: {name}\ndescription: {task}\nmodel: {model}\n---\n");
        sandbox.write(&format!("project/.claude/agents/{name}.md"), agent);
        let audit = sandbox.json(&["agents", "--name", name]);
        let is_about_the_model = |flag: &str| flag.starts_with("model-too-");
        let note =
            rows(&audit["agents"][0]["flag_notes"]).find(|note| note["flag"].as_str().is_some_and(is_about_the_model));
        assert_eq!(note.map(|note| &note["severity"]), Some(&json!(severity)), "{name}");
    }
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
fn fix_skips_a_skill_that_does_not_load_and_says_what_effort_does() {
    let sandbox = Sandbox::new(FLEET);
    let flat = "---\nname: flat\ndescription: Formats the code.\n---\n";
    sandbox.write("project/.claude/skills/flat.md", flat);
    assert!(!sandbox.run(&["skills"]).contains("# .claude/skills/flat.md"));
    let said = sandbox.run(&["skills", "--fix", "--yes"]);
    for part in ["it doesn't load", "overrides the session's", "Added `effort` to 1 skill."] {
        assert!(said.contains(part), "{part} is not in {said}");
    }
    assert!(sandbox.run(&["skills", "--fix", "--yes", "--name", "flat"]).contains("no effort field to add"));
    assert_eq!(sandbox.read("project/.claude/skills/flat.md"), flat);
}

#[test]
fn the_users_own_files_come_before_those_of_plugins_and_of_the_organisation() {
    let sandbox = Sandbox::new(FLEET);
    sandbox.install_plugin("1", "Lints.");
    for name in ["first", "second"] {
        let agent = "---\ndescription: Translates subtitle files into Welsh.\n---\n";
        sandbox.write(&format!("home/.claude/plugins/cache/shop/kit/1/agents/{name}.md"), agent);
    }
    sandbox.write("managed/.claude/skills/policy/SKILL.md", "TODO");
    let assert_in_order = |page: String, parts: &[&str]| {
        let places: Vec<_> = parts.iter().map(|part| page.find(part)).collect();
        assert!(places[0].is_some() && places.is_sorted(), "{parts:?} in {page}");
    };
    let agents = ["code-reviewer ↔", "kit:first ↔", "\npull-reviewer 1", "\nkit:first "];
    assert_in_order(sandbox.run(&["agents"]), &agents);
    assert_in_order(sandbox.run(&["skills"]), &["\ntidy ", "\npolicy ", "# .claude/skills/tidy", "policy/SKILL.md, "]);
    let first_card = in_terminal(sandbox.ctxc(&["agents", "--review"])).exp_string("Agent 1 of 3").unwrap();
    assert!(first_card.contains("can't edit them (plugins' or managed): 2"), "{first_card}");
}

#[test]
fn both_audits_say_how_sure_they_are_in_each_language() {
    let sandbox = Sandbox::new(FLEET);
    for (language, effort, model) in [
        ("en", "inferred high, sure", "inferred sonnet, "),
        ("ko", "추정 high, 확실", "추정 sonnet, "),
        ("ja", "推定 high、確実", "推定 sonnet、"),
        ("zh", "推断为 high，确定", "推断为 sonnet，"),
    ] {
        let [skills, agents] = ["skills", "agents"].map(|audit| sandbox.run(&[audit, "--lang", language]));
        assert!(skills.contains(effort) && agents.contains(model), "{skills}{agents}");
        assert_eq!(agents.contains("Narrow the description"), language == "en");
    }
}

#[test]
fn the_review_checks_tool_names_and_takes_no_tool_away_unasked() {
    let sandbox = Sandbox::new(FLEET);
    let before = sandbox.read("project/.claude/agents/planner.md");
    let mut terminal = in_terminal(sandbox.ctxc(&["agents", "--review", "--name", "planner"]));
    reply(&mut terminal, "n = rewrite)", "y");
    reply(&mut terminal, "inherit)", "y");
    reply(&mut terminal, "set TOOL", "add Bash");
    assert!(reply(&mut terminal, "set TOOL", "set Read, websearch").contains("It has Bash already"));
    assert!(reply(&mut terminal, "set TOOL", "set Read, Teleport").contains("Did you mean"));
    reply(&mut terminal, "all the same?", "n");
    reply(&mut terminal, "set TOOL", "remove Write");
    reply(&mut terminal, "your editor)", "");
    terminal.exp_eof().unwrap();
    let expected = before.replace("Plans.\n", "Plans.\ndisallowedTools: Write\n");
    assert_eq!(sandbox.read("project/.claude/agents/planner.md"), expected);
}

#[test]
fn the_review_names_what_refers_to_an_agent_before_deleting_it() {
    let sandbox = Sandbox::new(FLEET);
    sandbox.write_all(
        "//- project/CLAUDE.md\nBuy a paper planner.\n\
        //- project/.claude/skills/ship/SKILL.md\n---\ncontext: fork\nagent: planner\n---\nShip.\n\
        //- project/.claude/settings.json\n{\"permissions\": {\"allow\": [\"Agent(planner)\"]}}",
    );
    let before_deleting = |name| {
        let mut terminal = in_terminal(sandbox.ctxc(&["agents", "--review", "--name", name]));
        reply(&mut terminal, "n = rewrite)", "stale");
        reply(&mut terminal, "is marked as stale", "no")
    };
    let warning = before_deleting("planner");
    assert!(warning.contains("ship/SKILL.md") && warning.contains("settings.json"), "{warning}");
    assert!(!warning.contains("CLAUDE.md"), "{warning}");
    assert!(!before_deleting("pull-reviewer").contains("pointing at nothing"));
}

#[test]
fn the_declared_effort_has_no_say_in_the_inferred_one() {
    let sandbox = Sandbox::new("");
    for level in ["low", "medium", "high"] {
        let skill =
            format!("---\ndescription: Runs a security audit of the login code.\neffort: {level}\n---\nText.\n");
        sandbox.write(&format!("project/.claude/skills/{level}/SKILL.md"), skill);
    }
    let audit = sandbox.json(&["skills"]);
    for skill in rows(&audit["skills"]) {
        let effort = &skill["effort"];
        assert_eq!((&effort["inferred"], &effort["evidence"][0]), (&json!("high"), &json!("security audit")));
        assert_eq!(effort["confidence"], audit["skills"][0]["effort"]["confidence"]);
    }
    assert_eq!(rows(&audit["skills"]).find(|skill| skill["name"] == "low").unwrap()["effort"]["mismatch"], true);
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
            && end.contains("edits applied: 6")
            && end.contains("conflicts resolved: 1"),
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

#[test]
fn fix_gives_no_frontmatter_to_a_skill_that_would_still_lack_a_description() {
    let sandbox =
        Sandbox::new("//- project/.claude/skills/tides/SKILL.md\n# Tides\n\nReview and debug the forecast.\n");
    let before = sandbox.tree("project");
    assert!(sandbox.run(&["skills", "--fix", "--yes"]).contains("`description` first"));
    assert_eq!(sandbox.tree("project"), before);
}

#[test]
fn a_suggestion_defeats_neither_the_audits_advice_nor_the_agents_job() {
    let agent = |name: &str, description: &str, prompt: &str| {
        format!("//- project/.claude/agents/{name}.md\n---\nname: {name}\ndescription: {description}\n---\n{prompt}\n")
    };
    let writes = "Use this agent to write and improve project documentation";
    let sandbox = Sandbox::new(
        &[
            agent(
                "docs-writer",
                &format!("{writes} and guides. {}", "<example>A page.</example> ".repeat(26)),
                "Write.",
            ),
            agent("documentation-writer", &format!("{writes}, tutorials and guides."), "Write."),
            agent("scout", "Use to research libraries.", "Cite your sources."),
            agent("planner", "Use to plan a change.", "Track it with TodoWrite, and call the Skill tool."),
            agent("checker", "Use to review a change.", "Invoke the /lint skill."),
            agent("clerk", "Use to look up tickets.", "Call mcp__jira__search."),
        ]
        .concat(),
    );
    let audit = sandbox.json(&["agents"]);
    let of = |name: &str, field: &str| {
        rows(&audit["agents"]).find(|agent| agent["name"] == name).unwrap()[field].to_string()
    };
    assert_eq!((rows(&audit["conflicts"]).count(), &*of("docs-writer", "suggested_description")), (1, "null"));
    assert!(of("scout", "suggested_tools").contains("WebFetch"));
    assert!(of("planner", "suggested_tools").ends_with(r#""Skill","TodoWrite"]"#));
    assert!(of("checker", "suggested_tools").contains("Skill"));
    assert_eq!(of("clerk", "suggested_tools"), "null");
}
