//! The real file system and environment.

use std::collections::BTreeMap;
use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use tfvalues_source::{Entry, EntryKind, World};

#[derive(Debug)]
pub struct Disk {
    working_directory: PathBuf,
    environment: BTreeMap<String, String>,
}

impl Disk {
    /// The world of this process, as it is now.
    pub fn new() -> io::Result<Disk> {
        let environment = std::env::vars_os()
            .map(|(name, value)| (name.to_string_lossy().into_owned(), value.to_string_lossy().into_owned()))
            .collect();
        Ok(Disk { working_directory: std::env::current_dir()?, environment })
    }
}

fn kind_of(metadata: &Metadata) -> Option<EntryKind> {
    if metadata.is_dir() { Some(EntryKind::Directory) } else { metadata.is_file().then_some(EntryKind::File) }
}

fn too_large(limit: usize) -> io::Error {
    const MIB: usize = 1 << 20;
    let limit =
        if limit.is_multiple_of(MIB) { format!("{} MiB", limit / MIB) } else { format!("{limit} bytes") };
    io::Error::new(ErrorKind::FileTooLarge, format!("it is larger than the limit of {limit}"))
}

fn read_at_most(stream: impl Read, expected: usize, limit: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(expected);
    stream.take((limit as u64).saturating_add(1)).read_to_end(&mut bytes)?;
    if bytes.len() > limit { Err(too_large(limit)) } else { Ok(bytes) }
}

pub fn standard_input(limit: usize) -> io::Result<Vec<u8>> {
    read_at_most(io::stdin(), 0, limit)
}

impl World for Disk {
    fn read(&self, path: &Path, limit: usize) -> io::Result<Vec<u8>> {
        // Asked before opening, because opening a named pipe waits for a writer.
        let metadata = fs::metadata(path)?;
        match kind_of(&metadata) {
            Some(EntryKind::File) => {}
            Some(EntryKind::Directory) => return Err(ErrorKind::IsADirectory.into()),
            None => return Err(io::Error::new(ErrorKind::InvalidInput, "it is not a regular file")),
        }
        if metadata.len() > limit as u64 {
            return Err(too_large(limit));
        }
        // A file may grow meanwhile, and some report no size at all.
        read_at_most(File::open(path)?, metadata.len() as usize, limit)
    }

    fn list(&self, directory: &Path) -> io::Result<Vec<Entry>> {
        let directory = if directory.as_os_str().is_empty() { Path::new(".") } else { directory };
        let mut entries = Vec::new();
        for entry in fs::read_dir(directory)? {
            let entry = entry?;
            let kind = match entry.file_type()? {
                plain if plain.is_file() => Some(EntryKind::File),
                plain if plain.is_dir() => Some(EntryKind::Directory),
                _ => self.kind(&entry.path()),
            };
            let name = entry.file_name().to_string_lossy().into_owned();
            entries.extend(kind.map(|kind| Entry { name, kind }));
        }
        entries.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(entries)
    }

    fn kind(&self, path: &Path) -> Option<EntryKind> {
        kind_of(&fs::metadata(path).ok()?)
    }

    fn canonical(&self, path: &Path) -> io::Result<PathBuf> {
        fs::canonicalize(self.working_directory.join(path))
    }

    fn working_directory(&self) -> &Path {
        &self.working_directory
    }

    fn environment(&self) -> &BTreeMap<String, String> {
        &self.environment
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_past_the_limit_is_refused() {
        let folder = tempfile::tempdir().unwrap();
        let (disk, path) = (Disk::new().unwrap(), folder.path().join("a"));
        fs::write(&path, "12345").unwrap();
        assert_eq!(disk.read(&path, 5).unwrap(), b"12345");
        assert_eq!(disk.read(&path, 4).unwrap_err().kind(), ErrorKind::FileTooLarge);
    }

    #[cfg(unix)]
    #[test]
    fn only_regular_files_and_folders_exist() {
        let folder = tempfile::tempdir().unwrap();
        let (disk, path) = (Disk::new().unwrap(), |name| folder.path().join(name));
        fs::write(path("file"), "").unwrap();
        std::os::unix::fs::symlink("file", path("link")).unwrap();
        std::os::unix::fs::symlink("gone", path("dangling")).unwrap();
        let _socket = std::os::unix::net::UnixListener::bind(path("socket")).unwrap();

        let names: Vec<String> =
            disk.list(folder.path()).unwrap().into_iter().map(|entry| entry.name).collect();
        assert_eq!(names, ["file", "link"]);
        assert_eq!(disk.read(&path("socket"), 9).unwrap_err().to_string(), "it is not a regular file");
    }
}
