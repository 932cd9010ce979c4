//! The window after a read, and a subagent's. What is sent was observed in Claude Code's own requests.

use ctxc_proto::context::Context;

use super::examples::{agent, claude_md, file, lines, memory, rule_file, skill, tokens};
use super::{at_launch, never, report, texts, window};
use crate::{Focus, Installed};

fn after_reading(dir: &str, fixture: &str, path: &str) -> Context {
    window(dir, fixture, Installed::default(), Some(Focus::File(path.into())))
}

fn subagent_window(fixture: &str, name: &str) -> Context {
    window("/p", fixture, Installed::default(), Some(Focus::Agent(name)))
}

fn scoped(path: &str, patterns: &str, text: &str) -> String {
    file(path, &format!("---\npaths: {patterns}\n---\n{text}"))
}

#[test]
fn each_folder_on_the_way_adds_its_files_and_a_rule_says_why_it_matched() {
    let fixture = claude_md("Root")
        + &file("a/CLAUDE.md", "A @../CLAUDE.md @notes.md")
        + &file("a/notes.md", "Notes")
        + &scoped("a/.claude/rules/own.md", "docs/**, b/*.ts", "Own")
        + &scoped("a/.claude/rules/from-root.md", "a/b/**", "From root")
        + &file("a/b/CLAUDE.local.md", "Local")
        + &file("a/c/CLAUDE.md", "Beside");
    let context = after_reading("/p", &fixture, "/p/a/b/x.ts");
    assert_eq!(texts(&context), ["Root", "A @../CLAUDE.md @notes.md", "Notes", "Own", "Local"]);
    let own = context.entries.iter().find(|entry| entry.name.ends_with("own.md")).unwrap();
    assert_eq!(own.reason, "the file matches b/*.ts");
}

#[test]
fn patterns_start_at_the_rules_project_or_for_the_user_at_the_launch() {
    let fixture = scoped(".claude/rules/a.md", "web/src/*", "Project")
        + &scoped(".claude/rules/b.md", "src/*", "Not from here")
        + &scoped("/home/.claude/rules/c.md", "src/*", "User")
        + &scoped(".claude/rules/d.md", "api/*", "Outside")
        + &file("web/src/x.ts", "");
    assert_eq!(texts(&after_reading("/p/web", &fixture, "/p/web/src/x.ts")), ["User", "Project"]);
    assert_eq!(texts(&after_reading("/p/web", &fixture, "/p/api/x.ts")), [""; 0]);
}

#[test]
fn a_packages_skills_join_the_listing_unless_git_ignores_them() {
    let fixture = skill("d", "description: Top", "")
        + &skill("q", "description: Q\npaths: '*.sql'", "")
        + &skill("d", "description: D", "").replace(".claude", "a/.claude")
        + &file("a/CLAUDE.md", "A");
    let listed = texts(&after_reading("/p", &fixture, "/p/a/x.sql"));
    assert!(listed[2].starts_with("- a:d: D (scoped to a/"), "{listed:?}");
    assert_eq!([&listed[0], &listed[1], &listed[3]], ["- d: Top", "A", "- q: Q"]);
    assert_eq!(texts(&after_reading("/p", &(fixture + &file(".gitignore", "a/")), "/p/a/x")), ["- d: Top", "A"]);
}

#[test]
fn a_nested_agents_md_loads_only_with_no_claude_md_at_launch_or_beside_it() {
    let nested = file("a/AGENTS.md", "A") + &file("a/b/AGENTS.md", "B") + &file("a/b/CLAUDE.md", "C");
    assert_eq!(texts(&after_reading("/p", &nested, "/p/a/b/x")), ["A", "C"]);
    assert_eq!(texts(&after_reading("/p", &(nested + &claude_md("Root")), "/p/a/b/x")), ["Root", "C"]);
}

#[test]
fn packages_are_listed_with_what_each_adds_and_leave_the_summary_alone() {
    let packages = file("a/CLAUDE.md", &tokens(30))
        + &file("a/b/CLAUDE.md", &tokens(20))
        + &scoped("a/b/.claude/rules/r.md", "src/**", &tokens(5))
        + &file("a/.claude/commands/k.md", "K");
    let passed_over = ["dist", "node_modules/m", "other", ".claude/worktrees/w"]
        .map(|dir| file(&format!("{dir}/CLAUDE.md"), "X"))
        .concat()
        + &file(".gitignore", "dist/")
        + &file("other/.git/HEAD", "")
        + &file("skill/SKILL.md", "")
        + &file("skill/AGENTS.md", "X")
        + &file("a/SKILL.md", "");
    let context = at_launch(&(claude_md("Root") + &packages + &passed_over));
    let rows = context.beyond_launch.packages.iter();
    let rows: Vec<_> =
        rows.map(|row| (row.path.as_str(), row.tokens, row.tokens_with_parents, row.ondemand_tokens)).collect();
    assert_eq!(rows, [("/p/a", 30, 30, 0), ("/p/a/b", 20, 50, 5)]);
    assert_eq!(never(&context), ["k: it loads only when Claude Code starts in its package"]);
    assert_eq!((texts(&context), context.summary), (vec!["Root".to_owned()], at_launch(&claude_md("Root")).summary));
}

#[test]
fn findings_cover_packages_but_not_the_score_or_the_savings() {
    let packages = file("a/CLAUDE.md", &format!("@../shared.md Use the /serve skill.\n{}", lines(300)))
        + &file("b/CLAUDE.md", "@../shared.md")
        + &file("shared.md", "@gone.md")
        + &skill("serve", "description: Fixes #1", "").replace(".claude", "a/.claude");
    let with = report(&(claude_md("Root") + &packages));
    let without = report(&claude_md("Root"));
    let new: Vec<_> = with.findings.iter().filter(|finding| !without.findings.contains(finding)).collect();
    let found: Vec<_> = new.iter().map(|finding| format!("{} {}", finding.rule, finding.location.path)).collect();
    assert_eq!(
        found,
        [
            "import-missing /p/shared.md",
            "description-cut /p/a/.claude/skills/serve/SKILL.md",
            "claude-md-size /p/a/CLAUDE.md"
        ]
    );
    assert!(new.iter().all(|finding| finding.saves_tokens == 0));
    assert_eq!((with.summary, with.checks), (without.summary, without.checks));
}

fn with_helper(fields: &str) -> String {
    claude_md("Root")
        + &rule_file("scoped", "---\npaths: src/**\n---\nScoped")
        + &memory("Memory")
        + &skill("s", "description: S", "Body")
        + &skill("manual", "disable-model-invocation: true", "Manual")
        + &file(".claude/agent-memory/helper/MEMORY.md", "Own memory")
        + &agent("helper", &format!("description: H\n{fields}"), "Prompt")
}

#[test]
fn a_subagent_starts_with_what_its_fields_allow() {
    let start = |fields| texts(&subagent_window(&with_helper(fields), "helper"));
    assert_eq!(start(""), ["Prompt", "Root", "> Memory", "- s: S"]);
    assert_eq!(start("tools: Read\nskills: s, manual, s"), ["Prompt", "Body", "Root", "> Memory"]);
    assert_eq!(start("omitClaudeMd: true\nmemory: project\ndisallowedTools: Skill"), ["Prompt", "Own memory"]);
    assert_eq!(texts(&subagent_window(&with_helper(""), "explore")), ["- s: S"]);
}

#[test]
fn the_reports_spawn_cost_is_that_of_the_subagents_window() {
    let fixture = with_helper("model: claude-haiku-4-5\nskills: s\nmemory: project") + &rule_file("long", &tokens(100));
    let report = report(&fixture);
    assert_eq!(report.agent_costs[0].spawn_tokens, subagent_window(&fixture, "helper").sent_tokens);
    assert_eq!(report.spawn_tokens, subagent_window(&fixture, "general-purpose").sent_tokens);
    assert!(report.agent_costs[0].spawn_tokens < report.spawn_tokens, "it is counted for its own, older model");
}
