//! Reading with a time limit from something that has none.

use std::collections::VecDeque;
use std::io::{self, Read};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

pub struct Pump {
    chunks: mpsc::Receiver<Vec<u8>>,
    unread: VecDeque<u8>,
}

impl Pump {
    /// `open` may block too. Any failure reads as the end of input.
    pub fn start<R: Read>(open: impl FnOnce() -> io::Result<R> + Send + 'static) -> Self {
        let (sender, chunks) = mpsc::sync_channel(1);
        thread::spawn(move || {
            let Ok(mut source) = open() else { return };
            let mut buffer = vec![0; 64 << 10];
            while let Ok(length @ 1..) = source.read(&mut buffer) {
                if sender.send(buffer[..length].to_vec()).is_err() {
                    break;
                }
            }
        });
        Self { chunks, unread: VecDeque::new() }
    }

    pub fn receive(&mut self, buffer: &mut [u8], limit: Option<Duration>) -> io::Result<usize> {
        if self.unread.is_empty() {
            match self.chunks.recv_timeout(limit.unwrap_or(Duration::MAX)) {
                Ok(chunk) => self.unread = chunk.into(),
                Err(RecvTimeoutError::Timeout) => return Err(io::ErrorKind::TimedOut.into()),
                Err(RecvTimeoutError::Disconnected) => {}
            }
        }
        self.unread.read(buffer)
    }
}
