//! Work that is done once for each key, however many threads ask.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex, OnceLock};

use crate::locked;

pub(super) struct Memo<K, V>(Mutex<HashMap<K, Arc<OnceLock<V>>>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Memo<K, V> {
        Memo(Mutex::default())
    }
}

impl<K: Clone + Eq + Hash, V: Clone> Memo<K, V> {
    /// Only those who ask for the same key wait while `compute` runs.
    pub fn get(&self, key: &K, compute: impl FnOnce() -> V) -> V {
        let slot = locked(&self.0).entry(key.clone()).or_default().clone();
        slot.get_or_init(compute).clone()
    }
}
