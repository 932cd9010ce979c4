//! The background thread: lets changes settle, then reloads, records and announces them.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use ctxc_analysis::Snapshot;
use ctxc_proto::request::Launch;

use crate::alerts::Alerts;
use crate::allocator;
use crate::desktop::Courier;
use crate::lifecycle::Tenancy;
use crate::projects::{Projects, Resident};
use crate::watcher::Subscription;

/// Quiet for this long, an edit is over.
const SETTLE: Duration = Duration::from_millis(120);
/// A project that never goes quiet is still looked at this often.
const MAX_WAIT: Duration = Duration::from_secs(2);
/// For a project that can't be watched in full; longer when a look takes long.
const POLL: Duration = Duration::from_millis(800);
const POLL_DUTY: u32 = 200;
const HOUSEKEEPING: Duration = Duration::from_secs(60);

pub enum Task {
    /// A file event came.
    Touched(Launch),
    /// A query found a change first.
    Reloaded(Launch),
    Recorded(Launch, Arc<Snapshot>),
    CheckOwnFiles,
}

#[derive(Clone, Copy)]
struct Due {
    at: Instant,
    latest: Instant,
}

pub struct Monitor<'a> {
    projects: &'a Projects,
    resident: &'a Resident,
    tenancy: &'a Tenancy,
    due: BTreeMap<Launch, Due>,
    /// The load of each project that its subscription and history stand at.
    followed: BTreeMap<Launch, u64>,
    alerts: Alerts,
    courier: Courier,
    next_housekeeping: Instant,
}

impl<'a> Monitor<'a> {
    pub fn new(projects: &'a Projects, resident: &'a Resident, tenancy: &'a Tenancy) -> Self {
        Self {
            projects,
            resident,
            tenancy,
            due: BTreeMap::new(),
            followed: BTreeMap::new(),
            alerts: Alerts::default(),
            courier: Courier::start(),
            next_housekeeping: Instant::now() + HOUSEKEEPING,
        }
    }

    pub fn run(mut self, tasks: &mpsc::Receiver<Task>) {
        self.keep_house();
        for launch in self.projects.known.launches() {
            self.projects.project(&launch);
            self.schedule(launch, Duration::ZERO);
        }
        loop {
            let deadlines = self.due.values().map(|due| due.at).chain(self.alerts.next_deadline());
            let wait = deadlines.fold(self.next_housekeeping, Instant::min).saturating_duration_since(Instant::now());
            let first = tasks.recv_timeout(wait).ok();
            // The panic hook has logged it, and one bad project must not end the watch on the rest.
            let _ = catch_unwind(AssertUnwindSafe(|| {
                first.into_iter().chain(tasks.try_iter().take(10_000)).for_each(|task| self.handle(task));
                self.work();
            }));
        }
    }

    fn handle(&mut self, task: Task) {
        match task {
            Task::Touched(launch) => {
                self.alerts.postpone(&launch);
                self.schedule(launch, SETTLE);
            }
            Task::Reloaded(launch) => {
                self.projects.find(&launch).inspect(|project| self.projects.record(project));
                let delay = if self.followed.contains_key(&launch) { SETTLE } else { Duration::ZERO };
                self.schedule(launch, delay);
            }
            Task::Recorded(launch, snapshot) => self.alerts.observe(launch, snapshot),
            Task::CheckOwnFiles => self.tenancy.stop_if_evicted(),
        }
    }

    fn schedule(&mut self, launch: Launch, delay: Duration) {
        let now = Instant::now();
        let due = self.due.entry(launch).or_insert(Due { at: now, latest: now + MAX_WAIT.max(delay) });
        due.at = (now + delay).min(due.latest);
    }

    /// One project at a time, so that new tasks are seen in between.
    fn work(&mut self) {
        let now = Instant::now();
        if let Some(launch) = self
            .due
            .iter()
            .filter(|(_, due)| due.at <= now)
            .min_by_key(|(_, due)| due.at)
            .map(|(launch, _)| launch.clone())
        {
            self.due.remove(&launch);
            self.follow(&launch);
            self.resident.store.tidy();
            if self.due.is_empty() {
                allocator::release_free_memory();
            }
        }
        for notice in self.alerts.take_due() {
            self.courier.send(notice, self.projects.config.last_valid().notifications.clone());
        }
        if now >= self.next_housekeeping || self.projects.known.is_overfull() {
            self.keep_house();
        }
    }

    /// Brings a project's state, watches and history up to date.
    fn follow(&mut self, launch: &Launch) {
        let Some(project) = self.projects.find(launch) else { return };
        let (started, events) = (Instant::now(), project.events());
        let mut state = project.state.lock();
        let reloaded = state.refresh(self.projects.loader(), launch);
        let (generation, look) = (state.generation, if reloaded { Duration::ZERO } else { started.elapsed() });
        let subscription = Subscription::new(project.clone(), &state.record);
        drop(state);

        if self.followed.insert(launch.clone(), generation) != Some(generation) {
            self.projects.record(&project);
        }
        let watcher = &self.resident.watcher;
        watcher.subscribe(launch, Some(subscription), self.projects.config.last_valid().max_watches);
        let has_gaps = watcher.has_gaps(launch);

        // A write before its watch was in place gave no event.
        let mut state = project.state.lock();
        state.refresh(self.projects.loader(), launch);
        if state.generation != generation {
            self.schedule(launch.clone(), SETTLE);
        } else if has_gaps || state.record.has_hard_links() {
            state.watched_at = None;
            self.schedule(launch.clone(), POLL.max((look * POLL_DUTY).min(HOUSEKEEPING)));
        } else {
            state.watched_at = Some(events);
        }
    }

    fn keep_house(&mut self) {
        self.next_housekeeping = Instant::now() + HOUSEKEEPING;
        self.tenancy.stop_if_evicted();
        for launch in self.projects.known.prune() {
            tracing::info!("no longer watching {:?}", launch.dir);
            self.projects.close(&launch);
            self.resident.watcher.subscribe(&launch, None, None);
            self.resident.store.set_snapshot(&launch, None);
            self.alerts.forget(&launch);
            self.followed.remove(&launch);
        }
    }
}
