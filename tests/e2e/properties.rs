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

#[derive(Debug, Clone)]
enum Step {
    Write(&'static str, String),
    Remove(&'static str),
    Rename(&'static str, &'static str),
    Link(&'static str, &'static str),
    /// Lets the watcher take over from looking at each path.
    Rest,
}

fn write() -> impl Strategy<Value = Step> {
    let text = (prop::collection::vec(select(PIECES), 0..4), any::<bool>());
    (select(FILES), text).prop_map(|(path, (pieces, windows))| {
        Step::Write(
            path,
            if windows { format!("\u{feff}{}", pieces.concat().replace('\n', "\r\n")) } else { pieces.concat() },
        )
    })
}

fn step() -> impl Strategy<Value = Step> {
    prop_oneof![
        5 => write(),
        1 => select([FILES, FOLDERS].concat()).prop_map(Step::Remove),
        1 => (select(FILES), select(FILES)).prop_map(|(from, to)| Step::Rename(from, to)),
        2 => (select(FOLDERS), select(FOLDERS)).prop_map(|(from, to)| Step::Rename(from, to)),
        1 => (select(FILES), select(FILES)).prop_map(|(link, target)| Step::Link(link, target)),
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
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn optimize_is_predicted_idempotent_and_undone_exactly(steps in prop::collection::vec(write(), 4..14)) {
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
