//! Which version of Claude Code runs in a project.

use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use ctxc_analysis::Installed;
use ctxc_common::{memory_dir, project};
use ctxc_proto::request::Launch;
use ctxc_proto::summary::VersionSource;
use serde::Deserialize;

use crate::state_file::now;

/// Read from each end of a transcript. Nearly every row has the version, but one row can be megabytes.
const SAMPLE_BYTES: u64 = 64 << 10;

/// A version, and when it was seen, in seconds since the Unix epoch.
pub type Sighting = (String, u64);

/// By the status line, unless a transcript that was written since says otherwise.
pub fn installed(launch: &Launch, by_status_line: Option<Sighting>, reads_transcripts: bool) -> Installed {
    // A transcript dated in the future would overrule every report.
    let is_later = |time: u64| by_status_line.as_ref().is_none_or(|(_, since)| *since < time && time <= now());
    let newest = if reads_transcripts { newest_transcript(launch) } else { None };
    let later = newest.filter(|(_, time)| is_later(*time));
    let by_transcript = later.and_then(|(path, _)| version_in(&path));
    match (by_status_line, by_transcript) {
        (Some((version, _)), other) if other.as_ref().is_none_or(|other| *other == version) => {
            Installed::seen(&version, VersionSource::StatusLine)
        }
        (_, Some(version)) => Installed::seen(&version, VersionSource::Transcript),
        _ => Installed::default(),
    }
}

fn newest_transcript(Launch { dir, env }: &Launch) -> Option<(PathBuf, u64)> {
    let entries = fs::read_dir(memory_dir::of_transcripts(&project::user_dir(env)?, dir)).ok()?.flatten();
    let transcripts = entries.filter(|entry| entry.file_name().as_encoded_bytes().ends_with(b".jsonl"));
    let with_time = |entry: fs::DirEntry| {
        let modified = entry.metadata().ok().filter(|file| file.is_file() && file.len() > 0)?.modified().ok()?;
        Some((modified, entry.path()))
    };
    let (modified, path) = transcripts.filter_map(with_time).max()?;
    Some((path, modified.duration_since(UNIX_EPOCH).ok()?.as_secs()))
}

/// The last rows first, since a session can be resumed by another version.
fn version_in(transcript: &Path) -> Option<String> {
    #[derive(Deserialize)]
    struct Row {
        version: String,
    }
    let mut file = File::open(transcript).ok()?;
    let last_part = file.metadata().ok()?.len().saturating_sub(SAMPLE_BYTES);
    [last_part, 0].into_iter().find_map(|start| {
        let mut sample = Vec::new();
        file.seek(SeekFrom::Start(start)).ok()?;
        (&file).take(SAMPLE_BYTES).read_to_end(&mut sample).ok()?;
        sample.rsplit(|&byte| byte == b'\n').find_map(|line| Some(serde_json::from_slice::<Row>(line).ok()?.version))
    })
}
