//! Which version of Claude Code runs in a project, and on which model it last ran.

use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use ctxc_analysis::{Installed, LastModel};
use ctxc_common::{memory_dir, repository};
use ctxc_proto::request::Launch;
use ctxc_proto::summary::VersionSource;
use serde::Deserialize;

use crate::store::state_file::now;

/// Read from each end of a transcript. Nearly every row has the version, but one row can be megabytes.
const SAMPLE_BYTES: u64 = 64 << 10;
/// Read from the end where that sample has no reply, as after a long result.
const LARGE_SAMPLE_BYTES: u64 = 2 << 20;
/// A session that has only just begun, or was left at once, has no reply.
const SESSIONS_SEARCHED: usize = 5;

/// A version, and when it was seen, in seconds since the Unix epoch.
pub type Sighting = (String, u64);

/// The version is the status line's, unless a transcript that was written since says otherwise.
pub fn installed(launch: &Launch, by_status_line: Option<Sighting>, reads_transcripts: bool) -> Installed {
    let transcripts = if reads_transcripts { newest_transcripts(launch) } else { Vec::new() };
    // A transcript dated in the future would overrule every report.
    let is_later = |time: u64| by_status_line.as_ref().is_none_or(|(_, since)| *since < time && time <= now());
    let later = transcripts.first().filter(|(_, time)| is_later(*time));
    let by_transcript = later.and_then(|(path, _)| find_in_last_rows(path, SAMPLE_BYTES, version_in));
    // A status line reports its model itself.
    let needs_model = reads_transcripts && by_status_line.is_none();
    let last_model = needs_model.then(|| last_model(&transcripts).or_else(|| last_model_at_root(launch))).flatten();
    let installed = match (by_status_line, by_transcript) {
        (Some((version, _)), other) if other.as_ref().is_none_or(|other| *other == version) => {
            Installed::seen(&version, VersionSource::StatusLine)
        }
        (_, Some(version)) => Installed::seen(&version, VersionSource::Transcript),
        _ => Installed::default(),
    };
    installed.with_last_model(last_model)
}

fn last_model(transcripts: &[(PathBuf, u64)]) -> Option<LastModel> {
    transcripts.iter().find_map(|(path, _)| {
        [SAMPLE_BYTES, LARGE_SAMPLE_BYTES]
            .into_iter()
            .find_map(|bytes| find_in_last_rows(path, bytes, ctxc_analysis::model_of_row))
    })
}

/// For a package in which no session was launched.
fn last_model_at_root(Launch { dir, env }: &Launch) -> Option<LastModel> {
    let root = repository::root_of(dir);
    if root == dir {
        return None;
    }
    last_model(&newest_transcripts(&Launch { dir: root.to_owned(), env: env.clone() }))
}

/// Newest first, each with its time.
fn newest_transcripts(Launch { dir, env }: &Launch) -> Vec<(PathBuf, u64)> {
    let folder = memory_dir::of_transcripts(env, dir).and_then(|folder| fs::read_dir(folder).ok());
    let mut transcripts = Vec::new();
    for entry in folder.into_iter().flatten().flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        if !name.ends_with(".jsonl") || name.starts_with("agent-") {
            continue;
        }
        let found = entry.metadata().ok().filter(|file| file.is_file() && file.len() > 0);
        if let Some(modified) = found.and_then(|file| file.modified().ok()?.duration_since(UNIX_EPOCH).ok()) {
            transcripts.push((modified, entry.path()));
        }
    }
    transcripts.sort_by(|a, b| b.cmp(a));
    transcripts.into_iter().take(SESSIONS_SEARCHED).map(|(modified, path)| (path, modified.as_secs())).collect()
}

fn version_in(row: &[u8]) -> Option<String> {
    #[derive(Deserialize)]
    struct Row {
        version: String,
    }
    Some(serde_json::from_slice::<Row>(row).ok()?.version)
}

/// The last rows first, since a session can be resumed by another version or model. Then the first rows.
fn find_in_last_rows<T>(transcript: &Path, sample_bytes: u64, read: fn(&[u8]) -> Option<T>) -> Option<T> {
    let mut file = File::open(transcript).ok()?;
    let last_part = file.metadata().ok()?.len().saturating_sub(sample_bytes);
    let mut search = |start| {
        let mut sample = Vec::new();
        file.seek(SeekFrom::Start(start)).ok()?;
        (&file).take(sample_bytes).read_to_end(&mut sample).ok()?;
        sample.rsplit(|&byte| byte == b'\n').find_map(read)
    };
    search(last_part).or_else(|| if last_part > 0 { search(0) } else { None })
}
