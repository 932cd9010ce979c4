//! Decides when a change of cost level is worth a notification.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use camino::Utf8PathBuf;
use ctxc_analysis::Snapshot;
use ctxc_proto::request::Launch;
use ctxc_proto::summary::{Cost, Summary};

/// Long enough for a branch switch to pass, and short enough to feel like a reply to the edit.
const QUIET: Duration = Duration::from_millis(1000);
/// A lock that git left behind must not silence a project for good.
const MAX_GIT_WAIT: Duration = Duration::from_secs(30);
/// After a notification, tokens must move by this share of the threshold before the next.
const HOVER_PERCENT: usize = 3;

#[derive(Debug, Clone, PartialEq)]
pub struct Crossing {
    pub project: Utf8PathBuf,
    pub old_tokens: usize,
    pub new_tokens: usize,
    pub old_cost: Cost,
    pub new_cost: Cost,
}

/// The crossings that one file caused.
#[derive(Debug)]
pub struct Notice {
    pub file: Option<Utf8PathBuf>,
    pub crossings: Vec<Crossing>,
}

struct Track {
    /// The last state that stayed.
    settled: Arc<Snapshot>,
    /// The level that the user knows of.
    level: Cost,
    /// The tokens in the last notification.
    announced: Option<usize>,
    pending: Option<Pending>,
    git_is_busy: bool,
}

struct Pending {
    snapshot: Arc<Snapshot>,
    since: Instant,
    due: Instant,
}

impl Track {
    fn new(settled: Arc<Snapshot>) -> Self {
        Self { level: settled.summary.cost, settled, announced: None, pending: None, git_is_busy: false }
    }

    fn cause(&self) -> Option<Utf8PathBuf> {
        self.pending.as_ref()?.snapshot.changes_since(&self.settled).into_iter().next().map(|file| file.path)
    }

    fn settle(&mut self) -> Option<Crossing> {
        let current = self.pending.take()?.snapshot;
        let earlier = std::mem::replace(&mut self.settled, current);
        let summary = &self.settled.summary;
        if summary.plan != earlier.summary.plan {
            // New thresholds are no crossing, but an edit that comes with them can be one.
            (self.level, self.announced) = (summary.plan.cost(earlier.summary.totals.always_tokens), None);
        }
        let old_cost = self.level;
        let new_tokens = summary.totals.always_tokens;
        let hovers = self.announced.is_some_and(|announced| announced.abs_diff(new_tokens) < margin(summary, old_cost));
        if summary.cost == old_cost || hovers {
            return None;
        }
        (self.level, self.announced) = (summary.cost, Some(new_tokens));
        Some(Crossing {
            project: summary.project.clone(),
            old_tokens: earlier.summary.totals.always_tokens,
            new_tokens,
            old_cost,
            new_cost: summary.cost,
        })
    }
}

fn margin(summary: &Summary, old_cost: Cost) -> usize {
    let threshold = if old_cost.max(summary.cost) == Cost::Critical {
        summary.plan.critical_above()
    } else {
        summary.plan.warning_from()
    };
    threshold * HOVER_PERCENT / 100
}

#[derive(Default)]
pub struct Alerts(BTreeMap<Launch, Track>);

impl Alerts {
    /// The first state since the daemon started is only a baseline.
    pub fn observe(&mut self, launch: Launch, snapshot: Arc<Snapshot>) {
        let track = self.0.entry(launch).or_insert_with(|| Track::new(snapshot.clone()));
        let latest = track.pending.as_ref().map_or(&track.settled, |pending| &pending.snapshot);
        if !snapshot.has_same_basis(latest) {
            *track = Track::new(snapshot);
        } else if snapshot != *latest {
            let now = Instant::now();
            track.pending = Some(Pending { snapshot, since: now, due: now + QUIET });
        }
    }

    /// Files are still changing.
    pub fn postpone(&mut self, launch: &Launch) {
        if let Some(pending) = self.0.get_mut(launch).and_then(|track| track.pending.as_mut()) {
            pending.due = (Instant::now() + QUIET).min(pending.since + QUIET + QUIET / 2);
        }
    }

    /// Says whether a notification may now be waiting for git, which then needs another look.
    pub fn note_git(&mut self, launch: &Launch, is_busy: bool) -> bool {
        let Some(track) = self.0.get_mut(launch) else { return false };
        track.git_is_busy = is_busy && track.pending.is_some();
        track.git_is_busy
    }

    pub fn forget(&mut self, launch: &Launch) {
        self.0.remove(launch);
    }

    pub fn next_deadline(&self) -> Option<Instant> {
        self.0.values().filter_map(|track| Some(track.pending.as_ref()?.due)).min()
    }

    pub fn take_due(&mut self) -> Vec<Notice> {
        let now = Instant::now();
        let mut causes = Vec::new();
        for track in self.0.values_mut() {
            match &mut track.pending {
                Some(pending) if pending.due > now => {}
                Some(pending) if now < pending.since + MAX_GIT_WAIT && track.git_is_busy => {
                    pending.due = now + QUIET / 2
                }
                Some(_) => causes.push(track.cause()),
                None => {}
            }
        }
        // Projects that one file moved are announced together, even if some were seen a little later.
        let notice = |file: Option<Utf8PathBuf>| {
            let moved = self.0.values_mut().filter(|track| track.pending.is_some() && track.cause() == file);
            let mut crossings: Vec<_> = moved.filter_map(Track::settle).collect();
            crossings.dedup_by(|a, b| a.project == b.project);
            (!crossings.is_empty()).then_some(Notice { file, crossings })
        };
        causes.into_iter().filter_map(notice).collect()
    }
}
