//! Runs the analysis on each module that is asked for, on every core.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use tfvalues_analysis::{Report, Session, Target};
use tfvalues_source::{Diagnostic, World};
use tfvalues_terraform::is_configuration_file;
use tfvalues_vars::Argument;

use super::{Checker, scope};
use crate::config::Environment;
use crate::error::Error;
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
    reached: Arc<BTreeSet<PathBuf>>,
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

/// What is known of a module before anything is evaluated. Paths but the first are identities.
struct Outline {
    directory: PathBuf,
    identity: PathBuf,
    is_root: bool,
    /// Itself, and the modules that it calls however deep.
    reached: Arc<BTreeSet<PathBuf>>,
    sources: BTreeSet<PathBuf>,
}

impl Outline {
    /// Reusable modules that call each other do not cover each other, or none would be checked.
    fn is_covered_by(&self, modules: &[Outline]) -> bool {
        let mut callers = modules.iter().filter(|caller| caller.reached.contains(&self.identity));
        callers.any(|caller| caller.is_root || !self.reached.contains(&caller.identity))
    }

    /// Only evaluation can tell which files other than Terraform's own a module reads.
    fn may_use(&self, file: &Path) -> bool {
        self.sources.contains(file)
            || !is_configuration_file(&file.file_name().unwrap_or_default().to_string_lossy())
    }
}

/// The results, in the order of the items.
fn in_parallel<T: Send, R: Send>(items: Vec<T>, work: impl Fn(T) -> R + Send + Sync) -> Vec<R> {
    let threads =
        std::thread::available_parallelism().map_or(1, usize::from).min(MAX_THREADS).min(items.len());
    let pool = (threads > 1)
        .then(|| rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_SIZE).build());
    match pool {
        Some(Ok(pool)) => pool.install(|| items.into_par_iter().with_max_len(1).map(work).collect()),
        _ => items.into_iter().map(work).collect(),
    }
}

impl Checker<'_> {
    /// Checks what is in scope, and gives the results in order of folder.
    pub fn check(&self) -> Result<Vec<Checked>, Error> {
        let (world, scope) = (&*self.context.world, self.scope);
        let identities = |paths: &mut dyn Iterator<Item = &PathBuf>| -> Vec<PathBuf> {
            paths.map(|path| paths::identity(world, path)).collect()
        };
        let (asked, files) =
            (identities(&mut scope.named.union(&scope.found)), identities(&mut scope.files.iter()));
        let in_sight = &(&scope.named | &scope.found) | &scope.candidates;
        let modules = in_parallel(Vec::from_iter(in_sight), |directory| self.outline(directory));
        let (sure, unsure): (Vec<&Outline>, Vec<&Outline>) = modules
            .iter()
            .filter(|module| module.is_root || !module.is_covered_by(&modules))
            .partition(|module| asked.iter().any(|asked| module.reached.contains(asked)));
        let unsure = unsure.into_iter().filter(|module| files.iter().any(|file| module.may_use(file)));

        let mut checked = self.run(&self.session, self.jobs(unsure)?);
        checked.retain(|module| files.iter().any(|file| module.uses(file)));
        checked.extend(self.run(&self.session, self.jobs(sure.into_iter())?));
        checked.extend(self.run(&self.session, self.jobs_for_var_files(&checked)?));
        checked.sort_by(|a, b| a.job.target.directory.cmp(&b.job.target.directory));
        Ok(checked)
    }

    fn outline(&self, directory: PathBuf) -> Outline {
        let identity = |path: &Path| paths::identity(&*self.context.world, path);
        let mut outline = Outline {
            is_root: self.scope.named.contains(&directory)
                || self.environments_of(&directory).next().is_some(),
            identity: identity(&directory),
            reached: Arc::new([identity(&directory)].into()),
            sources: BTreeSet::new(),
            directory,
        };
        // A module that cannot even be loaded is kept, so that checking it reports the bug.
        let Ok(configuration) = panics::contain(|| self.session.configuration(&outline.directory)) else {
            return Outline { is_root: true, ..outline };
        };
        outline.is_root |= configuration.is_root();
        Arc::make_mut(&mut outline.reached)
            .extend(configuration.called_directories().into_iter().map(identity));
        if !self.scope.files.is_empty() {
            outline.sources = configuration.files().into_iter().map(identity).collect();
        }
        outline
    }

    fn environments_of(&self, module: &Path) -> impl Iterator<Item = &Environment> {
        let world = &*self.context.world;
        let module = paths::absolute(world, module);
        self.setup.config.environments.iter().filter(move |it| paths::absolute(world, &it.root) == module)
    }

    /// A job for each environment of each module, or for the module as it stands if it has none.
    fn jobs<'m>(&self, modules: impl Iterator<Item = &'m Outline>) -> Result<Vec<Job>, Error> {
        let mut jobs = Vec::new();
        for Outline { directory: module, reached, .. } in modules {
            let mut environments: Vec<Option<&Environment>> =
                self.environments_of(module).map(Some).collect();
            if environments.is_empty() && self.setup.chosen_environment().is_none() {
                environments.push(None);
            }
            for environment in environments {
                let target = self.setup.target(self.context, module, environment)?;
                jobs.push(Job {
                    target,
                    environment: environment.map(|it| it.name.clone()),
                    reached: reached.clone(),
                });
            }
        }
        Ok(jobs)
    }

    /// A given tfvars file that nothing loads is meant as a `-var-file` of the module beside it.
    fn jobs_for_var_files(&self, checked: &[Checked]) -> Result<Vec<Job>, Error> {
        let world = &*self.context.world;
        let is_var_file =
            |file: &Path| [".tfvars", ".tfvars.json"].iter().any(|end| file.to_string_lossy().ends_with(end));
        let is_used = |file: &Path| checked.iter().any(|module| module.uses(&paths::identity(world, file)));
        let mut jobs = Vec::new();
        for file in self.scope.files.iter().filter(|file| is_var_file(file) && !is_used(file)) {
            let module =
                scope::module_near(world, file).filter(|module| !self.setup.config.excludes(world, module));
            let Some(module) = module else { continue };
            let mut target = self.setup.target(self.context, &module, None)?;
            target.inputs.arguments.insert(0, Argument::VarFile(file.clone()));
            jobs.push(Job {
                target,
                environment: Some(paths::portable(file)),
                reached: self.outline(module).reached,
            });
        }
        Ok(jobs)
    }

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
