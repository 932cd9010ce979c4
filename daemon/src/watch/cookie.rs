//! Proof that no event is still on its way.
//!
//! inotify delivers events in order. Once the renaming of a file of our own has come back, so has
//! every write that finished before it. That costs the same for a project of any size.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use parking_lot::{Condvar, Mutex};

use super::folder::WatchDepth;

const PREFIX: &str = "cookie-";
const PATIENCE: Duration = Duration::from_millis(5);

/// A file with a number in its name, which each round trip raises.
pub(super) struct Cookie {
    dir: PathBuf,
    /// The number in the file's name. Its lock is held for a whole round trip.
    sent: Mutex<u64>,
    received: Mutex<ReceivedNumbers>,
    arrival: Condvar,
}

/// The highest number that the backend of each depth has seen.
#[derive(Default)]
struct ReceivedNumbers {
    names: u64,
    contents: u64,
}

impl ReceivedNumbers {
    fn seen_by_both(&self) -> u64 {
        self.names.min(self.contents)
    }
}

impl Cookie {
    /// Creates the file, and removes any that an earlier daemon left.
    pub fn new(dir: &Path) -> Self {
        for entry in fs::read_dir(dir).into_iter().flatten().flatten() {
            if cookie_number(&entry.path()).is_some() {
                let _ = fs::remove_file(entry.path());
            }
        }
        let cookie =
            Self { dir: dir.to_owned(), sent: Mutex::new(0), received: Mutex::default(), arrival: Condvar::new() };
        // Without the file each round trip fails, and paths are looked at one by one.
        let _ = fs::File::create(cookie.path(0));
        cookie
    }

    fn path(&self, number: u64) -> PathBuf {
        self.dir.join(format!("{PREFIX}{number}"))
    }

    /// Renames the file, and returns whether both backends saw that in time.
    pub fn round_trip(&self) -> bool {
        let mut sent = self.sent.lock();
        if !cfg!(target_os = "linux") || fs::rename(self.path(*sent), self.path(*sent + 1)).is_err() {
            return false;
        }
        *sent += 1;
        let mut received = self.received.lock();
        let wait = self.arrival.wait_while_for(&mut received, |received| received.seen_by_both() < *sent, PATIENCE);
        !wait.timed_out()
    }

    /// Notes an event if its path is the cookie's, and returns whether it is.
    pub fn receive(&self, depth: WatchDepth, path: &Path) -> bool {
        if path.parent() != Some(&self.dir) {
            return false;
        }
        let Some(number) = cookie_number(path) else { return false };
        let mut received = self.received.lock();
        let highest = match depth {
            WatchDepth::Names => &mut received.names,
            WatchDepth::Contents => &mut received.contents,
        };
        if number > *highest {
            *highest = number;
            if received.seen_by_both() >= number {
                self.arrival.notify_one();
            }
        }
        true
    }
}

fn cookie_number(path: &Path) -> Option<u64> {
    path.file_name()?.to_str()?.strip_prefix(PREFIX)?.parse().ok()
}
