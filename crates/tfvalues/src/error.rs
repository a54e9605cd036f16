//! Why a command could not run. Each of these ends the program with status 2.

use std::io;
use std::path::PathBuf;

use crate::panics::Panic;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The arguments parse, but do not make sense together or for these files.
    #[error("{0}")]
    Usage(String),
    #[error("cannot read {path}: {source}")]
    Read { path: PathBuf, source: io::Error },
    #[error("cannot work in {path}: {source}")]
    Directory { path: PathBuf, source: io::Error },
    #[error("cannot write the output: {0}")]
    Output(io::Error),
    #[error("cannot start a thread: {0}")]
    Thread(io::Error),
    #[error(transparent)]
    Chart(#[from] tfvalues_helm::LoadError),
    #[error(transparent)]
    Panic(#[from] Panic),
}
