//! What works draws no alarm, and its broken twin still does.

use serde_json::{Value, json};

use crate::sandbox::{SMALL, Sandbox, lacks, rows, succeeded};

/// The rules of the findings above Info.
fn alarms(answer: &Value) -> Vec<&str> {
    rows(&answer["findings"]).filter(|it| it["severity"] != "info").map(|it| it["rule"].as_str().unwrap()).collect()
}

/// In the work tree, as the gate sees that, and in a fresh clone.
#[track_caller]
fn assert_quiet_everywhere(sandbox: &Sandbox) {
    sandbox.commit();
    sandbox.git(&["clone", "-q", ".", "../clone"]);
    for arguments in [&["report", "--no-daemon"][..], &["check"], &["check", "--staged"], &["check", "../clone"]] {
        assert_eq!(alarms(&sandbox.json(arguments)), [""; 0], "{arguments:?}");
    }
}

#[test]
fn a_personal_import_that_git_ignores() {
    if lacks("git") {
        return;
    }
    let sandbox = Sandbox::new(
        "//- project/CLAUDE.md\n@me.mine.md\n//- project/.gitignore\n*.mine.md\n//- project/me.mine.md\nMe.",
    );
    assert_quiet_everywhere(&sandbox);
    assert_eq!(alarms(&sandbox.json(&["report", "../clone", "--no-daemon"])), [""; 0]);

    let all_ignored = Sandbox::new("//- project/.claude/CLAUDE.md\n@gone.md\n//- project/.gitignore\n.claude/\n");
    assert_eq!(alarms(&all_ignored.json(&["report", "--no-daemon"])), ["import-missing"]);
}

#[test]
fn a_skill_that_an_installer_puts_where_git_ignores_it() {
    if lacks("git") {
        return;
    }
    let skill = "---\nname: x\ndescription: Use to ship a release.\n---\nShip.\n";
    let sandbox = Sandbox::new(&format!(
        "//- project/CLAUDE.md\nRun the `/copied` skill, then the `/linked` skill.\n\
         //- project/.gitignore\n.claude/skills/copied/\n.agents/\n\
         //- project/.claude/skills/copied/SKILL.md\n{skill}//- project/.agents/skills/linked/SKILL.md\n{skill}"
    ));
    sandbox.link("project/.claude/skills/linked", "../../.agents/skills/linked");
    assert_quiet_everywhere(&sandbox);

    sandbox.write("project/CLAUDE.md", "Run the `/ghost` skill.\n");
    assert_eq!(alarms(&sandbox.json(&["check"])), ["cross-references"]);
}

#[test]
fn a_skill_of_a_plugin_that_the_settings_enable() {
    let sandbox = Sandbox::new(
        "//- project/.claude/settings.json\n{\"enabledPlugins\": {\"chores@acme\": true}}\n\
         //- project/CLAUDE.md\nUse the `/chores:track` skill, or the `/triage` skill.\n",
    );
    let gate = sandbox.json(&["check"]);
    assert_eq!(alarms(&gate), [""; 0]);
    assert!(rows(&gate["findings"]).any(|it| it["message"].as_str().unwrap().starts_with("triage is no skill")));

    sandbox.write("project/CLAUDE.md", "Use the `/other:track` skill.\n");
    assert_eq!(alarms(&sandbox.json(&["check"])), ["cross-references"]);
}

#[test]
fn a_skill_that_a_change_deletes_is_not_taken_for_a_plugins_unless_it_enables_one() {
    if lacks("git") {
        return;
    }
    let sandbox = Sandbox::new(
        "//- project/.claude/settings.json\n{\"enabledPlugins\": {\"lsp@acme\": true}}\n\
         //- project/CLAUDE.md\nUse the `/deploy` skill.\n//- project/.claude/skills/deploy/SKILL.md\nShip.\n",
    );
    sandbox.commit();
    std::fs::remove_dir_all(sandbox.path("project/.claude/skills")).unwrap();
    assert_eq!(alarms(&sandbox.json(&["check", "--base", "HEAD"])), ["cross-references"]);
    sandbox.write("project/.claude/settings.json", r#"{"enabledPlugins": {"lsp@acme": true, "ops@acme": true}}"#);
    assert_eq!(alarms(&sandbox.json(&["check", "--base", "HEAD"])), [""; 0]);
}

#[test]
fn a_lead_agent_of_a_plugin_that_the_settings_enable() {
    let settings = json!({"enabledPlugins": {"chores@acme": true}, "agent": "chores:boss"});
    let sandbox = Sandbox::new(&format!("//- project/.claude/settings.json\n{settings}"));
    assert!(!alarms(&sandbox.json(&["report"])).contains(&"setting-unmatched"));
    sandbox.write("project/.claude/settings.json", r#"{"agent": "chores:boss"}"#);
    assert_eq!(alarms(&sandbox.json(&["report"])), ["setting-unmatched"]);
}

#[test]
fn a_slash_command_that_the_products_source_defines() {
    let definitions = [
        ("src/chat.ts", "bot.command({ name: \"tides\" });"),
        ("app/handlers.py", "if text.startswith('/tides '):"),
        ("lib/commands/tides.rb", "class Tides; end"),
        ("slack/manifest.yml", "slash_commands:\n  - command: /tides\n"),
    ];
    for (path, source) in definitions {
        let sandbox =
            Sandbox::new(&format!("//- project/CLAUDE.md\nRun `/tides` to try it.\n//- project/{path}\n{source}"));
        assert_eq!(alarms(&sandbox.json(&["report"])), [""; 0], "{path}");
        sandbox.remove(&format!("project/{path}"));
        sandbox.write("project/src/other.ts", "const table = \"tides\"; app.get(\"/tides\", show);");
        assert_eq!(alarms(&sandbox.json(&["report"])), ["cross-references"], "{path}");
    }
}

#[test]
fn a_slash_command_that_may_lie_past_the_search_of_the_source_is_noted_with_the_limit() {
    let many_files: fn(usize) -> String = |number| format!("project/src/{number}.ts");
    let many_folders: fn(usize) -> String = |number| format!("project/docs/{number}/a.md");
    for path in [many_files, many_folders] {
        let sandbox = Sandbox::new(
            "//- project/CLAUDE.md\nRun `/tides` to try it.\n//- project/src/x/y/chat.ts\nif (text === '/tides') {}",
        );
        for number in 0..200 {
            sandbox.write(&path(number), "");
        }
        let report = sandbox.json(&["report"]);
        assert_eq!(alarms(&report), [""; 0]);
        let mut messages = rows(&report["findings"]).map(|it| it["message"].as_str().unwrap());
        assert!(messages.any(|it| it.starts_with("/tides") && it.contains("200 source files")), "{report}");

        sandbox.write("project/CLAUDE.md", "Run the `/tides` skill.\n");
        assert_eq!(alarms(&sandbox.json(&["report"])), ["cross-references"]);
    }
}

#[test]
fn a_model_of_a_gateway_or_of_foundry() {
    let sandbox =
        Sandbox::new("//- project/.claude/agents/a.md\n---\nname: a\ndescription: A\nmodel: team-large\n---\nA");
    let broken = |name: &str, value: &str| {
        let status = succeeded(sandbox.ctxc(&["status", "--json"]).env(name, value));
        serde_json::from_str::<Value>(&status).unwrap()["silent_failures"].clone()
    };
    assert_eq!(
        [broken("ANTHROPIC_BASE_URL", "https://gateway.invalid"), broken("CLAUDE_CODE_USE_FOUNDRY", "1")],
        [0, 0]
    );
    assert_eq!(
        [broken("ANTHROPIC_BASE_URL", "https://api.anthropic.com"), broken("CLAUDE_CODE_USE_FOUNDRY", "0")],
        [1, 1]
    );
}

#[test]
fn a_plugin_in_a_seed_folder() {
    let marketplace = json!({"name": "shop", "owner": {"name": "o"}, "plugins": [{"name": "kit", "source": "./kit"}]});
    let sandbox = Sandbox::new(&format!(
        "{SMALL}//- home/.claude/settings.json\n{}\n//- seed/marketplaces/shop/.claude-plugin/marketplace.json\n{marketplace}\n\
         //- seed/known_marketplaces.json\n{}\n//- seed/cache/shop/kit/1.0.0/skills/lint/SKILL.md\n---\ndescription: Lints.\n---\n",
        json!({"enabledPlugins": {"kit@shop": true}}),
        json!({"shop": {"source": {"source": "github", "repo": "o/shop"}, "installLocation": "/built/elsewhere"}}),
    ));
    let seeds = format!("/nowhere:{}", sandbox.path("seed").display());
    let assert_loads = || {
        let context = succeeded(sandbox.ctxc(&["context", "--json"]).env("CLAUDE_CODE_PLUGIN_SEED_DIR", &seeds));
        let context: Value = serde_json::from_str(&context).unwrap();
        assert_eq!(context["silent_failures"], 0);
        assert!(rows(&context["entries"]).any(|entry| entry["name"] == "kit:lint" && entry["sent"] == true));
    };
    assert_loads();
    let never_made = json!({"plugins": {"kit@shop": [{"installPath": sandbox.path("gone"), "version": "1.0.0"}]}});
    sandbox.write("home/.claude/plugins/installed_plugins.json", never_made.to_string());
    assert_loads();
    assert_eq!(sandbox.json(&["status"])["silent_failures"], 1);
}
