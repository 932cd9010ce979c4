//! Proof that no event is still on its way.
//!
//! inotify delivers events in order. Once the renaming of a file of our own has come back, so has
//! every write that finished before it. That costs the same for a project of any size.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use parking_lot::{Condvar, Mutex};

const PREFIX: &str = "cookie-";
const PATIENCE: Duration = Duration::from_millis(5);

pub(super) struct Cookie {
    dir: PathBuf,
    /// The number in the file's name. Held for a whole round trip.
    sent: Mutex<u64>,
    /// The highest number that each backend has seen.
    received: Mutex<[u64; 2]>,
    arrival: Condvar,
}

impl Cookie {
    pub fn new(dir: &Path) -> Self {
        let left_over = fs::read_dir(dir).into_iter().flatten().flatten().map(|entry| entry.path());
        left_over.filter(|path| number(path).is_some()).for_each(|path| _ = fs::remove_file(path));
        let cookie =
            Self { dir: dir.to_owned(), sent: Mutex::new(0), received: Mutex::default(), arrival: Condvar::new() };
        // Without the file each round trip fails, and paths are looked at one by one.
        let _ = fs::File::create(cookie.path(0));
        cookie
    }

    fn path(&self, number: u64) -> PathBuf {
        self.dir.join(format!("{PREFIX}{number}"))
    }

    pub fn round_trip(&self) -> bool {
        let mut sent = self.sent.lock();
        if !cfg!(target_os = "linux") || fs::rename(self.path(*sent), self.path(*sent + 1)).is_err() {
            return false;
        }
        *sent += 1;
        let is_pending = |received: &mut [u64; 2]| received.iter().any(|number| number < &*sent);
        !self.arrival.wait_while_for(&mut self.received.lock(), is_pending, PATIENCE).timed_out()
    }

    /// Whether the path was the cookie's.
    pub fn receive(&self, backend: usize, path: &Path) -> bool {
        if path.parent() != Some(&self.dir) {
            return false;
        }
        let Some(number) = number(path) else { return false };
        let mut received = self.received.lock();
        if number > received[backend] {
            received[backend] = number;
            if received.iter().all(|&other| other >= number) {
                self.arrival.notify_one();
            }
        }
        true
    }
}

fn number(path: &Path) -> Option<u64> {
    path.file_name()?.to_str()?.strip_prefix(PREFIX)?.parse().ok()
}
