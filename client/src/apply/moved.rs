//! Finding the runs of a project that has been renamed or moved since.

use std::collections::HashMap;

use camino::Utf8Path;
use ctxc_common::repository::nearest_root;
use ctxc_proto::places::Places;

use super::content::hash_at;
use super::journal::{self, JournalHeader, JournalStep, RecordedRun};

/// Returns the latest run of each place that this very folder had before.
pub fn runs_before_renaming(places: &Places, project: &Utf8Path) -> Vec<RecordedRun> {
    let id = journal::folder_id(project);
    runs_elsewhere(places, project, |header| id.is_some() && header.folder_id == id)
}

/// Returns the runs of vanished projects whose edits are in this project's files.
///
/// A move to another drive is a copy, and only the files can tell. A worktree that is gone has been
/// merged rather than moved.
pub fn runs_before_copying(places: &Places, project: &Utf8Path) -> Vec<RecordedRun> {
    let mut runs = runs_elsewhere(places, project, |header| !header.in_worktree);
    // The old place is looked at last, since its drive may hang.
    runs.retain(|run| shows_in_the_files(run, project) && matches!(run.header.project.try_exists(), Ok(false)));
    runs
}

/// Returns the latest wanted run of each other project, with its paths as they would be in this project.
fn runs_elsewhere(places: &Places, project: &Utf8Path, is_wanted: impl Fn(&JournalHeader) -> bool) -> Vec<RecordedRun> {
    let dirs = journal::other_dirs(places, project);
    let mut runs: Vec<_> = dirs.iter().filter_map(|dir| journal::latest_in(dir, &is_wanted).ok()?).collect();
    for run in &mut runs {
        rebase(run, project);
    }
    runs
}

fn rebase(RecordedRun { header, steps, .. }: &mut RecordedRun, project: &Utf8Path) {
    let new_root = nearest_root(project);
    for path in steps.iter_mut().flat_map(JournalStep::paths_mut) {
        if let Ok(inside) = path.strip_prefix(&header.project) {
            *path = project.join(inside);
        } else if let Some(old_root) = &header.root
            && let Ok(inside) = path.strip_prefix(old_root)
        {
            *path = new_root.join(inside);
        }
    }
}

fn shows_in_the_files(run: &RecordedRun, project: &Utf8Path) -> bool {
    let last_written: HashMap<_, _> = run.steps.iter().map(|step| (&step.path, step.after)).collect();
    let root = nearest_root(project);
    let mut here = last_written.iter().filter(|(path, _)| path.starts_with(root));
    here.clone().any(|(_, after)| after.is_some())
        && here.all(|(path, after)| hash_at(path).is_ok_and(|now| now == *after))
}
