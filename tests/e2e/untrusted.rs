//! `ctxc check` on a stranger's pull request.

use pulldown_cmark::{Event, Options, Parser};
use serde_json::{Value, json};

use crate::sandbox::{SMALL, Sandbox, filler, lacks, rows, succeeded};

const FORMATS: [&str; 5] = ["text", "json", "markdown", "sarif", "github"];

/// Both streams, as a log has them.
fn logged(sandbox: &Sandbox, format: &str, columns: usize) -> String {
    let mut command = sandbox.ctxc(&["check", "--format", format]);
    let output = command.env("COLUMNS", columns.to_string()).output().unwrap();
    String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
}

#[test]
fn a_work_tree_gets_the_answer_of_its_clone() {
    if lacks("git") {
        return;
    }
    let sandbox = Sandbox::new(&format!(
        "{SMALL}//- project/.gitignore\n*.local.md\n{{a,b}}.md\nprivate/\n//- project/.claude/rules/.gitignore\nnested.md\n!wanted.local.md\n\
         //- home/.config/git/ignore\nglobal.md\n//- project/.claude/rules/forced.local.md\nForced.\n"
    ));
    sandbox.commit();
    sandbox.git(&["add", "--force", ".claude/rules/forced.local.md"]);
    sandbox.write("project/.git/info/exclude", "excluded.md\n");
    let names =
        ["mine.local", "wanted.local", "nested", "global", "excluded", "private/x", "a", "new/untracked", "clone/x"];
    for (index, name) in names.iter().enumerate() {
        sandbox.write(&format!("project/.claude/rules/{name}.md"), filler(10 << index));
    }
    sandbox.git(&["init", "-q", ".claude/rules/clone"]);
    sandbox.write("project/.claude/skills/only-ignored/notes.local.md", "");
    std::fs::create_dir_all(sandbox.path("project/.claude/skills/empty/deeper")).unwrap();
    let of_work_tree = sandbox.run(&["check", "--json"]);

    sandbox.remove("project/.claude/rules/clone");
    sandbox.commit();
    assert_eq!(sandbox.json(&["check", "--base", "HEAD"])["base"]["files"], json!([]));
    sandbox.rename("project", "original");
    sandbox.git(&["clone", "-q", "original", "project"]);
    assert_eq!(of_work_tree, sandbox.run(&["check", "--json"]));
}

#[test]
fn nothing_is_printed_from_dot_git_or_from_what_only_this_checkout_has() {
    if lacks("git") {
        return;
    }
    // Each line would be quoted, by an error or by a finding.
    const SECRET: &str = "DECOY = 1\n\n@DECOY.md and the `/DECOY` skill\n";
    for place in [".git/credentials", "ignored.txt", "untracked.txt"] {
        for link in [".ctxc.toml", "CLAUDE.md", ".claude/rules/a.md"] {
            let sandbox = Sandbox::new(
                "//- project/.gitignore\nignored.txt\n//- project/.claude/CLAUDE.md\n@../.git/credentials @../ignored.txt\n",
            );
            sandbox.link(&format!("project/{link}"), &("../".repeat(link.matches('/').count()) + place));
            sandbox.commit();
            sandbox.write(&format!("project/{place}"), SECRET);
            assert!(!logged(&sandbox, "json", 100).contains("DECOY"), "{link} to {place}");
        }
    }
    let sandbox = Sandbox::new("//- project/.env\nDECOY = 1\n");
    sandbox.link("project/.ctxc.toml", ".env");
    assert!(!sandbox.error(&["status"]).contains("DECOY"));
}

#[test]
fn no_text_becomes_a_workflow_command_at_any_width_or_in_an_error() {
    let sandbox = Sandbox::new(SMALL);
    for name in ["::warning::a", "word ::warning::b", "##[warning]c", "##vso[task.x]d", "e\n::warning::f"] {
        sandbox.write(&format!("project/.claude/skills/{name}.md"), "---\ndescription: A.\n---\n");
    }
    let assert_harmless = |format: &str, columns| {
        let log = logged(&sandbox, format, columns);
        let is_ours = |line: &str| format == "github" && line.contains(",title=ctxc ");
        assert!(log.contains("warning") && !log.contains("##[") && !log.contains("##vso["), "{log}");
        assert!(log.lines().all(|line| !line.trim_start().starts_with("::") || is_ours(line)), "{log}");
    };
    FORMATS.iter().for_each(|format| assert_harmless(format, 100));
    (20..32).for_each(|columns| assert_harmless("text", columns));
    let names: Value = serde_json::from_str(&logged(&sandbox, "json", 100)).unwrap();
    assert!(rows(&names["findings"]).any(|finding| finding["path"].as_str().unwrap().ends_with("##[warning]c.md")));

    for policy in [
        r#"disable = ["a\n::warning::x ##[error]"]"#,
        r#""a\n::warning::x" = 1"#,
        "[disable_for]\n\"[\\n::warning::x\" = [1]",
    ] {
        sandbox.write("project/.ctxc.toml", policy);
        FORMATS.iter().for_each(|format| assert_harmless(format, 100));
    }
}

#[test]
fn no_text_becomes_a_mention_or_a_link_in_markdown_or_in_its_errors() {
    const LIVE: [&str; 6] = ["@team", "www.", "WWW.", "#12", "GH-12", "://"];
    let sandbox = Sandbox::new("//- project/CLAUDE.md\n@https://example.invalid/a.md\n");
    for name in ["@team www.example.invalid", "a`@team`b|`WWW.example.invalid", "`#12 (GH-12)"] {
        sandbox.write(&format!("project/.claude/skills/{name}.md"), "---\ndescription: A.\n---\n");
    }
    let report = logged(&sandbox, "markdown", 100);
    sandbox.write("project/.ctxc.toml", "disable = [\"` @team https://example.invalid\"]");
    for markdown in [report, logged(&sandbox, "markdown", 100)] {
        let is_plain = |event: Event| if let Event::Text(text) = event { text.into_string() } else { " ".to_owned() };
        let plain: String = Parser::new_ext(&markdown, Options::ENABLE_TABLES).map(is_plain).collect();
        assert!(markdown.contains("@team") && !LIVE.iter().any(|live| plain.contains(live)), "{markdown}");
    }
}

#[test]
fn a_pattern_longer_than_any_path_is_refused_or_skipped() {
    let (sandbox, pattern) = (Sandbox::new(SMALL), "*a?".repeat(60_000));
    sandbox.write("project/.gitignore", format!("scratch{pattern}"));
    sandbox
        .write("project/.claude/settings.json", json!({ "claudeMdExcludes": [pattern, "**/CLAUDE.md"] }).to_string());
    assert_eq!(sandbox.json(&["check"])["always_tokens"], 0);
    sandbox.write("project/.ctxc.toml", format!("[disable_for]\n\"{pattern}\" = [1]"));
    assert!(sandbox.error(&["check"]).contains("a pattern is over 4096 bytes"));
}

#[test]
fn the_pre_commit_hook_counts_what_was_added_in_spite_of_gitignore() {
    if lacks("git") {
        return;
    }
    let sandbox = Sandbox::new("//- project/.gitignore\nCLAUDE.md\n//- project/.ctxc.toml\nbudget.max_tokens = 50\n");
    sandbox.commit();
    sandbox.write("project/CLAUDE.md", filler(100));
    let mut hook = sandbox.program(concat!(env!("CARGO_MANIFEST_DIR"), "/contrib/pre-commit"));
    succeeded(&mut hook);
    sandbox.git(&["add", "--force", "CLAUDE.md"]);
    assert_eq!(hook.output().unwrap().status.code(), Some(1));
}
