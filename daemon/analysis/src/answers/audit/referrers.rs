//! The files that would be left naming an agent that the review deletes.

use camino::{Utf8Path, Utf8PathBuf};
use ctxc_project::claude::models::Preferences;
use ctxc_project::fs::FileSystem;
use ctxc_project::window::counted::Counted;

use crate::probes::referrers::{self, Name};
use crate::project::LoadedProject;

impl LoadedProject {
    /// Returns the files that name the agent, other than its own file at `path`.
    pub fn referrers_of_agent(&self, fs: &dyn FileSystem, name: &str, path: &Utf8Path) -> Vec<Utf8PathBuf> {
        let loaded = &self.loaded;
        let mut entries = Counted::new(loaded, &Preferences::default()).entries;
        // The project's own plugins load for those who install them.
        for own in &loaded.published.plugins {
            entries.extend(own.skills.all.iter().map(|skill| loaded.skill_body(skill)));
            entries.extend(own.agents.iter().map(|agent| loaded.agent_body(agent)));
        }
        let files = referrers::find(loaded, &entries, fs, &[Name::Callable(name)]).concat();
        files.into_iter().filter(|file| *file != path).map(Utf8Path::to_owned).collect()
    }
}
