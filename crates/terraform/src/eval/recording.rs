//! Notes which files the functions read.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use tfvalues_source::{Entry, EntryKind, World, normalize};

pub(super) struct RecordingWorld {
    inner: Arc<dyn World>,
    read: Mutex<BTreeSet<PathBuf>>,
}

impl RecordingWorld {
    pub fn new(inner: Arc<dyn World>) -> RecordingWorld {
        RecordingWorld { inner, read: Mutex::default() }
    }

    pub fn read_paths(&self) -> BTreeSet<PathBuf> {
        self.read.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Takes over what another has noted.
    pub fn absorb(&self, other: &RecordingWorld) {
        self.read.lock().unwrap_or_else(PoisonError::into_inner).extend(other.read_paths());
    }
}

impl World for RecordingWorld {
    fn read(&self, path: &Path, limit: usize) -> io::Result<Vec<u8>> {
        self.read.lock().unwrap_or_else(PoisonError::into_inner).insert(normalize(path));
        self.inner.read(path, limit)
    }

    fn list(&self, directory: &Path) -> io::Result<Vec<Entry>> {
        self.inner.list(directory)
    }

    fn kind(&self, path: &Path) -> Option<EntryKind> {
        self.inner.kind(path)
    }

    fn canonical(&self, path: &Path) -> io::Result<PathBuf> {
        self.inner.canonical(path)
    }

    fn working_directory(&self) -> &Path {
        self.inner.working_directory()
    }

    fn environment(&self) -> &BTreeMap<String, String> {
        self.inner.environment()
    }
}
