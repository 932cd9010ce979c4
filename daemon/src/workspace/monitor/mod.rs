//! The background thread: it lets changes settle, has them followed up and announced, and puts idle projects to rest.
//!
//! The monitor never touches a project's files or waits for its locks. That is left to a worker thread, and
//! a worker that is slow or hangs is soon overtaken.

mod daily;
mod follow;
mod rest;
mod schedule;

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc;
use std::thread::{self, Scope};
use std::time::{Duration, Instant};

use ctxc_proto::request::Launch;

use self::follow::{SETTLE, follow};
use self::rest::RestTimer;
use self::schedule::ProjectSchedule;
use super::task::{LookOutcome, MonitorTask};
use super::{Background, Workspace};
use crate::notify::alerts::Alerts;
use crate::notify::desktop::Notifier;
use crate::process::allocator;
use crate::process::instance::Instance;
use crate::watch::WatchReport;

/// Workers run one after another, unless one takes longer than this.
const HEAD_START: Duration = Duration::from_millis(100);
/// No event tells when git lets go of its lock, so that is polled.
const GIT_POLL: Duration = Duration::from_millis(300);
const HOUSEKEEPING_INTERVAL: Duration = Duration::from_secs(60);
/// A flood of tasks must not keep the monitor from the work that is due.
const MAX_TASKS_AT_ONCE: usize = 10_000;
/// The search caches of the regular expressions are freed after this many files have been parsed.
const MANY_PARSES: usize = 8;

pub struct Monitor<'a> {
    workspace: &'a Workspace,
    background: &'a Background,
    instance: &'a Instance,
    schedules: BTreeMap<Launch, ProjectSchedule>,
    head_start: Option<HeadStart>,
    alerts: Alerts,
    notifier: Notifier,
    rest_timer: RestTimer,
    next_housekeeping: Instant,
    parses_when_freed: usize,
}

/// The latest worker's project, and the time until which no other worker starts.
struct HeadStart {
    launch: Launch,
    ends: Instant,
}

impl<'a> Monitor<'a> {
    pub fn new(workspace: &'a Workspace, background: &'a Background, instance: &'a Instance) -> Self {
        Self {
            workspace,
            background,
            instance,
            schedules: BTreeMap::new(),
            head_start: None,
            alerts: Alerts::default(),
            notifier: Notifier::start(),
            rest_timer: RestTimer::from_env(),
            next_housekeeping: Instant::now(),
            parses_when_freed: 0,
        }
    }

    /// Runs until the process ends.
    pub fn run(mut self, tasks: &mpsc::Receiver<MonitorTask>) {
        thread::scope(|workers| {
            loop {
                let first = tasks.recv_timeout(self.next_deadline().saturating_duration_since(Instant::now())).ok();
                // The panic hook logs a panic, and one bad task must not end the watch.
                let _ = catch_unwind(AssertUnwindSafe(|| {
                    for task in first.into_iter().chain(tasks.try_iter().take(MAX_TASKS_AT_ONCE)) {
                        self.handle(task);
                    }
                    self.do_due_work(workers);
                }));
            }
        })
    }

    fn next_deadline(&self) -> Instant {
        let next_worker = self.next_worker().map(|(time, _)| time);
        let deadlines = [next_worker, self.alerts.next_deadline(), self.rest_timer.due()];
        deadlines.into_iter().flatten().fold(self.next_housekeeping, Instant::min)
    }

    /// When the next worker may start, and for which project.
    fn next_worker(&self) -> Option<(Instant, &Launch)> {
        let waiting = self.schedules.iter().filter_map(|(launch, schedule)| Some((schedule.next_work()?, launch)));
        let (due, launch) = waiting.min_by_key(|(due, _)| *due)?;
        match &self.head_start {
            Some(head_start) => Some((due.max(head_start.ends), launch)),
            None => Some((due, launch)),
        }
    }

    fn handle(&mut self, task: MonitorTask) {
        let now = Instant::now();
        match task {
            MonitorTask::Watched(WatchReport::Touched(launch)) => {
                self.alerts.postpone(&launch, now);
                self.schedules.entry(launch).or_default().look_in(SETTLE, now);
            }
            MonitorTask::Watched(WatchReport::OwnFilesTouched) => self.instance.stop_if_evicted(),
            MonitorTask::Reloaded(launch) => {
                self.rest_timer.note_work(now);
                let schedule = self.schedules.entry(launch).or_default();
                schedule.unrecorded_since.get_or_insert(now);
                let delay = if schedule.was_looked_at { SETTLE } else { Duration::ZERO };
                schedule.look_in(delay, now);
            }
            MonitorTask::Recorded(launch, snapshot) => self.alerts.observe(launch, snapshot, now),
            MonitorTask::Finished(launch, outcome) => self.finish_worker(&launch, outcome),
            MonitorTask::LightWorkDone => self.rest_timer.note_work(now),
            MonitorTask::HeavyWorkDone => {
                self.rest_timer.note_work(now);
                self.free_grown_search_caches();
                allocator::release_free_memory();
            }
            MonitorTask::TranscriptsRead => {
                self.rest_timer.check_again(now);
                allocator::release_free_memory();
            }
        }
    }

    fn do_due_work<'scope>(&mut self, workers: &'scope Scope<'scope, '_>)
    where
        'a: 'scope,
    {
        let now = Instant::now();
        let workspace = self.workspace;
        if now >= self.next_housekeeping || workspace.known.is_overfull() {
            self.keep_house();
            if daily::claim_todays_run(workspace) {
                let _ = thread::Builder::new().spawn_scoped(workers, move || daily::read_transcripts(workspace));
            }
        }
        if let Some((due, launch)) = self.next_worker()
            && due <= now
        {
            self.start_worker(launch.clone(), workers);
        }
        for notice in self.alerts.take_due(now) {
            self.notifier.send(notice, workspace.config.last_valid().notifications.clone());
        }
        self.rest_timer
            .rest_if_due(workspace, now, |launch| self.schedules.get(launch).is_some_and(ProjectSchedule::needs_load));
    }

    fn start_worker<'scope>(&mut self, launch: Launch, workers: &'scope Scope<'scope, '_>)
    where
        'a: 'scope,
    {
        let Self { workspace, background, .. } = *self;
        let Some(project) = workspace.get(&launch) else {
            self.schedules.remove(&launch);
            return;
        };
        let now = Instant::now();
        self.head_start = Some(HeadStart { launch: launch.clone(), ends: now + HEAD_START });
        let schedule = self.schedules.entry(launch.clone()).or_default();
        let should_record = schedule.unrecorded_since.is_some();
        let should_look = schedule.is_look_due(now);
        let worker = thread::Builder::new().spawn_scoped(workers, move || {
            let outcome = catch_unwind(AssertUnwindSafe(|| {
                if should_record {
                    workspace.add_to_history(&project);
                }
                if should_look { Some(follow(workspace, &background.watcher, &project)) } else { None }
            }));
            workspace.tell_monitor(MonitorTask::Finished(launch, outcome.unwrap_or_default()));
        });
        // With no thread to be had, the work stays due.
        if worker.is_ok() {
            schedule.note_worker_started(should_look);
        }
    }

    fn finish_worker(&mut self, launch: &Launch, outcome: Option<LookOutcome>) {
        self.head_start.take_if(|head_start| head_start.launch == *launch);
        self.schedules.entry(launch.clone()).or_default().has_worker = false;
        if let Some(outcome) = outcome {
            self.note_look(launch, outcome);
            self.save();
        }
        if !self.workspace.known.contains(launch) {
            self.stop_watching(launch);
        }
        self.free_grown_search_caches();
        if self.next_worker().is_none_or(|(due, _)| due > Instant::now() + SETTLE) {
            allocator::release_free_memory();
        }
    }

    /// Takes in what a worker saw, and plans the next look if no event will ask for it.
    fn note_look(&mut self, launch: &Launch, outcome: LookOutcome) {
        let now = Instant::now();
        if outcome.has_reloaded {
            self.rest_timer.note_work(now);
        }
        let schedule = self.schedules.entry(launch.clone()).or_default();
        // A project that vanishes while it is watched gets until the next housekeeping to come back.
        if outcome.is_gone && !schedule.was_looked_at {
            self.workspace.known.forget(std::slice::from_ref(launch));
        }
        schedule.was_looked_at = true;
        schedule.is_gone = outcome.is_gone;

        let mut again_in = outcome.again_in;
        if self.alerts.note_git(launch, outcome.git_is_busy) {
            again_in = Some(again_in.unwrap_or(GIT_POLL).min(GIT_POLL));
        }
        if let Some(delay) = again_in
            && !schedule.has_planned_look()
        {
            schedule.look_in(delay, now);
        }
    }

    /// The caches that a few edits have built are small, and speed up the next edit. Left to grow, they would
    /// scatter the documents over the heap.
    fn free_grown_search_caches(&mut self) {
        let parses = self.workspace.cache.parses();
        if parses >= self.parses_when_freed + MANY_PARSES {
            self.parses_when_freed = parses;
            ctxc_common::pattern::free_search_caches();
        }
    }

    /// Drops the projects that are unused or gone, and starts to watch the known projects that aren't watched yet.
    fn keep_house(&mut self) {
        self.next_housekeeping = Instant::now() + HOUSEKEEPING_INTERVAL;
        self.instance.stop_if_evicted();
        let known = &self.workspace.known;
        known.read_if_unread();
        let mut dropped = known.unused(&self.workspace.calendar());
        for (launch, schedule) in &self.schedules {
            if schedule.is_gone {
                dropped.push(launch.clone());
            }
        }
        known.forget(&dropped);
        for launch in &dropped {
            self.stop_watching(launch);
        }

        let launches = known.launches();
        self.workspace.histories.trim(&launches);
        self.save();
        for launch in launches {
            if !self.schedules.contains_key(&launch) {
                self.workspace.get_or_open(&launch);
                self.schedules.entry(launch).or_default().look_in(Duration::ZERO, Instant::now());
            }
        }
    }

    fn save(&self) {
        self.workspace.cache.save();
        self.background.store.tidy();
    }

    fn stop_watching(&mut self, launch: &Launch) {
        tracing::info!("no longer watching {:?}", launch.dir);
        self.workspace.close(launch);
        self.background.watcher.unsubscribe(launch);
        self.background.store.remove_snapshot(launch);
        self.alerts.forget(launch);
        self.schedules.remove(launch);
    }
}
