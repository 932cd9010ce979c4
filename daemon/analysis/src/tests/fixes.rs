//! The planner, on a file system that counts its calls or changes under it.

use std::io;
use std::sync::atomic::{AtomicUsize, Ordering};

use camino::Utf8Path;
use ctxc_project::fs::{DirEntry, FileSystem, Overlay, Stat};
use ctxc_proto::request::Wanted;

use super::{files, propose, propose_only, usage};

/// A file system that is `before` for its first calls, and then `after`.
struct Changing {
    before: Overlay<'static>,
    after: Overlay<'static>,
    changes_at: usize,
    calls: AtomicUsize,
}

impl Changing {
    fn new(before: &str, after: &str, changes_at: usize) -> Self {
        Self { before: files(before), after: files(after), changes_at, calls: AtomicUsize::new(0) }
    }

    fn now(&self) -> &Overlay<'static> {
        if self.calls.fetch_add(1, Ordering::Relaxed) < self.changes_at { &self.before } else { &self.after }
    }
}

impl FileSystem for Changing {
    fn stat(&self, path: &Utf8Path) -> Stat {
        self.now().stat(path)
    }

    fn list(&self, dir: &Utf8Path) -> io::Result<Vec<DirEntry>> {
        self.now().list(dir)
    }

    fn read(&self, file: &Utf8Path, limit: u64) -> io::Result<Vec<u8>> {
        self.now().read(file, limit)
    }
}

#[derive(Debug)]
struct PlanningCost {
    file_system_calls: usize,
    /// The bytes of the edits in the reply.
    reply_bytes: usize,
}

fn cost(fixture: &str, wanted: &Wanted) -> PlanningCost {
    let fs = Changing::new(fixture, "", usize::MAX);
    let fixes = propose_only(&fs, wanted).fixes;
    let texts = fixes.iter().flat_map(|fix| &fix.edits).flat_map(|edit| edit.before.iter().chain(&edit.after));
    PlanningCost { file_system_calls: fs.calls.into_inner(), reply_bytes: texts.map(String::len).sum() }
}

/// Repeats the text so many times, each with another number for its `%`.
fn each(count: usize, text: &str) -> String {
    (100..100 + count).map(|n| text.replace('%', &n.to_string())).collect()
}

/// Each cost may grow by a sixth more than the project does.
fn assert_linear(shape: &dyn Fn(usize) -> String, few: usize, many: usize, wanted: &Wanted) {
    let small = cost(&shape(few), wanted);
    let large = cost(&shape(many), wanted);
    let calls_are_linear = large.file_system_calls * few * 6 <= small.file_system_calls * many * 7;
    let bytes_are_linear = large.reply_bytes * few * 6 <= small.reply_bytes * many * 7;
    assert!(small.reply_bytes > 0 && calls_are_linear && bytes_are_linear, "{small:?} {large:?} {}", shape(1));
}

#[test]
fn planning_grows_in_line_with_the_fixes() {
    let section =
        "## Part %\n\nNote %a says that %b needs %c, that %d needs %e, and that %f never goes without %g or %h.\n\n";
    let shapes: [&dyn Fn(usize) -> String; 9] = [
        &|n| each(n, "//- .claude/rules/%.md\n---\nglobs: a/**\n---\nRule %.\n"),
        &|n| each(n, "//- .claude/rules/r%.md\nFor `d%/`.\n//- d%/a.py\n"),
        &|n| format!("//- CLAUDE.md\n{}{}", each(n, "@d%.md\n"), each(n, "//- docs/d%.md\nText.\n")),
        &|n| format!("//- CLAUDE.md\n{}//- docs/a.md\nText.\n", each(n, "See @a.md for %.\n")),
        &|n| format!("//- CLAUDE.md\n{0}//- .claude/rules/a.md\n{0}", each(n, section)),
        &|n| {
            let skills = each(n, "//- .claude/skills/s%.md\n---\ndescription: Does %.\n---\n");
            format!("//- CLAUDE.md\n{}{skills}", each(n, "[a](.claude/skills/s%.md)\n"))
        },
        &|n| {
            let skills =
                each(n, "//- .claude/skills/g/s%/SKILL.md\n---\ndescription: Does %.\n---\n[a](../s100/SKILL.md)\n");
            format!("//- CLAUDE.md\n{}{skills}", each(n, "[a](.claude/skills/g/s%/SKILL.md)\n"))
        },
        &|n| {
            format!(
                "//- .claude/settings.json\n{{\"permissions\": {{\"deny\": [{}\"Edit\"]}}}}",
                each(n, "\"read(%)\", ")
            )
        },
        &|n| {
            let groups = each(n, r#"{"matcher": "Bash(a% *)", "hooks": [{"type": "command", "command": "true"}]}, "#);
            format!("//- .claude/settings.json\n{{\"hooks\": {{\"PreToolUse\": [{groups}{{\"hooks\": []}}]}}}}")
        },
    ];
    for shape in shapes {
        assert_linear(shape, 20, 120, &Wanted::default());
    }
}

#[test]
fn a_plan_for_a_target_grows_in_line_with_sections_imports_and_unused_skills() {
    let text = "word ".repeat(300);
    let sources = |n| each(n, "//- m%/a.py\n//- m%/b.py\n");
    let shapes: [&dyn Fn(usize) -> String; 5] = [
        &|n| format!("//- CLAUDE.md\n{}{}", each(n, &format!("## `m%/`\n\n{text}\n\n")), sources(n)),
        &|n| {
            let sections = each(n, &format!("## Part % (`m100/`)\n\n{text}\n\n"));
            format!("//- CLAUDE.md\n{sections}//- m100/CLAUDE.md\nOwn.\n{}", sources(2))
        },
        &|n| {
            format!(
                "//- CLAUDE.md\n{}{}{}",
                each(n, "@m%/a.md\n"),
                each(n, &format!("//- m%/a.md\n{text}\n")),
                sources(n)
            )
        },
        &|n| format!("//- CLAUDE.md\n{}{}", each(n, "@%.json\n"), each(n, &format!("//- %.json\n\"{text}\"\n"))),
        &|n| {
            let skills = each(n, "//- .claude/skills/s%/SKILL.md\n---\ndescription: Does %.\n---\n");
            skills + &usage::unused(&each(n, "skill s% /p/.claude/skills/s%/SKILL.md\n"))
        },
    ];
    for shape in shapes {
        assert_linear(shape, 100, 300, &Wanted { target: Some(0), ..Wanted::default() });
    }
}

#[test]
fn a_save_at_any_moment_of_planning_never_gets_the_old_offsets() {
    let old = "//- CLAUDE.md\nSee @a.md now.\n//- docs/a.md\nText.\n";
    let new = old.replace("See", "A new first line.\nSee");
    for changes_at in 0..cost(old, &Wanted::default()).file_system_calls {
        let fixes = propose(&Changing::new(old, &new, changes_at)).fixes;
        for edit in fixes.iter().flat_map(|fix| &fix.edits) {
            assert_eq!(
                edit.after,
                edit.before.as_ref().map(|text| text.replace("@a.md", "@docs/a.md")),
                "{changes_at}"
            );
        }
    }
}

#[test]
fn fixes_that_are_measured_together_each_get_their_own_effect() {
    let rule = |name, words| format!("//- .claude/rules/{name}.md\n---\nglobs: a/**\n---\n{}\n", "word ".repeat(words));
    let skill = |name, field| format!("//- .claude/skills/{name}.md\n---\ndescription: Does it.\n{field}\n---\n");
    let fixture =
        [rule("a", 10), rule("b", 200), skill("c", "allowed-tools: Bash"), skill("d", "model: haiku")].concat();
    let fixes = propose(&files(&fixture)).fixes;
    let told: Vec<_> = fixes.iter().map(|fix| (fix.id.rsplit('/').next().unwrap(), fix.is_safe())).collect();
    assert_eq!(told, [("a.md", true), ("b.md", true), ("d.md", true), ("c.md", false)]);
    assert_eq!([fixes[0].saves_tokens, fixes[1].saves_tokens], [10, 200]);
}
