//! sled, for what can be rebuilt: parsed files and each project's last state.
//!
//! Any failure here only costs time. The folder is thrown away and the daemon carries on.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::{fs, io};

use ctxc_analysis::Snapshot;
use ctxc_proto::request::Launch;
use ctxc_proto::wire::RELEASE;
use parking_lot::RwLock;

const PREFIX: &str = "cache-";
const MEMORY_BYTES: u64 = 1 << 20;
const MAX_DISK_BYTES: u64 = 128 << 20;

pub struct Store {
    dir: PathBuf,
    db: RwLock<Result<sled::Db, String>>,
    unflushed: AtomicBool,
}

impl Store {
    /// Another build may parse differently, so each has a folder of its own and removes the others.
    pub fn open(state: &Path, build: u64) -> Self {
        let dir = state.join(format!("{PREFIX}{RELEASE}-{build:x}"));
        let others = fs::read_dir(state).into_iter().flatten().flatten();
        for other in others.filter(|entry| {
            entry.file_name().to_string_lossy().starts_with(PREFIX)
                && entry.path().join("conf").exists()
                && entry.path() != dir
        }) {
            let _ = fs::remove_dir_all(other.path());
        }
        let db = open_guarded(&dir).or_else(|error| {
            tracing::warn!("rebuilding the cache: {error}");
            rebuild(&dir)
        });
        Self { dir, db: RwLock::new(db), unflushed: AtomicBool::new(false) }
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
        match snapshot.and_then(|snapshot| serde_json::to_vec(snapshot).ok()) {
            Some(value) => self.using(|db| db.insert(snapshot_key(launch), value)),
            None => self.using(|db| db.remove(snapshot_key(launch))),
        };
        self.unflushed.store(true, Ordering::Relaxed);
    }

    /// sled's own flusher would write twice a second while idle.
    pub fn flush(&self) {
        if !self.unflushed.swap(false, Ordering::Relaxed) {
            return;
        }
        self.using(|db| db.flush());
        if !self.health().is_ok_and(|(_, bytes)| bytes <= MAX_DISK_BYTES) && self.dir.exists() {
            let mut db = self.db.write();
            *db = Err("it is being rebuilt".to_owned());
            *db = rebuild(&self.dir);
        }
    }

    fn using<T>(&self, operation: impl FnOnce(&sled::Db) -> sled::Result<T>) -> Option<T> {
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

/// Damage can also abort the process. A marker left behind tells the next daemon not to try.
fn open_guarded(dir: &Path) -> Result<sled::Db, String> {
    let marker = dir.join("opening");
    let mark = || -> io::Result<_> {
        ctxc_proto::places::create_private_dir(dir)?;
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
