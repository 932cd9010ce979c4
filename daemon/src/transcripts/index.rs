//! The digests of all sessions that are asked for, brought up to date.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Once;
use std::{fs, io, thread};

use anyhow::{Context, Result};
use camino::{Utf8Path, Utf8PathBuf};
use ctxc_analysis::Counter;
use ctxc_common::memory_dir::{folder_name, transcript_folders};
use rayon::ThreadPoolBuilder;
use rayon::prelude::*;

use super::archive::{Archive, Record, Shelf, Stored};
use super::cursor::Cursor;
use super::finder::{self, Transcript};
use super::scope::Scope;
use crate::process::job::Errand;

/// Each can hold one long line.
const MAX_THREADS: usize = 4;

/// What a process does with the archive.
#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    /// An answer comes from the transcripts alone.
    None,
    /// For a process that answers in the place of a daemon that can't be reached.
    Read,
    ReadAndWrite,
}

pub struct Index {
    pub archive: Archive,
    access: Access,
    migration: Once,
    pub counter: Counter,
}

/// What to read.
#[derive(Clone, Copy)]
pub struct Search<'a> {
    /// `~/.claude`, or what stands in for it.
    pub profile: &'a Utf8Path,
    pub scope: &'a Scope,
    /// In seconds since the Unix epoch.
    pub since: u64,
}

pub struct Folder {
    pub dir: Utf8PathBuf,
    shelf: Option<Shelf>,
}

/// A session, before it is read.
struct Listed<'a> {
    folder: &'a Folder,
    id: String,
    transcripts: Vec<Transcript>,
}

pub struct Indexed {
    pub id: String,
    pub record: Record,
    pub unreadable_files: usize,
    /// Its record is damaged, and its transcripts are gone.
    pub is_lost: bool,
}

impl Index {
    pub fn new(state: &Path, access: Access) -> Self {
        Self { archive: Archive::new(state), access, migration: Once::new(), counter: Counter::default() }
    }

    /// Returns once the archive is in today's format, so that no write races with the migration.
    pub fn migrate(&self) {
        if self.access == Access::ReadAndWrite {
            self.migration.call_once(|| self.archive.migrate());
        }
    }

    /// Gives what `keep` makes of each session, in no order.
    pub fn catch_up<T: Send>(&self, search: Search, errand: &Errand, keep: fn(Indexed) -> T) -> Vec<T> {
        self.migrate();
        let folders = self.folders(search.profile, search.scope);
        let mut sessions: Vec<_> = folders.iter().flat_map(|folder| folder.sessions(search.since)).collect();
        if sessions.is_empty() {
            return Vec::new();
        }
        sessions.sort_by_cached_key(|session| Reverse(session.bytes()));
        errand.expect(sessions.iter().map(Listed::bytes).sum());
        let update = |session| self.update(session, search.scope, errand).map(keep);
        let threads = thread::available_parallelism().map_or(1, |cores| cores.get().min(MAX_THREADS));
        match ThreadPoolBuilder::new().num_threads(threads).start_handler(|_| give_way()).build() {
            Ok(pool) => pool.install(|| sessions.into_iter().par_bridge().filter_map(update).collect()),
            Err(_) => sessions.into_iter().filter_map(update).collect(),
        }
    }

    /// Those that may hold a session of the scope.
    pub fn folders(&self, profile: &Utf8Path, scope: &Scope) -> Vec<Folder> {
        let top = transcript_folders(profile);
        let mut names: BTreeSet<_> = finder::entries(&top).map(|entry| entry.file_name().to_owned()).collect();
        if self.access != Access::None {
            names.extend(self.archive.folders(profile));
        }
        let open = |name: String| {
            let shelf = if self.access == Access::None { None } else { Some(self.archive.shelf(profile, &name)) };
            let folder = Folder { dir: top.join(&name), shelf };
            (scope.suggests(&name) || !folder.is_foreign(&name, scope)).then_some(folder)
        };
        names.into_iter().filter_map(open).collect()
    }

    /// `None` for a session outside the scope.
    fn update(&self, session: Listed, scope: &Scope, errand: &Errand) -> Option<Indexed> {
        let stored = session.folder.shelf.as_ref().map_or(Stored::Absent, |shelf| shelf.load(&session.id));
        if session.transcripts.is_empty() && matches!(stored, Stored::Damaged | Stored::Closed) {
            return session.unreadable(&stored, scope);
        }
        let may_write = self.access == Access::ReadAndWrite && !matches!(stored, Stored::Closed);
        let shelf = if may_write { session.folder.shelf.as_ref() } else { None };
        let remembered = if let Stored::Whole(record) = stored { Some(record) } else { None };
        let cursors = remembered.as_ref().map_or(&[][..], |record| &record.cursors);
        let is_read = |transcript: &Transcript| {
            cursors.iter().any(|cursor| cursor.name == transcript.name && cursor.is_at_end_of(transcript))
        };
        let unread: Vec<_> = session.transcripts.iter().filter(|transcript| !is_read(transcript)).collect();
        let earlier = remembered.as_ref().map(|record| &record.origin);
        let origin = scope.place(&session.cwd(earlier.map(|origin| &*origin.cwd), unread.is_empty()), earlier);
        let to_read = if origin.is_some() { unread.iter().map(|transcript| transcript.stamp.size).sum() } else { 0 };
        errand.note_done(session.bytes() - to_read);

        let origin = origin?;
        let mut has_changed = earlier.is_some_and(|earlier| *earlier != origin);
        let mut record = Record { origin, ..remembered.unwrap_or_default() };
        let mut unreadable_files = 0;
        for transcript in unread.into_iter().take_while(|_| !errand.is_abandoned()) {
            let cursor = match record.cursors.iter().position(|cursor| cursor.name == transcript.name) {
                Some(known) => &mut record.cursors[known],
                None => record.cursors.push_mut(Cursor::at_start(transcript)),
            };
            unreadable_files += usize::from(cursor.advance(transcript, &self.counter, errand).is_err());
            has_changed = true;
        }
        record.cursors.sort_by(|a, b| a.name.cmp(&b.name));
        if has_changed && let Some(Err(error)) = shelf.map(|shelf| shelf.save(&session.id, &record)) {
            tracing::debug!("cannot store the usage of {}: {error}", session.id);
        }
        Some(Indexed { id: session.id, record, unreadable_files, is_lost: false })
    }

    /// Deletes what is stored about the sessions of one project, and says how many they were.
    pub fn forget(&self, profile: &Utf8Path, scope: &Scope) -> Result<usize> {
        self.migrate();
        let mut forgotten = 0;
        for folder in self.archive.folders(profile) {
            let shelf = self.archive.shelf(profile, &folder);
            for session in shelf.sessions() {
                let is_in_scope = match shelf.load(&session) {
                    Stored::Whole(Record { origin, .. }) => scope.place(&origin.cwd, Some(&origin)).is_some(),
                    Stored::Damaged => scope.may_own(&folder),
                    Stored::Absent | Stored::Closed => false,
                };
                if is_in_scope {
                    shelf.remove(&session).with_context(|| self.cannot_delete())?;
                    forgotten += 1;
                }
            }
        }
        Ok(forgotten)
    }

    pub fn forget_all(&self) -> Result<usize> {
        self.migrate();
        let (sessions, _) = self.size();
        match fs::remove_dir_all(self.archive.dir()) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error).context(self.cannot_delete()),
            _ => Ok(sessions),
        }
    }

    fn cannot_delete(&self) -> String {
        format!("cannot delete from {}", self.archive.dir().display())
    }

    pub fn damaged_files(&self) -> Vec<PathBuf> {
        self.archive.damaged_files()
    }

    /// The sessions that are stored, and their bytes.
    pub fn size(&self) -> (usize, u64) {
        let files = self.archive.files();
        (files.len(), files.iter().map(|(_, size, _)| size).sum())
    }
}

impl Folder {
    /// Judged by one of its sessions, if Claude Code named the folder after that.
    fn is_foreign(&self, name: &str, scope: &Scope) -> bool {
        let remembered = self.shelf.as_ref().and_then(|shelf| match shelf.load(&shelf.sessions().next()?) {
            Stored::Whole(record) => Some(record.origin),
            Stored::Absent | Stored::Damaged | Stored::Closed => None,
        });
        let in_header = || finder::at_top(&self.dir).find_map(|transcript| Some(transcript.header()?.cwd));
        let cwd = remembered.as_ref().map(|origin| origin.cwd.clone()).or_else(in_header);
        cwd.is_some_and(|cwd| folder_name(cwd.as_str()) == name && scope.place(&cwd, remembered.as_ref()).is_none())
    }

    /// On disk or only remembered, less those that had ended before `since`.
    fn sessions(&self, since: u64) -> impl Iterator<Item = Listed<'_>> {
        let mut sessions = finder::by_session(&self.dir);
        for id in self.shelf.iter().flat_map(Shelf::sessions) {
            sessions.entry(id).or_default();
        }
        let sessions = sessions.into_iter().map(|(id, transcripts)| Listed { folder: self, id, transcripts });
        sessions.filter(move |session| session.has_changed_since(since.saturating_mul(1_000_000_000)))
    }
}

impl Listed<'_> {
    /// For a session that can't say where it was launched, so that only its folder's name places it.
    fn unreadable(self, stored: &Stored, scope: &Scope) -> Option<Indexed> {
        if !scope.may_own(self.folder.dir.file_name()?) {
            return None;
        }
        let is_lost = matches!(stored, Stored::Damaged);
        Some(Indexed { id: self.id, record: Record::default(), unreadable_files: usize::from(!is_lost), is_lost })
    }

    fn bytes(&self) -> u64 {
        self.transcripts.iter().map(|transcript| transcript.stamp.size).sum()
    }

    fn has_changed_since(&self, nanoseconds: u64) -> bool {
        self.transcripts.iter().any(|transcript| transcript.stamp.changed >= nanoseconds)
            || self.folder.shelf.as_ref().is_some_and(|shelf| shelf.changed(&self.id) >= nanoseconds)
    }

    fn cwd(&self, remembered: Option<&Utf8Path>, is_unchanged: bool) -> Utf8PathBuf {
        // A subagent may have started in another folder, so it speaks only for a session that isn't known.
        let speaks = |transcript: &&Transcript| {
            transcript.subagent_id().is_none() || remembered.is_none_or(|cwd| cwd.as_str().is_empty())
        };
        let in_header = || self.transcripts.iter().filter(speaks).find_map(|transcript| Some(transcript.header()?.cwd));
        let fresh = if is_unchanged { None } else { in_header() };
        fresh.or(remembered.map(Utf8Path::to_owned)).unwrap_or_default()
    }
}

/// To the threads that answer prompts. Elsewhere than on Linux, the whole process would.
fn give_way() {
    #[cfg(target_os = "linux")]
    let _ = rustix::process::nice(10);
}
