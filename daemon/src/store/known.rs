//! `projects.json`: the projects to watch after a restart, and the session last seen in each.

use std::collections::BTreeMap;
use std::path::PathBuf;

use camino::{Utf8Path, Utf8PathBuf};
use ctxc_proto::request::{Launch, Session};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::calendar::Calendar;
use super::clock::{DAY, now};
use super::state_file::StateFile;

const UNUSED_AFTER_DAYS: usize = 30;
pub const MAX_PROJECTS: usize = 100;

#[derive(Clone, Default, Serialize, Deserialize)]
struct ProjectsFile {
    /// The project that was used last comes last.
    projects: Vec<KnownProject>,
    sessions: BTreeMap<Utf8PathBuf, Session>,
    /// When each of the sessions was last written down. The files of early releases lack this.
    #[serde(default)]
    session_times: BTreeMap<Utf8PathBuf, u64>,
}

impl StateFile for ProjectsFile {
    const FORMAT: u32 = 1;
}

#[derive(Clone, Serialize, Deserialize)]
struct KnownProject {
    launch: Launch,
    /// This time is kept only to the day, so that use doesn't mean writing.
    last_used: u64,
}

/// The version of Claude Code that a status line reported.
pub struct ReportedVersion {
    pub version: String,
    /// The time of the report, in seconds since the Unix epoch.
    pub time: u64,
}

pub struct KnownProjects {
    path: PathBuf,
    content: Mutex<ProjectsFile>,
    /// This lock is held while the file is read or written.
    is_read: Mutex<bool>,
}

impl KnownProjects {
    pub fn open(path: PathBuf) -> Self {
        let known = Self { path, content: Mutex::default(), is_read: Mutex::new(false) };
        known.read_if_unread();
        known
    }

    /// Tries to read the file again, since the error that kept it from being read may have passed.
    pub fn read_if_unread(&self) {
        let mut is_read = self.is_read.lock();
        if *is_read {
            return;
        }
        match ProjectsFile::read(&self.path) {
            Ok(content) => {
                *self.content.lock() = content;
                *is_read = true;
            }
            Err(error) => tracing::warn!("{error:#}"),
        }
    }

    pub fn launches(&self) -> Vec<Launch> {
        self.content.lock().projects.iter().map(|entry| entry.launch.clone()).collect()
    }

    pub fn contains(&self, launch: &Launch) -> bool {
        self.content.lock().projects.iter().any(|entry| entry.launch == *launch)
    }

    pub fn session(&self, dir: &Utf8Path) -> Session {
        self.content.lock().sessions.get(dir).cloned().unwrap_or_default()
    }

    pub fn reported_version(&self, dir: &Utf8Path) -> Option<ReportedVersion> {
        let content = self.content.lock();
        let version = content.sessions.get(dir)?.version.clone()?;
        Some(ReportedVersion { version, time: *content.session_times.get(dir)? })
    }

    /// Whether [`Self::note_use`] would have nothing to write.
    pub fn is_up_to_date(&self, launch: &Launch, session: Option<&Session>) -> bool {
        let content = self.content.lock();
        let is_recent = content.projects.iter().any(|entry| entry.launch == *launch && now() < entry.last_used + DAY);
        is_recent && session.is_none_or(|session| content.sessions.get(&launch.dir) == Some(session))
    }

    pub fn note_use(&self, launch: &Launch, session: Option<&Session>) {
        if self.is_up_to_date(launch, session) {
            return;
        }
        self.change(|content| {
            content.projects.retain(|entry| entry.launch != *launch);
            content.projects.push(KnownProject { launch: launch.clone(), last_used: now() });
            if let Some(session) = session {
                content.sessions.insert(launch.dir.clone(), session.clone());
                content.session_times.insert(launch.dir.clone(), now());
            }
        });
    }

    /// Notes that the remembered session is still open, which outweighs any transcript written so far.
    pub fn note_report(&self, dir: &Utf8Path) {
        self.change(|content| _ = content.session_times.insert(dir.to_owned(), now()));
    }

    /// The projects that have long been unused, and the oldest ones if there are too many.
    pub fn unused(&self, calendar: &Calendar) -> Vec<Launch> {
        let content = self.content.lock();
        let surplus = content.projects.len().saturating_sub(MAX_PROJECTS);
        let mut unused = Vec::new();
        for (index, project) in content.projects.iter().enumerate() {
            if index < surplus || calendar.days_since(project.last_used) > UNUSED_AFTER_DAYS {
                unused.push(project.launch.clone());
            }
        }
        unused
    }

    pub fn forget(&self, launches: &[Launch]) {
        if launches.is_empty() {
            return;
        }
        self.change(|ProjectsFile { projects, sessions, session_times }| {
            projects.retain(|entry| !launches.contains(&entry.launch));
            sessions.retain(|dir, _| projects.iter().any(|entry| entry.launch.dir == *dir));
            session_times.retain(|dir, _| sessions.contains_key(dir));
        });
    }

    pub fn is_overfull(&self) -> bool {
        self.content.lock().projects.len() > MAX_PROJECTS
    }

    /// The file gets the same change rather than a copy, since it may hold what couldn't be read.
    fn change(&self, change: impl Fn(&mut ProjectsFile)) {
        self.read_if_unread();
        let _turn = self.is_read.lock();
        change(&mut self.content.lock());
        if let Err(error) = ProjectsFile::update(&self.path, change) {
            tracing::warn!("{error:#}");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn open(dir: &tempfile::TempDir) -> KnownProjects {
        KnownProjects::open(dir.path().join("projects.json"))
    }

    fn launch(number: usize) -> Launch {
        Launch { dir: format!("/p{number}").into(), env: Default::default() }
    }

    #[test]
    fn a_model_lasts_over_a_restart_and_goes_with_its_project() {
        let dir = tempfile::tempdir().unwrap();
        let session = Session { model: Some("opus".into()), ..Session::default() };
        open(&dir).note_use(&launch(0), Some(&session));
        assert_eq!(open(&dir).session(&launch(0).dir), session);
        open(&dir).forget(&[launch(0)]);
        assert_eq!((open(&dir).launches(), open(&dir).session(&launch(0).dir)), (vec![], Session::default()));
    }

    #[test]
    fn the_oldest_of_too_many_and_the_long_unused_are_dropped() {
        let dir = tempfile::tempdir().unwrap();
        let known = open(&dir);
        let mut entries: Vec<_> =
            (0..=MAX_PROJECTS).map(|number| KnownProject { launch: launch(number), last_used: now() }).collect();
        entries[5].last_used -= 31 * DAY;
        entries[6].last_used -= 29 * DAY;
        known.content.lock().projects = entries;
        assert_eq!(known.unused(&Calendar::with_last_days(40)), [launch(0), launch(5)]);
        assert_eq!(known.unused(&Calendar::with_last_days(1)), [launch(0)], "the clock alone ages nothing");
    }
}
