//! The figures that a replay gives for one project.

use ctxc_proto::usage::{Spawns, Timing};
use rustc_hash::FxHashMap;

use crate::thing::{Recorded, Thing};

#[derive(Default)]
pub struct ProjectTally {
    pub counts: FxHashMap<Thing, ThingCount>,
    pub gaps: Vec<RecordingGap>,
    /// When the project's latest session made its first request.
    pub latest_start: u32,
}

#[derive(Clone, Copy, Default)]
pub struct ThingCount {
    pub carried: Carried,
    /// The number of sessions that surely carried the thing.
    pub sessions: usize,
    pub uses: usize,
    pub last_used: u32,
    pub failed_calls: usize,
    pub failures: usize,
    pub last_failed: u32,
    pub timing: Timing,
    pub spawns: Spawns,
    pub is_estimated: bool,
}

/// The requests that had a thing in their window, and the tokens that it took in all of them.
#[derive(Clone, Copy, Default)]
pub struct Carried {
    pub requests: usize,
    pub total_tokens: usize,
    /// The time of the last of those requests.
    pub until: u32,
}

/// The requests of one conversation whose window is recorded only in part.
pub struct RecordingGap {
    pub recorded: Recorded,
    pub time: u32,
    pub requests: ByFamily,
    pub is_subagent: bool,
    pub agent: Option<String>,
}

/// One number for current models, and one for older ones.
#[derive(Clone, Copy, Default)]
pub struct ByFamily {
    pub current: usize,
    pub older: usize,
}

impl ByFamily {
    pub fn total(self) -> usize {
        self.current + self.older
    }
}

impl Carried {
    /// Adds requests that each had `tokens` of the thing, the last of them at `time`.
    pub(super) fn add(&mut self, tokens: usize, requests: usize, time: u32) {
        if tokens > 0 && requests > 0 {
            self.requests += requests;
            self.total_tokens += tokens * requests;
            self.until = time;
        }
    }
}

impl ThingCount {
    pub fn add(&mut self, more: &Self) {
        self.carried.requests += more.carried.requests;
        self.carried.total_tokens += more.carried.total_tokens;
        self.carried.until = self.carried.until.max(more.carried.until);
        self.sessions += more.sessions;
        self.uses += more.uses;
        self.last_used = self.last_used.max(more.last_used);
        self.failed_calls += more.failed_calls;
        self.failures += more.failures;
        self.last_failed = self.last_failed.max(more.last_failed);
        self.timing.runs += more.timing.runs;
        self.timing.total_ms += more.timing.total_ms;
        self.timing.longest_ms = self.timing.longest_ms.max(more.timing.longest_ms);
        self.spawns.count += more.spawns.count;
        self.spawns.input_tokens += more.spawns.input_tokens;
        self.is_estimated |= more.is_estimated;
    }

    pub(super) fn is_empty(&self) -> bool {
        self.carried.requests + self.uses + self.failed_calls + self.failures + self.timing.runs == 0
    }
}

/// Returns the rounded mean, or `None` with no request.
pub fn tokens_per_request(total_tokens: usize, requests: usize) -> Option<usize> {
    (total_tokens + requests / 2).checked_div(requests)
}
