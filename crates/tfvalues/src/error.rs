//! Why a command could not run. Each of these ends the program with status 2.

use std::io;
use std::path::PathBuf;

use tfvalues_host::WriteError;
use tfvalues_source::Diagnostic;

use crate::check::BaselineError;
use crate::panics::Panic;
use crate::terminal::count;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The arguments parse, but do not make sense together or for these files.
    #[error("{0}")]
    Usage(String),
    /// Faults in a file that the command cannot do without. They are printed as findings are.
    #[error("nothing was done, because of {}", count(.0.len(), "error"))]
    Invalid(Vec<Diagnostic>),
    #[error(transparent)]
    Baseline(#[from] BaselineError),
    #[error(transparent)]
    Write(#[from] WriteError),
    #[error(transparent)]
    Cluster(#[from] tfvalues_analysis::ClusterError),
    #[error("cannot read {path}: {source}")]
    Read { path: PathBuf, source: io::Error },
    #[error("cannot read {0}: it is not UTF-8; save it as UTF-8")]
    NotUtf8(PathBuf),
    #[error("cannot use {path}: {source}")]
    State { path: PathBuf, source: tfvalues_terraform::StateError },
    #[error("{path} {source}")]
    Plan { path: PathBuf, source: tfvalues_plan::PlanError },
    #[error("the plan failed")]
    PlanFailed,
    #[error(transparent)]
    Terraform(#[from] tfvalues_host::TerraformError),
    #[error(transparent)]
    Why(#[from] tfvalues_plan::WhyError),
    #[error("cannot work in {path}: {source}")]
    Directory { path: PathBuf, source: io::Error },
    #[error("cannot write the output: {0}")]
    Output(io::Error),
    #[error("cannot reserve {} MiB of address space for the stack; raise `ulimit -v`", crate::STACK_SIZE >> 20)]
    NoStack,
    #[error(transparent)]
    Chart(#[from] tfvalues_helm::LoadError),
    #[error(transparent)]
    Panic(#[from] Panic),
}
