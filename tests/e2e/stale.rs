//! Stale text, proved by real repositories.

use crate::sandbox::{Sandbox, fed, lacks, rows};

const SHOP: &str = "\
//- project/CLAUDE.md
Prices are worked out in `src/prices.ts`.
Check them with `npm run audit`.
Each page has a `src/pages/example.ts` of its own.
//- project/.claude/rules/tax.md
---
paths: src/tax/**
---
Round once.
//- project/.claude/skills/restock/SKILL.md
---
description: Restocks.
---
Read `docs/stock.md` first.
//- project/web/CLAUDE.md
The cart is in `web/cart.ts`.
//- project/package.json
{\"scripts\": {\"audit\": \"tsc\", \"test\": \"vitest\"}}
//- project/src/prices.ts
export const price = 1;
//- project/src/tax/vat.ts
export const vat = 2;
//- project/docs/stock.md
Count twice.
//- project/web/cart.ts
export const cart = [];
";

const ALL: [&str; 5] = [
    "stale-command CLAUDE.md:2",
    "stale-glob .claude/rules/tax.md:2",
    "stale-path .claude/skills/restock/SKILL.md:4",
    "stale-path CLAUDE.md:1",
    "stale-path web/CLAUDE.md:1",
];

fn shop() -> Option<Sandbox> {
    if lacks("git") {
        return None;
    }
    let sandbox = Sandbox::new(SHOP);
    sandbox.commit();
    Some(sandbox)
}

fn outdate(sandbox: &Sandbox) {
    ["src/prices.ts", "src/tax", "docs/stock.md", "web/cart.ts"]
        .iter()
        .for_each(|path| sandbox.remove(&format!("project/{path}")));
    sandbox.write("project/package.json", r#"{"scripts": {"test": "vitest"}}"#);
}

fn stale(sandbox: &Sandbox) -> Vec<String> {
    let found = sandbox.findings(&["report"], "stale-");
    assert_eq!(sandbox.findings(&["check"], "stale-"), found);
    found
}

#[test]
fn what_is_deleted_is_stale_before_and_after_its_commit_and_until_it_is_back() {
    let Some(sandbox) = shop() else { return };
    assert_eq!(stale(&sandbox), [""; 0]);
    outdate(&sandbox);
    assert_eq!(stale(&sandbox), ALL);
    sandbox.commit();
    assert_eq!(stale(&sandbox), ALL);
    sandbox.commit();
    sandbox.run(&["daemon", "restart"]);
    assert_eq!(stale(&sandbox), ALL);
    sandbox.write_all(SHOP);
    assert_eq!(stale(&sandbox), [""; 0]);
}

#[test]
fn proof_from_another_branch_is_forgotten() {
    let Some(sandbox) = shop() else { return };
    outdate(&sandbox);
    sandbox.commit();
    assert_eq!(stale(&sandbox), ALL);
    sandbox.git(&["checkout", "-q", "--orphan", "fresh"]);
    sandbox.commit();
    assert!(stale(&sandbox).iter().all(|finding| !finding.starts_with("stale-path")));
}

#[test]
fn a_skill_that_came_after_the_deletion_means_another_file() {
    let Some(sandbox) = shop() else { return };
    outdate(&sandbox);
    sandbox.commit();
    sandbox.write("project/.claude/skills/bought/SKILL.md", "Adapt `src/prices.ts` to your shop.");
    sandbox.commit();
    assert_eq!(stale(&sandbox), ALL);
}

#[test]
fn a_file_that_moved_twice_is_named_where_it_is_now() {
    let Some(sandbox) = shop() else { return };
    for (from, to) in [("src/prices.ts", "src/cost.ts"), ("src/cost.ts", "src/money.ts")] {
        sandbox.git(&["mv", from, to]);
        sandbox.commit();
    }
    let report = sandbox.json(&["report"]);
    let finding = rows(&report["findings"]).find(|finding| finding["rule"] == "stale-path").unwrap();
    assert!(finding["message"].as_str().unwrap().contains("src/money.ts"), "{finding}");
}

#[test]
fn a_shallow_clone_says_so_until_it_is_deepened() {
    let Some(sandbox) = shop() else { return };
    outdate(&sandbox);
    sandbox.commit();
    let origin = format!("file://{}", sandbox.path("origin").display());
    sandbox.git(&["clone", "-q", "--bare", ".", "../origin"]);
    sandbox.git(&["clone", "-q", "--depth=1", &origin, "../shallow"]);
    let report = || sandbox.json(&["report", "../shallow"]);
    let has_paths = || rows(&report()["findings"]).any(|finding| finding["rule"] == "stale-path");
    assert!(report()["git_history"] == "shallow" && !has_paths());
    assert!(sandbox.run(&["check", "../shallow"]).contains("shallow"));

    sandbox.git(&["-C", "../shallow", "fetch", "-q", "--unshallow"]);
    assert!(report()["git_history"] == "whole" && has_paths());
}

#[test]
fn the_prompt_status_line_and_hook_never_run_git() {
    let Some(sandbox) = shop() else { return };
    outdate(&sandbox);
    let git = sandbox.script("bin/git", &format!("touch {}", sandbox.path("ran").display()));
    let run = |command: &str, input: &str| {
        let mut ctxc = sandbox.ctxc(&[command]);
        fed(
            ctxc.env("PATH", format!("{}:/bin", git.parent().unwrap().display())).env("CTXC_PROMPT_DEADLINE", "60000"),
            input,
        )
    };
    assert!(!run("prompt", "").stdout.is_empty() && !run("statusline", "{}").stdout.is_empty());
    run("hook", r#"{"tool_input": {"file_path": "CLAUDE.md"}}"#);
    assert!(!sandbox.path("ran").exists());
    run("report", "");
    assert!(sandbox.path("ran").exists());
}
