//! Gathers a chart's files from a folder or an archive, within limits.

use std::io::{self, Read};
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;

use flate2::bufread::MultiGzDecoder;
use tfvalues_source::{EntryKind, Sources, Span, World, normalize};

use super::ignore::Ignore;
use super::{File, Limit, LoadError};

/// Reads one chart with all its subcharts, which share its limits.
pub(super) struct Reader<'a> {
    sources: &'a Arc<Sources>,
    bytes: usize,
    entries: usize,
}

impl<'a> Reader<'a> {
    pub fn new(sources: &'a Arc<Sources>) -> Reader<'a> {
        Reader { sources, bytes: 0, entries: 0 }
    }

    pub fn folder(&mut self, world: &dyn World, root: &Path) -> Result<Vec<File>, LoadError> {
        let ignore = self.ignore(world, root)?;
        let (mut files, mut pending) = (Vec::new(), vec![(String::new(), EntryKind::Directory)]);
        while let Some((name, kind)) = pending.pop() {
            if kind == EntryKind::File {
                files.push(self.file(world, root, name)?);
                continue;
            }
            let path = root.join(&name);
            self.count(&path, 0)?;
            if name.matches('/').count() >= Limit::DEPTH {
                return Err(LoadError::TooLarge { path, limit: Limit::Depth });
            }
            let entries = world.list(&path).map_err(|source| LoadError::Unreadable { path, source })?;
            let separator = if name.is_empty() { "" } else { "/" };
            let members =
                entries.iter().rev().map(|entry| ([&name, separator, &entry.name].concat(), entry.kind));
            pending.extend(members.filter(|(name, kind)| !ignore.ignores(name, *kind)));
        }
        Ok(files)
    }

    fn ignore(&mut self, world: &dyn World, root: &Path) -> Result<Ignore, LoadError> {
        let path = root.join(".helmignore");
        let bytes = match world.kind(&path) {
            Some(EntryKind::File) => self.file(world, root, ".helmignore".to_owned())?.bytes,
            _ => Vec::new(),
        };
        Ignore::parse(&String::from_utf8_lossy(&bytes)).map_err(|pattern| LoadError::Invalid {
            path,
            span: Span::NONE,
            message: pattern.to_string().into(),
        })
    }

    pub fn file(&mut self, world: &dyn World, root: &Path, name: String) -> Result<File, LoadError> {
        let path = normalize(&root.join(&name));
        let bytes = read(world, &path, Limit::FILE_BYTES, Limit::File)?;
        self.count(&path, bytes.len())?;
        Ok(File::new(name, path, bytes, self.sources))
    }

    pub fn archive(&mut self, path: &Path, bytes: &[u8]) -> Result<Vec<File>, LoadError> {
        let mut files = Vec::new();
        self.unpack(path, bytes, |file| {
            files.push(file);
            ControlFlow::Continue(())
        })?;
        Ok(files)
    }

    /// Gives each file of an archive to `visit`, until that has had enough.
    pub fn unpack(
        &mut self,
        path: &Path,
        bytes: &[u8],
        mut visit: impl FnMut(File) -> ControlFlow<()>,
    ) -> Result<(), LoadError> {
        let bad = |reason: String| LoadError::BadArchive { path: path.to_owned(), reason };
        if !bytes.starts_with(b"\x1f\x8b") {
            return Err(bad("it does not appear to be a gzipped archive".to_owned()));
        }
        // The limit is on the stream, so that it covers headers and long names too.
        let mut archive = tar::Archive::new(MultiGzDecoder::new(bytes).take(Limit::ARCHIVE_BYTES as u64));
        let mut read_all = || {
            for entry in archive.entries().map_err(|error| bad(error.to_string()))? {
                let entry = entry.map_err(|error| bad(error.to_string()))?;
                if self.entry(path, entry)?.is_some_and(|file| visit(file).is_break()) {
                    break;
                }
            }
            Ok(())
        };
        let outcome = read_all();
        if archive.into_inner().limit() == 0 {
            return Err(LoadError::TooLarge { path: path.to_owned(), limit: Limit::Archive });
        }
        outcome
    }

    fn entry(
        &mut self,
        archive: &Path,
        mut entry: tar::Entry<'_, impl Read>,
    ) -> Result<Option<File>, LoadError> {
        let bad = |reason: String| LoadError::BadArchive { path: archive.to_owned(), reason };
        let kind = entry.header().entry_type();
        if kind.is_dir() || kind.is_pax_global_extensions() {
            return Ok(None);
        }
        let name = name_in_chart(&String::from_utf8_lossy(&entry.path_bytes())).map_err(bad)?;
        let path = archive.join(&name);
        let Some(size) = usize::try_from(entry.size()).ok().filter(|size| *size <= Limit::FILE_BYTES) else {
            return Err(LoadError::TooLarge { path, limit: Limit::File });
        };
        self.count(archive, size)?;
        let mut bytes = vec![0; size];
        entry.read_exact(&mut bytes).map_err(|error| bad(error.to_string()))?;
        Ok(Some(File::new(name, path, bytes, self.sources)))
    }

    fn count(&mut self, path: &Path, bytes: usize) -> Result<(), LoadError> {
        self.bytes += bytes;
        self.entries += 1;
        if self.bytes > Limit::TOTAL_BYTES || self.entries > Limit::ENTRIES {
            return Err(LoadError::TooLarge { path: path.to_owned(), limit: Limit::Total });
        }
        Ok(())
    }
}

pub(super) fn read(world: &dyn World, path: &Path, bytes: usize, limit: Limit) -> Result<Vec<u8>, LoadError> {
    world.read(path, bytes).map_err(|source| match source.kind() {
        io::ErrorKind::FileTooLarge => LoadError::TooLarge { path: path.to_owned(), limit },
        _ => LoadError::Unreadable { path: path.to_owned(), source },
    })
}

/// An entry's name without the archive's one top folder.
fn name_in_chart(entry: &str) -> Result<String, String> {
    let slashed = entry.replace('\\', "/");
    let (top, below) = slashed.split_once('/').unwrap_or((&slashed, ""));
    let name = normalize(Path::new(below)).to_string_lossy().replace('\\', "/");
    let fault = match name.as_bytes() {
        [b'/', ..] => "chart illegally contains absolute paths",
        [b'.'] => "chart illegally contains content outside the base directory",
        [b'.', b'.', ..] => "chart illegally references parent directory",
        [drive, b':', b'/', ..] if drive.is_ascii_alphabetic() => "chart contains illegally named files",
        _ if top == "Chart.yaml" => "chart yaml not in base directory",
        _ => return Ok(name),
    };
    Err(format!("{fault}: {entry:?}"))
}
