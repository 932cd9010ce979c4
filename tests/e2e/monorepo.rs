//! Packages below the launch directory, and the windows of a read and of a subagent.

use serde_json::Value;

use crate::sandbox::{Sandbox, rows, succeeded};

const MONOREPO: &str = "\
//- project/CLAUDE.md
Root.
//- project/.claude/rules/types.md
---
paths: \"**/*.{ts,tsx}\"
---
Types.
//- project/.claude/rules/sql.md
---
paths: \"*.sql\"
---
Queries.
//- project/.claude/agents/helper.md
---
name: helper
description: Helps.
tools: Read
---
Prompt.
//- project/web/CLAUDE.md
Web. @gone.md
//- project/web/src/app.ts
";

fn sent(context: &Value) -> Vec<&str> {
    rows(&context["entries"]).filter(|entry| entry["sent"] == true).filter_map(|entry| entry["name"].as_str()).collect()
}

#[test]
fn a_file_is_asked_about_in_any_way_that_a_user_would() {
    let sandbox = Sandbox::new(MONOREPO);
    sandbox.link("alias", "project");
    let expected = sandbox.json(&["context", "--for", "web/src/app.ts"]);
    assert_eq!(sent(&expected), ["CLAUDE.md", ".claude/rules/types.md", "helper", "web/CLAUDE.md"]);
    for file in ["web/src/app.ts", "./web/../web/src/app.ts", "../alias/web/src/app.ts"] {
        assert_eq!(sandbox.json(&["context", file]), expected, "{file}");
    }
    let from_outside = |arguments: &[&str]| -> Value {
        serde_json::from_str(&succeeded(sandbox.ctxc(arguments).arg("--json").current_dir(sandbox.path("home"))))
            .unwrap()
    };
    assert_eq!(from_outside(&["context", "../project/web/src/app.ts"]), expected);
    assert_eq!(from_outside(&["context", "../project", "--for", "web/src/app.ts"]), expected);
    assert_eq!(sent(&sandbox.json(&["context", "--for", "web/new/page.tsx"])), sent(&expected));
    assert!(sandbox.error(&["context", "--for", "web"]).contains("is a folder"));
}

#[test]
fn the_three_views_read_well() {
    let sandbox = Sandbox::new(MONOREPO);
    let views = [&["context"][..], &["context", "web/src/app.ts"], &["context", "--agent", "helper"]];
    insta::assert_snapshot!("context-views", sandbox.portable(&views.map(|view| sandbox.run(view)).join("\n")));
    assert!(sandbox.error(&["context", "--agent", "helpr"]).contains("the nearest is helper"));
}

#[test]
fn a_new_package_is_seen_at_once_and_is_neither_watched_nor_scored() {
    let sandbox = Sandbox::new(MONOREPO);
    let status = sandbox.json(&["status"]);
    sandbox.wait_until_watched();
    let watches = sandbox.daemon("watches");
    let packages = || rows(&sandbox.json(&["context"])["packages"]).count();
    assert_eq!(packages(), 1);
    sandbox.write("project/web/src/deep/er/CLAUDE.md", "Deep.");
    assert_eq!(packages(), 2);
    sandbox.write("project/web/.gitignore", "deep/");
    assert_eq!(packages(), 1);
    assert_eq!((sandbox.json(&["status"]), sandbox.daemon("watches")), (status, watches));
}

#[test]
fn check_covers_packages_but_not_their_ignored_files() {
    let sandbox = Sandbox::new(MONOREPO);
    sandbox.write_all(
        "//- project/.gitignore\n/api/CLAUDE.md\n//- project/api/CLAUDE.md\n@gone.md\n//- project/api/a.ts\n",
    );
    sandbox.commit();
    let gate = sandbox.json(&["check"]);
    let broken: Vec<_> =
        rows(&gate["findings"]).filter(|finding| finding["silent"] == true).map(|finding| &finding["path"]).collect();
    assert_eq!(broken, [sandbox.path("project/web/CLAUDE.md").to_str().unwrap()]);
}

#[test]
fn check_compares_packages_and_gives_a_repository_with_nothing_else_no_score_to_miss() {
    let sandbox = Sandbox::new("//- project/a/CLAUDE.md\nA.\n//- project/b/CLAUDE.md\nB.\n");
    sandbox.commit();
    sandbox.write("project/a/CLAUDE.md", "A. @gone.md");
    sandbox.remove("project/b");
    let gate = sandbox.json(&["check", "--base", "HEAD"]);
    assert_eq!(rows(&gate["base"]["files"]).map(|file| &file["change"]).collect::<Vec<_>>(), ["edited", "removed"]);
    assert!(sandbox.run(&["check", "--min-score", "99"]).contains("@gone.md does not exist"));
}
