//! Reads the transcripts about once a day, before Claude Code deletes them.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use ctxc_common::project;
use ctxc_proto::usage::KEPT_DAYS;

use crate::process::allocator;
use crate::process::job::Errand;
use crate::store::state_file::{DAY, now};
use crate::transcripts::archive::MAX_BYTES;
use crate::transcripts::index::Search;
use crate::transcripts::scope::Scope;
use crate::workspace::projects::Projects;

/// Says so once, until the next day.
pub fn claim(projects: &Projects) -> bool {
    let last_time = marker(projects).metadata().and_then(|marker| marker.modified());
    if last_time.is_ok_and(|time| time.elapsed().is_ok_and(|age| age.as_secs() < DAY)) {
        return false;
    }
    if !projects.config.reads_transcripts() || projects.known.launches().is_empty() {
        return false;
    }
    // Where this can't be written, neither can the index.
    fs::write(marker(projects), now().to_string()).is_ok()
}

/// All projects, in each profile that a known project uses.
pub fn catch_up(projects: &Projects) {
    let profiles: BTreeSet<_> =
        projects.known.launches().iter().filter_map(|launch| project::user_dir(&launch.env)).collect();
    for profile in &profiles {
        let search = Search { profile, scope: &Scope::default(), since: now().saturating_sub(KEPT_DAYS as u64 * DAY) };
        projects.index.catch_up(search, &Errand::default(), drop);
    }
    projects.index.archive.trim(MAX_BYTES, &projects.calendar());
    allocator::release_free_memory();
}

/// Beside the index, so that to forget is not to read again a minute later.
fn marker(projects: &Projects) -> PathBuf {
    projects.index.archive.dir().with_extension("time")
}
