//! All that the interpreters may know of the outside.

use std::collections::BTreeMap;
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

/// What a path names, after following symbolic links.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EntryKind {
    File,
    Directory,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub name: String,
    pub kind: EntryKind,
}

/// Read-only access to files and the environment. Relative paths start at the working directory.
pub trait World: Send + Sync {
    /// A regular file's bytes. One of more than `limit` bytes is refused with `FileTooLarge`.
    fn read(&self, path: &Path, limit: usize) -> io::Result<Vec<u8>>;

    /// A directory's regular files and directories, in byte order of name.
    fn list(&self, directory: &Path) -> io::Result<Vec<Entry>>;

    fn kind(&self, path: &Path) -> Option<EntryKind>;

    /// The absolute path with links resolved, to tell whether two paths name one file.
    fn canonical(&self, path: &Path) -> io::Result<PathBuf>;

    fn working_directory(&self) -> &Path;

    fn environment(&self) -> &BTreeMap<String, String>;
}

/// Removes `.` and resolves `..` by the path's text alone, as Go's `filepath.Clean` does.
pub fn normalize(path: &Path) -> PathBuf {
    let mut clean = PathBuf::new();
    for component in path.components() {
        match (component, clean.components().next_back()) {
            (Component::CurDir, _) | (Component::ParentDir, Some(Component::RootDir)) => {}
            (Component::ParentDir, Some(Component::Normal(_))) => _ = clean.pop(),
            _ => clean.push(component),
        }
    }
    if clean.as_os_str().is_empty() { ".".into() } else { clean }
}

fn within_limit(bytes: &[u8], limit: usize) -> io::Result<Vec<u8>> {
    if bytes.len() > limit { Err(io::ErrorKind::FileTooLarge.into()) } else { Ok(bytes.to_vec()) }
}

/// A world with nothing but the files and variables put into it, whose working directory is `/project`.
#[derive(Clone, Debug, Default)]
pub struct MemoryWorld {
    files: BTreeMap<PathBuf, Vec<u8>>,
    environment: BTreeMap<String, String>,
}

impl MemoryWorld {
    pub fn new() -> MemoryWorld {
        MemoryWorld::default()
    }

    pub fn with_file(mut self, path: impl AsRef<Path>, contents: impl Into<Vec<u8>>) -> MemoryWorld {
        self.files.insert(self.absolute(path.as_ref()), contents.into());
        self
    }

    pub fn with_variable(mut self, name: &str, value: &str) -> MemoryWorld {
        self.environment.insert(name.to_owned(), value.to_owned());
        self
    }

    fn absolute(&self, path: &Path) -> PathBuf {
        normalize(&self.working_directory().join(path))
    }
}

impl World for MemoryWorld {
    fn read(&self, path: &Path, limit: usize) -> io::Result<Vec<u8>> {
        within_limit(self.files.get(&self.absolute(path)).ok_or(io::ErrorKind::NotFound)?, limit)
    }

    fn list(&self, directory: &Path) -> io::Result<Vec<Entry>> {
        let directory = self.canonical(directory)?;
        let entry = |path: &PathBuf| {
            let mut below = path.strip_prefix(&directory).ok()?.iter();
            let name = below.next()?.to_string_lossy().into_owned();
            Some(Entry { name, kind: below.next().map_or(EntryKind::File, |_| EntryKind::Directory) })
        };
        let mut entries: Vec<Entry> = self.files.keys().filter_map(entry).collect();
        entries.dedup();
        Ok(entries)
    }

    fn kind(&self, path: &Path) -> Option<EntryKind> {
        let path = self.absolute(path);
        if self.files.contains_key(&path) {
            return Some(EntryKind::File);
        }
        let holds_files = self.files.keys().any(|file| file.starts_with(&path));
        (holds_files || path == self.working_directory()).then_some(EntryKind::Directory)
    }

    fn canonical(&self, path: &Path) -> io::Result<PathBuf> {
        self.kind(path).map(|_| self.absolute(path)).ok_or(io::ErrorKind::NotFound.into())
    }

    fn working_directory(&self) -> &Path {
        Path::new("/project")
    }

    fn environment(&self) -> &BTreeMap<String, String> {
        &self.environment
    }
}

/// Another world with some existing files edited, so that a fix can be proved before it is written.
#[derive(Clone)]
pub struct Overlay {
    base: Arc<dyn World>,
    /// By canonical path, so that an edit shows through every link to its file.
    edited: BTreeMap<PathBuf, Arc<str>>,
}

impl Overlay {
    pub fn new(base: Arc<dyn World>) -> Overlay {
        Overlay { base, edited: BTreeMap::new() }
    }

    pub fn edit(&mut self, path: &Path, text: impl Into<Arc<str>>) -> io::Result<()> {
        self.edited.insert(self.base.canonical(path)?, text.into());
        Ok(())
    }

    /// Each edited file's canonical path and new text.
    pub fn edited(&self) -> impl Iterator<Item = (&Path, &str)> {
        self.edited.iter().map(|(path, text)| (path.as_path(), &**text))
    }
}

impl World for Overlay {
    fn read(&self, path: &Path, limit: usize) -> io::Result<Vec<u8>> {
        match self.edited.get(&self.base.canonical(path)?) {
            Some(text) => within_limit(text.as_bytes(), limit),
            None => self.base.read(path, limit),
        }
    }

    fn list(&self, directory: &Path) -> io::Result<Vec<Entry>> {
        self.base.list(directory)
    }

    fn kind(&self, path: &Path) -> Option<EntryKind> {
        self.base.kind(path)
    }

    fn canonical(&self, path: &Path) -> io::Result<PathBuf> {
        self.base.canonical(path)
    }

    fn working_directory(&self) -> &Path {
        self.base.working_directory()
    }

    fn environment(&self) -> &BTreeMap<String, String> {
        self.base.environment()
    }
}
