//! The background thread: lets changes settle, has them followed up, and announces them.
//!
//! It never touches a project's files or waits for its locks. That is left to a worker thread, and
//! one that is slow or hangs is soon overtaken.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc;
use std::thread::{self, Scope};
use std::time::{Duration, Instant};

use ctxc_proto::request::Launch;

use crate::notify::alerts::Alerts;
use crate::notify::desktop::Notifier;
use crate::process::allocator;
use crate::process::instance::Instance;
use crate::workspace::background::Background;
use crate::workspace::daily;
use crate::workspace::follow::{SETTLE, follow};
use crate::workspace::projects::Projects;
use crate::workspace::schedule::Agenda;
use crate::workspace::task::{Outcome, Task};

/// Workers run one after another, unless one takes longer than this.
const HEAD_START: Duration = Duration::from_millis(100);
/// No event tells when git lets go of its lock.
const GIT_POLL: Duration = Duration::from_millis(300);
const HOUSEKEEPING: Duration = Duration::from_secs(60);
const MANY_PARSES: usize = 8;

pub struct Monitor<'a> {
    projects: &'a Projects,
    background: &'a Background,
    instance: &'a Instance,
    agendas: BTreeMap<Launch, Agenda>,
    /// The latest worker's project, and the end of its head start.
    latest_worker: Option<(Launch, Instant)>,
    alerts: Alerts,
    notifier: Notifier,
    next_housekeeping: Instant,
    parses_when_freed: usize,
}

impl<'a> Monitor<'a> {
    pub fn new(projects: &'a Projects, background: &'a Background, instance: &'a Instance) -> Self {
        Self {
            projects,
            background,
            instance,
            agendas: BTreeMap::new(),
            latest_worker: None,
            alerts: Alerts::default(),
            notifier: Notifier::start(),
            next_housekeeping: Instant::now(),
            parses_when_freed: 0,
        }
    }

    pub fn run(mut self, tasks: &mpsc::Receiver<Task>) {
        thread::scope(|workers| {
            loop {
                let first = tasks.recv_timeout(self.next_deadline().saturating_duration_since(Instant::now())).ok();
                // The panic hook has logged it, and one bad task must not end the watch.
                let _ = catch_unwind(AssertUnwindSafe(|| {
                    first.into_iter().chain(tasks.try_iter().take(10_000)).for_each(|task| self.handle(task));
                    self.work(workers);
                }));
            }
        })
    }

    fn next_deadline(&self) -> Instant {
        let work = self.next_work().map(|(at, _)| at);
        work.into_iter().chain(self.alerts.next_deadline()).fold(self.next_housekeeping, Instant::min)
    }

    /// When the next worker may start, and for which project.
    fn next_work(&self) -> Option<(Instant, &Launch)> {
        let waiting = self.agendas.iter().filter_map(|(launch, agenda)| Some((agenda.next_work()?, launch)));
        let (at, launch) = waiting.min_by_key(|(at, _)| *at)?;
        Some((self.latest_worker.as_ref().map_or(at, |(_, overtaken)| at.max(*overtaken)), launch))
    }

    fn handle(&mut self, task: Task) {
        let now = Instant::now();
        match task {
            Task::Touched(launch) => {
                self.alerts.postpone(&launch, now);
                self.agendas.entry(launch).or_default().look_in(SETTLE, now);
            }
            Task::Reloaded(launch) => {
                let agenda = self.agendas.entry(launch).or_default();
                agenda.unrecorded.get_or_insert(now);
                agenda.look_in(if agenda.was_looked_at { SETTLE } else { Duration::ZERO }, now);
            }
            Task::Recorded(launch, snapshot) => self.alerts.observe(launch, snapshot, now),
            Task::Finished(launch, outcome) => self.finish(&launch, outcome),
            Task::CheckOwnFiles => self.instance.stop_if_evicted(),
            Task::ReleaseMemory => {
                self.free_grown_caches();
                allocator::release_free_memory();
            }
        }
    }

    fn work<'scope>(&mut self, workers: &'scope Scope<'scope, '_>)
    where
        'a: 'scope,
    {
        let now = Instant::now();
        if now >= self.next_housekeeping || self.projects.known.is_overfull() {
            self.keep_house();
            if daily::claim(self.projects) {
                let projects = self.projects;
                let _ = thread::Builder::new().spawn_scoped(workers, move || daily::catch_up(projects));
            }
        }
        if let Some((at, launch)) = self.next_work()
            && at <= now
        {
            self.start_worker(launch.clone(), workers);
        }
        for notice in self.alerts.take_due(now) {
            self.notifier.send(notice, self.projects.config.last_valid().notifications.clone());
        }
    }

    fn start_worker<'scope>(&mut self, launch: Launch, workers: &'scope Scope<'scope, '_>)
    where
        'a: 'scope,
    {
        let (projects, background, now) = (self.projects, self.background, Instant::now());
        let Some(project) = projects.get(&launch) else {
            self.agendas.remove(&launch);
            return;
        };
        self.latest_worker = Some((launch.clone(), now + HEAD_START));
        let agenda = self.agendas.entry(launch.clone()).or_default();
        let (records, looks) = (agenda.unrecorded.is_some(), agenda.look.is_some_and(|due| due.at <= now));
        let work = move || {
            let outcome = catch_unwind(AssertUnwindSafe(|| {
                if records {
                    projects.add_to_history(&project);
                }
                looks.then(|| follow(projects, &background.watcher, &project))
            }));
            let _ = background.tasks.send(Task::Finished(launch, outcome.unwrap_or_default()));
        };
        // With no thread to be had, the work stays due.
        if thread::Builder::new().spawn_scoped(workers, work).is_ok() {
            (agenda.has_worker, agenda.unrecorded) = (true, None);
            if looks {
                agenda.look = None;
            }
        }
    }

    fn finish(&mut self, launch: &Launch, outcome: Option<Outcome>) {
        self.latest_worker.take_if(|(latest, _)| latest == launch);
        let agenda = self.agendas.entry(launch.clone()).or_default();
        agenda.has_worker = false;
        if let Some(Outcome { again_in, is_gone, git_is_busy }) = outcome {
            // One that vanishes while it is watched gets until the next housekeeping to come back.
            if is_gone && !agenda.was_looked_at {
                self.projects.known.forget(std::slice::from_ref(launch));
            }
            (agenda.was_looked_at, agenda.is_gone) = (true, is_gone);
            let waits_for_git = self.alerts.note_git(launch, git_is_busy);
            let delay = if waits_for_git { Some(again_in.unwrap_or(GIT_POLL).min(GIT_POLL)) } else { again_in };
            if let (Some(delay), None) = (delay, agenda.look) {
                agenda.look_in(delay, Instant::now());
            }
            self.save();
        }
        if !self.projects.known.contains(launch) {
            self.stop_watching(launch);
        }
        self.free_grown_caches();
        if self.next_work().is_none_or(|(at, _)| at > Instant::now() + SETTLE) {
            allocator::release_free_memory();
        }
    }

    /// Those that a few edits have built are small, and speed up the next. Left to grow, they would
    /// scatter the documents over the heap.
    fn free_grown_caches(&mut self) {
        let parses = self.projects.cache.parses();
        if parses >= self.parses_when_freed + MANY_PARSES {
            self.parses_when_freed = parses;
            ctxc_common::pattern::free_search_caches();
        }
    }

    fn keep_house(&mut self) {
        self.next_housekeeping = Instant::now() + HOUSEKEEPING;
        self.instance.stop_if_evicted();
        let known = &self.projects.known;
        known.read_if_unread();
        let mut dropped = known.unused(&self.projects.calendar());
        dropped.extend(self.agendas.iter().filter(|(_, agenda)| agenda.is_gone).map(|(launch, _)| launch.clone()));
        known.forget(&dropped);
        dropped.iter().for_each(|launch| self.stop_watching(launch));

        let launches = known.launches();
        self.projects.histories.trim(&launches);
        self.save();
        for launch in launches {
            if !self.agendas.contains_key(&launch) {
                self.projects.get_or_open(&launch);
                self.agendas.entry(launch).or_default().look_in(Duration::ZERO, Instant::now());
            }
        }
    }

    fn save(&self) {
        self.projects.cache.save();
        self.background.store.tidy();
    }

    fn stop_watching(&mut self, launch: &Launch) {
        tracing::info!("no longer watching {:?}", launch.dir);
        self.projects.close(launch);
        self.background.watcher.subscribe(launch, None, None);
        self.background.store.set_snapshot(launch, None);
        self.alerts.forget(launch);
        self.agendas.remove(launch);
    }
}
