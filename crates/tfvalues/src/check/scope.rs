//! Which modules the paths on the command line ask for.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use tfvalues_source::{EntryKind, World, normalize};
use tfvalues_terraform::is_configuration_file;

use super::BASELINE_NAME;
use crate::config::Environment;
use crate::context::Context;
use crate::error::Error;
use crate::setup::Setup;
use crate::{config, paths};

#[derive(Debug, Default)]
pub struct Scope {
    /// Modules that were named. Each is checked.
    pub(super) named: BTreeSet<PathBuf>,
    /// Modules that a search found. A reusable one is left to its callers, if it has any.
    pub(super) found: BTreeSet<PathBuf>,
    /// Modules that count only if they use one of `files`.
    pub(super) candidates: BTreeSet<PathBuf>,
    pub(super) files: Vec<PathBuf>,
    /// Modules below a named one, which only `--recursive` would reach.
    pub(super) nested: BTreeSet<PathBuf>,
    /// What kept a search from looking everywhere.
    pub(super) obstacles: Vec<String>,
    /// The identities of the paths, for which every module that may use them is checked.
    whole: Vec<PathBuf>,
}

pub fn is_module(world: &dyn World, folder: &Path) -> bool {
    let entries = world.list(folder).unwrap_or_default();
    entries.iter().any(|entry| entry.kind == EntryKind::File && is_configuration_file(&entry.name))
}

pub(super) fn is_var_file(name: &str) -> bool {
    name.ends_with(".tfvars") || name.ends_with(".tfvars.json")
}

/// One spelling for each path, so that no module is checked twice.
fn spelt(world: &dyn World, path: &Path) -> PathBuf {
    match paths::relative(world, Path::new("."), path) {
        inside if !inside.starts_with("..") => inside,
        _ => normalize(path),
    }
}

impl Scope {
    pub fn new(context: &Context, setup: &Setup, paths: &[PathBuf], recursive: bool) -> Result<Scope, Error> {
        let world = &*context.world;
        let mut scope = Scope::default();
        for path in paths {
            let kind = context.kind(path)?;
            let path = spelt(world, path);
            match kind {
                EntryKind::Directory => scope.add_folder(world, setup, path, recursive),
                // New settings or a new baseline may change any module's findings.
                EntryKind::File if path.ends_with(config::FILE_NAME) || path.ends_with(BASELINE_NAME) => {
                    scope.add_folder(world, setup, paths::parent(&path), true);
                }
                EntryKind::File => scope.files.push(path),
            }
        }
        scope.add_candidates(world, setup);
        scope.leave_out_linked(world, setup);
        // A job that checks nothing must not pass for one that found nothing.
        if scope.named.is_empty() && scope.found.is_empty() && scope.files.is_empty() {
            let paths: Vec<_> = paths.iter().map(|path| path.to_string_lossy()).collect();
            let paths = paths.join(", ");
            return Err(Error::Usage(format!(
                "there are no .tf files in or below `{paths}`, other than ignored ones"
            )));
        }
        Ok(scope)
    }

    fn add_folder(&mut self, world: &dyn World, setup: &Setup, folder: PathBuf, recursive: bool) {
        self.whole.push(paths::identity(world, &folder));
        let astray = environments_below(world, setup, &folder).filter(|it| !is_module(world, &it.root));
        self.obstacles.extend(astray.map(|Environment { name, root, .. }| {
            format!(
                "the environment `{name}` was not checked: its root, `{}`, has no .tf files",
                root.display()
            )
        }));
        let mut below = self.search(world, setup, &folder);
        if is_module(world, &folder) && !recursive {
            below.remove(&folder);
            self.nested.extend(below);
            self.named.insert(folder);
        } else if below.is_empty() && world.kind(&folder.join("Chart.yaml")).is_some() {
            self.files.push(folder.join("Chart.yaml"));
        } else {
            self.found.extend(below);
        }
    }

    /// A file may be used from anywhere, so every module in sight is asked.
    fn add_candidates(&mut self, world: &dyn World, setup: &Setup) {
        self.whole.extend(self.files.iter().map(|file| paths::identity(world, file)));
        let top = |file: &PathBuf| match file.is_absolute() || file.starts_with("..") {
            true => module_near(world, file).unwrap_or_else(|| paths::parent(file)),
            false => PathBuf::from("."),
        };
        for top in self.files.iter().map(top).collect::<BTreeSet<_>>() {
            let modules = self.search(world, setup, &top);
            self.candidates.extend(modules);
        }
        // The search passes over hidden and ignored folders, but a file in one was asked for.
        let beside = self.files.iter().filter_map(|file| module_near(world, file));
        self.candidates.extend(beside.filter(|module| !setup.config.excludes(world, module)));
    }

    fn search(&mut self, world: &dyn World, setup: &Setup, top: &Path) -> BTreeSet<PathBuf> {
        let (mut modules, errors) = tfvalues_host::folders_with(top, is_configuration_file);
        self.obstacles.extend(errors.iter().map(ToString::to_string));
        // An environment's root counts even in a folder that the search passes over.
        let roots = environments_below(world, setup, top).map(|environment| &environment.root);
        let roots = roots.filter(|root| is_module(world, root));
        modules.extend(roots.map(|root| normalize(&top.join(paths::relative(world, top, root)))));
        modules.retain(|module| !setup.config.excludes(world, module));
        modules
    }

    /// A folder whose every file is linked into other modules is their common part, and is checked there.
    fn leave_out_linked(&mut self, world: &dyn World, setup: &Setup) {
        let in_sight = self.named.iter().chain(&self.found).chain(&self.candidates);
        let mut linked = BTreeSet::new();
        for module in in_sight {
            let folder = paths::identity(world, module);
            let targets = terraform_files(world, &folder).map(|file| paths::identity(world, &file));
            linked.extend(targets.filter(|target| target.parent() != Some(&folder)));
        }
        if !linked.is_empty() {
            let stands_alone = |module: &PathBuf| {
                let folder = paths::identity(world, module);
                terraform_files(world, &folder).any(|file| !linked.contains(&file))
                    || setup.config.environments.iter().any(|it| paths::identity(world, &it.root) == folder)
            };
            self.found.retain(stands_alone);
            self.candidates.retain(stands_alone);
        }
    }

    /// Whether the file with this identity was asked for, or lies in a folder that was.
    pub(super) fn covers(&self, identity: &Path) -> bool {
        self.whole.iter().any(|path| identity.starts_with(path))
    }

    pub fn is_one_module(&self) -> bool {
        self.named.len() + self.found.len() == 1 && self.files.is_empty()
    }
}

fn environments_below<'a>(
    world: &'a dyn World,
    setup: &'a Setup,
    folder: &Path,
) -> impl Iterator<Item = &'a Environment> + use<'a> {
    let folder = paths::absolute(world, folder);
    setup.config.environments.iter().filter(move |it| paths::absolute(world, &it.root).starts_with(&folder))
}

/// The files that show a folder to be used with Terraform.
fn terraform_files(world: &dyn World, folder: &Path) -> impl Iterator<Item = PathBuf> {
    let names = world.list(folder).unwrap_or_default().into_iter().map(|entry| entry.name);
    let counts =
        |name: &String| is_configuration_file(name) || is_var_file(name) || name.starts_with(".terraform");
    names.filter(counts).map(|name| folder.join(name))
}

/// The module in the file's own folder or the one above, as with `envs/prod.tfvars`.
pub(super) fn module_near(world: &dyn World, file: &Path) -> Option<PathBuf> {
    let folder = paths::parent(file);
    let above = paths::parent(&folder);
    [folder, above].into_iter().find(|folder| is_module(world, folder))
}
