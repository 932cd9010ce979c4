//! `days.json`: the days on which the daemon has run.
//!
//! What expires is aged by these, and not by the clock. A clock that is years ahead then adds one day.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::clock::{DAY, now};
use super::state_file::StateFile;

/// Nothing is kept for this many days.
const MAX_DAYS: usize = 1000;

#[derive(Default, Serialize, Deserialize)]
pub struct Calendar {
    /// The days are counted from the Unix epoch.
    days: BTreeSet<u64>,
}

impl StateFile for Calendar {
    const FORMAT: u32 = 1;
}

impl Calendar {
    /// Reads the calendar, and adds today. A calendar that can't be read is empty, and so lets nothing expire.
    pub fn with_today(state: &Path) -> Self {
        let path = path(state);
        let mut calendar = Self::read(&path).unwrap_or_default();
        let today = now() / DAY;
        if calendar.days.insert(today) {
            let _ = Self::update(&path, |stored| {
                stored.days.insert(today);
                while stored.days.len() > MAX_DAYS {
                    stored.days.pop_first();
                }
            });
        }
        // Days that lie ahead were counted by a wrong clock.
        calendar.days.retain(|day| *day <= today);
        calendar
    }

    /// How many of the days came after this time, which is in seconds since the Unix epoch.
    pub fn days_since(&self, time: u64) -> usize {
        self.days.range(time / DAY + 1..).count()
    }

    /// A calendar as if the daemon had run on each of the last `count` days.
    #[cfg(test)]
    pub fn with_last_days(count: u64) -> Self {
        Self { days: (0..count).map(|ago| now() / DAY - ago).collect() }
    }
}

fn path(state: &Path) -> PathBuf {
    state.join("days.json")
}

#[test]
fn a_leap_of_the_clock_counts_as_one_day() {
    let state = tempfile::tempdir().unwrap();
    let today = now() / DAY;
    Calendar::update(&path(state.path()), |stored| stored.days = [today - 451, today - 450, today + 9].into()).unwrap();
    let calendar = Calendar::with_today(state.path());
    assert_eq!([450, 451, 0].map(|ago| calendar.days_since((today - ago) * DAY)), [1, 2, 0]);
}
