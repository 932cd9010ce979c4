//! Work per file, kept by content hash.

use std::any::{Any, TypeId};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use serde::Serialize;
use serde::de::DeserializeOwned;

/// What is known about a file from its bytes alone. Parsing never fails.
pub(crate) trait Document: Any + Send + Sync + Serialize + DeserializeOwned {
    /// The key prefix in the store. `None` for files that are cheap to read or private.
    const STORE_TAG: Option<u8> = None;
    /// Claude Code skips a larger instruction file.
    const MAX_BYTES: u64 = 4 << 20;

    fn parse(bytes: &[u8]) -> Self;
}

/// Keeps parsed documents across restarts. It may lose any of them.
pub trait Store: Send + Sync {
    fn get(&self, key: &[u8]) -> Option<Vec<u8>>;
    fn put(&self, key: &[u8], value: Vec<u8>);
}

type Save = Box<dyn FnOnce(&dyn Store) + Send>;

#[derive(Default)]
pub struct Cache {
    store: Option<Arc<dyn Store>>,
    /// Documents that some project holds, so that the user's own files are in memory once.
    live: Mutex<FxHashMap<(TypeId, u128), Weak<dyn Any + Send + Sync>>>,
    unsaved: Mutex<Vec<Save>>,
    /// Held for a whole save, so that a daemon that is stopping waits for one under way.
    saving: Mutex<()>,
    parses: AtomicUsize,
}

impl Cache {
    pub fn backed_by(store: Arc<dyn Store>) -> Self {
        Self { store: Some(store), ..Self::default() }
    }

    /// How many Markdown files were parsed rather than found.
    pub fn parses(&self) -> usize {
        self.parses.load(Ordering::Relaxed)
    }

    /// Stores what was parsed since the last call and is still in use. The passing states of a file
    /// that is being edited never reach the store.
    pub fn save(&self) {
        let Some(store) = &self.store else { return };
        let _turn = self.saving.lock();
        let unsaved = std::mem::take(&mut *self.unsaved.lock());
        unsaved.into_iter().for_each(|save| save(&**store));
    }

    pub(crate) fn document<D: Document>(&self, hash: u128, bytes: &[u8]) -> Arc<D> {
        let key = (TypeId::of::<D>(), hash);
        let held = self.live.lock().get(&key).and_then(Weak::upgrade);
        if let Some(Ok(document)) = held.map(Arc::downcast) {
            return document;
        }
        let document = self.fetch_or_parse::<D>(hash, bytes);
        let mut live = self.live.lock();
        if live.len() == live.capacity() {
            live.retain(|_, document| document.strong_count() > 0);
        }
        live.insert(key, Arc::<D>::downgrade(&document));
        document
    }

    fn fetch_or_parse<D: Document>(&self, hash: u128, bytes: &[u8]) -> Arc<D> {
        let Some(tag) = D::STORE_TAG else {
            return Arc::new(D::parse(bytes));
        };
        let key = [&[tag][..], &hash.to_be_bytes()].concat();
        let stored = self.store.as_ref().and_then(|store| store.get(&key));
        if let Some(Ok(document)) = stored.as_deref().map(postcard::from_bytes) {
            return Arc::new(document);
        }
        self.parses.fetch_add(1, Ordering::Relaxed);
        let document = Arc::new(D::parse(bytes));
        if self.store.is_some() {
            let weak = Arc::downgrade(&document);
            self.unsaved.lock().push(Box::new(move |store| {
                if let Some(Ok(value)) = weak.upgrade().map(|document| postcard::to_stdvec(&*document)) {
                    store.put(&key, value);
                }
            }));
        }
        document
    }
}
