//! A limit on the threads that one project can take, so that a project that hangs starves no other.

use std::collections::BTreeMap;
use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};
use parking_lot::Mutex;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

/// A project gets several threads, so that a long `optimize` doesn't hold up its `status`.
const THREADS_PER_PROJECT: usize = 4;

#[derive(Default)]
pub struct ProjectTurns(Mutex<BTreeMap<Utf8PathBuf, Arc<Semaphore>>>);

impl ProjectTurns {
    /// Waits for a turn without taking a thread. The turn is over when the permit is dropped.
    pub async fn take(&self, project: &Utf8Path) -> OwnedSemaphorePermit {
        self.semaphore(project).acquire_owned().await.expect("the semaphore is never closed")
    }

    fn semaphore(&self, project: &Utf8Path) -> Arc<Semaphore> {
        let mut by_project = self.0.lock();
        // A semaphore that only the map holds has no request at work or waiting.
        by_project.retain(|_, semaphore| Arc::strong_count(semaphore) > 1);
        by_project.entry(project.to_owned()).or_insert_with(|| Arc::new(Semaphore::new(THREADS_PER_PROJECT))).clone()
    }
}
