//! Bad input is named, and the rest is still answered.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::process::Stdio;

use crate::sandbox::{CTXC, NOBODY, SMALL, Sandbox, rows, succeeded};

fn findings(sandbox: &Sandbox, report: &serde_json::Value, rule: &str) -> Vec<String> {
    let of_rule = rows(&report["findings"]).filter(|finding| finding["rule"] == rule);
    of_rule
        .map(|finding| {
            sandbox.portable(&format!(
                "{}: {}",
                finding["path"].as_str().unwrap(),
                finding["message"].as_str().unwrap()
            ))
        })
        .collect()
}

#[test]
fn files_that_give_no_text_are_reported() {
    let sandbox = Sandbox::new(SMALL);
    let clean = sandbox.tokens();
    sandbox.write("project/.claude/rules/huge.md", vec![b'x'; (4 << 20) + 1]);
    sandbox.link("project/.claude/rules/loop.md", "loop.md");
    sandbox.link("project/.claude/rules/dead.md", "nowhere");
    succeeded(sandbox.program("mkfifo").args([".claude/rules/pipe.md", ".claude/settings.json"]));
    // Some file systems refuse such a name.
    let has_odd_name =
        fs::write(sandbox.path("project/.claude/rules").join(OsStr::from_bytes(b"caf\xe9.md")), "x").is_ok();

    let report = sandbox.json(&["report"]);
    assert_eq!(report["always_tokens"], clean);
    assert_eq!(report["unreadable_files"], 4 + u64::from(has_odd_name));
    let said = ["file-unreadable", "file-too-large", "settings-ignored"]
        .map(|rule| findings(&sandbox, &report, rule).join("\n"))
        .join("\n");
    for (file, cause) in [
        ("huge.md", "over 4 MiB"),
        ("loop.md", "form a loop"),
        ("dead.md", "leads nowhere"),
        ("pipe.md", "not a regular file"),
        ("settings.json", "not a regular file"),
    ] {
        assert!(said.lines().any(|line| line.contains(file) && line.contains(cause)), "{file} in {said}");
    }
}

#[test]
fn a_file_without_permission_is_reported() {
    let sandbox = Sandbox::new(&format!("{SMALL}//- project/.claude/rules/secret.md\nText.\n"));
    fs::set_permissions(sandbox.path("project/.claude/rules/secret.md"), fs::Permissions::from_mode(0o000)).unwrap();
    fs::set_permissions(&sandbox.root, fs::Permissions::from_mode(0o755)).unwrap();
    let mut command = sandbox.program(sandbox.install("bin"));
    if rustix::process::geteuid().is_root() {
        command.uid(NOBODY);
    }
    assert!(succeeded(command.args(["context", "--no-daemon"])).contains("secret.md  permission denied"));
}

#[test]
fn other_encodings_load_as_noise_and_are_reported() {
    let sandbox = Sandbox::new(SMALL);
    sandbox.write("project/.claude/rules/latin.md", b"one\ncaf\xe9");
    let report = sandbox.json(&["report"]);
    assert_eq!(findings(&sandbox, &report, "bad-encoding").len(), 1);
    assert_eq!(sandbox.json(&["context", "--text"])["entries"][1]["text"], "one\ncaf\u{fffd}");
}

#[test]
fn hostile_frontmatter_is_refused_under_a_memory_cap() {
    let sandbox = Sandbox::new(SMALL);
    let mut bomb = String::from("a0: &a0 [x, x, x, x, x, x, x, x]\n");
    for level in 1..40 {
        bomb += &format!("a{level}: &a{level} [{}]\n", vec![format!("*a{}", level - 1); 8].join(", "));
    }
    for (name, yaml) in
        [("bomb", bomb), ("deep", format!("a: {}\n", "[".repeat(100_000))), ("long", "a: b\n".repeat(500_000))]
    {
        sandbox
            .write(&format!("project/.claude/skills/{name}/SKILL.md"), format!("---\ndescription: x\n{yaml}---\nBody"));
    }
    let capped = format!("ulimit -d 400000; exec '{CTXC}' report --json --no-daemon");
    let report = serde_json::from_str(&succeeded(sandbox.program("sh").args(["-c", &capped]))).unwrap();
    let refusals = findings(&sandbox, &report, "description-cut");
    assert!(
        refusals.len() == 3 && refusals.iter().all(|refusal| refusal.contains("too large or too deeply nested")),
        "{refusals:?}"
    );
}

#[test]
fn a_folder_with_too_many_files_is_refused() {
    let sandbox = Sandbox::new(&format!("{SMALL}//- project/.claude/rules/0.md\n"));
    for index in 1..=20_000 {
        fs::File::create(sandbox.path(&format!("project/.claude/rules/{index}.md"))).unwrap();
    }
    let report = sandbox.json(&["report", "--no-daemon"]);
    assert!(findings(&sandbox, &report, "file-unreadable")[0].contains("more than 20,000 entries"));
}

#[test]
fn mistakes_name_their_cause_and_exit_2() {
    let sandbox = Sandbox::new(SMALL);
    assert!(sandbox.error(&["status", "nowhere"]).contains("cannot open nowhere"));
    assert!(sandbox.error(&["status", "CLAUDE.md"]).contains("CLAUDE.md is not a folder"));
    assert!(sandbox.error(&["explain", "rule-sise"]).contains("the nearest is `rule-size`"));
    assert!(sandbox.error(&["skills", "--name", "ghost"]).contains("no skill named ghost"));
    for (config, cause) in
        [("plan = \"gold\"", "gold"), ("plna = \"pro\"", "plna"), ("plan = ", "line 1"), ("version = 2", "newer ctxc")]
    {
        sandbox.write("state/config.toml", config);
        for arguments in [&["status"][..], &["status", "--no-daemon"]] {
            let error = sandbox.error(arguments);
            assert!(error.contains("config.toml") && error.contains(cause), "{error}");
        }
    }
    sandbox.write("state/config.toml", "\u{feff}version = 1\r\nplan = \"pro\"\r\n");
    assert_eq!(sandbox.json(&["status"])["plan_source"], "config");
    assert_eq!(sandbox.json(&["status", "--plan", "team"])["plan"], "team");
}

#[test]
fn a_closed_pipe_is_no_error() {
    let sandbox = Sandbox::new(SMALL);
    for arguments in [
        &["status"][..],
        &["report", "--json"],
        &["context"],
        &["prompt"],
        &["explain"],
        &["completions", "bash"],
        &["init", "zsh"],
        &["--help"],
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        succeeded(sandbox.ctxc(arguments).stdout(writer).stderr(Stdio::piped()));
    }
}

#[test]
fn line_ends_marks_scripts_and_locales_change_nothing() {
    let files = [
        (".claude/rules/규칙 하나.md", "---\nglobs: src/**\n---\n반드시 테스트한다.\n"),
        (
            ".claude/skills/日本語 x/SKILL.md",
            "---\nname: x\ndescription: Use when: a #1 b\nallowed_tools: Read\n---\n## Usage\n1. a\n2. [b](b.md)\n\nTODO: more\n",
        ),
        (
            ".claude/agents/ревью.md",
            "---\nname: code-reviewer\ndescription: >\n  Use when code\n  needs review.\ntools:\n  - Read\n  - Write\n---\nYou are a reviewer.\nAsk the user.\n",
        ),
        ("CLAUDE.md", "# Shop\n@missing.md\nRun the `/ghost` skill.\n"),
    ];
    let verdicts = |convert: fn(&str) -> String, locale: &str| {
        let sandbox = Sandbox::new("");
        files.iter().for_each(|(path, text)| sandbox.write(&format!("project/{path}"), convert(text)));
        let ask = |command| {
            serde_json::from_str::<serde_json::Value>(&succeeded(
                sandbox.ctxc(&[command, "--json", "--no-daemon"]).env("LC_ALL", locale),
            ))
            .unwrap()
        };
        // Claude Code sends carriage returns, so only the token counts may differ.
        let report = ask("report");
        let findings: Vec<_> = rows(&report["findings"])
            .map(|finding| [&finding["rule"], &finding["path"], &finding["line"], &finding["message"]])
            .collect();
        sandbox.portable(&serde_json::json!([report["score"], findings, ask("skills"), ask("agents")]).to_string())
    };
    assert_eq!(
        verdicts(|text| format!("\u{feff}{}", text.replace('\n', "\r\n")), "tr_TR.ISO-8859-9"),
        verdicts(str::to_owned, "C.UTF-8")
    );
}
