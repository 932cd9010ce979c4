//! What Claude Code writes to a status line or a hook.

use std::io;
use std::time::{Duration, Instant};

use ctxc_common::bom;
use serde_json::Value;

const DEADLINE: Duration = Duration::from_millis(500);
const CHUNK_BYTES: usize = 16 << 10;

/// Reads one JSON value, and returns it with its bytes. Claude Code may leave the pipe open after it.
pub fn read(max_bytes: usize) -> (Vec<u8>, Value) {
    let deadline = Instant::now() + DEADLINE;
    let mut bytes = Vec::new();
    let mut chunk = [0; CHUNK_BYTES];
    let mut read = stdin_reader();
    while let Ok(length @ 1..) = read(&mut chunk, deadline.saturating_duration_since(Instant::now())) {
        bytes.extend(&chunk[..length]);
        // Parsing a long value after each chunk would take quadratic time.
        if length < CHUNK_BYTES || bytes.trim_ascii_end().ends_with(b"}") {
            // Windows PowerShell can put a byte order mark before what it pipes.
            match serde_json::Deserializer::from_slice(bom::strip_bytes(&bytes)).into_iter().next() {
                Some(Ok(value)) => return (bytes, value),
                Some(Err(error)) if !error.is_eof() => break,
                _ => {}
            }
        }
        if bytes.len() > max_bytes || Instant::now() > deadline {
            break;
        }
    }
    (bytes, Value::Null)
}

/// Returns `None` for anything but a string that isn't empty.
pub fn text(value: &Value) -> Option<String> {
    match value.as_str()? {
        "" => None,
        text => Some(text.to_owned()),
    }
}

/// Polling is quicker than starting a thread.
#[cfg(unix)]
fn stdin_reader() -> impl FnMut(&mut [u8], Duration) -> io::Result<usize> {
    use rustix::event::{PollFd, PollFlags, poll};
    |buffer, limit| match poll(&mut [PollFd::new(&io::stdin(), PollFlags::IN)], limit.try_into().ok().as_ref())? {
        0 => Err(io::ErrorKind::TimedOut.into()),
        _ => Ok(rustix::io::read(io::stdin(), buffer)?),
    }
}

#[cfg(windows)]
fn stdin_reader() -> impl FnMut(&mut [u8], Duration) -> io::Result<usize> {
    let mut pump = crate::link::pump::Pump::start(|| Ok(io::stdin()));
    move |buffer, limit| pump.receive(buffer, Some(limit))
}
