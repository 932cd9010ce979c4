//! Shows how far a long first reading of transcripts has come.

use std::io::{self, BufRead, Write};

use ctxc_proto::wire::{self, Interim, MAX_REPLY_BYTES, Progress};

/// Spares every real reply a second parse.
const MAX_INTERIM_BYTES: usize = 200;

/// The next line that is neither a heartbeat nor progress.
pub fn read_reply(reader: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    let mut meter = Meter::default();
    loop {
        let line = wire::read_line(reader, MAX_REPLY_BYTES)?;
        let short = line.as_deref().filter(|line| line.len() <= MAX_INTERIM_BYTES);
        match short.and_then(|line| wire::decode(line).ok()?.body.ok()) {
            Some(Interim::Progress(progress)) => meter.show(progress),
            None => return Ok(line),
        }
    }
}

/// One line on standard error, which is wiped at the end.
#[derive(Default)]
struct Meter {
    width: usize,
}

impl Meter {
    fn show(&mut self, Progress { done_bytes, total_bytes }: Progress) {
        let (percent, megabytes) = (done_bytes * 100 / total_bytes.max(1), total_bytes.div_ceil(1_000_000));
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
