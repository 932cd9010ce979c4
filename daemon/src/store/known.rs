//! `projects.json`: the projects to watch after a restart, and the session last seen in each.

use std::collections::BTreeMap;
use std::path::PathBuf;

use camino::{Utf8Path, Utf8PathBuf};
use ctxc_proto::request::{Launch, Session};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use crate::store::calendar::Calendar;
use crate::store::state_file::{DAY, StateFile, now};
use crate::transcripts::installed::Sighting;

const UNUSED_AFTER_DAYS: usize = 30;
pub const MAX_PROJECTS: usize = 100;

#[derive(Clone, Default, Serialize, Deserialize)]
struct Content {
    projects: Vec<Entry>,
    sessions: BTreeMap<Utf8PathBuf, Session>,
    /// When each of the sessions was last written down.
    #[serde(default)]
    session_times: BTreeMap<Utf8PathBuf, u64>,
}

impl StateFile for Content {
    const FORMAT: u32 = 1;
}

#[derive(Clone, Serialize, Deserialize)]
struct Entry {
    launch: Launch,
    /// Kept only to the day, so that use doesn't mean writing.
    last_used: u64,
}

pub struct Known {
    path: PathBuf,
    content: Mutex<Content>,
    /// Held while the file is read or written.
    is_read: Mutex<bool>,
}

impl Known {
    pub fn open(path: PathBuf) -> Self {
        let known = Self { path, content: Mutex::default(), is_read: Mutex::new(false) };
        known.read_if_unread();
        known
    }

    /// The error that kept it from being read may have passed.
    pub fn read_if_unread(&self) {
        let mut is_read = self.is_read.lock();
        if *is_read {
            return;
        }
        match Content::read(&self.path) {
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

    /// Of Claude Code, as the status line reported it.
    pub fn version(&self, dir: &Utf8Path) -> Option<Sighting> {
        let content = self.content.lock();
        Some((content.sessions.get(dir)?.version.clone()?, *content.session_times.get(dir)?))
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
            content.projects.push(Entry { launch: launch.clone(), last_used: now() });
            content.sessions.extend(session.map(|session| (launch.dir.clone(), session.clone())));
            content.session_times.extend(session.map(|_| (launch.dir.clone(), now())));
        });
    }

    /// The remembered session is still open, which outweighs any transcript written so far.
    pub fn note_report(&self, dir: &Utf8Path) {
        self.change(|content| _ = content.session_times.insert(dir.to_owned(), now()));
    }

    /// Those long unused, and the oldest of too many.
    pub fn unused(&self, calendar: &Calendar) -> Vec<Launch> {
        let entries = &self.content.lock().projects;
        let surplus = entries.len().saturating_sub(MAX_PROJECTS);
        let is_unused = |(index, entry): &(usize, &Entry)| {
            *index < surplus || calendar.days_since(entry.last_used) > UNUSED_AFTER_DAYS
        };
        entries.iter().enumerate().filter(is_unused).map(|(_, entry)| entry.launch.clone()).collect()
    }

    pub fn forget(&self, launches: &[Launch]) {
        if launches.is_empty() {
            return;
        }
        self.change(|Content { projects, sessions, session_times }| {
            projects.retain(|entry| !launches.contains(&entry.launch));
            sessions.retain(|dir, _| projects.iter().any(|entry| entry.launch.dir == *dir));
            session_times.retain(|dir, _| sessions.contains_key(dir));
        });
    }

    pub fn is_overfull(&self) -> bool {
        self.content.lock().projects.len() > MAX_PROJECTS
    }

    /// The file gets the same change rather than a copy, since it may hold what couldn't be read.
    fn change(&self, change: impl Fn(&mut Content)) {
        self.read_if_unread();
        let _turn = self.is_read.lock();
        change(&mut self.content.lock());
        if let Err(error) = Content::update(&self.path, change) {
            tracing::warn!("{error:#}");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn launch(number: usize) -> Launch {
        Launch { dir: format!("/p{number}").into(), env: Default::default() }
    }

    #[test]
    fn a_model_lasts_over_a_restart_and_goes_with_its_project() {
        let dir = tempfile::tempdir().unwrap();
        let open = || Known::open(dir.path().join("projects.json"));
        let session = Session { model: Some("opus".into()), ..Session::default() };
        open().note_use(&launch(0), Some(&session));
        assert_eq!(open().session(&launch(0).dir), session);
        open().forget(&[launch(0)]);
        assert_eq!((open().launches(), open().session(&launch(0).dir)), (vec![], Session::default()));
    }

    #[test]
    fn the_oldest_of_too_many_and_the_long_unused_are_dropped() {
        let dir = tempfile::tempdir().unwrap();
        let known = Known::open(dir.path().join("projects.json"));
        let mut entries: Vec<_> =
            (0..=MAX_PROJECTS).map(|number| Entry { launch: launch(number), last_used: now() }).collect();
        entries[5].last_used -= 31 * DAY;
        entries[6].last_used -= 29 * DAY;
        known.content.lock().projects = entries;
        assert_eq!(known.unused(&Calendar::of_last_days(40)), [launch(0), launch(5)]);
        assert_eq!(known.unused(&Calendar::of_last_days(1)), [launch(0)], "the clock alone ages nothing");
    }
}
