//! An edit to a body is taken in without a load, and gives the answer that a load gives.

use std::io;
use std::sync::atomic::{AtomicUsize, Ordering};

use camino::Utf8Path;
use ctxc_project::claude::models::Preferences;
use ctxc_project::documents::Cache;
use ctxc_project::fs::{DirEntry, FileSystem, Overlay, Record, Stat};
use ctxc_project::load::Viewpoint;

use super::edited::{report, taken_in};
use super::examples::{agent, claude_md, file, lines, random_key, settings, skill};
use super::{files, launch, load};
use crate::project::Loader;

fn shop(fields: &str, body: &str, prompt: &str) -> String {
    skill("ship", fields, body) + &agent("judge", "description: Judges.\ntools: Read", prompt)
}

#[test]
fn an_edit_inside_a_body_needs_no_load() {
    let key = format!("ghp_{}", random_key(36));
    let start = shop("description: Ships.", &format!("Ship.\nUse {key} here.\n"), "Judge.\n");
    let edits = [
        shop("description: Ships.", &format!("Ship.\nUse {key} here.\n{}", lines(700)), "Judge.\n"),
        // The key keeps its bytes, and moves to another line.
        shop("description: Ships.", &format!("Ship.\nUse\n{key} here.\n"), "Judge.\n"),
        shop("description: Ships.", "Ship.\n", "Judge.\nAsk the user for approval before you go on.\n"),
    ];
    for edited in edits {
        let project = taken_in(&start, &edited).expect("only bodies changed");
        assert_eq!(report(&project), report(&load(&edited)));
        assert_ne!(report(&project), report(&load(&start)));
    }
}

#[test]
fn any_other_edit_needs_a_load() {
    let start = shop("description: Ships.", "Ship.\n", "Judge.\n");
    let edits = [
        shop("description: Sails.", "Ship.\n", "Judge.\n"),
        shop("description: Ships.", "Sail.\n", "Judge.\n"),
        shop("description: Ships.", "Ship.\nSee [the steps](references/steps.md).\n", "Judge.\n"),
        shop("description: Ships.", "Ship.\n\n<!-- ctxc-disable skill-size: long -->\n", "Judge.\n"),
        shop("description: Ships.", "Ship.\nMore.\n", "Judge.\n") + &skill("new", "description: New.", ""),
    ];
    for edited in edits {
        assert!(taken_in(&start, &edited).is_none(), "{edited}");
    }
}

#[test]
fn a_body_that_is_also_sent_at_launch_or_audited_there_needs_a_load() {
    let reasons = [
        claude_md("@.claude/agents/judge.md\n"),
        settings(r#"{"agent": "judge"}"#),
        file(".ctxc.toml", "[severity]\nno-role = \"warning\"\n"),
    ];
    for reason in reasons {
        let before = shop("description: Ships.", "Ship.\n", "Judge.\n") + &reason;
        let after = shop("description: Ships.", "Ship.\n", "Judge.\nBe fair.\n") + &reason;
        assert!(taken_in(&before, &after).is_none(), "{reason}");
    }
}

#[test]
fn facts_for_the_audits_are_read_only_when_asked_for() {
    let fs = files(&shop("description: Ships.", "Ship.\n", "Judge.\n"));
    let cache = Cache::default();
    let loader = Loader::new(&fs, &cache);
    let project = loader.load(&launch("/p"), Viewpoint::Personal, &mut Record::default()).unwrap();
    project.assess(&Preferences::default());
    assert_eq!(cache.parses(), 2);
    for _ in 0..2 {
        project.audit_agents(loader, &Default::default(), Default::default()).unwrap();
        assert_eq!(cache.parses(), 3);
    }

    let changed = files(&shop("description: Ships.", "Ship it.\n", "Judge.\n"));
    let error = project.audit_skills(Loader::new(&changed, &cache), &Default::default(), Default::default());
    assert!(error.is_err_and(|error| error.0.contains("SKILL.md changed while it was being read")));
}

/// A disk on which the second read of the skill finds it empty, as in the middle of a save.
struct SavedMeanwhile {
    files: Overlay<'static>,
    reads: AtomicUsize,
}

impl FileSystem for SavedMeanwhile {
    fn stat(&self, path: &Utf8Path) -> Stat {
        self.files.stat(path)
    }

    fn list(&self, dir: &Utf8Path) -> io::Result<Vec<DirEntry>> {
        self.files.list(dir)
    }

    fn read(&self, file: &Utf8Path, limit: u64) -> io::Result<Vec<u8>> {
        if file.ends_with("SKILL.md") && self.reads.fetch_add(1, Ordering::Relaxed) == 1 {
            return Ok(Vec::new());
        }
        self.files.read(file, limit)
    }
}

#[test]
fn a_save_between_two_reads_of_a_file_leaves_nothing_behind() {
    let project = shop("description: Ships.", "Ship.\n", "Judge.\n");
    let audited = project.clone() + &file(".ctxc.toml", "[severity]\nplaceholder = \"warning\"\n");
    let imported = project + &claude_md("@.claude/skills/ship/SKILL.md\n");
    for fixture in [audited, imported] {
        let fs = SavedMeanwhile { files: files(&fixture), reads: AtomicUsize::new(0) };
        let cache = Cache::default();
        let loader = Loader::new(&fs, &cache);
        let mut record = Record::default();
        let mut project = loader.load(&launch("/p"), Viewpoint::Personal, &mut record).unwrap();
        if record.revalidate(&fs) {
            project = loader.load(&launch("/p"), Viewpoint::Personal, &mut record).unwrap();
        }
        assert!(fs.reads.load(Ordering::Relaxed) > 2);
        assert_eq!(report(&project), report(&load(&fixture)));
    }
}
