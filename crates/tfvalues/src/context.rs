//! What every command is given.

use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

use encoding_rs::UTF_8;
use tfvalues_host::Disk;
use tfvalues_source::{EntryKind, Sources, World};

use crate::arguments::Arguments;
use crate::error::Error;
use crate::report::Reporter;

pub struct Context {
    pub world: Arc<dyn World>,
    pub sources: Arc<Sources>,
    pub show_sensitive: bool,
}

impl Context {
    pub fn new(arguments: &Arguments) -> Result<Context, Error> {
        let directory = arguments.chdir.as_deref();
        let disk = directory.map_or(Ok(()), std::env::set_current_dir).and_then(|()| Disk::new());
        let path = directory.unwrap_or(Path::new(".")).to_owned();
        Ok(Context {
            world: Arc::new(disk.map_err(|source| Error::Directory { path, source })?),
            sources: Sources::new(),
            show_sensitive: arguments.show_sensitive,
        })
    }

    pub fn reporter(&self) -> Reporter<'_> {
        Reporter {
            sources: &self.sources,
            working_directory: self.world.working_directory(),
            base: self.world.working_directory(),
            show_sensitive: self.show_sensitive,
        }
    }

    /// The bytes of a file that an argument names.
    pub fn read(&self, path: &Path, limit: usize) -> Result<Vec<u8>, Error> {
        self.world.read(path, limit).map_err(|source| Error::Read { path: path.to_owned(), source })
    }

    pub fn read_text(&self, path: &Path, limit: usize) -> Result<String, Error> {
        decoded(path, &self.read(path, limit)?)
    }

    /// What a path that an argument names is. It must exist.
    pub fn kind(&self, path: &Path) -> Result<EntryKind, Error> {
        self.world
            .kind(path)
            .ok_or_else(|| Error::Usage(format!("there is no file or folder {}", path.display())))
    }
}

/// A file's text without its byte order mark. That may say UTF-16, which PowerShell's `>` writes.
pub fn decoded(path: &Path, bytes: &[u8]) -> Result<String, Error> {
    let (text, _, is_malformed) = UTF_8.decode(bytes);
    if is_malformed { Err(Error::NotUtf8(path.to_owned())) } else { Ok(text.into_owned()) }
}

pub fn standard_input(limit: usize) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    let read = io::stdin().take(limit as u64 + 1).read_to_end(&mut bytes);
    let within_limit = |length| if length > limit { Err(io::ErrorKind::FileTooLarge.into()) } else { Ok(()) };
    read.and_then(within_limit).map_err(|source| Error::Read { path: "standard input".into(), source })?;
    Ok(bytes)
}
