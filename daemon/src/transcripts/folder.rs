//! One folder of transcripts, with the sessions that it holds or once held.

use camino::{Utf8Path, Utf8PathBuf};
use ctxc_common::memory_dir::folder_name;

use super::archive::ArchiveFolder;
use super::finder::{self, Transcript};
use super::record::StoredSession;
use super::scope::{SessionOrigin, SessionScope};

pub struct TranscriptFolder {
    pub dir: Utf8PathBuf,
    /// This is `None` in a process that doesn't use the archive.
    pub archived: Option<ArchiveFolder>,
}

/// A session that has been found, and not read yet.
pub struct ListedSession<'a> {
    pub folder: &'a TranscriptFolder,
    pub id: String,
    /// The list is empty for a session that is only in the archive.
    pub transcripts: Vec<Transcript>,
}

impl TranscriptFolder {
    /// Whether the folder is known to be another project's. One of its sessions decides that, if Claude Code named the
    /// folder after the place where that session was launched.
    pub fn is_outside(&self, scope: &SessionScope) -> bool {
        let remembered = self.any_stored_origin();
        let cwd = match &remembered {
            Some(origin) => Some(origin.cwd.clone()),
            None => finder::top_level(&self.dir).find_map(|transcript| Some(transcript.header()?.cwd)),
        };
        let Some(cwd) = cwd else { return false };
        self.dir.file_name() == Some(&folder_name(cwd.as_str())) && scope.place(&cwd, remembered.as_ref()).is_none()
    }

    fn any_stored_origin(&self) -> Option<SessionOrigin> {
        let archived = self.archived.as_ref()?;
        let session = archived.sessions().next()?;
        Some(archived.load(&session).into_record()?.origin)
    }

    /// The sessions on disk or in the archive, less those that ended before `since`, in seconds since the Unix epoch.
    pub fn sessions(&self, since: u64) -> Vec<ListedSession<'_>> {
        let mut by_id = finder::by_session(&self.dir);
        for id in self.archived.iter().flat_map(ArchiveFolder::sessions) {
            by_id.entry(id).or_default();
        }
        let mut sessions = Vec::new();
        for (id, transcripts) in by_id {
            let session = ListedSession { folder: self, id, transcripts };
            if session.has_changed_since(since.saturating_mul(1_000_000_000)) {
                sessions.push(session);
            }
        }
        sessions
    }
}

impl ListedSession<'_> {
    /// The size of all its transcripts.
    pub fn bytes(&self) -> u64 {
        self.transcripts.iter().map(|transcript| transcript.stamp.size).sum()
    }

    pub fn load(&self) -> StoredSession {
        match &self.folder.archived {
            Some(archived) => archived.load(&self.id),
            None => StoredSession::Absent,
        }
    }

    fn has_changed_since(&self, nanoseconds: u64) -> bool {
        self.transcripts.iter().any(|transcript| transcript.stamp.changed >= nanoseconds)
            || self.folder.archived.as_ref().is_some_and(|archived| archived.changed(&self.id) >= nanoseconds)
    }

    /// Where the session was launched, according to the first rows of its transcripts.
    pub fn cwd_in_headers(&self, remembered: Option<&Utf8Path>) -> Option<Utf8PathBuf> {
        // A subagent may have started in another folder, so it speaks only for a session that isn't known.
        let is_known = remembered.is_some_and(|cwd| !cwd.as_str().is_empty());
        self.transcripts
            .iter()
            .filter(|transcript| !is_known || transcript.subagent_id().is_none())
            .find_map(|transcript| Some(transcript.header()?.cwd))
    }
}
