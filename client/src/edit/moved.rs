//! Finding the runs of a project that has been renamed or moved since.

use std::time::UNIX_EPOCH;

use camino::Utf8Path;
use ctxc_proto::places::Places;

use super::content::hash_at;
use super::journal::{self, Header, Recorded};
use crate::launch::root_of;

/// What stays the same when a folder is renamed. An inode's number alone is soon used again.
pub fn folder_id(dir: &Utf8Path) -> Option<String> {
    let found = dir.metadata().ok()?;
    let born = found.created().ok()?.duration_since(UNIX_EPOCH).ok()?.as_nanos();
    #[cfg(unix)]
    let inode = std::os::unix::fs::MetadataExt::ino(&found);
    #[cfg(not(unix))]
    let inode = 0;
    Some(format!("{inode}-{born}"))
}

/// The latest run of each former place of `project`, with its paths as they are now.
pub fn runs_from_elsewhere(places: &Places, project: &Utf8Path) -> Vec<Recorded> {
    let id = folder_id(project);
    let is_renamed = |header: &Header| id.is_some() && header.folder_id == id;
    let latest_in = |dir| {
        let may_be_ours = |header: &Header| is_renamed(header) || matches!(header.project.try_exists(), Ok(false));
        let mut run = journal::latest_in(dir, may_be_ours).ok()??;
        rebase(&mut run, project);
        // A move to another drive is a copy, and only the files can tell.
        (is_renamed(&run.header) || shows_in_the_files(&run, project)).then_some(run)
    };
    journal::other_dirs(places, project).iter().filter_map(|dir| latest_in(dir)).collect()
}

fn rebase(Recorded { header, steps, .. }: &mut Recorded, project: &Utf8Path) {
    let moves = [Some((&*header.project, project)), header.root.as_deref().map(|root| (root, root_of(project)))];
    for path in steps.iter_mut().flat_map(|step| step.new_dirs.iter_mut().chain([&mut step.path])) {
        if let Some(moved) = moves.iter().flatten().find_map(|(from, to)| Some(to.join(path.strip_prefix(from).ok()?)))
        {
            *path = moved;
        }
    }
}

fn shows_in_the_files(run: &Recorded, project: &Utf8Path) -> bool {
    let mut written = run.steps.iter().filter(|step| step.after.is_some() && step.path.starts_with(root_of(project)));
    written.any(|step| hash_at(&step.path).is_ok_and(|now| now == step.after))
}
