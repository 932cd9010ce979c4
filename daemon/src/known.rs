//! `projects.json`: the projects to watch after a restart, and the model last used in each.

use std::collections::BTreeMap;
use std::path::PathBuf;

use camino::{Utf8Path, Utf8PathBuf};
use ctxc_proto::request::{Launch, Session};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use crate::state_file::{StateFile, now};

const DAY: u64 = 24 * 60 * 60;
const UNUSED_AFTER: u64 = 30 * DAY;
const MAX_PROJECTS: usize = 100;

#[derive(Clone, Default, Serialize, Deserialize)]
struct Content {
    projects: Vec<Entry>,
    sessions: BTreeMap<Utf8PathBuf, Session>,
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
    saving: Mutex<()>,
}

impl Known {
    pub fn open(path: PathBuf) -> Self {
        let content = Content::read(&path).inspect_err(|error| tracing::warn!("{error:#}")).unwrap_or_default();
        Self { path, content: Mutex::new(content), saving: Mutex::default() }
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
        let mut content = self.content.lock();
        content.projects.retain(|entry| entry.launch != *launch);
        content.projects.push(Entry { launch: launch.clone(), last_used: now() });
        content.sessions.extend(session.map(|session| (launch.dir.clone(), session.clone())));
        drop(content);
        self.save();
    }

    /// Forgets projects that are gone, long unused, or the oldest of too many, and returns them.
    pub fn prune(&self) -> Vec<Launch> {
        let entries = self.content.lock().projects.clone();
        let surplus = entries.len().saturating_sub(MAX_PROJECTS);
        let is_stale = |(index, entry): &(usize, Entry)| {
            *index < surplus || now() > entry.last_used + UNUSED_AFTER || !entry.launch.dir.is_dir()
        };
        let dropped: Vec<_> = entries.into_iter().enumerate().filter(is_stale).map(|(_, entry)| entry.launch).collect();
        if !dropped.is_empty() {
            let mut content = self.content.lock();
            let Content { projects, sessions } = &mut *content;
            projects.retain(|entry| !dropped.contains(&entry.launch));
            sessions.retain(|dir, _| projects.iter().any(|entry| entry.launch.dir == *dir));
            drop(content);
            self.save();
        }
        dropped
    }

    pub fn is_overfull(&self) -> bool {
        self.content.lock().projects.len() > MAX_PROJECTS
    }

    fn save(&self) {
        let _one_at_a_time = self.saving.lock();
        if let Err(error) = Content::update(&self.path, |content| content.clone_from(&self.content.lock())) {
            tracing::warn!("{error:#}");
        }
    }
}
