//! A limit on the threads that one project can take, so that one that hangs starves no other.

use std::collections::BTreeMap;
use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};
use parking_lot::Mutex;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

/// More than one, so that a long `optimize` doesn't hold up its own project's `status`.
const THREADS_PER_PROJECT: usize = 4;

#[derive(Default)]
pub struct Turns(Mutex<BTreeMap<Utf8PathBuf, Arc<Semaphore>>>);

impl Turns {
    /// Waiting takes no thread. The turn is over when the permit is dropped.
    pub async fn take(&self, project: &Utf8Path) -> OwnedSemaphorePermit {
        let turns = {
            let mut by_project = self.0.lock();
            by_project.retain(|_, turns| Arc::strong_count(turns) > 1);
            let new = || Arc::new(Semaphore::new(THREADS_PER_PROJECT));
            by_project.entry(project.to_owned()).or_insert_with(new).clone()
        };
        turns.acquire_owned().await.expect("the semaphore is never closed")
    }
}
