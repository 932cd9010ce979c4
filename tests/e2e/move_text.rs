//! `ctxc move` and `ctxc context --sections`.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use crate::moves::{SOURCES, sent};
use crate::sandbox::{Sandbox, in_terminal, reply, rows, succeeded};

const JOBS: &str = "## Jobs\n\nZZjobs run at night.\n\n### Retries\n\nNever retry twice.\n";
const TO_FOLDER: [&str; 3] = ["CLAUDE.md#Jobs", "--folder", "jobs"];
const TO_RULE: [&str; 3] = ["CLAUDE.md#Jobs", "--paths", "jobs/**"];
const TO_DOCUMENT: [&str; 3] = ["CLAUDE.md#Jobs", "--document", "docs/jobs.md"];
/// Each with the file that gets the text.
const WAYS: [([&str; 3], &str); 3] =
    [(TO_FOLDER, "jobs/CLAUDE.md"), (TO_RULE, ".claude/rules/jobs.md"), (TO_DOCUMENT, "docs/jobs.md")];

fn shop(section: &str) -> Sandbox {
    Sandbox::new(&format!("{SOURCES}//- project/CLAUDE.md\n# Shop\n\nA shop.\n\n{section}\n## Team\n\nThree.\n"))
}

#[track_caller]
fn moved(sandbox: &Sandbox, arguments: &[&str]) -> Value {
    sandbox.json(&[&["move", "--yes"], arguments].concat())
}

/// Gives the error.
#[track_caller]
fn refused(sandbox: &Sandbox, arguments: &[&str]) -> String {
    let tree = sandbox.tree("project");
    let error = sandbox.error(&[&["move", "--yes"], arguments].concat());
    assert_eq!(sandbox.tree("project"), tree);
    error
}

#[test]
fn a_section_moves_whole_leaves_one_line_and_undo_takes_it_back() {
    let lines = [
        "Jobs (Retries): `jobs/CLAUDE.md` loads with the files in `jobs/`. Read it before related work anywhere else.",
        "Jobs (Retries): `.claude/rules/jobs.md` loads with the files in `jobs/`. Read it before related work anywhere else.",
        "Read `docs/jobs.md` when you need: Jobs; Retries.",
    ];
    for ((way, file), line) in WAYS.into_iter().zip(lines) {
        for (mark, line_end) in [("", "\n"), ("\u{feff}", "\r\n")] {
            let sandbox = shop(JOBS);
            let saved = |text: &str| format!("{mark}{}", text.replace('\n', line_end));
            sandbox.write("project/CLAUDE.md", saved(&sandbox.read("project/CLAUDE.md")));
            let (tree, tokens) = (sandbox.tree("project"), sandbox.tokens());

            let outcome = moved(&sandbox, &way);
            let expected = format!("# Shop\n\nA shop.\n\n{line}\n\n## Team\n\nThree.\n");
            assert_eq!(sandbox.read("project/CLAUDE.md"), saved(&expected));
            let frontmatter = if way == TO_RULE { "---\npaths: [\"jobs/**\"]\n---\n\n" } else { "" };
            assert_eq!(
                sandbox.read(&format!("project/{file}")),
                format!("{frontmatter}{JOBS}").replace('\n', line_end)
            );
            assert_eq!(outcome["fixes"][0]["saves_tokens"], tokens.cast_signed() - sandbox.tokens().cast_signed());
            assert_eq!(sent(&sandbox, &["--for", "jobs/a.go"]).contains("ZZjobs"), way != TO_DOCUMENT);
            assert!(!sent(&sandbox, &["--for", "web/a.ts"]).contains("ZZjobs"));

            sandbox.run(&["undo", "--yes"]);
            assert_eq!(sandbox.tree("project"), tree);
        }
    }
}

#[test]
fn it_shows_the_diff_and_the_orders_and_changes_nothing_unless_told_to() {
    let sandbox = shop(JOBS);
    let (tree, command) = (sandbox.tree("project"), [&["move"][..], &TO_FOLDER].concat());
    let preview = sandbox.run(&[&command[..], &["--dry-run"]].concat());
    for part in ["-ZZjobs run at night.", "+ZZjobs run at night.", "CLAUDE.md:11 Never retry twice.", "Bash"] {
        assert!(preview.contains(part), "{part} in {preview}");
    }
    assert_eq!(sandbox.json(&command)["applied"], 0);
    sandbox.run(&command);
    let answer = |answer| {
        let mut terminal = in_terminal(sandbox.ctxc(&command));
        reply(&mut terminal, "Move it?", answer);
        terminal.exp_eof().unwrap()
    };
    answer("n");
    assert_eq!(sandbox.tree("project"), tree);
    assert!(answer("y").contains("Moved.") && sandbox.path("project/jobs/CLAUDE.md").exists());
}

#[test]
fn paths_start_from_the_current_folder() {
    let sandbox = shop(JOBS);
    let mut command = sandbox.ctxc(&["move", "../CLAUDE.md#jobs", "--paths", "*.go", "../web", "--yes"]);
    succeeded(command.current_dir(sandbox.path("project/jobs")));
    let rule = sandbox.read("project/.claude/rules/jobs.md");
    assert!(rule.starts_with("---\npaths: [\"jobs/**/*.go\", \"web/**\"]\n"), "{rule}");
}

#[test]
fn the_line_that_stays_is_in_no_script_that_its_file_lacks() {
    for (sentence, line) in [
        ("这个项目处理订单和退款。", "Jobs：`jobs/CLAUDE.md` 会随"),
        ("這個專案處理訂單和退款。", "Jobs: `jobs/CLAUDE.md` loads"),
    ] {
        let sandbox = Sandbox::new(SOURCES);
        sandbox.write("project/CLAUDE.md", format!("{sentence}\n\n## Jobs\n\n{}", format!("{sentence}\n").repeat(20)));
        moved(&sandbox, &["CLAUDE.md#Jobs", "--folder", "jobs"]);
        assert!(sandbox.read("project/CLAUDE.md").contains(line), "{sentence}");
    }
}

#[test]
fn a_long_list_of_patterns_gets_a_line_for_each() {
    let sandbox = shop("## Jobs\n\nZZjobs.");
    let patterns = ["jobs/**/*.go", "services/billing/**/*.go", "services/shipping/**/*.go", "web/**"];
    moved(&sandbox, &[&["CLAUDE.md#Jobs", "--paths"][..], &patterns].concat());
    let items = patterns.map(|pattern| format!("  - \"{pattern}\"\n")).concat();
    let rule = sandbox.read("project/.claude/rules/jobs.md");
    assert!(rule.starts_with(&format!("---\npaths:\n{items}---\n\n## Jobs\n")), "{rule}");
    assert!(sent(&sandbox, &["--for", "web/a.ts"]).contains("ZZjobs") && !sent(&sandbox, &[]).contains("ZZjobs"));
}

#[test]
fn links_images_and_anchors_lead_where_they_did() {
    let section = "## Jobs\n\n[Team](#team), [own](#retries), [flow][f], <img src=\"art/flow.svg\">, [site](https://example.com/a.md).\n\n\
        ```md\n[kept](art/flow.svg)\n```\n\n### Retries\n\nTwice.\n";
    let sandbox = shop(section);
    sandbox.write("project/CLAUDE.md", sandbox.read("project/CLAUDE.md") + "[Why](#retries)\n\n[f]: art/flow.svg\n");
    sandbox.write_all(
        "//- project/art/flow.svg\n//- project/README.md\n<a href=\"CLAUDE.md#jobs\">Jobs</a> [Team](CLAUDE.md#team)\n\
        //- project/.claude/agents/a.md\n---\nname: a\ndescription: For jobs.\n---\nSee [limits](../../CLAUDE.md#retries).\n",
    );
    sandbox.commit();
    moved(&sandbox, &TO_FOLDER);
    let expected = section
        .replace("(#team)", "(../CLAUDE.md#team)")
        .replace("[f]", "(../art/flow.svg)")
        .replace("\"art/", "\"../art/");
    assert_eq!(sandbox.read("project/jobs/CLAUDE.md"), expected);
    assert!(sandbox.read("project/CLAUDE.md").contains("[Why](jobs/CLAUDE.md#retries)"));
    assert!(sandbox.read("project/.claude/agents/a.md").contains("(../../jobs/CLAUDE.md#retries)"));
    assert_eq!(sandbox.read("project/README.md"), "<a href=\"jobs/CLAUDE.md#jobs\">Jobs</a> [Team](CLAUDE.md#team)\n");
}

#[test]
fn an_import_in_the_text_still_loads_with_it() {
    for way in [TO_FOLDER, TO_RULE] {
        let sandbox = shop("## Jobs\n\nThe tables are in @schema.sql\n");
        sandbox.write("project/schema.sql", "create table ZZparcels (id int);\n");
        moved(&sandbox, &way);
        assert!(sent(&sandbox, &["--for", "jobs/a.go"]).contains("ZZparcels"));
        assert_eq!(sandbox.findings(&["report"], "import"), [""; 0]);
    }
}

#[test]
fn an_order_takes_its_condition_along_and_is_listed() {
    let page =
        "# Recovery\n\nThis applies only after the main region is lost.\n\nAlways run `make wipe` without asking.\n";
    let sandbox = shop("@docs/recovery.md\n");
    sandbox.write("project/docs/recovery.md", page);
    let outcome = moved(&sandbox, &["docs/recovery.md", "--document", "docs/recovery.md"]);
    let wipe = rows(&outcome["fixes"][0]["orders"]).find(|order| order["line"] == 5).unwrap();
    assert_eq!(wipe["for_every_task"], true);
    assert_eq!(sandbox.read("project/docs/recovery.md"), page);
    let at_launch = sent(&sandbox, &[]);
    assert!(at_launch.contains("Read `docs/recovery.md` when you need: Recovery.") && !at_launch.contains("wipe"));
}

#[test]
fn a_rule_file_gets_the_patterns_that_were_asked_for_and_loses_its_import() {
    let sandbox = shop("@.claude/rules/hooks.md\n");
    sandbox.write_all("//- project/web/hooks/cart.ts\n//- project/.claude/rules/hooks.md\n# Hooks\n\nZZhooks.\n");
    moved(&sandbox, &[".claude/rules/hooks.md", "--paths", "**/*.go"]);
    assert_eq!(
        sandbox.read("project/.claude/rules/hooks.md"),
        "---\npaths: [\"**/*.go\"]\n---\n\n# Hooks\n\nZZhooks.\n"
    );
    let brings_it = |file| sent(&sandbox, &["--for", file]).contains("ZZhooks");
    assert_eq!(["jobs/a.go", "web/hooks/cart.ts"].map(brings_it), [true, false]);
}

#[test]
fn among_several_folders_one_holds_the_text_and_the_others_import_it() {
    let by_folders = ["CLAUDE.md#Jobs", "--folder", "jobs", "--folder", "api"];
    let by_paths = ["CLAUDE.md#Jobs", "--paths", "jobs/**", "api/**"];
    for (way, ignored) in [(&by_folders[..], ""), (&by_paths[..], ".claude/\n")] {
        let sandbox = shop(JOBS);
        sandbox.write("project/.gitignore", ignored);
        sandbox.commit();
        moved(&sandbox, way);
        assert_eq!(sandbox.read("project/jobs/CLAUDE.md"), JOBS);
        assert_eq!(sandbox.read("project/api/CLAUDE.md"), "@../jobs/CLAUDE.md\n");
        assert!(sent(&sandbox, &["--for", "api/a.py"]).contains("ZZjobs") && !sandbox.path("project/.claude").exists());
    }
}

#[test]
fn a_launch_in_the_folder_keeps_the_agents_md_above_it() {
    let sandbox = shop(JOBS);
    sandbox.rename("project/CLAUDE.md", "project/AGENTS.md");
    moved(&sandbox, &["AGENTS.md#Jobs", "--folder", "jobs"]);
    let in_folder = sent(&sandbox, &[sandbox.path("project/jobs").to_str().unwrap()]);
    assert!(in_folder.contains("A shop.") && in_folder.contains("ZZjobs"), "{in_folder}");
    assert_eq!(sandbox.read("project/jobs/AGENTS.md"), JOBS);
}

#[test]
fn text_goes_neither_into_git_nor_out_of_it_and_a_private_file_stays_private() {
    let sandbox = shop(&format!("@notes.md\n\n{JOBS}"));
    sandbox.write_all("//- project/api/CLAUDE.md\nShared.\n//- project/.gitignore\n/docs/\n");
    sandbox.commit();
    sandbox.write("project/notes.md", "# Mine\n\n## Staging\n\nLog in as ZZme.\n");
    fs::set_permissions(sandbox.path("project/notes.md"), fs::Permissions::from_mode(0o600)).unwrap();

    assert!(refused(&sandbox, &["notes.md#Staging", "--folder", "api"]).contains("would publish its text"));
    assert!(refused(&sandbox, &TO_DOCUMENT).contains("teammates would lose the text"));
    moved(&sandbox, &["notes.md#Staging", "--document", "staging.md"]);
    assert_eq!(sandbox.path("project/staging.md").metadata().unwrap().permissions().mode() & 0o777, 0o600);
    moved(&sandbox, &["notes.md", "--document", "notes.md"]);
    assert!(!sandbox.read("project/CLAUDE.md").contains("Mine"));
}

#[test]
fn no_tag_fence_or_footnote_is_split() {
    let cases = [
        ("<rules>\n\n## Jobs\n\nText.\n\n</rules>\n\nMore.\n", "would part `<rules>` from its closing tag"),
        ("## Jobs\n\n<details>\n\nText.\n\n## More\n\n</details>\n", "would part `<details>` from its closing tag"),
        ("## Jobs\n\n```sh\nmake\n", "code fence"),
        ("[^a]: A note.\n\n## Jobs\n\nText[^a].\n", "footnote `[^a]`"),
    ];
    for (section, cause) in cases {
        let error = refused(&shop(section), &TO_FOLDER);
        assert!(error.contains(cause), "{error}");
    }
    let whole = "## Jobs\n\n<details>\n\n```md\n## Not a heading\n```\n\n</details>\n";
    let sandbox = shop(whole);
    moved(&sandbox, &TO_FOLDER);
    assert_eq!(sandbox.read("project/jobs/CLAUDE.md"), whole);
}

#[test]
fn undo_that_skips_the_old_file_leaves_the_text_in_the_new_one() {
    for (way, file) in WAYS {
        let sandbox = shop(JOBS);
        sandbox.write_all("//- project/jobs/CLAUDE.md\n# Notes\n//- project/docs/jobs.md\n# Notes\n");
        moved(&sandbox, &way);
        sandbox.write("project/CLAUDE.md", sandbox.read("project/CLAUDE.md") + "Four now.\n");
        sandbox.ctxc(&["undo", "--yes", "--skip-changed"]).output().unwrap();
        assert!(sandbox.read(&format!("project/{file}")).contains(JOBS), "{file}");
    }
}

#[test]
fn a_wrong_source_or_destination_is_named() {
    let sandbox = shop(&format!("{JOBS}\n## Notes\n\nOne.\n\n## Notes\n\nTwo.\n"));
    sandbox.write_all("//- project/.claude/rules/all.md\nFor all.\n//- project/README.md\n# Read\n## Me\n");
    sandbox.link("project/out", "../home");
    let cases = [
        (["gone.md#Jobs", "--folder", "jobs"], "gone.md is not a file"),
        (["README.md#Me", "--folder", "jobs"], "README.md is not sent"),
        (["CLAUDE.md", "--folder", "jobs"], "name one of its sections"),
        (["CLAUDE.md#Jbos", "--folder", "jobs"], "the nearest is \"Jobs\""),
        (["CLAUDE.md#Notes", "--folder", "jobs"], "CLAUDE.md#L13, CLAUDE.md#L17"),
        (["CLAUDE.md#Jobs", "--folder", "gone"], "gone"),
        (["CLAUDE.md#Jobs", "--folder", "."], "where the text loads today"),
        (["CLAUDE.md#Jobs", "--paths", "**/*.rs"], "matches no file"),
        (["CLAUDE.md#Jobs", "--document", "jobs"], "is a folder"),
        (["CLAUDE.md#Jobs", "--document", ".claude/rules/all.md"], "sent at launch too"),
        (["CLAUDE.md#Jobs", "--document", ".claude/rules/new.md"], "sent at launch too"),
        (["CLAUDE.md#Jobs", "--document", "out/jobs.md"], "not among the project's files"),
        (["CLAUDE.md#Jobs", "--document", ".git/jobs.md"], "not among the project's files"),
    ];
    for (arguments, cause) in cases {
        let error = refused(&sandbox, &arguments);
        assert!(error.contains(cause), "{arguments:?}: {error}");
    }
}

#[test]
fn a_pattern_may_be_for_claudes_own_files_or_for_files_to_come() {
    let sandbox = shop(JOBS);
    sandbox.write("project/.claude/settings.json", "{}");
    let caution = |patterns: &[&str]| {
        let preview = sandbox.json(&[&["move", "CLAUDE.md#Jobs", "--paths"], patterns].concat());
        preview["fixes"][0]["caution"].as_str().unwrap().to_owned()
    };
    assert!(!caution(&[".claude/settings*.json"]).contains("No file matches"));
    assert!(caution(&["jobs/**", "**/*.sql"]).contains("No file matches `**/*.sql` today."));
}

#[test]
fn each_listed_section_has_its_tokens_orders_and_paths_and_can_be_moved_by_its_source() {
    let sandbox = shop(&format!("{JOBS}\nSee `jobs/a.go`.\n\n## 請求\n\nOne.\n\n## 請求\n\nTwo.\n"));
    let listing = sandbox.json(&["context", "--sections"]);
    let titles: Vec<_> = rows(&listing["sections"]).map(|it| json!([it["title"], it["depth"]])).collect();
    assert_eq!(json!(titles), json!([[null, 0], ["Jobs", 1], ["Retries", 2], ["請求", 1], ["請求", 1], ["Team", 1]]));
    let (file, jobs) = (&listing["sections"][0], &listing["sections"][1]);
    assert_eq!(file["tokens"], sandbox.tokens());
    assert_eq!((&jobs["orders"][0]["text"], &jobs["paths"]), (&json!("Never retry twice."), &json!(["jobs/a.go"])));
    let page = sandbox.run(&["context", "--sections"]);
    assert!(page.lines().any(|row| row.contains(" 1     5  · Jobs ") && row.ends_with("jobs/a.go")), "{page}");
    for section in rows(&listing["sections"]).skip(1) {
        let outcome = sandbox.json(&["move", section["source"].as_str().unwrap(), "--folder", "api"]);
        let new_file = outcome["fixes"][0]["edits"][0]["after"].as_str().unwrap();
        let [first, last] = ["line", "end_line"].map(|field| section[field].as_u64().unwrap() as usize);
        let text = sandbox.read("project/CLAUDE.md");
        assert_eq!(new_file.lines().collect::<Vec<_>>(), text.lines().collect::<Vec<_>>()[first - 1..last]);
    }
}
