//! Work per file, kept by a hash of its content and of the way that it is parsed.

use std::any::{Any, TypeId};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Weak};

use ctxc_common::secrets::credentials;
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use serde::Serialize;
use serde::de::DeserializeOwned;

/// How a kind of document goes into the store.
pub struct Storage<D> {
    /// The first byte of its keys.
    tag: u8,
    encode: fn(&D) -> postcard::Result<Vec<u8>>,
    decode: fn(&[u8]) -> postcard::Result<D>,
    is_private: fn(&D) -> bool,
}

impl<D: Serialize + DeserializeOwned> Storage<D> {
    /// A document that `is_private` is never stored, nor is one that holds a credential.
    pub const fn tagged(tag: u8, is_private: fn(&D) -> bool) -> Self {
        Self { tag, is_private, encode: postcard::to_stdvec, decode: |bytes| postcard::from_bytes(bytes) }
    }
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

    /// Frees what is left of documents that no project holds any more.
    pub fn forget_unused(&self) {
        let mut live = self.live.lock();
        live.retain(|_, document| document.strong_count() > 0);
        live.shrink_to_fit();
    }

    /// Stores what was parsed since the last call and is still in use. The passing states of a file
    /// that is being edited never reach the store.
    pub fn save(&self) {
        let Some(store) = &self.store else { return };
        let _turn = self.saving.lock();
        let unsaved = std::mem::take(&mut *self.unsaved.lock());
        unsaved.into_iter().for_each(|save| save(&**store));
    }

    pub(super) fn document<D: Any + Send + Sync>(
        &self,
        hash: u128,
        storage: Option<Storage<D>>,
        parse: impl FnOnce() -> D,
    ) -> Arc<D> {
        let key = (TypeId::of::<D>(), hash);
        let held = self.live.lock().get(&key).and_then(Weak::upgrade);
        if let Some(Ok(document)) = held.map(Arc::downcast) {
            return document;
        }
        let document = match storage {
            Some(storage) => self.fetch_or_parse(hash, storage, parse),
            None => Arc::new(parse()),
        };
        let mut live = self.live.lock();
        if live.len() == live.capacity() {
            live.retain(|_, document| document.strong_count() > 0);
        }
        live.insert(key, Arc::<D>::downgrade(&document));
        document
    }

    fn fetch_or_parse<D: Any + Send + Sync>(
        &self,
        hash: u128,
        storage: Storage<D>,
        parse: impl FnOnce() -> D,
    ) -> Arc<D> {
        let Storage { tag, encode, decode, is_private } = storage;
        let key = [&[tag][..], &hash.to_be_bytes()].concat();
        let stored = self.store.as_ref().and_then(|store| store.get(&key));
        if let Some(Ok(document)) = stored.as_deref().map(decode) {
            return Arc::new(document);
        }
        self.parses.fetch_add(1, Ordering::Relaxed);
        let document = Arc::new(parse());
        if self.store.is_some() && !is_private(&document) {
            let weak = Arc::downgrade(&document);
            self.unsaved.lock().push(Box::new(move |store| {
                if let Some(Ok(value)) = weak.upgrade().map(|document| encode(&document))
                    && credentials::find(&String::from_utf8_lossy(&value)).is_empty()
                {
                    store.put(&key, value);
                }
            }));
        }
        document
    }
}
