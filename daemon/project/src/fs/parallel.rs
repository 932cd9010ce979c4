//! Work on many files at once.

use parking_lot::Mutex;
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// The pool is kept for the next load, since every new thread would get its own cache in each regular expression.
static IDLE_POOL: Mutex<Option<ThreadPool>> = Mutex::new(None);

/// Maps on threads that no other load is using, so that reads which hang in one project stall no other.
pub(super) fn map<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let idle = IDLE_POOL.lock().take();
    let Some(pool) = idle.or_else(|| ThreadPoolBuilder::new().build().ok()) else {
        return items.iter().map(work).collect();
    };
    let results = pool.install(|| items.par_iter().map(&work).collect());
    IDLE_POOL.lock().get_or_insert(pool);
    results
}
