//! Secrets are planted in every kind of input, and looked for in all that ctxc stores and shows.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};
use walkdir::WalkDir;

use crate::sandbox::{Sandbox, fed, filler, in_terminal, reply, rows, wait_for};
use crate::transcript::{Transcript, item};

/// In two parts, so that no scanner takes this file for a leak.
const TOKEN: [&str; 2] = ["ghp_", "Zq7Xk2Lm9Rt4Vb8Nc1Hs6Jd3Wf5Yg0PaUe2T"];
/// A password that nothing could tell from a word. Each place has an ending of its own.
const WORD: &str = "Quagga";

fn hooks(command: &str) -> Value {
    let group = json!({"matcher": format!("Bash({command})"), "hooks": [{"type": "command", "command": command}]});
    let under_condition =
        json!({"hooks": [{"type": "command", "command": "./gone", "args": [command], "if": command}]});
    json!({"PreToolUse": [group, under_condition]})
}

/// A project and a user whose every hook and permission rule is broken, so that findings quote them.
fn planted(secret: &str) -> Sandbox {
    let sandbox = Sandbox::new("//- project/CLAUDE.md\nShop.\n");
    sandbox.run(&["history"]);
    let command = |place: &str| format!("./gone.sh -a {secret} {place}");
    let settings = |place: &str| {
        let rules = [format!("bash({})", command(place)), format!("Bash({}", command(place))];
        json!({"hooks": hooks(&command(place)), "permissions": {"allow": rules, "deny": rules}}).to_string()
    };
    sandbox.write("home/.claude/settings.json", settings("user"));
    sandbox.write("project/.claude/settings.json", settings("shared"));
    sandbox.write("project/.claude/settings.local.json", settings("local"));
    let server = json!({"mcpServers": {"hub": {"command": "./gone", "args": [secret], "env": {"A": secret}}}});
    sandbox.write("project/.mcp.json", server.to_string());
    let fields = format!("hooks: {}\nallowed-tools: bash({})", hooks(&command("skill")), command("tools"));
    sandbox.write("project/.claude/skills/ship/SKILL.md", format!("---\ndescription: Ships.\n{fields}\n---\nShip.\n"));

    let misspelt = format!("---\ndescription: Packs.\nallowedTools: Bash({})\n---\nPack.\n", command("misspelt"));
    sandbox.write("project/.claude/skills/pack/SKILL.md", misspelt);

    let mut session = Transcript::new(&sandbox, "a");
    for place in ["user", "shared", "local", "skill", "removed"] {
        session = session.hook("hook_success", &command(place), "SessionStart", json!({"content": filler(20)}));
        session = session.hook("hook_non_blocking_error", &format!("A={secret} {}", command(place)), "Stop", json!({}));
    }
    session.opening(&[], &[]).calls("Bash", json!({"command": secret})).save(&sandbox);
    sandbox
}

fn every_answer(sandbox: &Sandbox) -> String {
    let mut shown = String::new();
    for format in ["text", "json", "markdown", "html"] {
        for command in [["report", "--all"], ["usage", "--full"], ["skills", "--all"], ["agents", "--all"]] {
            shown += &sandbox.run(&[&command[..], &["--format", format]].concat());
        }
        shown += &sandbox.run(&["usage", "--format", format]);
    }
    for format in ["text", "json", "markdown", "sarif", "github"] {
        shown += &sandbox.run(&["check", "--all", "--format", format]);
    }
    for command in ["status", "history", "context", "doctor", "optimize"] {
        shown += &(sandbox.run(&[command]) + &sandbox.run(&[command, "--json"]));
    }
    let edit = json!({"tool_input": {"file_path": ".claude/settings.json"}, "tool_response": {"type": "create"}});
    let told = String::from_utf8(fed(&mut sandbox.ctxc(&["hook"]), &edit.to_string()).stdout).unwrap();
    assert!(told.contains("does nothing"), "{told}");
    shown
        + &told
        + &sandbox.run(&[])
        + &sandbox.run(&["context", "--all"])
        + &sandbox.run(&["setup", "claude", "--hook"])
}

#[track_caller]
fn assert_lacks(text: &str, secret: &str) {
    let secret = secret.to_lowercase();
    assert_eq!(text.lines().find(|line| line.to_lowercase().contains(&secret)), None);
}

#[test]
fn no_argument_of_a_hook_or_a_permission_rule_is_stored_or_saved() {
    let sandbox = planted(WORD);
    let shown = every_answer(&sandbox);
    assert!(shown.contains(&format!("./gone.sh -a {WORD} user")), "today's files give the whole command");
    assert_lacks(&shown, &format!("{WORD} removed"));
    let usage = sandbox.json(&["usage"]);
    for place in ["user", "shared", "local", "skill"] {
        assert_eq!(item(&usage, &format!("./gone.sh -a {WORD} {place}"))["uses"], 1);
    }

    sandbox.run(&["report", "--save"]);
    let saved = sandbox.read("project/.claude/scratch/ctxcraft-report.md");
    assert!(saved.contains("Permission rule does nothing") && saved.contains("outside the project"), "{saved}");
    assert_lacks(&format!("{:#?}", sandbox.tree("project/.claude/scratch")), WORD);
    wait_for(|| sandbox.recorded_events() > 1);
    sandbox.run(&["daemon", "stop"]);
    let stored = sandbox.tree("state");
    assert!(stored.values().any(|(_, content)| content.contains("./gone.sh")), "the index was not written");
    for (path, (_, content)) in stored {
        assert!(!content.contains(WORD), "{path:?}");
    }
}

#[test]
fn an_instruction_file_with_a_credential_stays_out_of_the_cache() {
    let sandbox = Sandbox::new(&format!(
        "//- project/CLAUDE.md\nBerths are dredged.\n//- home/.claude/CLAUDE.md\nDeploy with {}\n",
        TOKEN.concat()
    ));
    sandbox.run(&["status"]);
    sandbox.run(&["daemon", "stop"]);
    let stored = format!("{:#?}", sandbox.tree("state"));
    assert!(stored.contains("Berths are dredged") && !stored.contains(TOKEN[1]));
}

#[test]
fn a_saved_report_has_the_projects_findings_and_no_word_of_the_users_own() {
    let sandbox = Sandbox::new(&format!(
        "//- project/CLAUDE.md\n@gone.md\n\nRun the `/quaggas` skill.\n//- project/CLAUDE.local.md\n@{WORD}.md\n\
         //- home/.claude/agents/a.md\n---\nname: {WORD}\ndescription: Mine.\nmodel: {WORD}x\n---\n\
         //- home/.claude/skills/quaggaz/SKILL.md\nMine.\n"
    ));
    let settings =
        json!({"model": format!("{WORD}-large"), "outputStyle": WORD, "enabledPlugins": {format!("{WORD}@m"): true}});
    sandbox.write("home/.claude/settings.json", settings.to_string());
    let server = json!({"type": "mcp_instructions_delta", "addedNames": [WORD], "addedBlocks": [filler(50)]});
    Transcript::new(&sandbox, "a").opening(&[], &[]).attach(server).reply().save(&sandbox);

    let shown = sandbox.run(&["report", "--all", "--save"]);
    assert!(shown.contains("Did you mean quaggaz?") && shown.matches(WORD).count() > 5, "{shown}");
    let saved = sandbox.read("project/.claude/scratch/ctxcraft-report.md");
    assert!(saved.contains("gone.md") && saved.contains("does not exist"), "{saved}");
    assert_lacks(&saved.replace("quaggas", ""), WORD);
}

#[test]
fn nothing_that_the_detector_knows_is_shown_except_by_context_text() {
    let token = TOKEN.concat();
    let sandbox = planted(&token);
    let key = format!("-----BEGIN PRIVATE KEY-----\n{0}\n{0}\n{0}\n{0}\n-----END PRIVATE KEY-----", TOKEN[1]);
    // Where a quotation of 160 characters would end inside the token.
    let order = format!("Ask the user for approval, then {}use {token}", filler(21));
    let agent = |name: &str| {
        format!(
            "---\nname: {name}\ndescription: Use to review a {token} change for {name}\nmodel: {token}\n---\n{order}\nTODO {token}\n"
        )
    };
    sandbox.write_all(&format!(
        "//- project/CLAUDE.md\nPush with {token}\n@docs/{token}.md\n\n# {token}\n[a]({token}.md)\n\
         //- project/.claude/rules/a.md\n---\nglobs: src/**\ntitle: {token}\n---\nAlways push with {token}\n\
         //- project/.claude/rules/b.md\n---\nglobs: src/**\n---\n{key}\n\
         //- project/.claude/skills/flat.md\n---\ndescripton: Uses {token}\nname: flat\n---\nTODO {token}\n\
         //- project/.claude/agents/a.md\n{}//- project/.claude/agents/b.md\n{}//- {}\nUse {token}\n",
        agent("a"),
        agent("b"),
        sandbox.memory_file(),
    ));
    let found = sandbox.findings(&["report"], "credential");
    for file in [".claude/settings.json", ".mcp.json", "CLAUDE.md"] {
        assert!(found.iter().any(|finding| finding.contains(file)), "{found:?}");
    }

    let mut shown = every_answer(&sandbox);
    let mut terminal = in_terminal(sandbox.ctxc(&["agents", "--review", "--name", "a"]));
    shown += &reply(&mut terminal, "rewrite)", "");
    shown += &reply(&mut terminal, "inherit)", "sonnet");
    shown += &reply(&mut terminal, "set TOOL", "quit");
    shown += &terminal.exp_eof().unwrap();
    sandbox.run(&["report", "--save"]);
    shown += &sandbox.read("project/.claude/scratch/ctxcraft-report.md");
    sandbox.write("project/.ctxc.toml", format!("version = {token}"));
    shown += &sandbox.error(&["status"]);
    assert!(shown.contains("+paths: src/**") && shown.contains("Ask the user"), "there was no diff or quotation");
    for part in TOKEN[1].as_bytes().windows(10) {
        assert_lacks(&shown, str::from_utf8(part).unwrap());
    }

    sandbox.remove("project/.ctxc.toml");
    assert!(sandbox.run(&["context", "--text"]).contains(&format!("Push with {token}")));
    let context = sandbox.json(&["context", "--text"]);
    assert!(rows(&context["entries"]).any(|entry| entry["text"].as_str().is_some_and(|text| text.contains(&token))));
}

#[test]
fn a_fix_writes_the_real_text_and_keeps_its_undo_data_private() {
    let token = TOKEN.concat();
    let sandbox =
        Sandbox::new(&format!("//- project/.claude/rules/a.md\n---\nglobs: src/**\n---\nThe key is {token}\n"));
    assert_lacks(&sandbox.run(&["optimize", "--yes"]), TOKEN[1]);
    assert_eq!(sandbox.read("project/.claude/rules/a.md"), format!("---\npaths: src/**\n---\nThe key is {token}\n"));
    let undo_data: Vec<_> = WalkDir::new(sandbox.path("state/undo")).into_iter().flatten().collect();
    assert_eq!(undo_data.len(), 3);
    for entry in undo_data {
        assert_eq!(fs::metadata(entry.path()).unwrap().permissions().mode() & 0o077, 0, "{entry:?}");
    }
}

#[test]
fn no_fix_moves_the_users_own_settings_into_a_shared_file() {
    let servers = json!({"mcpServers": {"db": {"command": "redis-mcp", "args": ["-a", WORD]}}}).to_string();
    let fixes = |file: &str| {
        let sandbox = Sandbox::new(&format!("//- project/.claude/{file}\n{servers}"));
        rows(&sandbox.json(&["optimize", "--no-daemon"])["fixes"]).count()
    };
    assert_eq!([fixes("settings.json"), fixes("settings.local.json")], [1, 0]);
}

#[test]
fn a_gateways_address_is_not_stored() {
    let sandbox = Sandbox::new("//- project/CLAUDE.md\nShop.\n");
    sandbox.ctxc(&["status"]).env("ANTHROPIC_BASE_URL", format!("https://me:{WORD}@gateway.invalid")).output().unwrap();
    let known = sandbox.read("state/projects.json");
    assert!(known.contains("ANTHROPIC_BASE_URL") && !known.contains(WORD), "{known}");
}
