//! The transcripts in one folder of `projects/`.

use std::collections::BTreeMap;
use std::fs::{File, Metadata};
use std::io::{self, BufReader};
use std::time::{SystemTime, UNIX_EPOCH};

use camino::{Utf8DirEntry, Utf8Path, Utf8PathBuf};
use ctxc_analysis::Header;
use serde::{Deserialize, Serialize};

const SUBAGENT_PREFIX: &str = "agent-";
/// A workflow's agents lie three folders below their session's.
const MAX_DEPTH: usize = 6;

pub struct Transcript {
    pub path: Utf8PathBuf,
    /// Its path from the folder.
    pub name: String,
    pub stamp: Stamp,
}

/// While this is the same, so is the content.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Stamp {
    pub size: u64,
    /// In nanoseconds since the Unix epoch. No row can be later, however the file came here.
    pub changed: u64,
    /// Tells a file from one that has taken its place.
    pub identity: u64,
}

impl Transcript {
    fn at(path: &Utf8Path, folder: &Utf8Path) -> Option<Self> {
        let found = path.metadata().ok().filter(Metadata::is_file)?;
        Some(Self { path: path.to_owned(), name: path.strip_prefix(folder).ok()?.to_string(), stamp: stamp(&found) })
    }

    pub fn subagent_id(&self) -> Option<&str> {
        self.path.file_stem()?.strip_prefix(SUBAGENT_PREFIX)
    }

    pub fn open(&self) -> io::Result<BufReader<File>> {
        File::open(&self.path).map(BufReader::new)
    }

    pub fn header(&self) -> Option<Header> {
        self.open().and_then(Header::read).ok()?
    }
}

pub fn entries(dir: &Utf8Path) -> impl Iterator<Item = Utf8DirEntry> + use<> {
    dir.read_dir_utf8().into_iter().flatten().flatten()
}

/// Those of sessions, and those of subagents that older versions put beside them.
pub fn at_top(folder: &Utf8Path) -> impl Iterator<Item = Transcript> {
    entries(folder).filter(is_transcript).filter_map(move |entry| Transcript::at(entry.path(), folder))
}

/// By the id of their session, whose own comes first.
pub fn by_session(folder: &Utf8Path) -> BTreeMap<String, Vec<Transcript>> {
    let mut sessions = BTreeMap::<_, Vec<_>>::new();
    for entry in entries(folder) {
        let (id, paths) = match entry.file_name().strip_suffix(".jsonl") {
            Some(id) => (id, vec![entry.path().to_owned()]),
            None => (entry.file_name(), of_subagents(entry.path(), MAX_DEPTH)),
        };
        for transcript in paths.iter().filter_map(|path| Transcript::at(path, folder)) {
            sessions.entry(id.to_owned()).or_default().push(transcript);
        }
    }
    for transcripts in sessions.values_mut() {
        transcripts.sort_by_cached_key(|transcript| (transcript.subagent_id().is_some(), transcript.name.clone()));
    }
    sessions
}

fn of_subagents(dir: &Utf8Path, depth: usize) -> Vec<Utf8PathBuf> {
    let mut paths = Vec::new();
    for entry in entries(dir) {
        if is_transcript(&entry) && entry.file_name().starts_with(SUBAGENT_PREFIX) {
            paths.push(entry.into_path());
        } else if depth > 0 && entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            paths.extend(of_subagents(entry.path(), depth - 1));
        }
    }
    paths
}

fn is_transcript(entry: &Utf8DirEntry) -> bool {
    entry.file_name().ends_with(".jsonl")
}

fn stamp(found: &Metadata) -> Stamp {
    let modified = nanoseconds(found.modified());
    #[cfg(unix)]
    let (changed, identity) = {
        use std::os::unix::fs::MetadataExt;
        let changed = found.ctime().saturating_mul(1_000_000_000).saturating_add(found.ctime_nsec());
        (changed.try_into().unwrap_or(0), found.ino())
    };
    #[cfg(not(unix))]
    let (changed, identity) = (0, nanoseconds(found.created()));
    Stamp { size: found.len(), changed: modified.max(changed), identity }
}

pub fn nanoseconds(time: io::Result<SystemTime>) -> u64 {
    let since_epoch = time.ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok()).unwrap_or_default();
    since_epoch.as_nanos().try_into().unwrap_or(u64::MAX)
}
