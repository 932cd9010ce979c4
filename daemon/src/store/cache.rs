//! sled, for what can be rebuilt: parsed files and each project's last state.
//!
//! Any failure here only costs time. The folder is thrown away and the daemon carries on.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::{Duration, Instant};
use std::{fs, io, thread};

use ctxc_analysis::Snapshot;
use ctxc_proto::request::Launch;
use ctxc_proto::wire::RELEASE;
use parking_lot::RwLock;

const PREFIX: &str = "cache-";
const MEMORY_BYTES: u64 = 1 << 20;
const MAX_DISK_BYTES: u64 = 128 << 20;
/// Whatever its cache size, sled keeps hundreds of the pages that it has touched. Only closing it
/// frees them.
const REOPEN_AFTER_USES: usize = 100;
/// sled's threads, or the daemon before this one, can hold its lock a moment longer than its owner.
const LOCK_PATIENCE: Duration = Duration::from_secs(2);

pub struct Store {
    dir: PathBuf,
    db: RwLock<Result<sled::Db, String>>,
    uses: AtomicUsize,
    unflushed: AtomicBool,
}

impl Store {
    /// Another build may parse differently, so each has a folder of its own and removes the others.
    pub fn open(parent: &Path, build: u64) -> Self {
        let dir = parent.join(format!("{PREFIX}{RELEASE}-{build:x}"));
        let others = fs::read_dir(parent).into_iter().flatten().flatten();
        for other in others.filter(|entry| {
            entry.file_name().to_string_lossy().starts_with(PREFIX)
                && entry.path().join("conf").exists()
                && entry.path() != dir
        }) {
            let _ = fs::remove_dir_all(other.path());
        }
        Self {
            db: RwLock::new(open_or_rebuild(&dir)),
            dir,
            uses: AtomicUsize::new(0),
            unflushed: AtomicBool::new(false),
        }
    }

    /// The size on disk, or why the store is off.
    pub fn health(&self) -> Result<(&Path, u64), String> {
        let db = self.db.read();
        Ok((&self.dir, db.as_ref()?.size_on_disk().map_err(|error| error.to_string())?))
    }

    pub fn snapshot(&self, launch: &Launch) -> Option<Snapshot> {
        serde_json::from_slice(&self.using(|db| db.get(snapshot_key(launch)))??).ok()
    }

    pub fn set_snapshot(&self, launch: &Launch, snapshot: Option<&Snapshot>) {
        match snapshot.and_then(|snapshot| serde_json::to_vec(&snapshot.without_quotes()).ok()) {
            Some(value) => self.using(|db| db.insert(snapshot_key(launch), value)),
            None => self.using(|db| db.remove(snapshot_key(launch))),
        };
        self.unflushed.store(true, Ordering::Relaxed);
    }

    /// For a daemon that is about to exit. Waits for a flush or a reopening that is under way, and
    /// lets no other start.
    pub fn close(&self) {
        let db = self.db.write();
        let _ = guarded(|| db.as_ref().map_or(Ok(0), |db| db.flush()));
        std::mem::forget(db);
    }

    /// Flushes, and keeps the store within its bounds on disk and in memory. sled's own flusher would
    /// write twice a second while idle.
    pub fn tidy(&self) {
        let has_grown = self.unflushed.swap(false, Ordering::Relaxed);
        if has_grown {
            self.using(|db| db.flush());
        }
        if has_grown && !self.health().is_ok_and(|(_, bytes)| bytes <= MAX_DISK_BYTES) {
            self.close_and(rebuild);
        } else if self.uses.load(Ordering::Relaxed) > REOPEN_AFTER_USES {
            self.close_and(open_or_rebuild);
        }
    }

    fn close_and(&self, open: fn(&Path) -> Result<sled::Db, String>) {
        // A state folder that the user has deleted stays deleted.
        if !self.dir.exists() {
            return;
        }
        let mut db = self.db.write();
        let open_db = std::mem::replace(&mut *db, Err("it is being reopened".to_owned()));
        let _ = guarded(|| open_db.map_or(Ok(0), |db| db.flush()));
        *db = open(&self.dir);
        self.uses.store(0, Ordering::Relaxed);
    }

    fn using<T>(&self, operation: impl FnOnce(&sled::Db) -> sled::Result<T>) -> Option<T> {
        self.uses.fetch_add(1, Ordering::Relaxed);
        let result = guarded(|| self.db.read().as_ref().ok().map(operation).transpose());
        result.unwrap_or_else(|error| {
            tracing::warn!("the cache failed: {error}");
            *self.db.write() = Err(error);
            None
        })
    }
}

impl ctxc_analysis::Store for Store {
    fn get(&self, key: &[u8]) -> Option<Vec<u8>> {
        self.using(|db| db.get(key))?.map(|value| value.to_vec())
    }

    fn put(&self, key: &[u8], value: Vec<u8>) {
        self.using(|db| db.insert(key, value));
        self.unflushed.store(true, Ordering::Relaxed);
    }
}

fn snapshot_key(launch: &Launch) -> Vec<u8> {
    serde_json::to_vec(launch).unwrap_or_default()
}

/// sled panics on damaged files.
fn guarded<T>(operation: impl FnOnce() -> sled::Result<T>) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(operation))
        .map_err(|_| "its files are damaged".to_owned())?
        .map_err(|error| error.to_string())
}

fn open_or_rebuild(dir: &Path) -> Result<sled::Db, String> {
    wait_until_unlocked(dir);
    open_guarded(dir).or_else(|error| {
        tracing::warn!("rebuilding the cache: {error}");
        rebuild(dir)
    })
}

fn wait_until_unlocked(dir: &Path) {
    let Ok(data) = fs::File::open(dir.join("db")) else { return };
    let started = Instant::now();
    while matches!(data.try_lock(), Err(fs::TryLockError::WouldBlock)) && started.elapsed() < LOCK_PATIENCE {
        thread::sleep(Duration::from_millis(1));
    }
    let _ = data.unlock();
}

/// Damage can also abort the process. A marker left behind tells the next daemon not to try.
fn open_guarded(dir: &Path) -> Result<sled::Db, String> {
    let marker = dir.join("opening");
    let mark = || -> io::Result<_> {
        ctxc_common::private_dir::create_private_dir(dir)?;
        fs::File::create_new(&marker)
    };
    mark().map_err(|error| error.to_string())?;
    let db = guarded(|| sled::Config::new().path(dir).cache_capacity(MEMORY_BYTES).flush_every_ms(None).open())?;
    fs::remove_file(marker).map_err(|error| error.to_string())?;
    Ok(db)
}

fn rebuild(dir: &Path) -> Result<sled::Db, String> {
    let _ = fs::remove_dir_all(dir);
    open_guarded(dir).inspect_err(|error| tracing::warn!("running without a cache: {error}"))
}

#[cfg(test)]
mod tests {
    use ctxc_analysis::Store as _;

    use super::*;

    #[test]
    fn closing_leaves_no_flush_or_reopening_half_done() {
        for round in 0..30 {
            let dir = tempfile::tempdir().unwrap();
            let store = std::sync::Arc::new(Store::open(dir.path(), 0));
            (0..REOPEN_AFTER_USES).for_each(|key| store.put(&key.to_be_bytes(), b"the value".into()));
            thread::spawn({
                let store = store.clone();
                move || store.tidy()
            });
            // Each round lets it get a little further.
            let started = Instant::now();
            while store.unflushed.load(Ordering::Relaxed) || started.elapsed() < Duration::from_micros(round * 300) {
                thread::yield_now();
            }
            store.close();
            assert!(!store.dir.join("opening").exists());
            assert!(String::from_utf8_lossy(&fs::read(store.dir.join("db")).unwrap()).contains("the value"));
        }
    }

    #[test]
    fn reopening_loses_nothing() {
        let dir = tempfile::tempdir().unwrap();
        let store = Store::open(dir.path(), 0);
        let keys = || (0..=REOPEN_AFTER_USES).map(usize::to_be_bytes);
        keys().for_each(|key| store.put(&key, key.repeat(100)));
        store.tidy();
        assert_eq!(store.uses.load(Ordering::Relaxed), 0);
        assert!(keys().all(|key| store.get(&key) == Some(key.repeat(100))));
    }
}
