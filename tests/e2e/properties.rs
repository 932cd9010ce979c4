//! Seeded random sequences against the real daemon.

use std::fs;

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::sandbox::Sandbox;

const FILES: &[&str] = &[
    "project/CLAUDE.md",
    "project/AGENTS.md",
    "project/docs/a.md",
    "project/.claude/rules/a.md",
    "project/.claude/rules/deep/b.md",
    "project/.claude/skills/s/SKILL.md",
    "project/.claude/skills/t/skill.md",
    "project/.claude/skills/flat.md",
    "project/.claude/commands/s.md",
    "project/.claude/agents/a.md",
    "home/.claude/rules/mine.md",
];
const FOLDERS: &[&str] = &[
    "project/docs",
    "project/.claude",
    "project/.claude/rules",
    "project/.claude/rules/deep",
    "project/.claude/skills/s",
    "project/aside",
];
const PIECES: &[&str] = &[
    "---\nglobs: src/**\n---\n",
    "---\npaths:\n  - **/*.ts\n---\n",
    "---\nname: a\ndescription: Fixes #12 --- when asked\nmax_turns: 3\n---\n",
    "---\nname: a\ndescription: \"open\n---\n",
    "@docs/a.md\n",
    "@a.md\n",
    "\nEvery change needs a test that fails without it, and a line in the changelog that a customer of the shop would understand.\n\n",
    "<!-- 주석 -->\n",
    "[link](../x.md)",
];

/// What else changes the window: packages, plugins, agents' memory, styles and workflows.
const FURTHER_FILES: &[&str] = &[
    "project/pkg/CLAUDE.md",
    "project/pkg/AGENTS.md",
    "project/pkg/deep/CLAUDE.md",
    "project/pkg/.claude/rules/a.md",
    "project/pkg/.claude/skills/s/SKILL.md",
    "project/skills/own/SKILL.md",
    "project/.claude/agent-memory/a/MEMORY.md",
    "project/.claude/output-styles/a.md",
    "home/.claude/skills/tool/skills/t/SKILL.md",
    "home/.claude/plugins/cache/shop/kit/1/skills/lint/SKILL.md",
    "home/.claude/plugins/cache/shop/kit/1/agents/a.md",
    ".claude/skills/above/SKILL.md",
];
const FURTHER_FOLDERS: &[&str] = &[
    "project/pkg",
    "project/pkg/deep",
    "project/aside",
    "home/.claude/plugins/cache/shop/kit/1",
    "home/.claude/skills/tool",
];
const SETTINGS: &[&str] = &[
    r#"{"enabledPlugins": {"kit@shop": false}}"#,
    r#"{"agent": "a", "outputStyle": "a"}"#,
    r#"{"permissions": {"deny": ["Read(a.md)", "Skill"]}}"#,
    r#"{"claudeMdExcludes": ["**/CLAUDE.md"], "model": "claude-haiku-4-5", "claudeMd": "Managed."}"#,
    r#"{"claudeMdExcludes": ["**/CLAUDE.md"], "verbose": "yes"}"#,
];
const MANIFESTS: &[&str] =
    &[r#"{"name": "kit"}"#, r#"{"name": "kit", "agents": []}"#, r#"{"name": "kit", "dependencies": ["x"]}"#, "{"];
const MARKETPLACES: &[&str] = &[
    r#"{"name": "shop", "owner": {"name": "o"}, "plugins": [{"name": "kit", "source": "./"}]}"#,
    r#"{"name": "shop", "owner": {"name": "o"}, "plugins": []}"#,
];
const STATES: &[&str] = &[
    r#"{"numStartups": 1}"#,
    r#"{"numStartups": 2}"#,
    r#"{"env": {"CLAUDE_CODE_DISABLE_CLAUDE_MDS": "1"}}"#,
    r#"{"env": {"CLAUDE_CODE_DISABLE_CLAUDE_MDS": "0"}}"#,
];
/// Files that are no Markdown, and what each may hold.
const CONFIGURATION: &[(&str, &[&str])] = &[
    ("project/.claude/settings.json", SETTINGS),
    ("managed/managed-settings.d/a.json", SETTINGS),
    ("home/.claude.json", STATES),
    ("home/.claude/plugins/cache/shop/kit/1/.claude-plugin/plugin.json", MANIFESTS),
    ("home/.claude/skills/tool/.claude-plugin/plugin.json", MANIFESTS),
    ("project/.claude-plugin/plugin.json", MANIFESTS),
    ("home/.claude/plugins/marketplaces/shop/.claude-plugin/marketplace.json", MARKETPLACES),
    ("project/.claude-plugin/marketplace.json", MARKETPLACES),
    ("project/.claude/workflows/w.js", &["export const meta = { name: 'w', description: 'W' }", "run()"]),
    ("project/.gitignore", &["pkg/", "deep/", ".claude/", ""]),
];

const VIEWS: [&[&str]; 3] =
    [&["report"], &["context", "--for", "pkg/deep/x.ts"], &["context", "--agent", "general-purpose"]];

#[derive(Debug, Clone)]
enum Step {
    Write(&'static str, String),
    Remove(&'static str),
    Rename(&'static str, &'static str),
    Link(&'static str, &'static str),
    /// Installs this version of a plugin.
    Install(&'static str),
    /// Lets the watcher take over from looking at each path.
    Rest,
}

fn write(files: &'static [&str]) -> impl Strategy<Value = Step> {
    let text = (prop::collection::vec(select(PIECES), 0..4), any::<bool>());
    (select(files), text).prop_map(|(path, (pieces, windows))| {
        Step::Write(
            path,
            if windows { format!("\u{feff}{}", pieces.concat().replace('\n', "\r\n")) } else { pieces.concat() },
        )
    })
}

fn step() -> impl Strategy<Value = Step> {
    prop_oneof![
        5 => write(FILES),
        1 => select([FILES, FOLDERS].concat()).prop_map(Step::Remove),
        1 => (select(FILES), select(FILES)).prop_map(|(from, to)| Step::Rename(from, to)),
        2 => (select(FOLDERS), select(FOLDERS)).prop_map(|(from, to)| Step::Rename(from, to)),
        1 => (select(FILES), select(FILES)).prop_map(|(link, target)| Step::Link(link, target)),
        3 => Just(Step::Rest),
    ]
}

fn further_step() -> impl Strategy<Value = Step> {
    let configure = |(path, texts)| select(texts).prop_map(move |text: &str| Step::Write(path, text.to_owned()));
    let paths = CONFIGURATION.iter().map(|(path, _)| *path).chain([FURTHER_FILES, FURTHER_FOLDERS].concat());
    prop_oneof![
        4 => write(FURTHER_FILES),
        6 => select(CONFIGURATION).prop_flat_map(configure),
        1 => write(FILES),
        2 => select(paths.collect::<Vec<_>>()).prop_map(Step::Remove),
        1 => (select(FURTHER_FOLDERS), select(FURTHER_FOLDERS)).prop_map(|(from, to)| Step::Rename(from, to)),
        1 => select(&["1", "2"][..]).prop_map(Step::Install),
        3 => Just(Step::Rest),
    ]
}

/// A step that makes no sense at that point does nothing.
fn take(sandbox: &Sandbox, step: &Step) {
    let make_room = |path: &str| fs::create_dir_all(sandbox.path(path).parent().unwrap());
    let _ = match *step {
        Step::Write(path, ref text) => make_room(path).and_then(|()| fs::write(sandbox.path(path), text)),
        Step::Remove(path) => fs::remove_file(sandbox.path(path)).or_else(|_| fs::remove_dir_all(sandbox.path(path))),
        Step::Rename(from, to) => fs::rename(sandbox.path(from), sandbox.path(to)),
        Step::Link(link, target) => {
            make_room(link).and_then(|()| std::os::unix::fs::symlink(sandbox.path(target), sandbox.path(link)))
        }
        Step::Install(version) => return sandbox.install_plugin(version, version),
        Step::Rest => return sandbox.wait_until_watched(),
    };
}

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 30,
        ..ProptestConfig::default()
    }
}

proptest! {
    #![proptest_config(seeded(5))]

    #[test]
    fn after_any_edits_the_daemon_equals_a_cold_run(steps in prop::collection::vec(step(), 15..25)) {
        let sandbox = Sandbox::new("//- project/CLAUDE.md\nStart.\n");
        for step in &steps {
            take(&sandbox, step);
            sandbox.assert_fresh();
        }
    }

    #[test]
    fn so_it_does_with_plugins_settings_and_packages(steps in prop::collection::vec(further_step(), 20..30)) {
        let sandbox = Sandbox::new(
            "//- project/CLAUDE.md\nStart.\n//- project/.claude/agents/a.md\n---\nname: a\ndescription: A\nmemory: project\n---\nA\n",
        );
        sandbox.install_plugin("1", "One");
        for (step, view) in steps.iter().zip(VIEWS.iter().cycle()) {
            take(&sandbox, step);
            sandbox.assert_fresh();
            prop_assert_eq!(sandbox.json(view), sandbox.json(&[view, &["--no-daemon"][..]].concat()));
        }
    }
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn optimize_is_predicted_idempotent_and_undone_exactly(steps in prop::collection::vec(write(FILES), 4..14)) {
        let sandbox = Sandbox::new("");
        steps.iter().for_each(|step| take(&sandbox, step));
        let before = sandbox.tree("project");
        let outcome = sandbox.json(&["optimize", "--yes"]);
        prop_assert_eq!(&outcome["predicted"], &outcome["after"]);
        prop_assert_eq!(&sandbox.json(&["optimize", "--yes"])["applied"], 0);
        sandbox.run(&["undo", "--yes"]);
        prop_assert_eq!(sandbox.tree("project"), before);
    }
}
