//! Settings and variables that change what loads. Managed files follow Claude Code's documentation, and
//! all else was observed in its requests.

use super::examples::{agent, claude_md, file, memory, rule_file, skill};
use super::{at_launch, never, sent};

const USER: &str = "/home/.claude/settings.json";
const PROJECT: &str = ".claude/settings.json";
const SKILL: &str = "- s: S";
const AGENT: &str = "- a: A (Tools: All tools)";

fn one_of_each(path: &str, settings: &str) -> Vec<String> {
    let files =
        claude_md("Root") + &memory("Memory") + &skill("s", "description: S", "") + &agent("a", "description: A", "");
    sent(&(files + &file(path, settings)))
}

#[test]
fn one_bad_value_voids_the_file() {
    assert_eq!(one_of_each(PROJECT, r#"{"autoMemoryEnabled": false, "theme": 1}"#), ["Root", SKILL, AGENT]);
    assert_eq!(one_of_each(PROJECT, r#"{"autoMemoryEnabled": false, "model": 1}"#), ["Root", "> Memory", SKILL, AGENT]);
}

#[test]
fn denying_a_tool_removes_what_comes_with_it() {
    let denying = |rule: &str| one_of_each(PROJECT, &format!(r#"{{"permissions": {{"deny": ["{rule}"]}}}}"#));
    assert_eq!(denying("Skill"), ["Root", "> Memory", AGENT]);
    assert_eq!(denying("Task(*)"), ["Root", "> Memory", SKILL]);
    assert_eq!(denying("Read(*.md)"), ["> Memory", SKILL, AGENT]);
    assert_eq!(denying("Skill(s)"), ["Root", "> Memory", SKILL, AGENT]);
}

#[test]
fn variables_come_from_settings_and_the_state_file_but_some_not_from_a_project() {
    let setting = |path, name: &str| one_of_each(path, &format!(r#"{{"env": {{"CLAUDE_CODE_{name}": "1"}}}}"#));
    assert_eq!(setting(PROJECT, "DISABLE_CLAUDE_MDS"), [SKILL, AGENT]);
    assert_eq!(setting("/home/.claude.json", "DISABLE_AUTO_MEMORY"), ["Root", SKILL, AGENT]);
    assert_eq!(setting(USER, "SAFE_MODE"), [""; 0]);
    assert_eq!(setting(PROJECT, "SAFE_MODE"), ["Root", "> Memory", SKILL, AGENT]);
    let forced_on = r#"{"autoMemoryEnabled": false, "env": {"CLAUDE_CODE_DISABLE_AUTO_MEMORY": "0"}}"#;
    assert_eq!(one_of_each(USER, forced_on), ["Root", "> Memory", SKILL, AGENT]);
}

#[test]
fn agents_md_follows_its_option_and_stands_in_for_an_excluded_claude_md() {
    let with =
        |path, settings: &str| sent(&(claude_md("Claude") + &file("AGENTS.md", "Agents") + &file(path, settings)));
    let both =
        r#"{"pluginConfigs": {"agents-md@builtin": {"options": {"instructionFiles": "claude-md-and-agents-md"}}}}"#;
    assert_eq!(with(USER, both), ["Claude", "Agents"]);
    assert_eq!(with(PROJECT, both), ["Claude"]);
    assert_eq!(with(PROJECT, r#"{"claudeMdExcludes": ["**/CLAUDE.md"]}"#), ["Agents"]);
    let off = r#"{"claudeMdExcludes": ["**/CLAUDE.md"], "enabledPlugins": {"agents-md@builtin": false}}"#;
    assert_eq!(with(USER, off), [""; 0]);
}

/// Returns a project whose sessions run as an agent with these fields.
fn as_boss(fields: &str) -> String {
    agent("boss", &format!("description: B\nmemory: project\n{fields}"), "Prompt")
        + &file(".claude/agent-memory/boss/MEMORY.md", "<!-- kept -->\n")
        + &agent("a", "description: A", "")
        + &skill("s", "description: S", "")
        + &file(PROJECT, r#"{"agent": "boss", "model": "opus"}"#)
}

#[test]
fn the_sessions_agent_brings_its_prompt_memory_model_and_tools() {
    assert_eq!(sent(&as_boss("tools: Read")), ["<!-- kept -->", "Prompt"]);
    assert_eq!(sent(&as_boss("tools: Skill, Agent(a)")), [SKILL, AGENT, "<!-- kept -->", "Prompt"]);
    assert_eq!(at_launch(&as_boss("model: claude-haiku-4-5")).summary.window, 200_000);
}

/// Returns a style called `Terse` below `base`, and settings that ask for `chosen`.
fn style(base: &str, chosen: &str) -> String {
    file(&format!("{base}/.claude/output-styles/short.md"), "---\nname: Terse\n---\nStyle")
        + &file(PROJECT, &format!(r#"{{"outputStyle": "{chosen}"}}"#))
}

#[test]
fn a_style_goes_by_its_name_and_only_the_users_in_any_case() {
    assert_eq!([sent(&style("/p", "Terse")), sent(&style("/home", "terse"))], [["Style"]; 2]);
    for chosen in ["terse", "short"] {
        let why = format!(r#"Terse: its name is "Terse", but outputStyle says "{chosen}""#);
        assert_eq!(never(&at_launch(&style("/p", chosen))), [why]);
    }
}

#[test]
fn managed_drop_ins_merge_in_order_and_lose_only_their_bad_keys() {
    let fixture = rule_file("a", "Rule")
        + &file("/managed/managed-settings.json", r#"{"claudeMd": "First"}"#)
        + &file("/managed/managed-settings.d/10-a.json", r#"{"claudeMd": "Second", "model": 1}"#)
        + &file("/managed/managed-settings.d/20-b.json", r#"{"claudeMdExcludes": ["**/a.md", 1]}"#)
        + &file("/managed/managed-settings.d/.30-c.json", r#"{"claudeMdExcludes": ["**/a.md"]}"#)
        + &file(USER, r#"{"claudeMd": "Not managed"}"#);
    assert_eq!(sent(&fixture), ["Second", "Rule"]);
}
