//! Shows how far a long first reading of transcripts has come.

use std::io::{self, BufRead, Write};

use ctxc_proto::wire::{self, Interim, MAX_REPLY_BYTES, Progress};

/// A longer line is no progress message, which spares real replies a second parse.
const MAX_INTERIM_BYTES: usize = 200;

/// Returns the next line that is neither a heartbeat nor progress.
pub fn read_reply(reader: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    let mut meter = Meter::default();
    loop {
        let line = wire::read_line(reader, MAX_REPLY_BYTES)?;
        match line.as_deref().and_then(decode_interim) {
            Some(Interim::Progress(progress)) => meter.show(progress),
            None => return Ok(line),
        }
    }
}

fn decode_interim(line: &[u8]) -> Option<Interim> {
    if line.len() > MAX_INTERIM_BYTES {
        return None;
    }
    wire::decode(line).ok()?.body.ok()
}

/// One line on standard error, which is wiped at the end.
#[derive(Default)]
struct Meter {
    width: usize,
}

impl Meter {
    fn show(&mut self, Progress { done_bytes, total_bytes }: Progress) {
        let percent = done_bytes * 100 / total_bytes.max(1);
        let megabytes = total_bytes.div_ceil(1_000_000);
        let text = format!("Reading transcripts: {percent:2}% of {megabytes} MB");
        self.width = text.len();
        let _ = write!(io::stderr(), "\r{text}");
    }
}

impl Drop for Meter {
    fn drop(&mut self) {
        if self.width > 0 {
            let _ = write!(io::stderr(), "\r{}\r", " ".repeat(self.width));
        }
    }
}
