//! Which version of Claude Code runs in a project, and on which model it last ran.

use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::time::{Duration, UNIX_EPOCH};

use ctxc_analysis::{Installed, LastModel};
use ctxc_common::{memory_dir, repository};
use ctxc_proto::request::Launch;
use ctxc_proto::summary::VersionSource;
use serde::Deserialize;

use crate::store::clock::now;
use crate::store::known::ReportedVersion;

/// This much is read from each end of a transcript. Nearly every row has the version, but one row can be megabytes.
const SAMPLE_BYTES: u64 = 64 << 10;
/// This much is read where the small sample has no reply, as after a long result.
const LARGE_SAMPLE_BYTES: u64 = 2 << 20;
/// Several sessions are searched, since one that has only just begun, or was left at once, has no reply.
const SESSIONS_SEARCHED: usize = 5;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct RecentTranscript {
    /// The time of the last write, since the Unix epoch.
    modified: Duration,
    path: PathBuf,
}

/// The version is the one that the status line reported, unless a transcript that was written since says otherwise.
pub fn find_installed(launch: &Launch, reported: Option<ReportedVersion>, reads_transcripts: bool) -> Installed {
    let transcripts = if reads_transcripts { newest_transcripts(launch) } else { Vec::new() };
    if let Some(reported) = reported {
        // A status line reports its model itself, so no model is looked for.
        return match version_since(&transcripts, reported.time) {
            Some(version) if version != reported.version => Installed::seen(&version, VersionSource::Transcript),
            _ => Installed::seen(&reported.version, VersionSource::StatusLine),
        };
    }
    if !reads_transcripts {
        return Installed::default();
    }
    let installed = match transcripts.first().and_then(RecentTranscript::version) {
        Some(version) => Installed::seen(&version, VersionSource::Transcript),
        None => Installed::default(),
    };
    installed.with_last_model(last_model(&transcripts).or_else(|| last_model_at_root(launch)))
}

/// The version in the newest transcript, if that was written after `time`.
fn version_since(transcripts: &[RecentTranscript], time: u64) -> Option<String> {
    let newest = transcripts.first()?;
    let written = newest.modified.as_secs();
    // A transcript dated in the future would overrule every report.
    if written <= time || written > now() {
        return None;
    }
    newest.version()
}

fn last_model(transcripts: &[RecentTranscript]) -> Option<LastModel> {
    for transcript in transcripts {
        for sample_bytes in [SAMPLE_BYTES, LARGE_SAMPLE_BYTES] {
            if let Some(model) = find_in_rows(&transcript.path, sample_bytes, ctxc_analysis::model_of_row) {
                return Some(model);
            }
        }
    }
    None
}

/// The model of the repository's last session, for a package in which no session was launched.
fn last_model_at_root(Launch { dir, env }: &Launch) -> Option<LastModel> {
    let root = repository::nearest_root(dir);
    if root == dir {
        return None;
    }
    last_model(&newest_transcripts(&Launch { dir: root.to_owned(), env: env.clone() }))
}

/// The transcripts of the last few sessions that were launched in the folder, newest first.
fn newest_transcripts(Launch { dir, env }: &Launch) -> Vec<RecentTranscript> {
    let Some(folder) = memory_dir::transcripts_dir(env, dir) else { return Vec::new() };
    let Ok(entries) = fs::read_dir(folder) else { return Vec::new() };
    let mut transcripts: Vec<_> = entries.flatten().filter_map(|entry| RecentTranscript::from_entry(&entry)).collect();
    transcripts.sort_by(|a, b| b.cmp(a));
    transcripts.truncate(SESSIONS_SEARCHED);
    transcripts
}

impl RecentTranscript {
    /// Returns `None` for all but a session's own transcript that has some rows.
    fn from_entry(entry: &fs::DirEntry) -> Option<Self> {
        let name = entry.file_name();
        let name = name.to_string_lossy();
        if !name.ends_with(".jsonl") || name.starts_with("agent-") {
            return None;
        }
        let metadata = entry.metadata().ok()?;
        if !metadata.is_file() || metadata.len() == 0 {
            return None;
        }
        Some(Self { modified: metadata.modified().ok()?.duration_since(UNIX_EPOCH).ok()?, path: entry.path() })
    }

    fn version(&self) -> Option<String> {
        find_in_rows(&self.path, SAMPLE_BYTES, version_in_row)
    }
}

fn version_in_row(row: &[u8]) -> Option<String> {
    #[derive(Deserialize)]
    struct RowWithVersion {
        version: String,
    }
    Some(serde_json::from_slice::<RowWithVersion>(row).ok()?.version)
}

/// Searches the last rows first, since a session can be resumed by another version or model, and then the first rows.
fn find_in_rows<T>(transcript: &Path, sample_bytes: u64, read_row: fn(&[u8]) -> Option<T>) -> Option<T> {
    let file = File::open(transcript).ok()?;
    let last_sample = file.metadata().ok()?.len().saturating_sub(sample_bytes);
    let found = find_in_sample(&file, last_sample, sample_bytes, read_row);
    if found.is_some() || last_sample == 0 {
        return found;
    }
    find_in_sample(&file, 0, sample_bytes, read_row)
}

fn find_in_sample<T>(mut file: &File, start: u64, length: u64, read_row: fn(&[u8]) -> Option<T>) -> Option<T> {
    let mut sample = Vec::new();
    file.seek(SeekFrom::Start(start)).ok()?;
    file.take(length).read_to_end(&mut sample).ok()?;
    sample.rsplit(|&byte| byte == b'\n').find_map(read_row)
}
