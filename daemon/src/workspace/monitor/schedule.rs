//! What the monitor has yet to do for one project.

use std::time::{Duration, Instant};

/// A project that never goes quiet is still looked at this often.
const MAX_WAIT: Duration = Duration::from_secs(2);

#[derive(Default)]
pub struct ProjectSchedule {
    look: Option<PlannedLook>,
    /// Since when a state that a query has seen waits to go into the history.
    pub unrecorded_since: Option<Instant>,
    pub has_worker: bool,
    pub was_looked_at: bool,
    pub is_gone: bool,
}

#[derive(Clone, Copy)]
struct PlannedLook {
    due: Instant,
    /// Further events can't put the look off beyond this time.
    at_the_latest: Instant,
}

impl ProjectSchedule {
    /// Plans a look, or moves the planned one.
    pub fn look_in(&mut self, delay: Duration, now: Instant) {
        let mut at_the_latest = now + MAX_WAIT.max(delay);
        if let Some(planned) = self.look {
            at_the_latest = at_the_latest.min(planned.at_the_latest);
        }
        self.look = Some(PlannedLook { due: at_the_latest.min(now + delay), at_the_latest });
    }

    pub fn has_planned_look(&self) -> bool {
        self.look.is_some()
    }

    pub fn is_look_due(&self, now: Instant) -> bool {
        self.look.is_some_and(|look| look.due <= now)
    }

    /// When the project next needs a worker. It never has two at once.
    pub fn next_work(&self) -> Option<Instant> {
        if self.has_worker {
            return None;
        }
        [self.look.map(|look| look.due), self.unrecorded_since].into_iter().flatten().min()
    }

    /// Notes that a worker records the project's state, and perhaps does the planned look too.
    pub fn note_worker_started(&mut self, does_look: bool) {
        self.has_worker = true;
        self.unrecorded_since = None;
        if does_look {
            self.look = None;
        }
    }

    /// Whether the project's load may be about to go into the history.
    pub fn needs_load(&self) -> bool {
        self.has_worker || self.unrecorded_since.is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_event_puts_the_look_off_but_only_so_far() {
        let mut schedule = ProjectSchedule::default();
        let start = Instant::now();
        let delay = Duration::from_millis(100);
        schedule.look_in(delay, start);
        schedule.look_in(delay, start + delay / 2);
        assert_eq!(schedule.next_work(), Some(start + delay * 3 / 2));
        schedule.look_in(delay, start + MAX_WAIT - delay / 2);
        assert_eq!(schedule.next_work(), Some(start + MAX_WAIT));
    }

    #[test]
    fn a_project_gets_no_second_worker() {
        let schedule =
            ProjectSchedule { unrecorded_since: Some(Instant::now()), has_worker: true, ..Default::default() };
        assert_eq!(schedule.next_work(), None);
    }
}
