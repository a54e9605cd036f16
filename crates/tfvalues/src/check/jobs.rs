//! Runs the analysis on many modules, on every core.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use tfvalues_analysis::{Report, Session, Target};
use tfvalues_source::{Diagnostic, World};

use super::Checker;
use crate::rules::INTERNAL_ERROR;
use crate::{STACK_SIZE, panics, paths};

/// Each thread reserves a large stack and holds a whole module, so more of them cost more than they gain.
const MAX_THREADS: usize = 16;

/// A module with one set of inputs.
#[derive(Clone, Default)]
pub struct Job {
    pub target: Target,
    pub environment: Option<String>,
    /// The identities of its folder and of the modules that it calls.
    pub(super) reached: Arc<BTreeSet<PathBuf>>,
}

pub struct Checked {
    pub job: Job,
    pub report: Report,
    /// The identities of the files and charts that it read.
    files: BTreeSet<PathBuf>,
}

impl Checked {
    fn new(world: &dyn World, job: Job, check: impl FnOnce(&Target) -> Report) -> Checked {
        let report = panics::contain(|| check(&job.target)).unwrap_or_else(|panic| {
            let message = format!("{} could not be checked", job.target.directory.display());
            let findings = vec![Diagnostic::new(&INTERNAL_ERROR, message).note(panic.to_string())];
            Report { findings, ..Report::default() }
        });
        let files =
            report.files.iter().chain(&report.charts).map(|path| paths::identity(world, path)).collect();
        Checked { job, report, files }
    }

    pub(super) fn has_crashed(&self) -> bool {
        self.report.findings.iter().any(|finding| finding.rule == &INTERNAL_ERROR)
    }

    /// Whether checking this covers the module with that identity.
    pub(super) fn reaches(&self, module: &Path) -> bool {
        self.job.reached.contains(module)
    }

    /// A module that crashed may have been about to read any file in its folders.
    pub(super) fn uses(&self, file: &Path) -> bool {
        file.ancestors().any(|path| self.files.contains(path))
            || self.has_crashed() && file.ancestors().any(|folder| self.reaches(folder))
    }
}

/// The results, in the order of the items.
pub(super) fn in_parallel<T: Send, R: Send>(items: Vec<T>, work: impl Fn(T) -> R + Send + Sync) -> Vec<R> {
    // Asking for the number of cores reads several files.
    let cores = || std::thread::available_parallelism().map_or(1, usize::from);
    let threads = if items.len() > 1 { cores().min(MAX_THREADS).min(items.len()) } else { 1 };
    let pool = (threads > 1)
        .then(|| rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_SIZE).build());
    match pool {
        Some(Ok(pool)) => pool.install(|| items.into_par_iter().with_max_len(1).map(work).collect()),
        _ => items.into_iter().map(work).collect(),
    }
}

impl Checker<'_> {
    pub(super) fn run(&self, session: &Session, jobs: Vec<Job>) -> Vec<Checked> {
        in_parallel(jobs, |job| Checked::new(&*self.context.world, job, |target| session.check(target)))
    }
}

#[cfg(test)]
mod tests {
    use tfvalues_source::MemoryWorld;

    use super::*;

    #[test]
    fn a_panic_in_one_module_spares_the_others() {
        let job = |name: &str| Job {
            target: Target { directory: name.into(), ..Target::default() },
            ..Job::default()
        };
        let check = |target: &Target| {
            assert_ne!(target.directory, Path::new("b"), "a bug");
            Report::default()
        };
        let checked =
            in_parallel(["a", "b", "c"].map(job).into(), |job| Checked::new(&MemoryWorld::new(), job, check));
        assert_eq!(checked.iter().map(Checked::has_crashed).collect::<Vec<_>>(), [false, true, false]);
        assert_eq!(checked[1].report.findings[0].message.as_str(), "b could not be checked");
    }
}
