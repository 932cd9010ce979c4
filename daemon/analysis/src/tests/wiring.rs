//! The status of hooks, servers and permission rules, and what is counted of them.

use ctxc_project::model::hook::HookStatus;
use ctxc_project::model::server::ServerStatus;

use super::examples::{file, hook_group, server, settings};
use super::{at_launch, load, report};

const COMMAND: &str = r#"{"type": "command", "command": "true"}"#;

fn hook_statuses(fixture: &str) -> Vec<HookStatus> {
    load(fixture).loaded.wiring.hooks.all().map(|hook| hook.status).collect()
}

fn server_statuses(fixture: &str) -> Vec<ServerStatus> {
    load(fixture).loaded.wiring.servers.all.iter().map(|server| server.status.clone()).collect()
}

fn counted_hooks(fixture: &str) -> usize {
    at_launch(fixture).beyond_files.wiring.hooks
}

fn counted_servers(fixture: &str) -> usize {
    at_launch(fixture).beyond_files.wiring.mcp_servers
}

fn with_hook(event: &str, matcher: &str, hook: &str) -> String {
    hook_group(event, &format!(r#"{{"matcher": "{matcher}", "hooks": [{hook}]}}"#))
}

fn with_condition(event: &str, condition: &str) -> String {
    with_hook(event, "", &format!(r#"{{"type": "command", "command": "true", "if": "{condition}"}}"#))
}

/// A plugin in the user's `skills/`, which loads with no marketplace.
fn plugin_file(path: &str, text: &str) -> String {
    file("/home/.claude/skills/p/.claude-plugin/plugin.json", r#"{"name": "p"}"#)
        + &file(&format!("/home/.claude/skills/p/{path}"), text)
}

#[test]
fn a_hook_that_runs_is_counted() {
    let in_plugin = format!(r#"{{"hooks": {{"Stop": [{{"hooks": [{COMMAND}]}}]}}}}"#);
    for fixture in [
        with_hook("PreToolUse", "Bash", COMMAND),
        with_hook("PreToolUse", "Read|Wirte", COMMAND),
        with_hook("PreToolUse", "ObserverReport", COMMAND),
        with_condition("PreToolUse", "Bash(git *)"),
        // Claude Code starts this one, and shows its failure.
        with_hook("Stop", "", r#"{"type": "command", "command": "./gone.sh"}"#),
        plugin_file("hooks/hooks.json", &in_plugin),
        file("/managed/managed-settings.json", &in_plugin) + &settings(r#"{"disableAllHooks": true}"#),
    ] {
        assert_eq!(counted_hooks(&fixture), 1, "{fixture}");
    }
}

#[test]
fn a_hook_that_never_runs_says_why_and_is_not_counted() {
    let switch = file(".claude/settings.local.json", r#"{"disableAllHooks": true}"#);
    for (fixture, status) in [
        (with_hook("BeforeCommit", "", COMMAND), HookStatus::UnknownEvent),
        (with_hook("SessionStart", "", r#"{"type": "http", "url": "https://a.test"}"#), HookStatus::SkippedType),
        (with_hook("PreToolUse", "bash", COMMAND), HookStatus::MatcherNeverMatches),
        (with_hook("SessionStart", "boot", COMMAND), HookStatus::MatcherNeverMatches),
        (with_condition("PreToolUse", "Bash(git *"), HookStatus::ConditionNeverHolds),
        (with_condition("Stop", "Bash(git *)"), HookStatus::ConditionNeverHolds),
        (with_hook("Stop", "", COMMAND) + &switch, HookStatus::SwitchedOff),
    ] {
        assert_eq!(hook_statuses(&fixture), [status], "{fixture}");
        assert_eq!(counted_hooks(&fixture), 0, "{fixture}");
    }
}

#[test]
fn a_hook_that_claude_code_cannot_read_is_not_counted() {
    for fixture in [
        with_hook("Stop", "", r#"{"command": "true"}"#),
        with_hook("Stop", "", r#"{"type": "command", "command": "true", "timeout": 0}"#),
        hook_group("Stop", &format!(r#"{{"matcher": ["a"], "hooks": [{COMMAND}]}}"#)),
        with_hook("_Stop", "", COMMAND),
        plugin_file("hooks/hooks.json", &format!("\u{feff}{{\"hooks\": {{\"Stop\": [{{\"hooks\": [{COMMAND}]}}]}}}}")),
    ] {
        assert_eq!(counted_hooks(&fixture), 0, "{fixture}");
    }
}

#[test]
fn a_server_that_never_starts_says_why_and_is_not_counted() {
    let sound = server(r#"{"command": "a"}"#);
    let disabled = file("/home/.claude.json", r#"{"projects": {"/p": {"disabledMcpServers": ["s"]}}}"#);
    assert_eq!(counted_servers(&sound), 1);
    for (fixture, status) in [
        (server(r#"{"url": "https://a.test"}"#), ServerStatus::Malformed),
        (server(r#"{"command": "a", "env": {"PORT": 80}}"#), ServerStatus::Malformed),
        (file("/home/.claude.json", r#"{"mcpServers": {"s": {"args": []}}}"#), ServerStatus::Malformed),
        (plugin_file(".mcp.json", r#"{"s": {"args": ["a"]}}"#), ServerStatus::Malformed),
        (sound.clone() + &settings(r#"{"disabledMcpjsonServers": ["s"]}"#), ServerStatus::Rejected),
        (sound.clone() + &settings(r#"{"deniedMcpServers": [{"serverName": "s"}]}"#), ServerStatus::Denied),
        (sound.clone() + &disabled, ServerStatus::Disabled),
    ] {
        assert_eq!(server_statuses(&fixture), [status], "{fixture}");
        assert_eq!(counted_servers(&fixture), 0, "{fixture}");
    }
}

#[test]
fn a_malformed_server_leaves_its_name_to_the_next() {
    let own = file("/home/.claude.json", r#"{"mcpServers": {"s": {"command": "a"}}}"#);
    let shadowed = ServerStatus::ShadowedBy("/p/.mcp.json".into());
    assert_eq!(server_statuses(&(server(r#"{"command": "a"}"#) + &own)), [ServerStatus::Starts, shadowed]);
    assert_eq!(server_statuses(&(server(r#"{"args": []}"#) + &own)), [ServerStatus::Malformed, ServerStatus::Starts]);
}

#[test]
fn rejecting_a_projects_server_does_not_excuse_the_users_own() {
    let fixture = file("/home/.claude.json", r#"{"mcpServers": {"s": {"args": []}}}"#)
        + &settings(r#"{"disabledMcpjsonServers": ["s"]}"#);
    assert!(report(&fixture).findings.iter().any(|finding| finding.rule.as_str() == "server-ignored"));
}

#[test]
fn what_a_project_publishes_is_not_counted_for_its_own_sessions() {
    let fixture = file(".claude-plugin/plugin.json", r#"{"name": "p", "mcpServers": {"s": {"command": "a"}}}"#)
        + &file("hooks/hooks.json", &format!(r#"{{"hooks": {{"Stop": [{{"hooks": [{COMMAND}]}}]}}}}"#));
    assert_eq!(hook_statuses(&fixture), [HookStatus::Runs]);
    assert_eq!(counted_hooks(&fixture), 0);
    assert_eq!(counted_servers(&fixture), 0);
}

#[test]
fn a_permission_rule_knows_whether_it_holds() {
    let project = load(&settings(r#"{"permissions": {"deny": ["Read(.env)", "read(.env)"]}}"#));
    let holding: Vec<_> = project.loaded.wiring.permissions.iter().map(|permission| permission.holds()).collect();
    assert_eq!(holding, [true, false]);
}
