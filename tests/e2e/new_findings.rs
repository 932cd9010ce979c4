//! `ctxc check --fail-on`.

use serde_json::Value;

use crate::report::FLAWED;
use crate::sandbox::{SMALL, Sandbox, lacks, rows};

const NEW: [&str; 5] = ["check", "--base", "HEAD", "--fail-on", "new"];

fn flawed() -> Option<Sandbox> {
    if lacks("git") {
        return None;
    }
    let sandbox = Sandbox::new(FLAWED);
    sandbox.commit();
    Some(sandbox)
}

/// The exit code and the output.
fn check(sandbox: &Sandbox, arguments: &[&str], more: &[&str]) -> (i32, String) {
    let output = sandbox.ctxc(arguments).args(more).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8(output.stdout).unwrap())
}

fn new_findings(sandbox: &Sandbox) -> Vec<String> {
    let (code, output) = check(sandbox, &NEW, &["--json"]);
    let answer: Value = serde_json::from_str(&output).unwrap();
    let new = rows(&answer["findings"]).filter(|finding| finding["new"] == true && finding["severity"] != "info");
    let found: Vec<_> = new.map(|finding| sandbox.place(finding)).collect();
    assert_eq!(code, i32::from(!found.is_empty()));
    found
}

#[test]
fn voided_settings_fail_alone_among_old_findings() {
    let Some(sandbox) = flawed() else { return };
    assert_eq!(new_findings(&sandbox), [""; 0]);
    sandbox.write("project/.claude/settings.json", "{\n\"model\": \"opus\",\n}");
    assert_eq!(new_findings(&sandbox), ["settings-ignored .claude/settings.json:3"]);

    let (_, annotations) = check(&sandbox, &NEW, &["--format=github"]);
    assert_eq!(annotations.lines().filter(|line| line.contains(" file=")).count(), 1, "{annotations}");
    let (_, text) = check(&sandbox, &NEW, &[]);
    assert!(text.contains("settings-ignored") && !text.contains("import-missing"), "{text}");
    assert!(sandbox.run(&["check", "--base", "HEAD"]).contains("import-missing"));
}

#[test]
fn moved_lines_and_renamed_files_are_not_new_but_a_copy_is() {
    let Some(sandbox) = flawed() else { return };
    sandbox.write("project/CLAUDE.md", format!("Welcome.\n\n{}", sandbox.read("project/CLAUDE.md")));
    sandbox.rename("project/.claude/rules/style.md", "project/.claude/rules/tabs.md");
    sandbox.rename("project/.claude/skills/notes.md", "project/.claude/skills/release.md");
    sandbox.rename("project/.claude/skills/triage", "project/.claude/skills/sort");
    assert_eq!(new_findings(&sandbox), [""; 0]);
    sandbox.write("project/.claude/skills/second.md", sandbox.read("project/.claude/skills/release.md"));
    assert_eq!(new_findings(&sandbox), ["skill-not-loaded .claude/skills/second.md:1"]);
}

#[test]
fn mending_one_fault_does_not_pay_for_another_of_its_kind() {
    let Some(sandbox) = flawed() else { return };
    sandbox.write("project/CLAUDE.md", sandbox.read("project/CLAUDE.md").replace("@guide.md", "@docs/gone.md"));
    assert_eq!(new_findings(&sandbox), ["import-missing CLAUDE.md:2"]);
}

#[test]
fn deleting_a_file_is_new_in_the_text_that_names_it() {
    let Some(sandbox) = flawed() else { return };
    sandbox.write("project/web/CLAUDE.md", "Prices are explained in `docs/guide.md`.\n");
    sandbox.write("project/CLAUDE.md", "Shop.\n");
    sandbox.commit();
    sandbox.remove("project/docs/guide.md");
    assert_eq!(new_findings(&sandbox), ["stale-path web/CLAUDE.md:1"]);
    sandbox.commit();
    assert_eq!(new_findings(&sandbox), [""; 0]);
}

#[test]
fn staged_judges_the_next_commit_and_nothing_else_in_the_work_tree() {
    let Some(sandbox) = flawed() else { return };
    let staged = || check(&sandbox, &NEW, &["--staged"]);
    sandbox.write("project/.claude/skills/draft.md", "Not added yet.\n");
    sandbox.write("project/docs/new.md", "Not added either.\n");
    sandbox.write("project/CLAUDE.md", sandbox.read("project/CLAUDE.md") + "\n@docs/new.md\n");
    assert_eq!(staged().0, 0);
    sandbox.git(&["add", "CLAUDE.md"]);
    let (code, output) = staged();
    assert!(code == 1 && output.contains("docs/new.md") && !output.contains("draft.md"), "{output}");
    sandbox.git(&["add", "docs"]);
    assert_eq!(staged().0, 0);
}

#[test]
fn staged_sees_the_index_of_a_commit_under_way_and_the_first_commit() {
    if lacks("git") {
        return;
    }
    let sandbox = Sandbox::new("//- project/CLAUDE.md\nPrices are in `docs/prices.md`.\n//- project/docs/prices.md\n");
    assert!(sandbox.error(&["check", "--staged"]).contains("needs a git repository"));
    sandbox.git(&["init", "-q"]);
    sandbox.script("project/.git/hooks/pre-commit", "exec ctxc check --staged --base HEAD --fail-on new >../said");
    sandbox.git(&["add", "-A"]);
    sandbox.git(&["commit", "-qm", "first"]);
    sandbox.remove("project/docs/prices.md");
    let author = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
    let commit = sandbox.program("git").args(author).args(["commit", "-qam", "second"]).status().unwrap();
    assert!(!commit.success() && sandbox.read("said").contains("stale-path"));
}

#[test]
fn broken_fails_on_any_silent_failure_and_new_needs_a_base() {
    let sandbox = Sandbox::new(SMALL);
    let code = || check(&sandbox, &["check", "--fail-on", "broken"], &[]).0;
    sandbox.write("project/tests/fixtures/bad/CLAUDE.md", "@docs/gone.md");
    assert_eq!((code(), sandbox.findings(&["check"], "import-missing").len()), (0, 1));
    sandbox.write("project/web/CLAUDE.md", "@docs/gone.md");
    assert_eq!((code(), check(&sandbox, &["check"], &[]).0), (1, 0));
    assert!(sandbox.error(&["check", "--fail-on", "new"]).contains("--base"));
}

#[test]
fn fingerprints_differ_from_each_other_and_outlast_moved_lines_folders_and_languages() {
    let fingerprints = |sandbox: &Sandbox, language: &str| {
        let sarif: Value =
            serde_json::from_str(&sandbox.run(&["check", "--format=sarif", "--lang", language])).unwrap();
        let of = |result: &Value| result["partialFingerprints"]["ctxc/v1"].as_str().unwrap().to_owned();
        let mut all: Vec<_> = rows(&sarif["runs"][0]["results"]).map(of).collect();
        all.sort();
        all
    };
    let (here, there) = (Sandbox::new(FLAWED), Sandbox::new(FLAWED));
    there.write("project/CLAUDE.md", format!("Welcome.\n\n{}", there.read("project/CLAUDE.md")).replace('\n', "\r\n"));
    let all = fingerprints(&here, "en");
    assert!(all.len() > 10 && all.windows(2).all(|pair| pair[0] != pair[1]), "{all:?}");
    assert_eq!(fingerprints(&there, "ja"), all);
}

#[test]
fn all_shows_what_a_long_list_leaves_out() {
    let imports: String = (0..30).map(|number| format!("@docs/gone{number}.md\n")).collect();
    let sandbox = Sandbox::new(&format!("//- project/CLAUDE.md\n{imports}"));
    let (short, whole) = (sandbox.run(&["check"]), sandbox.run(&["check", "--all"]));
    assert!(short.contains("--all") && !short.contains("gone29") && whole.contains("gone29"), "{short}");
}
