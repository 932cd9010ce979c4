//! Which repairs are safe, which are offered, and what is left to a person. Each must end its finding.

use ctxc_proto::edit::ProposedFix;

use super::examples::{agent, claude_md, file, hook_group, random_key, rule_file, server, settings, skill};
use super::{files, propose};

const HOOK: &str = r#"{"hooks": [{"type": "command", "command": "true"}]}"#;

/// Takes one fix after another until nothing is broken, and returns them.
#[track_caller]
fn follow(fixture: &str) -> Vec<ProposedFix> {
    let mut fs = files(fixture);
    let mut taken = Vec::new();
    loop {
        let proposal = propose(&fs);
        if proposal.before.silent_failures == 0 {
            assert!(!taken.is_empty(), "nothing is broken in {fixture}");
            return taken;
        }
        assert!(taken.len() < 4 && !proposal.fixes.is_empty(), "{fixture}\nis still broken after {taken:#?}");
        let fix = proposal.fixes.into_iter().next().unwrap();
        for edit in &fix.edits {
            fs.set(&edit.path, edit.after.as_deref());
        }
        taken.push(fix);
    }
}

fn rules(list: &str, rule: &str) -> String {
    settings(&format!(r#"{{"permissions": {{"{list}": [{rule:?}]}}}}"#))
}

fn matching(matcher: &str) -> String {
    hook_group("PreToolUse", &format!(r#"{{"matcher": {matcher:?}, {}"#, &HOOK[1..]))
}

fn running(command: &str) -> String {
    hook_group("Stop", &HOOK.replace("true", command))
}

fn deep(path: &str) -> String {
    skill(path, "description: A", "")
}

#[test]
fn what_only_narrows_or_respells_is_safe() {
    let fixtures = [
        rules("deny", "read(.env"),
        rules("deny", "Read(*.{env,key}), Edit($HOME/.ssh/**)"),
        rules("ask", "WebFetch(https://example.com/*)"),
        settings(r#"{"deny": ["Read(.env)"]}"#),
        settings(r#"{"verbose": "true", "permissions": {"deny": ["Read(.env)",],},}"#),
        agent("a", "description: A\nmodel: sonet", ""),
        agent("a", "description: A\ndisallowedTools: [write, web_fetch]", ""),
        rule_file("a", "---\npaths: ./src/**, lib\\*.rs\n---\nText."),
        deep("group/a") + &file(".claude/skills/group/a/run.sh", "true"),
    ];
    for fixture in fixtures {
        assert_eq!(follow(&fixture).iter().find_map(|fix| fix.caution.as_ref()), None, "{fixture}");
    }
}

#[test]
fn an_offer_says_what_it_brings_about() {
    let voided = |more: &str| settings(&format!("{{{more},}}"));
    let cases = [
        (rules("allow", "bash(ls)"), "no longer ask"),
        (rules("deny", "Write(.env)"), "other tools too"),
        (settings(r#"{"allowedTools": ["Edit"]}"#), "`permissions.allow` takes effect"),
        (settings(r#"{"ignorePatterns": ["dist/"]}"#), "not read these files"),
        (settings("{\n// No secrets, please.\n\"model\": \"opus\"}"), "\"No secrets, please.\" is deleted"),
        (voided(&format!(r#""hooks": {{"Stop": [{HOOK}]}}"#)), "On Stop, it runs `true`"),
        (voided(r#""permissions": {"allow": ["Edit"]}"#), "`permissions.allow` takes effect"),
        (voided(r#""permissions": {"defaultMode": "acceptEdits"}"#), "`permissions.defaultMode` takes effect"),
        (voided(r#""enableAllProjectMcpServers": true"#), "`enableAllProjectMcpServers` takes effect"),
        (voided(r#""env": {"PATH": "./bin"}"#), "`env` takes effect"),
        (voided(r#""statusLine": "date""#), "`statusLine` takes effect"),
        (settings(&format!(r#"{{"hooks": {{"Stop": [{HOOK}], "stop": [{{"hooks": []}}]}}}}"#)), "hook starts"),
        (settings(&format!(r#"{{"hooks": {{"stop": [{HOOK}], "STOP": [{{"hooks": []}}]}}}}"#)), "On Stop"),
        (settings(&format!(r#"{{"hooks": {{"hooks": {{"Stop": [{HOOK}]}}}}}}"#)), "On Stop"),
        (settings(&format!(r#"{{"hooks": {{"hooks": {{"PreToolUse": [{HOOK}]}}}}}}"#)), "On PreToolUse"),
        (settings(r#"{"hooks": {"Stop": "true"}}"#), "On Stop"),
        (
            hook_group("Stop", r#"{"matcher": ["a", "b"], "hooks": ["true", {"command": "date", "timeout": "5"}]}"#),
            "On Stop",
        ),
        (matching("Write:*.ts|Edit:*.ts"), "On PreToolUse"),
        (server(r#"{"serverUrl": "https://example.com/sse"}"#), "It starts the MCP server s"),
        (server(r#"{"command": ["npx", "shop"], "env": {"DEBUG": true}}"#), "It starts the MCP server s"),
        (server(r#"{"command": "${workspaceFolder}/a.py"}"#) + &file("a.py", "#!/usr/bin/env python3"), "MCP server"),
        (agent("a", "description: A\ntools: Read, bash", ""), "The agent a gets tools"),
        (skill("a", "description: A\npaths: ./src/**\nallowed-tools: Bash", ""), "grants a permission"),
        (rule_file("a", "---\npaths: ./*.md\n---\nText."), "in every folder"),
        (claude_md("One.") + &file("AGENTS.md", "Two."), "only for other tools"),
        (skill("g/a", "description: A\nallowed-tools: Bash", ""), "grants a permission"),
        (deep("g/a") + &file(".claude/skills/g/a/a.sh", "cd $(dirname $0)/../.."), "how deep it lies"),
        (deep("g/a") + &skill("b", "description: B", "[a](../g/a/SKILL.md)"), "may be a part of that skill"),
        (deep("g/a") + &claude_md("See .claude/skills/g/*/SKILL.md."), "names the folder that it leaves"),
    ];
    for (fixture, said) in cases {
        let caution = follow(&fixture).swap_remove(0).caution.unwrap_or_default();
        assert!(caution.contains(said), "{fixture}\n{caution}");
    }
}

#[test]
fn a_guess_is_never_offered_and_neither_is_a_file_with_a_secret() {
    let fixtures = [
        rules("allow", "Bash:*"),
        rules("deny", "Bash()"),
        rules("deny", "never read the keys"),
        rules("deny", "Bash(git push) --force"),
        rules("allow", "WebFetch(https://example.com/docs)"),
        rules("allow", "mcp__shop(find)"),
        hook_group("PreCommit", HOOK),
        hook_group("Stop_", HOOK),
        hook_group("preToolUse", r#"{"command": "true"}"#),
        hook_group("PostToolUse", r#"{"files": "*.ts", "command": "true"}"#),
        matching(r#"tool == "Bash" && command matches "git""#),
        running("./gone.sh"),
        running("./a.sh") + &file("a.sh", "true"),
        running("sh ${CLAUDE_PLUGIN_ROOT}/gone.sh"),
        server(r#"{"command": "cd tools && npx shop"}"#),
        server(r#"{"command": "a", "args": "-y shop"}"#),
        settings(r#"{"verbose": "false", "permissions": {"defaultMode": "ask"}}"#),
        settings(r#"{"defaultMode": "sometimes"}"#),
        settings(&format!(r#"{{"env": {{"SHOP": "{}"}}, "deny": ["Edit"]}}"#, random_key(24))),
        file(".claudeignore", "*.env\n!example.env"),
        file(".claude/mcp.json", r#"{"mcpServers": {"s": {"command": "b"}, "t": {}}}"#)
            + &server(r#"{"command": "a"}"#),
        agent("a", "description: A\nmodel: gpt-4o", ""),
        rule_file("a", "---\npaths: ../src/**\n---\nText."),
        deep("g/a") + &deep("h/A"),
        deep("g/a") + &file(".claude/commands/a.md", "A"),
        deep("g/examples/a"),
        deep("g/a") + &file(".claude/skills/g/a/.env", "A=1"),
        deep("g/a") + &file(".claude/skills/g/.git/HEAD", ""),
    ];
    for fixture in fixtures {
        let proposal = propose(&files(&fixture));
        let titles: Vec<_> = proposal.fixes.iter().map(|fix| &fix.title).collect();
        assert!(proposal.before.silent_failures > 0 && titles.is_empty(), "{fixture}\n{titles:?}");
    }
}

#[test]
fn a_file_that_is_exempt_from_a_rule_is_not_repaired() {
    let policy = file(".ctxc.toml", "[disable_for]\n\".claude/*\" = [\"permission-ignored\"]");
    assert_eq!(propose(&files(&(rules("deny", "read(.env)") + &policy))).fixes.len(), 0);
}

#[test]
fn an_id_stays_while_other_fixes_are_made() {
    let ids = |text: &str| Vec::from_iter(propose(&files(&settings(text))).fixes.into_iter().map(|fix| fix.id));
    let both = ids("{\"permissions\": {\"allow\": [\"bash(c)\",\n\"bash(d)\"]}}");
    assert_eq!(both.last().unwrap(), "permission:.claude/settings.json:allow bash(d)");
    assert_eq!(ids("{\"permissions\": {\"allow\": [\"bash(d)\"]}}"), both[both.len() - 1..]);
}
