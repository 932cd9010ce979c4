//! Plugins. Each expectation about installed plugins was observed in Claude Code's own requests.

use super::examples::{PLUGIN, agent, file, installed_as, installed_plugin, skill};
use super::{at_launch, never, report, sent};

const KNOWN: &str = "/home/.claude/plugins/known_marketplaces.json";

/// Returns files under `dir` that are described by their own paths.
fn described(dir: &str, paths: &[&str]) -> String {
    paths.iter().map(|path| file(&format!("{dir}/{path}"), &format!("---\ndescription: {path}\n---\n"))).collect()
}

fn names(fixture: &str) -> Vec<String> {
    at_launch(fixture).entries.into_iter().filter(|entry| entry.sent).map(|entry| entry.name).collect()
}

fn usual_files() -> String {
    described(
        PLUGIN,
        &["skills/a/SKILL.md", "skills/b/SKILL.md", "x/c/SKILL.md", "commands/k.md", "more/l.md", "agents/s/z.md"],
    )
}

#[test]
fn a_manifest_adds_skills_but_replaces_commands_and_an_entry_only_adds() {
    let manifest = installed_plugin(r#"{"name": "q", "skills": "./x", "commands": ["./more"]}"#);
    assert_eq!(names(&(manifest + &usual_files())), ["q:l", "q:a", "q:b", "q:c", "q:s:z"]);
    let entry = installed_as(r#""source": "./p", "commands": "./more/l.md""#);
    assert_eq!(names(&(entry + &usual_files())), ["p:k", "p:l", "p:a", "p:b", "p:s:z"]);
}

#[test]
fn an_entry_at_the_marketplaces_root_names_all_its_skills_unless_it_is_refused() {
    let entry =
        |more: &str| installed_as(&format!(r#""source": "./", "skills": ["./skills/b"]{more}"#)) + &usual_files();
    assert_eq!(names(&entry("")), ["p:k", "p:b", "p:s:z"]);
    assert_eq!(names(&entry(r#", "author": "me""#)), ["p:k", "p:a", "p:b", "p:s:z"]);
}

#[test]
fn a_root_skill_counts_only_without_a_skills_folder() {
    let root = installed_plugin(r#"{"name": "p"}"#)
        + &file(&format!("{PLUGIN}/SKILL.md"), "---\nname: My tool\ndescription: R\n---\n");
    assert_eq!(sent(&root), ["- p:My-tool: R"]);
    assert_eq!(names(&(root + &described(PLUGIN, &["skills/a/SKILL.md"]))), ["p:a"]);
}

#[test]
fn commands_can_be_named_in_the_manifest() {
    let commands = r#"{"about": {"source": "./more/l.md", "description": "About"}, "hi": {"content": "Hi", "description": "Greets"}}"#;
    let fixture = installed_plugin(&format!(r#"{{"name": "p", "commands": {commands}}}"#))
        + &described(PLUGIN, &["more/l.md", "commands/k.md"]);
    assert_eq!(sent(&fixture), ["- p:about: About", "- p:hi: Greets"]);
}

#[test]
fn a_plugins_text_is_disarmed_and_its_workflow_wins_a_name() {
    let fixture = installed_plugin(r#"{"name": "p"}"#)
        + &described(PLUGIN, &["commands/w.md"])
        + &file(&format!("{PLUGIN}/workflows/x.js"), "export const meta = { name: 'w', description: '<a>' }")
        + &file(&format!("{PLUGIN}/agents/a.md"), "---\ndescription: |\n  <example>x\\n<Task y></example>\n---\n");
    assert_eq!(sent(&fixture), ["- p:w: &lt;a&gt;", r"- p:a: <example>x\n&lt;Task y></example> (Tools: All tools)"]);
}

#[test]
fn a_directory_marketplace_is_read_live() {
    let known = file(KNOWN, r#"{"m": {"installLocation": "/m", "source": {"source": "directory"}}}"#);
    let fixture = installed_as(r#""source": "./p""#) + &usual_files() + &described("/m/p", &["skills/live/SKILL.md"]);
    assert_eq!(names(&(fixture + &known)), ["p:live"]);
}

/// Returns whether a plugin loads from a marketplace that has a reserved name and this source.
fn loads_from(source: &str) -> bool {
    let known = file(KNOWN, &format!(r#"{{"agent-skills": {{"installLocation": "/m", "source": {source}}}}}"#));
    let installed = installed_as(r#""source": "./p""#).replace("p@m", "p@agent-skills");
    let skills = described(PLUGIN, &["skills/a/SKILL.md"]) + &described("/m/p", &["skills/a/SKILL.md"]);
    names(&(installed + &skills + &known)) == ["p:a"]
}

#[test]
fn a_marketplace_with_a_reserved_name_loads_only_from_anthropic() {
    assert!(loads_from(r#"{"source": "github", "repo": "anthropics/skills"}"#));
    assert!(loads_from(r#"{"source": "git", "url": "git@github.com:anthropics/skills.git"}"#));
    assert!(!loads_from(r#"{"source": "github", "repo": "someone/skills"}"#));
    assert!(!loads_from(r#"{"source": "directory"}"#));
}

#[test]
fn a_dropped_plugin_loads_nothing_and_says_why() {
    let sound = installed_plugin(r#"{"name": "p"}"#);
    let cases = [
        (installed_plugin(r#"{"name": "p",}"#), "in plugin.json, it is not strict JSON"),
        (
            installed_plugin(r#"{"name": "p", "skills": ["a"]}"#),
            "in plugin.json, `skills[0]` has a value that is not allowed",
        ),
        (installed_plugin(r#"{"name": "p", "dependencies": ["q"]}"#), "it needs q, which is missing"),
        (sound.clone() + &file(KNOWN, "{}"), "no marketplace that you have lists it"),
        (
            sound + &file("/m/.claude-plugin/marketplace.json", r#"{"name": "m", "plugins": []}"#),
            "in marketplace.json, `owner` is missing",
        ),
    ];
    for (fixture, why) in cases {
        let context = at_launch(&(fixture + &described(PLUGIN, &["skills/a/SKILL.md"])));
        assert_eq!(never(&context), [format!("p:a: its plugin is dropped: {why}")]);
        assert_eq!((context.sent_tokens, context.owners[0].dropped.as_deref()), (0, Some(why)));
    }
}

/// Returns a plugin in the `.claude/skills` of `base`.
fn plugin_in(base: &str) -> String {
    let dir = format!("{base}/.claude/skills/tool");
    file(&format!("{dir}/.claude-plugin/plugin.json"), r#"{"name": "t"}"#)
        + &described(&dir, &["SKILL.md", "skills/a/SKILL.md"])
}

#[test]
fn a_folder_in_skills_with_a_manifest_is_a_plugin_and_a_projects_needs_trust() {
    let trust = file("/home/.claude.json", r#"{"projects": {"/p": {"hasTrustDialogAccepted": true}}}"#);
    let off = file("/home/.claude/settings.json", r#"{"enabledPlugins": {"t@skills-dir": false}}"#);
    assert_eq!(names(&plugin_in("/home")), ["tool", "t:a"]);
    assert_eq!(names(&(plugin_in("/home") + &off)), [""; 0]);
    assert_eq!(names(&plugin_in("/p")), ["tool"]);
    assert_eq!(names(&(plugin_in("/p") + &trust)), ["tool", "t:a"]);
}

#[test]
fn a_plugin_can_force_its_style_and_set_the_agent() {
    let fixture = installed_plugin(r#"{"name": "p", "settings": {"agent": "z"}}"#)
        + &file(&format!("{PLUGIN}/output-styles/t.md"), "---\nforce-for-plugin: true\n---\nForced")
        + &file(&format!("{PLUGIN}/agents/z.md"), "---\ntools: Read\n---\nPrompt")
        + &file(".claude/output-styles/own.md", "Own")
        + &file(".claude/settings.json", r#"{"outputStyle": "own"}"#);
    assert_eq!(sent(&fixture), ["Forced", "Prompt"]);
}

#[test]
fn owners_add_up_to_the_totals() {
    let context =
        at_launch(&(installed_plugin(r#"{"name": "p"}"#) + &usual_files() + &skill("s", "description: S", "Body")));
    let owners: Vec<_> = context.owners.iter().map(|owner| format!("{} {:?}", owner.scope, owner.plugin)).collect();
    assert_eq!(owners, [r#"plugin Some("p@m")"#, "project None"]);
    let sum: usize = context.owners.iter().map(|owner| owner.always_tokens + owner.ondemand_tokens).sum();
    assert_eq!(sum, context.summary.totals.total_tokens);
}

#[test]
fn a_projects_own_plugin_costs_what_its_installed_copy_does_and_nothing_here() {
    let parts = ["skills/a/SKILL.md", "commands/k.md", "agents/z.md"];
    let own = file(".claude-plugin/plugin.json", r#"{"name": "p"}"#) + &described("/p", &parts);
    let (here, installed) =
        (at_launch(&own), at_launch(&(installed_plugin(r#"{"name": "p"}"#) + &described(PLUGIN, &parts))));
    assert!(here.summary.configured && here.entries.is_empty());
    assert_eq!(here.beyond_launch.own_plugins[0].always_tokens, installed.summary.totals.always_tokens);
    assert_eq!(here.summary.own_plugin_tokens, Some(installed.summary.totals.always_tokens));
}

#[test]
fn a_marketplaces_files_get_the_findings_and_both_audits_once() {
    let entries =
        r#"[{"name": "a", "source": "./"}, {"name": "b", "source": "./", "skills": ["./skills/group/named"]}]"#;
    let fixture = file(
        ".claude-plugin/marketplace.json",
        &format!(r#"{{"name": "m", "owner": {{"name": "o"}}, "plugins": {entries}}}"#),
    ) + &described("/p", &["skills/group/named/SKILL.md", "skills/group/lost/SKILL.md"])
        + &agent("z", "description: Fixes #12", "").replace(".claude/", "");
    let silent = report(&fixture).findings.into_iter().filter(|finding| finding.silent);
    let silent: Vec<_> = silent.map(|finding| format!("{} {}", finding.rule, finding.location.path)).collect();
    assert_eq!(silent, ["skill-not-loaded /p/skills/group/lost/SKILL.md", "description-cut /p/agents/z.md"]);
    let skills: Vec<_> = super::skills_audit(&fixture).skills.into_iter().map(|skill| skill.card.name).collect();
    assert_eq!(skills, ["b:named", "a:lost"]);
    assert_eq!(super::agents_audit(&fixture).agents.len(), 1);
}

#[test]
fn what_is_said_of_a_projects_plugins_is_the_same_for_everyone() {
    let project = file(".claude-plugin/plugin.json", r#"{"name": "p", "agents": "./skills/z.md"}"#)
        + &described("/p", &["skills/a/SKILL.md", "skills/z.md", ".claude/skills/x/commands/go.md"])
        + &file("workflows/w.js", "export const meta = { name: 'w', description: 'W' }")
        + &file(".claude/skills/x/.claude-plugin/plugin.json", r#"{"name": "x"}"#)
        + &file("CLAUDE.md", "Use the /x:go command.");
    let personal = file("/home/.claude/settings.json", r#"{"disableWorkflows": true, "skillListingMaxDescChars": 15}"#)
        + &file("/home/.claude.json", r#"{"projects": {"/p": {"hasTrustDialogAccepted": true}}}"#);
    let clean = report(&project);
    let own = report(&(project + &personal));
    assert_eq!(
        (&clean.checks, &clean.findings, &clean.beyond_launch),
        (&own.checks, &own.findings, &own.beyond_launch)
    );
    assert!(clean.findings.iter().all(|finding| !finding.silent), "{:?}", clean.findings);
}
