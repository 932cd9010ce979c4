//! What passes between the work on a request and the thread that speaks to its client.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use ctxc_proto::wire::{self, Progress};

#[derive(Default)]
pub struct Errand {
    /// Once it is set, the work ends early and the reply means nothing.
    pub abandoned: AtomicBool,
    wants_progress: bool,
    total_bytes: AtomicU64,
    done_bytes: AtomicU64,
}

impl Errand {
    pub fn new(wants_progress: bool) -> Self {
        Self { wants_progress, ..Self::default() }
    }

    pub fn abandon(&self) {
        self.abandoned.store(true, Relaxed);
    }

    pub fn is_abandoned(&self) -> bool {
        self.abandoned.load(Relaxed)
    }

    pub fn expect(&self, bytes: u64) {
        self.total_bytes.fetch_add(bytes, Relaxed);
    }

    pub fn note_done(&self, bytes: u64) {
        self.done_bytes.fetch_add(bytes, Relaxed);
    }

    /// The line that tells the client that the work goes on.
    pub fn heartbeat(&self) -> Vec<u8> {
        let (done_bytes, total_bytes) = (self.done_bytes.load(Relaxed), self.total_bytes.load(Relaxed));
        if self.wants_progress && done_bytes < total_bytes {
            wire::encode(&wire::Interim::Progress(Progress { done_bytes, total_bytes }))
        } else {
            b"\n".to_vec()
        }
    }
}
