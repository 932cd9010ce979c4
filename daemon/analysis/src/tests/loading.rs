//! What loads at launch. Each expectation here was observed in Claude Code's own requests.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use ctxc_common::project::{CLAUDE_DIR, INSTRUCTION_FILES, MCP_FILE, PLUGIN_DIR};
use ctxc_project::claude::{ClaudeCode, LATEST};
use ctxc_project::documents::Parser;
use ctxc_project::load::reader::Reader;
use ctxc_proto::context::Load;
use ctxc_proto::summary::VersionSource;

use super::examples::{agent, claude_md, file, rule_file, skill, tokens};
use super::{at_launch, context, files, launch, load, load_from, never, sent, texts, window};
use crate::{Cache, Installed, LoadedProject, Loader, Preferences, Record, Viewpoint};

fn sent_to(model: Option<&str>, loaded: &LoadedProject) -> Vec<String> {
    let preferences = Preferences { model_flag: model.map(str::to_owned), ..Preferences::default() };
    let context = context(loaded, &preferences);
    context.entries.into_iter().filter(|entry| entry.load == Load::Always).filter_map(|entry| entry.text).collect()
}

#[test]
fn instructions_come_from_the_user_and_every_ancestor() {
    let fixture = "//- /home/.claude/CLAUDE.md\nuser\n//- /CLAUDE.md\nabove\n//- CLAUDE.md\nroot\n//- CLAUDE.local.md\nlocal\n\
        //- app/.claude/rules/a/b.md\nrule\n//- app/sub/CLAUDE.md\nbelow\n//- app/AGENTS.md\nagents\n//- app/.claude/rules/empty.md\n";
    assert_eq!(sent_to(None, &load_from("/p/app", fixture)), ["user", "above", "root", "local", "rule"]);
}

/// The client chooses the project by these names, and a prompt doesn't ask about a folder without them.
#[test]
fn nothing_loads_from_a_folder_but_what_makes_it_a_project() {
    let mut record = Record::default();
    Loader::new(&files(""), &Cache::default()).load(&launch("/p"), Viewpoint::Personal, &mut record).unwrap();
    let looked_for: BTreeSet<_> = record.interests().filter_map(|(path, _)| path.strip_prefix("/p/")).collect();
    let never_sent = [".git", ".gitignore", ".ctxc.toml", ".claudeignore", ".claude.json", "mcp.json"];
    assert_eq!(
        looked_for,
        INSTRUCTION_FILES.into_iter().chain([CLAUDE_DIR, MCP_FILE, PLUGIN_DIR]).chain(never_sent).collect()
    );
}

#[test]
fn agents_md_stands_in_only_for_a_missing_or_empty_claude_md() {
    assert_eq!(sent("//- AGENTS.md\nagents\n//- CLAUDE.md\n//- /home/.claude/CLAUDE.md\nuser\n"), ["user", "agents"]);
    assert_eq!(sent("//- AGENTS.md\nagents\n//- CLAUDE.local.md\nlocal\n"), ["local"]);
}

#[test]
fn imports_go_four_hops_and_need_approval_to_leave() {
    let chain = "//- CLAUDE.md\n@1.md @../out.md\n//- 1.md\n@2.md\n//- 2.md\n@3.md\n//- 3.md\n@4.md\n//- 4.md\n@5.md\n//- 5.md\nfive\n//- /out.md\nout\n";
    assert_eq!(sent(chain).last().unwrap(), "@5.md");
    let approval = r#"{"projects": {"/p": {"hasClaudeMdExternalIncludesApproved": true}}}"#;
    assert_eq!(sent(&format!("{chain}//- /home/.claude.json\n{approval}")).last().unwrap(), "out");
}

#[test]
fn another_version_of_claude_code_reuses_no_parse() {
    static OLDER: LazyLock<ClaudeCode> = LazyLock::new(|| {
        let mut older = LATEST.clone();
        older.imports.trailing_punctuation = &[];
        older
    });
    let fs = files("//- CLAUDE.md\nSee @a.md.\n//- a.md\nimported\n");
    let cache = Cache::default();
    let load_as = |claude, earlier| {
        let mut reader = Reader::new(Parser::new(&cache, claude, crate::rules::scanners()).files(&fs, earlier));
        (LoadedProject::read(&mut reader, &launch("/p"), Viewpoint::Personal).unwrap(), reader.files.into_record())
    };
    let (latest, record) = load_as(&LATEST, Record::default());
    let (older, _) = load_as(&OLDER, record);
    assert_eq!(sent_to(None, &latest), ["See @a.md.", "imported"]);
    assert_eq!(sent_to(None, &older), ["See @a.md."]);
}

#[test]
fn a_scoped_rule_waits_but_its_imports_do_not() {
    assert_eq!(
        sent(
            "//- .claude/rules/a.md\n---\npaths: src/**\n---\n@../../b.md\n//- b.md\nb\n//- .claude/rules/all.md\n---\npaths: \"**\"\n---\nall\n"
        ),
        ["b", "all"]
    );
}

#[test]
fn memory_is_quoted_and_cut_by_lines_or_characters() {
    let memory = |text: String| sent(&format!("//- /home/.claude/projects/-p/memory/MEMORY.md\n{text}")).remove(0);
    assert_eq!(memory("a\r\n\r\nb\r\n".into()), "> a\n> \n> b");
    assert_eq!(memory("a\n".repeat(300)).lines().count(), 200);
    assert_eq!(memory(format!("{}\n", "가".repeat(249)).repeat(120)).lines().count(), 100);
}

#[test]
fn skill_and_command_lines() {
    let fixture = "//- .claude/skills/b/SKILL.md\n---\nname: other\ndescription: |\n  one <a>\n  two\nwhen_to_use: >\n  now\n---\n\
        //- .claude/skills/a/SKILL.md\n---\nname: A Title\n---\n## First line\nSecond\n//- .claude/skills/manual/SKILL.md\n---\ndisable-model-invocation: yes\n---\n\
        //- /home/.claude/skills/z/SKILL.md\nMine\n//- .claude/skills/z/SKILL.md\nShadowed\n//- .claude/commands/git/sync.md\n//- .claude/commands/a.md\nLoses\n";
    assert_eq!(
        sent(fixture),
        ["- z: Mine", "- a: First line", "- b (other): one &lt;a&gt; two - now ", "- git:sync: Custom command"]
    );
}

/// Returns how many of `count` skills keep their description on the model.
fn described(count: usize, model: Option<&str>) -> usize {
    let skill =
        |index| format!("//- .claude/skills/zz{index:03}/SKILL.md\n---\ndescription: {}\n---\n", "d".repeat(92));
    let lines = sent_to(model, &load(&(0..count).map(skill).collect::<String>()));
    assert_eq!(lines.len(), count);
    lines.iter().filter(|line| line.contains(": ")).count()
}

#[test]
fn the_listing_budget_depends_on_the_model() {
    assert_eq!(
        [described(420, None), described(420, Some("claude-sonnet-4-6[1m]")), described(40, Some("claude-sonnet-4-5"))],
        [216, 322, 14]
    );
}

fn agent_line(fields: &str) -> String {
    sent(&format!("//- .claude/agents/a.md\n---\nname: a\ndescription: x\\ny\n{fields}\n---\n")).remove(0)
}

#[test]
fn agent_lines() {
    assert_eq!(agent_line("tools: \"*\""), "- a: x\ny (Tools: All tools)");
    assert_eq!(agent_line("disallowedTools: Bash Edit"), "- a: x\ny (Tools: All tools except Bash, Edit)");
    assert_eq!(
        agent_line("tools: Read, Bash\ndisallowedTools: Bash\nmemory: user"),
        "- a: x\ny (Tools: Read, Write, Edit)"
    );
}

#[test]
fn an_entry_names_the_setting_that_won() {
    let fixture = r#"//- /home/.claude/settings.json
{"skillOverrides": {"a": "name-only"},
 "claudeMdExcludes": ["**/none.md",
   "**/old.md"]}
//- .claude/settings.local.json
{"permissions": {"deny": ["Agent(b)"]},
 "skillOverrides": {"a": "off"}}
//- .claude/rules/old.md
Old.
//- .claude/skills/a/SKILL.md
A
//- .claude/agents/b.md
---
name: b
description: B
---
"#;
    let entries = context(&load(fixture), &Preferences::default()).entries;
    let settings = entries.into_iter().filter_map(|entry| Some((entry.name, entry.setting?)));
    assert_eq!(
        settings.map(|(name, at)| format!("{name} {}:{}", at.path, at.line)).collect::<Vec<_>>(),
        [
            "a /p/.claude/settings.local.json:2",
            "b /p/.claude/settings.local.json:1",
            ".claude/rules/old.md /home/.claude/settings.json:3"
        ]
    );
}

fn workflow(path: &str, name: &str) -> String {
    file(path, &format!("export const meta = {{ name: '{name}', description: '{path}' }}"))
}

#[test]
fn workflows_are_listed_after_commands_by_the_name_in_their_meta() {
    let fixture = workflow(".claude/workflows/x.js", "b")
        + &workflow("/home/.claude/workflows/b.js", "b")
        + &workflow("/home/.claude/workflows/y.js", "a")
        + &workflow(".claude/workflows/z.js", "z")
        + &file(".claude/workflows/late.js", "run()\nexport const meta = { name: 'c', description: 'C' }")
        + &file(".claude/commands/z.md", "Z");
    assert_eq!(sent(&fixture), ["- z: Z", "- a: /home/.claude/workflows/y.js", "- b: .claude/workflows/x.js"]);
    assert!(never(&at_launch(&fixture))[0].starts_with("late: it does not start with"));
    assert_eq!(sent(&(fixture + &file(".claude/settings.json", r#"{"disableWorkflows": true}"#))), ["- z: Z"]);
}

#[test]
fn what_is_out_of_reach_says_why() {
    let above = file("/.claude/skills/plan/SKILL.md", "Plan") + &file("/.claude/agents/a.md", "---\nname: a\n---\n");
    let why = "it is above the repository's root, where Claude Code stops looking";
    assert_eq!(never(&at_launch(&above)), [format!("a: {why}"), format!("plan: {why}")]);

    let spaced = claude_md("@docs/Team Rules.md") + &file("docs/Team Rules.md", "A");
    assert_eq!(never(&at_launch(&spaced)), ["docs/Team Rules.md: its import ends at the space in the path"]);

    let bare = "//- .git/worktrees/w/commondir\n../..\n//- w/.git\ngitdir: /p/.git/worktrees/w\n//- w/CLAUDE.md\nOwn\n";
    let in_worktree = |hub: &str| never(&window("/p/w", &(claude_md(hub) + bare), Installed::default(), None));
    assert_eq!(
        in_worktree("Hub"),
        ["/p/CLAUDE.md: a worktree gets nothing from the checkout or bare repository around it"]
    );
    assert_eq!(in_worktree("Own"), [""; 0]);
}

#[test]
fn an_older_version_loads_differently_but_gets_the_same_score() {
    let fixture = file("AGENTS.md", "Agents")
        + &rule_file("a", "See @../../b.md.")
        + &file("b.md", "B")
        + &skill("s", "description: Use when: x", "Body").replace("\n---\nBody", "\r\n---\nBody")
        + &skill("synced", "description: Y", "")
        + &agent("g", "description: G\nhooks: []", "");
    let [old, new] = ["2.1.240", "2.1.999"]
        .map(|version| window("/p", &fixture, Installed::seen(version, VersionSource::Transcript), None));
    assert_eq!(texts(&old), ["See @../../b.md.", "- s: Body", "- synced: Y", "- g: G (Tools: All tools)"]);
    assert_eq!(texts(&new), ["Agents", "See @../../b.md.", "B", "- s: Use when: x"]);
    assert_eq!([&old, &new].map(|context| &*context.summary.claude_code_version), ["2.1.240", "2.1.358"]);
    assert_eq!(old.summary.totals.score, new.summary.totals.score);
}

#[test]
fn nothing_is_saved_in_a_file_that_this_version_does_not_load() {
    let fixture = file("AGENTS.md", "Shop. @a.md") + &file("a.md", &tokens(2000)) + &rule_file("a", "A");
    let saveable = |version| {
        window("/p", &fixture, Installed::seen(version, VersionSource::Transcript), None).summary.totals.saveable_tokens
    };
    assert_eq!([saveable("2.1.240") > 0, saveable("2.1.358") > 0], [false, true]);
}

#[test]
fn a_skill_is_listed_under_a_second_name_only_if_nothing_else_has_it() {
    use super::examples::skill;

    let named = [("a", "free"), ("b", "free"), ("c", "a"), ("d", "simplify"), ("e", "cost")];
    let fixture: String =
        named.iter().map(|(folder, name)| skill(folder, &format!("name: {name}\ndescription: X"), "")).collect();
    let entries = context(&load(&fixture), &Preferences::default()).entries;
    let lines: Vec<_> = entries.iter().filter(|entry| entry.sent).filter_map(|entry| entry.text.as_deref()).collect();
    assert_eq!(lines, ["- a (free): X", "- b: X", "- c: X", "- d: X", "- e (cost): X"]);
}
