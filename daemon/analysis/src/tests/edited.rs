//! Edits a project's bodies as the daemon sees that, so that the result can be held against a load.

use camino::Utf8Path;
use ctxc_project::claude::models::Preferences;
use ctxc_project::documents::Cache;
use ctxc_project::fs::Record;
use ctxc_project::load::Viewpoint;
use serde_json::Value;

use super::{files, launch, load};
use crate::project::{LoadedProject, Loader};

/// The project after the edit, if that could be taken in. It is judged before, so that there are verdicts to keep.
pub(super) fn taken_in(before: &str, after: &str) -> Option<LoadedProject> {
    let cache = Cache::default();
    let mut record = Record::default();
    let project = Loader::new(&files(before), &cache).load(&launch("/p"), Viewpoint::Personal, &mut record).ok()?;
    project.assess(&Preferences::default());
    let fs = files(after);
    record.revalidate(&fs);
    Loader::new(&fs, &cache).take_in_body_edits(project, &mut record)
}

pub(super) fn report(project: &LoadedProject) -> Value {
    let assessment = project.assess(&Preferences::default());
    serde_json::to_value(assessment.report(&Default::default(), &Default::default(), &Default::default(), None))
        .unwrap()
}

/// Lengthens and shortens the bodies in a rule's example. A rule that doesn't declare all that it needs fails this.
#[track_caller]
pub(super) fn assert_edits_give_what_a_load_gives(fixture: &str) {
    let longer = with_bodies(fixture, |body| format!("{body}\n{}", "Some words.\n".repeat(600)));
    let shorter = with_bodies(fixture, |body| body.split_inclusive('\n').take(1).collect());
    for edited in [longer, shorter].iter().filter(|edited| *edited != fixture) {
        if let Some(project) = taken_in(edited, fixture) {
            assert_eq!(report(&project), report(&load(fixture)), "after an edit to a body");
        }
    }
}

/// Edits the bodies of the first few skills and agents.
fn with_bodies(fixture: &str, edit: impl Fn(&str) -> String) -> String {
    let mut edited = String::new();
    let mut edits_left = 4;
    for (path, text) in fixture.split("//- ").filter_map(|file| file.split_once('\n')) {
        let is_on_demand = Utf8Path::new(path).iter().any(|part| matches!(part, "skills" | "agents" | "commands"));
        match text.split_once("\n---\n") {
            Some((header, body)) if is_on_demand && edits_left > 0 => {
                edited += &format!("//- {path}\n{header}\n---\n{}", edit(body));
                edits_left -= 1;
            }
            _ => edited += &format!("//- {path}\n{text}"),
        }
    }
    edited
}
