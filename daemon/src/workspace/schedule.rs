//! What the monitor has yet to do for one project.

use std::time::{Duration, Instant};

/// A project that never goes quiet is still looked at this often.
const MAX_WAIT: Duration = Duration::from_secs(2);

#[derive(Clone, Copy)]
pub struct Due {
    pub at: Instant,
    latest: Instant,
}

#[derive(Default)]
pub struct Agenda {
    pub look: Option<Due>,
    /// Since when a state that a query has seen waits to go into the history.
    pub unrecorded: Option<Instant>,
    pub has_worker: bool,
    pub was_looked_at: bool,
    pub is_gone: bool,
}

impl Agenda {
    pub fn look_in(&mut self, delay: Duration, now: Instant) {
        let latest = now + MAX_WAIT.max(delay);
        let latest = self.look.map_or(latest, |due| due.latest.min(latest));
        self.look = Some(Due { at: latest.min(now + delay), latest });
    }

    pub fn next_work(&self) -> Option<Instant> {
        if self.has_worker {
            return None;
        }
        self.look.map(|due| due.at).into_iter().chain(self.unrecorded).min()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_event_puts_the_look_off_but_only_so_far() {
        let (mut agenda, start, delay) = (Agenda::default(), Instant::now(), Duration::from_millis(100));
        agenda.look_in(delay, start);
        agenda.look_in(delay, start + delay / 2);
        assert_eq!(agenda.next_work(), Some(start + delay * 3 / 2));
        agenda.look_in(delay, start + MAX_WAIT - delay / 2);
        assert_eq!(agenda.next_work(), Some(start + MAX_WAIT));
    }

    #[test]
    fn a_project_gets_no_second_worker() {
        let agenda = Agenda { unrecorded: Some(Instant::now()), has_worker: true, ..Agenda::default() };
        assert_eq!(agenda.next_work(), None);
    }
}
