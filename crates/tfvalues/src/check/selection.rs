//! Decides which of the modules in sight are checked, and with which inputs.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tfvalues_terraform::is_configuration_file;

use super::jobs::in_parallel;
use super::{Checked, Checker, Job, scope};
use crate::config::Environment;
use crate::error::Error;
use crate::{panics, paths, setup};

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

impl Checker<'_> {
    /// Checks what is in scope, and gives the results in order of folder.
    pub fn check(&self) -> Result<Vec<Checked>, Error> {
        let (world, scope) = (&*self.context.world, self.scope);
        let identity = |path: &PathBuf| paths::identity(world, path);
        let asked: Vec<PathBuf> = scope.named.union(&scope.found).map(identity).collect();
        let files: Vec<PathBuf> = scope.files.iter().map(identity).collect();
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
        if let Some(Environment { name, root, .. }) = self.setup.chosen_environment()
            && checked.is_empty()
            && files.is_empty()
        {
            let root = root.display();
            return Err(Error::Usage(format!(
                "the environment `{name}` is for `{root}`, which is none of these modules"
            )));
        }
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
        outline.is_root |= configuration.is_surely_root();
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
        let is_var_file = |file: &Path| scope::is_var_file(&file.to_string_lossy());
        let is_used = |file: &Path| checked.iter().any(|module| module.uses(&paths::identity(world, file)));
        let mut jobs = Vec::new();
        for file in self.scope.files.iter().filter(|file| is_var_file(file) && !is_used(file)) {
            let module =
                scope::module_near(world, file).filter(|module| !self.setup.config.excludes(world, module));
            let Some(module) = module else { continue };
            let mut target = self.setup.target(self.context, &module, None)?;
            target.inputs.arguments.insert(0, setup::var_file(world, &module, file));
            jobs.push(Job {
                target,
                environment: Some(paths::portable(file)),
                reached: self.outline(module).reached,
            });
        }
        Ok(jobs)
    }
}
