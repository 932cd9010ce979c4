//! Decides when a change of cost level or a new silent failure is worth a notification. The caller gives the time.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use ctxc_analysis::{Disk, Snapshot};
use ctxc_proto::history::PluginEvent;
use ctxc_proto::report::WordedFinding;
use ctxc_proto::request::Launch;
use ctxc_proto::summary::{Cost, Summary};

use super::notice::{Culprit, Notice, ProjectAlert};

/// A state must last this long: enough for a branch switch to pass, and short enough to feel like a reply to the edit.
const QUIET: Duration = Duration::from_millis(1000);
/// A lock that git left behind must not silence a project for good.
const MAX_GIT_WAIT: Duration = Duration::from_secs(30);
/// After a notification, tokens must move by this share of the threshold before the next.
const HOVER_PERCENT: usize = 3;
/// A failure that comes and goes with a branch or a half-made edit is announced once in this time.
const REMIND_AFTER: Duration = Duration::from_secs(3600);

/// What the user knows of one project, and the change that they may be told of next.
struct AlertState {
    /// The last snapshot that lasted.
    settled: Arc<Snapshot>,
    /// The cost level that the user knows of.
    level: Cost,
    /// The tokens in the last notification.
    announced_tokens: Option<usize>,
    /// When the user heard of each recent failure, by its fingerprint.
    known_failures: BTreeMap<String, Instant>,
    pending: Option<PendingSnapshot>,
    git_is_busy: bool,
}

/// A snapshot that has not lasted long enough yet to be announced.
struct PendingSnapshot {
    snapshot: Arc<Snapshot>,
    since: Instant,
    due: Instant,
}

impl AlertState {
    fn new(settled: Arc<Snapshot>) -> Self {
        Self {
            level: settled.summary.cost,
            settled,
            announced_tokens: None,
            known_failures: BTreeMap::new(),
            pending: None,
            git_is_busy: false,
        }
    }

    fn latest(&self) -> &Arc<Snapshot> {
        match &self.pending {
            Some(pending) => &pending.snapshot,
            None => &self.settled,
        }
    }

    /// The plugin, or else the file, that best explains the pending snapshot.
    fn culprit(&self) -> Option<Culprit> {
        let snapshot = &self.pending.as_ref()?.snapshot;
        for changed in snapshot.plugin_changes_since(&self.settled) {
            if changed.change != PluginEvent::Affected {
                return Some(Culprit::Plugin(changed.plugin));
            }
        }
        let first_file = snapshot.changes_since(&self.settled, &Disk).into_iter().next()?;
        Some(Culprit::File(first_file.path))
    }

    /// Accepts the pending snapshot, and returns what the user should hear of it.
    fn settle(&mut self, now: Instant) -> Option<ProjectAlert> {
        let current = self.pending.take()?.snapshot;
        let earlier = std::mem::replace(&mut self.settled, current);
        let broke = self.newly_broken(&earlier, now);
        let summary = &self.settled.summary;
        let old_tokens = earlier.summary.totals.always_tokens;
        let new_tokens = summary.totals.always_tokens;
        if summary.plan != earlier.summary.plan {
            // New thresholds are no crossing, but an edit that comes with them can be one.
            self.level = ctxc_analysis::cost(summary.plan, old_tokens);
            self.announced_tokens = None;
        }
        let old_cost = self.level;
        let margin = hover_margin(summary, old_cost);
        let hovers = self.announced_tokens.is_some_and(|announced| announced.abs_diff(new_tokens) < margin);
        if summary.cost != old_cost && !hovers {
            self.level = summary.cost;
            self.announced_tokens = Some(new_tokens);
        } else if broke.is_empty() {
            return None;
        }
        let project = summary.project.clone();
        Some(ProjectAlert { project, old_tokens, new_tokens, old_cost, new_cost: self.level, broke })
    }

    /// The failures that `earlier` lacks, less those that the user has lately heard of.
    fn newly_broken(&mut self, earlier: &Snapshot, now: Instant) -> Vec<WordedFinding> {
        self.known_failures.retain(|_, since| now < *since + REMIND_AFTER);
        let mut broke = Vec::new();
        for fault in self.settled.broken_beyond(earlier) {
            let last_heard = self.known_failures.insert(fault.fingerprint.clone(), now);
            if last_heard.is_none() {
                broke.push(fault.clone());
            }
        }
        broke
    }
}

/// How many tokens must be added or removed after a notification, before a crossing is announced again.
fn hover_margin(summary: &Summary, old_cost: Cost) -> usize {
    let threshold = if old_cost.max(summary.cost) == Cost::Critical {
        summary.thresholds.critical_above
    } else {
        summary.thresholds.warning_from
    };
    threshold * HOVER_PERCENT / 100
}

#[derive(Default)]
pub struct Alerts {
    projects: BTreeMap<Launch, AlertState>,
}

impl Alerts {
    /// Notes a project's latest snapshot. The first since the daemon started is only a baseline.
    pub fn observe(&mut self, launch: Launch, snapshot: Arc<Snapshot>, now: Instant) {
        let state = self.projects.entry(launch).or_insert_with(|| AlertState::new(snapshot.clone()));
        if !snapshot.is_counted_like(state.latest()) {
            *state = AlertState::new(snapshot);
        } else if snapshot != *state.latest() {
            state.pending = Some(PendingSnapshot { snapshot, since: now, due: now + QUIET });
        } else if state.pending.is_none() {
            // The project holds this equal snapshot anyway, so the earlier copy can be freed.
            state.settled = snapshot;
        }
    }

    /// Puts a project's notification off a little, because its files are still changing.
    pub fn postpone(&mut self, launch: &Launch, now: Instant) {
        if let Some(AlertState { pending: Some(pending), .. }) = self.projects.get_mut(launch) {
            pending.due = (now + QUIET).min(pending.since + QUIET + QUIET / 2);
        }
    }

    /// Notes whether git is at work. Returns whether a notification now waits for git, which then needs another look.
    pub fn note_git(&mut self, launch: &Launch, is_busy: bool) -> bool {
        let Some(state) = self.projects.get_mut(launch) else { return false };
        state.git_is_busy = is_busy && state.pending.is_some();
        state.git_is_busy
    }

    pub fn forget(&mut self, launch: &Launch) {
        self.projects.remove(launch);
    }

    pub fn next_deadline(&self) -> Option<Instant> {
        self.projects.values().filter_map(|state| Some(state.pending.as_ref()?.due)).min()
    }

    /// The notifications to show now.
    pub fn take_due(&mut self, now: Instant) -> Vec<Notice> {
        let mut notices = Vec::new();
        for culprit in self.due_culprits(now) {
            let alerts = self.settle_all_changed_by(&culprit, now);
            if !alerts.is_empty() {
                notices.push(Notice { culprit, alerts });
            }
        }
        notices
    }

    /// The culprit of each pending snapshot that is due. A snapshot is put off instead while git is at work.
    fn due_culprits(&mut self, now: Instant) -> Vec<Option<Culprit>> {
        let mut culprits = Vec::new();
        for state in self.projects.values_mut() {
            let Some(pending) = &mut state.pending else { continue };
            if pending.due > now {
                continue;
            }
            if state.git_is_busy && now < pending.since + MAX_GIT_WAIT {
                pending.due = now + QUIET / 2;
            } else {
                culprits.push(state.culprit());
            }
        }
        culprits
    }

    /// Projects that one file changed are announced together, even if some were seen a little later.
    fn settle_all_changed_by(&mut self, culprit: &Option<Culprit>, now: Instant) -> Vec<ProjectAlert> {
        let mut alerts = Vec::new();
        for state in self.projects.values_mut() {
            if state.pending.is_some() && state.culprit() == *culprit {
                alerts.extend(state.settle(now));
            }
        }
        alerts.dedup_by(|a, b| a.project == b.project);
        alerts
    }
}

#[cfg(test)]
mod tests {
    use ctxc_proto::summary::Plan;

    use super::*;
    use crate::history::test_project::TestProject;

    /// The default plan warns from here.
    const THRESHOLD: usize = 20_000;

    struct WatchedProject {
        project: TestProject,
        alerts: Alerts,
        start: Instant,
    }

    impl WatchedProject {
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
            let alerts = self.alerts.take_due(self.at(millisecond)).into_iter().flat_map(|notice| notice.alerts);
            alerts.map(|alert| (alert.old_cost, alert.new_cost)).collect()
        }
    }

    const UP: [(Cost, Cost); 1] = [(Cost::Comfortable, Cost::Warning)];

    #[test]
    fn a_crossing_is_announced_once_after_a_quiet_second() {
        let mut watched = WatchedProject::with_tokens(THRESHOLD - 1);
        watched.edit(THRESHOLD, 0);
        assert_eq!(watched.alerts.next_deadline(), Some(watched.at(1000)));
        assert_eq!(watched.announced(999), []);
        assert_eq!(watched.announced(1000), UP);
        assert_eq!(watched.announced(9000), []);
    }

    #[test]
    fn the_first_state_and_a_passing_one_are_not_announced() {
        let mut watched = WatchedProject::with_tokens(THRESHOLD);
        watched.edit(10, 100);
        watched.edit(THRESHOLD, 600);
        assert_eq!(watched.announced(9000), []);
    }

    #[test]
    fn hovering_around_a_threshold_is_announced_once() {
        let mut watched = WatchedProject::with_tokens(10);
        watched.edit(THRESHOLD, 0);
        assert_eq!(watched.announced(1000), UP);
        watched.edit(THRESHOLD - 599, 1000);
        assert_eq!(watched.announced(2000), []);
        watched.edit(THRESHOLD - 600, 2000);
        assert_eq!(watched.announced(3000), [(Cost::Warning, Cost::Comfortable)]);
    }

    #[test]
    fn further_events_delay_a_notice_by_half_a_second_at_most() {
        let mut watched = WatchedProject::with_tokens(10);
        watched.edit(THRESHOLD, 0);
        watched.alerts.postpone(&watched.project.launch, watched.at(900));
        assert_eq!(watched.announced(1499), []);
        assert_eq!(watched.announced(1500), UP);
    }

    #[test]
    fn a_notice_waits_for_git_but_not_for_ever() {
        let mut watched = WatchedProject::with_tokens(10);
        watched.edit(THRESHOLD, 0);
        assert!(watched.alerts.note_git(&watched.project.launch, true));
        assert_eq!(watched.announced(29_000), []);
        assert_eq!(watched.announced(30_000), UP);
    }

    #[test]
    fn a_failure_that_comes_and_goes_is_announced_once_an_hour() {
        let mut watched = WatchedProject::with_tokens(10);
        let steps = [(0, "{,}", 1), (10, "\n{,}", 0), (20, "{}", 0), (30, "{,}", 0), (40, "{}", 0), (4000, "{,}", 1)];
        for (second, settings, notifications) in steps {
            watched.project.write(".claude/settings.json", settings);
            watched.edit(10, second * 1000);
            assert_eq!(watched.announced(second * 1000 + 1000).len(), notifications, "at {second} s");
        }
    }

    #[test]
    fn a_new_plan_is_no_crossing() {
        let mut watched = WatchedProject::with_tokens(THRESHOLD - 1);
        watched.project.preferences.configured_plan = Some(Plan::Pro);
        watched.edit(THRESHOLD - 1, 0);
        assert_eq!(watched.announced(1000), []);
    }
}
