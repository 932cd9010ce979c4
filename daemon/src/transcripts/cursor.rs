//! How far one transcript has been read, and reading on from there.

use std::fs::{self, File};
use std::io::{self, BufReader, Read, Seek, SeekFrom};

use ctxc_analysis::{Counter, Digest};
use ctxc_common::bom;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::finder::{Stamp, Transcript};
use crate::process::job::Errand;

/// Raise it when the same rows give another digest. The transcripts that are still there are then read again.
const READER: u32 = 3;
const CHUNK_BYTES: usize = 256 << 10;
const EDGE_BYTES: u64 = 4 << 10;

#[derive(Serialize, Deserialize)]
pub struct Cursor {
    pub name: String,
    reader: u32,
    pub stamp: Stamp,
    /// A hash of the first and the last bytes that were read.
    edges: u64,
    pub digest: Digest,
}

impl Cursor {
    pub fn at_start(transcript: &Transcript) -> Self {
        let digest = Digest::new(transcript.subagent_id());
        Self { name: transcript.name.clone(), reader: READER, stamp: Stamp::default(), edges: 0, digest }
    }

    pub fn is_at_end_of(&self, transcript: &Transcript) -> bool {
        self.reader == READER && self.stamp == transcript.stamp
    }

    /// After an error, what was read until then is kept, and the next call goes on from there.
    pub fn advance(&mut self, transcript: &Transcript, counter: &Counter, errand: &Errand) -> io::Result<()> {
        let mut file = File::open(&transcript.path)?;
        if !self.has_only_grown(transcript, &mut file) {
            *self = Self::at_start(transcript);
        }
        if let Some(agent) = agent_of(transcript) {
            self.digest.set_agent(&agent);
        }
        let start = file.seek(SeekFrom::Start(self.digest.offset()))?;
        errand.note_done(start);
        let rest = Watched { input: (&file).take(transcript.stamp.size.saturating_sub(start)), errand };
        let outcome = self.digest.read_on(BufReader::with_capacity(CHUNK_BYTES, rest), counter);
        self.stamp = Stamp { size: self.digest.offset(), changed: 0, ..transcript.stamp };
        self.edges = edges(&mut file, self.digest.offset())?;
        outcome.map(|()| self.stamp = transcript.stamp)
    }

    fn has_only_grown(&self, Transcript { stamp, .. }: &Transcript, file: &mut File) -> bool {
        self.reader == READER
            && self.stamp.identity == stamp.identity
            && self.stamp.size < stamp.size
            && edges(file, self.digest.offset()).is_ok_and(|edges| edges == self.edges)
    }
}

fn edges(file: &mut File, end: u64) -> io::Result<u64> {
    let (mut bytes, length) = (Vec::new(), EDGE_BYTES.min(end));
    for start in [0, end - length] {
        file.seek(SeekFrom::Start(start))?;
        file.take(length).read_to_end(&mut bytes)?;
    }
    Ok(xxh3_64(&bytes))
}

fn agent_of(transcript: &Transcript) -> Option<String> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Meta {
        agent_type: String,
    }
    let path = transcript.subagent_id().map(|_| transcript.path.with_extension("meta.json"));
    let bytes = fs::read(path.filter(|path| path.is_file())?).ok()?;
    Some(serde_json::from_slice::<Meta>(bom::strip_bytes(&bytes)).ok()?.agent_type)
}

/// Counts towards the errand's progress, and fails once that is abandoned.
struct Watched<'a, R> {
    input: R,
    errand: &'a Errand,
}

impl<R: Read> Read for Watched<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.errand.is_abandoned() {
            return Err(io::Error::other("nobody is waiting any more"));
        }
        self.input.read(buffer).inspect(|&bytes| self.errand.note_done(bytes as u64))
    }
}
