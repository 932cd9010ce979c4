//! What passes between the work on a request and the thread that speaks to its client.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use ctxc_proto::wire::{self, Progress};

/// The work on one request: how many bytes of transcripts it has read, and whether its client still waits.
#[derive(Default)]
pub struct RequestJob {
    /// Once this is set, the work ends early and its reply means nothing.
    pub abandoned: AtomicBool,
    wants_progress: bool,
    total_bytes: AtomicU64,
    done_bytes: AtomicU64,
}

impl RequestJob {
    pub fn new(wants_progress: bool) -> Self {
        Self { wants_progress, ..Self::default() }
    }

    pub fn abandon(&self) {
        self.abandoned.store(true, Relaxed);
    }

    pub fn is_abandoned(&self) -> bool {
        self.abandoned.load(Relaxed)
    }

    pub fn add_total_bytes(&self, bytes: u64) {
        self.total_bytes.fetch_add(bytes, Relaxed);
    }

    pub fn add_done_bytes(&self, bytes: u64) {
        self.done_bytes.fetch_add(bytes, Relaxed);
    }

    /// The line that tells the client that the work goes on.
    pub fn heartbeat(&self) -> Vec<u8> {
        let done_bytes = self.done_bytes.load(Relaxed);
        let total_bytes = self.total_bytes.load(Relaxed);
        if self.wants_progress && done_bytes < total_bytes {
            wire::encode(&wire::Interim::Progress(Progress { done_bytes, total_bytes }))
        } else {
            b"\n".to_vec()
        }
    }
}
