//! The file events that may concern one project.

use std::collections::VecDeque;

use parking_lot::Mutex;

const REMEMBERED_PATHS: usize = 16;

/// Counts all events, and remembers the paths of the last few.
#[derive(Default)]
pub struct EventLog(Mutex<LoggedEvents>);

#[derive(Default)]
struct LoggedEvents {
    count: usize,
    /// The paths of the latest events, with no event left out between them.
    latest: VecDeque<String>,
}

impl EventLog {
    pub fn count(&self) -> usize {
        self.0.lock().count
    }

    pub(super) fn note_change(&self, path: &str) {
        let mut events = self.0.lock();
        events.count += 1;
        if events.latest.len() == REMEMBERED_PATHS {
            events.latest.pop_front();
        }
        events.latest.push_back(path.to_owned());
    }

    /// Notes that any path may have changed.
    pub(super) fn note_unknown_change(&self) {
        let mut events = self.0.lock();
        events.count += 1;
        events.latest.clear();
    }

    /// The paths of all events after the first `count`, if there are some and all are known.
    pub fn touched_since(&self, count: usize) -> Option<Vec<String>> {
        let events = self.0.lock();
        let new = events.count - count;
        if new == 0 || new > events.latest.len() {
            return None;
        }
        Some(events.latest.range(events.latest.len() - new..).cloned().collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn touched_paths_are_given_only_when_all_are_known() {
        let log = EventLog::default();
        log.note_change("/p/a");
        log.note_unknown_change();
        log.note_change("/p/b");
        assert_eq!([1, 2, 3].map(|count| log.touched_since(count)), [None, Some(vec!["/p/b".into()]), None]);
    }
}
