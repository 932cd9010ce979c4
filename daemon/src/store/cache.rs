//! sled, for what can be rebuilt: parsed files and each project's last state.
//!
//! Any failure here only costs time. The folder is thrown away and the daemon carries on.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::{Duration, Instant};
use std::{fs, thread};

use ctxc_analysis::{Snapshot, Store};
use ctxc_common::private_dir::create_private_dir;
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

pub struct SledStore {
    dir: PathBuf,
    /// The database, or the reason why the store is off.
    db: RwLock<Result<sled::Db, String>>,
    /// The number of operations since the database was opened.
    uses: AtomicUsize,
    unflushed: AtomicBool,
}

impl SledStore {
    /// Another build may parse differently, so each has a folder of its own and removes the others.
    pub fn open(parent: &Path, build: u64) -> Self {
        let dir = parent.join(format!("{PREFIX}{RELEASE}-{build:x}"));
        remove_other_caches(parent, &dir);
        Self {
            db: RwLock::new(open_or_rebuild(&dir)),
            dir,
            uses: AtomicUsize::new(0),
            unflushed: AtomicBool::new(false),
        }
    }

    pub fn dir(&self) -> &Path {
        &self.dir
    }

    /// The size in bytes, or the reason why the store is off.
    pub fn size_on_disk(&self) -> Result<u64, String> {
        self.db.read().as_ref()?.size_on_disk().map_err(|error| error.to_string())
    }

    pub fn snapshot(&self, launch: &Launch) -> Option<Snapshot> {
        let bytes = self.with_db(|db| db.get(snapshot_key(launch))).flatten()?;
        serde_json::from_slice(&bytes).ok()
    }

    pub fn set_snapshot(&self, launch: &Launch, snapshot: &Snapshot) {
        match serde_json::to_vec(&snapshot.without_quotes()) {
            Ok(bytes) => self.put(&snapshot_key(launch), bytes),
            Err(_) => self.remove_snapshot(launch),
        }
    }

    pub fn remove_snapshot(&self, launch: &Launch) {
        self.with_db(|db| db.remove(snapshot_key(launch)));
        self.unflushed.store(true, Ordering::Relaxed);
    }

    /// Flushes for a daemon that is about to exit. This waits for a flush or a reopening that is under way, and
    /// lets no other start.
    pub fn close(&self) {
        let db = self.db.write();
        let _ = catch_sled_panic(|| db.as_ref().map_or(Ok(0), |db| db.flush()));
        std::mem::forget(db);
    }

    /// Flushes, and keeps the store within its bounds on disk and in memory. sled's own flusher would
    /// write twice a second while idle.
    pub fn tidy(&self) {
        let has_grown = self.unflushed.swap(false, Ordering::Relaxed);
        if has_grown {
            self.with_db(|db| db.flush());
        }
        if has_grown && !self.size_on_disk().is_ok_and(|bytes| bytes <= MAX_DISK_BYTES) {
            self.reopen_with(rebuild);
        } else if self.uses.load(Ordering::Relaxed) > REOPEN_AFTER_USES {
            self.reopen_with(open_or_rebuild);
        }
    }

    /// Frees the pages that sled has touched since it was opened.
    pub fn release_memory(&self) {
        self.tidy();
        if self.uses.load(Ordering::Relaxed) > 0 && self.db.read().is_ok() {
            self.reopen_with(open_or_rebuild);
        }
    }

    fn reopen_with(&self, open: fn(&Path) -> Result<sled::Db, String>) {
        // A state folder that the user has deleted stays deleted.
        if !self.dir.exists() {
            return;
        }
        let mut db = self.db.write();
        let open_db = std::mem::replace(&mut *db, Err("it is being reopened".to_owned()));
        let _ = catch_sled_panic(|| open_db.map_or(Ok(0), |db| db.flush()));
        *db = open(&self.dir);
        self.uses.store(0, Ordering::Relaxed);
    }

    /// Returns `None` if the store is off. An operation that fails switches it off.
    fn with_db<T>(&self, operation: impl FnOnce(&sled::Db) -> sled::Result<T>) -> Option<T> {
        self.uses.fetch_add(1, Ordering::Relaxed);
        let result = catch_sled_panic(|| self.db.read().as_ref().ok().map(operation).transpose());
        result.unwrap_or_else(|error| {
            tracing::warn!("the cache failed: {error}");
            *self.db.write() = Err(error);
            None
        })
    }
}

impl Store for SledStore {
    fn get(&self, key: &[u8]) -> Option<Vec<u8>> {
        self.with_db(|db| db.get(key))?.map(|value| value.to_vec())
    }

    fn put(&self, key: &[u8], value: Vec<u8>) {
        self.with_db(|db| db.insert(key, value));
        self.unflushed.store(true, Ordering::Relaxed);
    }
}

fn remove_other_caches(parent: &Path, own: &Path) {
    let Ok(entries) = fs::read_dir(parent) else { return };
    for entry in entries.flatten() {
        let dir = entry.path();
        // Every sled folder has a `conf` file, which a folder of the user's is unlikely to have.
        let is_cache = entry.file_name().to_string_lossy().starts_with(PREFIX) && dir.join("conf").exists();
        if is_cache && dir != own {
            let _ = fs::remove_dir_all(dir);
        }
    }
}

fn snapshot_key(launch: &Launch) -> Vec<u8> {
    serde_json::to_vec(launch).unwrap_or_default()
}

/// sled panics on damaged files.
fn catch_sled_panic<T>(operation: impl FnOnce() -> sled::Result<T>) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(operation))
        .map_err(|_| "its files are damaged".to_owned())?
        .map_err(|error| error.to_string())
}

fn open_or_rebuild(dir: &Path) -> Result<sled::Db, String> {
    wait_until_unlocked(dir);
    open_with_marker(dir).or_else(|error| {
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
fn open_with_marker(dir: &Path) -> Result<sled::Db, String> {
    let marker = dir.join("opening");
    create_private_dir(dir).map_err(|error| error.to_string())?;
    fs::File::create_new(&marker).map_err(|error| error.to_string())?;
    let db =
        catch_sled_panic(|| sled::Config::new().path(dir).cache_capacity(MEMORY_BYTES).flush_every_ms(None).open())?;
    fs::remove_file(marker).map_err(|error| error.to_string())?;
    Ok(db)
}

fn rebuild(dir: &Path) -> Result<sled::Db, String> {
    let _ = fs::remove_dir_all(dir);
    open_with_marker(dir).inspect_err(|error| tracing::warn!("running without a cache: {error}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn closing_leaves_no_flush_or_reopening_half_done() {
        for round in 0..30 {
            let dir = tempfile::tempdir().unwrap();
            let store = std::sync::Arc::new(SledStore::open(dir.path(), 0));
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
        let store = SledStore::open(dir.path(), 0);
        let keys: Vec<_> = (0..=REOPEN_AFTER_USES).map(usize::to_be_bytes).collect();
        for key in &keys {
            store.put(key, key.repeat(100));
        }
        store.tidy();
        assert_eq!(store.uses.load(Ordering::Relaxed), 0);
        assert!(keys.iter().all(|key| store.get(key) == Some(key.repeat(100))));
    }
}
