//! The mount table. A mount puts other files under a watched path, and gives no file event.

use std::fs::File;
use std::io::{self, Seek};

use rustc_hash::FxHashSet;

#[derive(Default)]
pub(super) struct Mounts {
    /// Only Linux has this file.
    table: Option<File>,
    points: FxHashSet<String>,
}

impl Mounts {
    pub fn open() -> Self {
        let mut mounts = Self { table: File::open("/proc/self/mounts").ok(), ..Self::default() };
        mounts.read();
        mounts
    }

    /// Returns whether anything was mounted or unmounted since the last call.
    pub fn refresh(&mut self) -> bool {
        let has_changed = self.table.as_ref().is_some_and(has_changed);
        if has_changed {
            self.read();
        }
        has_changed
    }

    pub fn points(&self) -> impl Iterator<Item = &str> {
        self.points.iter().map(String::as_str)
    }

    fn read(&mut self) {
        let Some(table) = &mut self.table else { return };
        let mut bytes = Vec::new();
        if table.rewind().and_then(|()| io::copy(table, &mut bytes)).is_ok() {
            let text = String::from_utf8_lossy(&bytes);
            self.points = text.lines().filter_map(|line| line.split(' ').nth(1)).map(unescaped).collect();
        }
    }
}

fn unescaped(path: &str) -> String {
    path.replace(r"\040", " ").replace(r"\011", "\t").replace(r"\012", "\n").replace(r"\134", r"\")
}

#[cfg(unix)]
fn has_changed(table: &File) -> bool {
    use rustix::event::{PollFd, PollFlags, Timespec, poll};
    poll(&mut [PollFd::new(table, PollFlags::PRI)], Some(&Timespec::default())) != Ok(0)
}

#[cfg(not(unix))]
fn has_changed(_: &File) -> bool {
    false
}
