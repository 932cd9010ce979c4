//! Framing: one JSON object per line, each with the sender's version.
//!
//! A daemon at work sends empty lines, so that a client can tell slow from frozen.

use std::io::{self, BufRead, Read};
use std::time::Duration;

use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};

pub const PROTOCOL: u32 = 1;
pub const RELEASE: &str = env!("CARGO_PKG_VERSION");
pub const MAX_REQUEST_BYTES: usize = 16 << 20;
pub const MAX_REPLY_BYTES: usize = 512 << 20;
pub const HEARTBEAT: Duration = Duration::from_millis(250);

/// The wrapper of every message. It is the same in every release, so that any two releases can tell that they differ.
#[derive(Debug, Serialize, Deserialize)]
pub struct Envelope<T> {
    pub protocol: u32,
    pub release: String,
    pub body: T,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reply<T> {
    Ok(T),
    Error(String),
}

/// A message that takes the place of a heartbeat, for a query that asks for it.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Interim {
    Progress(Progress),
}

/// How far the daemon has come in reading transcripts.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Progress {
    pub done_bytes: u64,
    pub total_bytes: u64,
}

impl<T> Envelope<T> {
    pub fn is_this_release(&self) -> bool {
        self.protocol == PROTOCOL && self.release == RELEASE
    }
}

/// Returns the message as one line, with its line end.
pub fn encode<T: Serialize>(body: &T) -> Vec<u8> {
    let envelope = Envelope { protocol: PROTOCOL, release: RELEASE.to_owned(), body };
    let mut line = serde_json::to_vec(&envelope).expect("messages have only string keys and UTF-8 paths");
    line.push(b'\n');
    line
}

/// Reads the version even when the body is of a shape that this release doesn't know.
pub fn decode<T: DeserializeOwned>(line: &[u8]) -> serde_json::Result<Envelope<serde_json::Result<T>>> {
    let (protocol, release, body) = match serde_json::from_slice::<Envelope<T>>(line) {
        Ok(envelope) => (envelope.protocol, envelope.release, Ok(envelope.body)),
        Err(error) => {
            let envelope: Envelope<IgnoredAny> = serde_json::from_slice(line)?;
            (envelope.protocol, envelope.release, Err(error))
        }
    };
    Ok(Envelope { protocol, release, body })
}

/// Returns the next line that isn't a heartbeat, or `None` when the peer has closed.
pub fn read_line(reader: &mut impl BufRead, limit: usize) -> io::Result<Option<Vec<u8>>> {
    loop {
        let mut line = Vec::new();
        reader.take(limit as u64).read_until(b'\n', &mut line)?;
        match line.as_slice() {
            [] => return Ok(None),
            [b'\n'] => {}
            [.., b'\n'] => return Ok(Some(line)),
            _ if line.len() == limit => return Err(too_long(limit)),
            _ => return Err(io::ErrorKind::UnexpectedEof.into()),
        }
    }
}

pub fn too_long(limit: usize) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, format!("the message is over {} MiB", limit >> 20))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::request::Request;

    #[test]
    fn version_survives_an_unknown_body() {
        let envelope = decode::<Request>(br#"{"protocol":9,"release":"7.0.0","body":{"ask":"new"}}"#).unwrap();
        assert!(!envelope.is_this_release());
        assert!(envelope.body.is_err());
    }

    #[test]
    fn heartbeats_are_skipped_and_half_lines_refused() {
        let mut input = &b"\n\n{}\n{\"half"[..];
        assert_eq!(read_line(&mut input, 64).unwrap().unwrap(), b"{}\n");
        assert_eq!(read_line(&mut input, 64).unwrap_err().kind(), io::ErrorKind::UnexpectedEof);
        assert_eq!(read_line(&mut &[b'x'; 99][..], 64).unwrap_err().kind(), io::ErrorKind::InvalidData);
    }
}
