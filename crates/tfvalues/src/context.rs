//! What every command is given.

use std::path::Path;
use std::sync::Arc;

use encoding_rs::UTF_8;
use tfvalues_host::Disk;
use tfvalues_source::{EntryKind, Sources, World};
use tfvalues_terraform::{Configuration, Loader};

use crate::arguments::Arguments;
use crate::error::Error;
use crate::report::Reporter;
use crate::terminal;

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

    /// Prints why a command could not run.
    pub fn print_error(&self, error: &Error) {
        if let Error::Invalid(faults) = error {
            terminal::eprint(&self.reporter().text(faults));
        }
        terminal::print_error(&error.to_string());
    }

    pub fn load(&self, module: &Path) -> Arc<Configuration> {
        Loader::new(self.world.clone(), self.sources.clone()).load(module)
    }

    /// As [`Context::read`], where `-` is standard input.
    pub fn read_input(&self, path: &Path, limit: usize) -> Result<Vec<u8>, Error> {
        if path != "-" {
            return self.read(path, limit);
        }
        tfvalues_host::standard_input(limit)
            .map_err(|source| Error::Read { path: input_name(path).into(), source })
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

/// What messages call the path that was given to [`Context::read_input`].
pub fn input_name(path: &Path) -> &Path {
    if path == "-" { Path::new("standard input") } else { path }
}
