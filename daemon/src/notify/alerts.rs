//! Decides when a change of cost level or a new silent failure is worth a notification. The caller gives the time.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use camino::Utf8PathBuf;
use ctxc_analysis::{Disk, Snapshot};
use ctxc_proto::history::PluginEvent;
use ctxc_proto::report::Finding;
use ctxc_proto::request::Launch;
use ctxc_proto::summary::{Cost, Summary};

/// Long enough for a branch switch to pass, and short enough to feel like a reply to the edit.
const QUIET: Duration = Duration::from_millis(1000);
/// A lock that git left behind must not silence a project for good.
const MAX_GIT_WAIT: Duration = Duration::from_secs(30);
/// After a notification, tokens must move by this share of the threshold before the next.
const HOVER_PERCENT: usize = 3;
/// A failure that comes and goes with a branch or a half-made edit is announced once in this time.
const REMIND_AFTER: Duration = Duration::from_secs(3600);

/// Of one project. Its cost level has changed, something has broken, or both.
#[derive(Debug, Clone, PartialEq)]
pub struct News {
    pub project: Utf8PathBuf,
    pub old_tokens: usize,
    pub new_tokens: usize,
    pub old_cost: Cost,
    pub new_cost: Cost,
    pub broke: Vec<Finding>,
}

#[derive(Debug, PartialEq)]
pub enum Culprit {
    File(Utf8PathBuf),
    /// By id.
    Plugin(String),
}

/// All that one file or plugin caused.
#[derive(Debug)]
pub struct Notice {
    pub culprit: Option<Culprit>,
    pub news: Vec<News>,
}

struct Track {
    /// The last state that stayed.
    settled: Arc<Snapshot>,
    /// The level that the user knows of.
    level: Cost,
    /// The tokens in the last notification.
    announced: Option<usize>,
    /// By fingerprint, the failures that the user has lately heard of.
    known_failures: BTreeMap<String, Instant>,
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
        Self {
            level: settled.summary.cost,
            settled,
            announced: None,
            known_failures: BTreeMap::new(),
            pending: None,
            git_is_busy: false,
        }
    }

    fn cause(&self) -> Option<Culprit> {
        let snapshot = &self.pending.as_ref()?.snapshot;
        let plugins = snapshot.plugin_changes_since(&self.settled).into_iter();
        let mut plugins = plugins.filter(|plugin| plugin.change != PluginEvent::Affected);
        let file = || Some(Culprit::File(snapshot.changes_since(&self.settled, &Disk).into_iter().next()?.path));
        plugins.next().map(|changed| Culprit::Plugin(changed.plugin)).or_else(file)
    }

    fn settle(&mut self, now: Instant) -> Option<News> {
        let current = self.pending.take()?.snapshot;
        let earlier = std::mem::replace(&mut self.settled, current);
        let broke = self.newly_broken(&earlier, now);
        let summary = &self.settled.summary;
        if summary.plan != earlier.summary.plan {
            // New thresholds are no crossing, but an edit that comes with them can be one.
            (self.level, self.announced) =
                (ctxc_analysis::cost(summary.plan, earlier.summary.totals.always_tokens), None);
        }
        let old_cost = self.level;
        let new_tokens = summary.totals.always_tokens;
        let hovers = self.announced.is_some_and(|announced| announced.abs_diff(new_tokens) < margin(summary, old_cost));
        if summary.cost != old_cost && !hovers {
            (self.level, self.announced) = (summary.cost, Some(new_tokens));
        } else if broke.is_empty() {
            return None;
        }
        Some(News {
            project: summary.project.clone(),
            old_tokens: earlier.summary.totals.always_tokens,
            new_tokens,
            old_cost,
            new_cost: self.level,
            broke,
        })
    }

    fn newly_broken(&mut self, earlier: &Snapshot, now: Instant) -> Vec<Finding> {
        self.known_failures.retain(|_, since| now < *since + REMIND_AFTER);
        let broke = self.settled.broken_beyond(earlier).into_iter();
        broke.filter(|fault| self.known_failures.insert(fault.fingerprint.clone(), now).is_none()).cloned().collect()
    }
}

fn margin(summary: &Summary, old_cost: Cost) -> usize {
    let threshold = if old_cost.max(summary.cost) == Cost::Critical {
        summary.thresholds.critical_above
    } else {
        summary.thresholds.warning_from
    };
    threshold * HOVER_PERCENT / 100
}

#[derive(Default)]
pub struct Alerts(BTreeMap<Launch, Track>);

impl Alerts {
    /// The first state since the daemon started is only a baseline.
    pub fn observe(&mut self, launch: Launch, snapshot: Arc<Snapshot>, now: Instant) {
        let track = self.0.entry(launch).or_insert_with(|| Track::new(snapshot.clone()));
        let latest = track.pending.as_ref().map_or(&track.settled, |pending| &pending.snapshot);
        if !snapshot.is_counted_like(latest) {
            *track = Track::new(snapshot);
        } else if snapshot != *latest {
            track.pending = Some(Pending { snapshot, since: now, due: now + QUIET });
        }
    }

    /// Files are still changing.
    pub fn postpone(&mut self, launch: &Launch, now: Instant) {
        if let Some(pending) = self.0.get_mut(launch).and_then(|track| track.pending.as_mut()) {
            pending.due = (now + QUIET).min(pending.since + QUIET + QUIET / 2);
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

    pub fn take_due(&mut self, now: Instant) -> Vec<Notice> {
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
        let notice = |culprit: Option<Culprit>| {
            let moved = self.0.values_mut().filter(|track| track.pending.is_some() && track.cause() == culprit);
            let mut news: Vec<_> = moved.filter_map(|track| track.settle(now)).collect();
            news.dedup_by(|a, b| a.project == b.project);
            (!news.is_empty()).then_some(Notice { culprit, news })
        };
        causes.into_iter().filter_map(notice).collect()
    }
}

#[cfg(test)]
mod tests {
    use ctxc_proto::summary::Plan;

    use super::*;
    use crate::history::test_project::TestProject;

    /// The default plan warns from here.
    const THRESHOLD: usize = 20_000;

    struct Watched {
        project: TestProject,
        alerts: Alerts,
        start: Instant,
    }

    impl Watched {
        fn with_tokens(tokens: usize) -> Self {
            let mut watched = Self { project: TestProject::new(), alerts: Alerts::default(), start: Instant::now() };
            watched.edit(tokens, 0);
            watched
        }

        fn at(&self, millisecond: u64) -> Instant {
            self.start + Duration::from_millis(millisecond)
        }

        fn edit(&mut self, tokens: usize, millisecond: u64) {
            let snapshot = Arc::new(self.project.with_tokens(tokens));
            self.alerts.observe(self.project.launch.clone(), snapshot, self.at(millisecond));
        }

        fn announced(&mut self, millisecond: u64) -> Vec<(Cost, Cost)> {
            let news = self.alerts.take_due(self.at(millisecond)).into_iter().flat_map(|notice| notice.news);
            news.map(|news| (news.old_cost, news.new_cost)).collect()
        }
    }

    const UP: [(Cost, Cost); 1] = [(Cost::Comfortable, Cost::Warning)];

    #[test]
    fn a_crossing_is_announced_once_after_a_quiet_second() {
        let mut watched = Watched::with_tokens(THRESHOLD - 1);
        watched.edit(THRESHOLD, 0);
        assert_eq!(watched.alerts.next_deadline(), Some(watched.at(1000)));
        assert_eq!(watched.announced(999), []);
        assert_eq!(watched.announced(1000), UP);
        assert_eq!(watched.announced(9000), []);
    }

    #[test]
    fn the_first_state_and_a_passing_one_are_not_announced() {
        let mut watched = Watched::with_tokens(THRESHOLD);
        watched.edit(10, 100);
        watched.edit(THRESHOLD, 600);
        assert_eq!(watched.announced(9000), []);
    }

    #[test]
    fn hovering_around_a_threshold_is_announced_once() {
        let mut watched = Watched::with_tokens(10);
        watched.edit(THRESHOLD, 0);
        assert_eq!(watched.announced(1000), UP);
        watched.edit(THRESHOLD - 599, 1000);
        assert_eq!(watched.announced(2000), []);
        watched.edit(THRESHOLD - 600, 2000);
        assert_eq!(watched.announced(3000), [(Cost::Warning, Cost::Comfortable)]);
    }

    #[test]
    fn further_events_delay_a_notice_by_half_a_second_at_most() {
        let mut watched = Watched::with_tokens(10);
        watched.edit(THRESHOLD, 0);
        watched.alerts.postpone(&watched.project.launch, watched.at(900));
        assert_eq!(watched.announced(1499), []);
        assert_eq!(watched.announced(1500), UP);
    }

    #[test]
    fn a_notice_waits_for_git_but_not_for_ever() {
        let mut watched = Watched::with_tokens(10);
        watched.edit(THRESHOLD, 0);
        assert!(watched.alerts.note_git(&watched.project.launch, true));
        assert_eq!(watched.announced(29_000), []);
        assert_eq!(watched.announced(30_000), UP);
    }

    #[test]
    fn a_failure_that_comes_and_goes_is_announced_once_an_hour() {
        let mut watched = Watched::with_tokens(10);
        let mut broke_at = |second: u64, settings: &str| {
            watched.project.write(".claude/settings.json", settings);
            watched.edit(10, second * 1000);
            watched.announced(second * 1000 + 1000).len()
        };
        let steps = [(0, "{,}"), (10, "\n{,}"), (20, "{}"), (30, "{,}"), (40, "{}"), (4000, "{,}")];
        assert_eq!(steps.map(|(second, settings)| broke_at(second, settings)), [1, 0, 0, 0, 0, 1]);
    }

    #[test]
    fn a_new_plan_is_no_crossing() {
        let mut watched = Watched::with_tokens(THRESHOLD - 1);
        watched.project.preferences.configured_plan = Some(Plan::Pro);
        watched.edit(THRESHOLD - 1, 0);
        assert_eq!(watched.announced(1000), []);
    }
}
