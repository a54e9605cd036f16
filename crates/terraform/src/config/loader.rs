//! Follows module calls from a root's folder.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use indexmap::IndexMap;
use tfvalues_hcl::Block;
use tfvalues_source::{Diagnostic, EntryKind, FileKind, SourceFile, Sources, World, normalize};

use super::installed::{self, Record};
use super::{Absence, Configuration, Module, Place, PlaceId, files, providers};
use crate::rules::{CONFIGURATION_LIMIT, INVALID_DECLARATION, REFERENCE_CYCLE, UNREADABLE_FILE};

const MAX_MODULE_DEPTH: usize = 64;
/// In one root's whole tree.
const MAX_MODULE_CALLS: usize = 50_000;

/// How many folders up a module's caller is looked for.
const CALLER_SEARCH_DEPTH: usize = 2;

type Folders = HashMap<(PathBuf, FileKind), Arc<OnceLock<Arc<Module>>>>;

/// Reads configurations. Threads may share it, and it parses each folder once.
pub struct Loader {
    world: Arc<dyn World>,
    sources: Arc<Sources>,
    folders: Mutex<Folders>,
}

impl Loader {
    pub fn new(world: Arc<dyn World>, sources: Arc<Sources>) -> Loader {
        Loader { world, sources, folders: Mutex::default() }
    }

    /// The configuration whose root is `directory`. What cannot be read is among its diagnostics.
    pub fn load(&self, directory: &Path) -> Arc<Configuration> {
        let root = self.module(&normalize(directory), FileKind::Config);
        let mut tree = Tree::new(self, &root.directory);
        tree.configuration.is_root =
            root.is_applied || !root.providers.is_empty() && !self.is_called_from_above(&root.directory);
        tree.add(root, None, "");
        Arc::new(tree.configuration)
    }

    /// Older modules configure their own providers, and only their caller shows them to be no roots.
    fn is_called_from_above(&self, directory: &Path) -> bool {
        let real = self.real_path(directory);
        (1..=CALLER_SEARCH_DEPTH).any(|levels| {
            let above = files::resolve(&*self.world, directory, Path::new(&"../".repeat(levels)));
            let caller = self.module(&above, FileKind::Config);
            let sources =
                caller.calls.values().filter_map(|call| call.body.attribute("source")?.value.as_text());
            let mut local =
                sources.map(|source| source.as_str()).filter(|source| installed::is_local(source));
            local.any(|source| self.real_path(&above.join(source)) == real)
        })
    }

    fn module(&self, directory: &Path, kind: FileKind) -> Arc<Module> {
        let mut folders = self.folders.lock().unwrap_or_else(PoisonError::into_inner);
        let folder = folders.entry((directory.to_owned(), kind)).or_default().clone();
        drop(folders);
        folder.get_or_init(|| Arc::new(Module::read(&*self.world, &self.sources, directory, kind))).clone()
    }

    fn real_path(&self, directory: &Path) -> PathBuf {
        let absolute = |_| normalize(&self.world.working_directory().join(directory));
        self.world.canonical(directory).unwrap_or_else(absolute)
    }
}

/// A configuration that is being loaded.
struct Tree<'a> {
    loader: &'a Loader,
    configuration: Configuration,
    directory: PathBuf,
    installed: HashMap<String, Record>,
    /// The real folders from the root down to the current module.
    ancestors: Vec<PathBuf>,
    /// The folders whose diagnostics have been taken over.
    seen: HashSet<PathBuf>,
    /// A limit has been reported, so no further call is followed.
    is_full: bool,
}

impl<'a> Tree<'a> {
    fn new(loader: &'a Loader, directory: &Path) -> Tree<'a> {
        let setting = |name| loader.world.environment().get(name).filter(|value| !value.is_empty());
        let configuration = Configuration {
            world: loader.world.clone(),
            sources: loader.sources.clone(),
            places: Vec::new(),
            diagnostics: Vec::new(),
            side_files: Vec::new(),
            locks: Vec::new(),
            workspace: None,
            is_root: false,
        };
        let mut tree = Tree {
            loader,
            configuration,
            directory: directory.to_owned(),
            installed: HashMap::new(),
            ancestors: Vec::new(),
            seen: HashSet::new(),
            is_full: false,
        };
        let data = Path::new(setting("TF_DATA_DIR").map_or(".terraform", String::as_str));
        let selected = tree.side_file(&data.join("environment")).map(|file| file.text.trim().to_owned());
        tree.configuration.workspace = setting("TF_WORKSPACE").cloned().or(selected);
        if let Some(file) = tree.side_file(Path::new(providers::LOCK_FILE)) {
            tree.configuration.locks = providers::locks(&file);
        }
        if let Some(file) = tree.side_file(&data.join("modules/modules.json")) {
            tree.read_installed(&file);
        }
        tree
    }

    fn side_file(&mut self, path: &Path) -> Option<Arc<SourceFile>> {
        let (world, sources) = (&*self.loader.world, &self.loader.sources);
        let path = files::resolve(world, &self.directory, path);
        let (file, _) = files::read_text(world, sources, &path, FileKind::Installed).ok()?;
        self.configuration.side_files.push(path);
        Some(file).filter(|file| !file.text.trim().is_empty())
    }

    fn read_installed(&mut self, file: &SourceFile) {
        match installed::records(&file.text) {
            Ok(records) => self.installed = records,
            Err(error) => self.configuration.diagnostics.push(
                Diagnostic::new(&UNREADABLE_FILE, format!("cannot read `{}`: {error}", file.path.display()))
                    .at(file.span().part(0..0), "")
                    .help("delete it and run `terraform get`"),
            ),
        }
    }

    /// Adds a module and all that it calls. `key` is the names of the calls above it, each with a dot.
    fn add(&mut self, module: Arc<Module>, caller: Option<(PlaceId, Arc<str>)>, key: &str) -> PlaceId {
        let id = PlaceId(self.configuration.places.len());
        let real = self.loader.real_path(&module.directory);
        if self.seen.insert(real.clone()) {
            self.configuration.diagnostics.extend(module.diagnostics.iter().cloned());
        }
        let path = files::relative_path(self.ancestors.first().unwrap_or(&real), &real);
        let path = path.to_string_lossy().replace('\\', "/").into();
        self.configuration.places.push(Place {
            module: module.clone(),
            path,
            caller,
            callees: IndexMap::new(),
        });
        self.ancestors.push(real);
        for (name, call) in &module.calls {
            let key = format!("{key}{name}");
            let callee = self.callee(&module, call, &key);
            let callee = callee.map(|callee| self.add(callee, Some((id, name.clone())), &format!("{key}.")));
            self.configuration.places[id.0].callees.insert(name.clone(), callee);
        }
        self.ancestors.pop();
        id
    }

    fn callee(&mut self, caller: &Module, call: &Block, key: &str) -> Result<Arc<Module>, Absence> {
        let Some(source) = call.body.attribute("source") else {
            let diagnostic = Diagnostic::new(&INVALID_DECLARATION, "this module call has no `source`");
            return Err(if call.body.damaged { Absence::Refused } else { self.refuse(diagnostic, call) });
        };
        self.check_limits(call)?;
        let literal = source.value.as_text().map(|source| source.as_str());
        let (directory, kind, absence) = match literal.filter(|source| installed::is_local(source)) {
            // Such a path leads into what another call downloads.
            Some(local) if local.contains(".terraform/modules/") => {
                (self.resolve(&caller.directory, local), FileKind::Installed, Absence::NotInstalled)
            }
            Some(local) => (self.resolve(&caller.directory, local), caller.kind, Absence::NoFolder),
            None => {
                let record = self.installed.get(key).ok_or(Absence::NotInstalled)?;
                let version = call.body.attribute("version").and_then(|version| version.value.as_text());
                if record.is_outdated(literal, version.map(|version| version.as_str())) {
                    return Err(Absence::Outdated);
                }
                let kind =
                    if installed::is_local(&record.source) { caller.kind } else { FileKind::Installed };
                (self.resolve(&self.directory, &record.dir), kind, Absence::NotInstalled)
            }
        };
        if self.loader.world.kind(&directory) != Some(EntryKind::Directory) {
            return Err(absence);
        }
        if self.ancestors.contains(&self.loader.real_path(&directory)) {
            let message = format!("the module in `{}` calls itself", directory.display());
            return Err(self.refuse(Diagnostic::new(&REFERENCE_CYCLE, message), call));
        }
        Some(self.loader.module(&directory, kind)).filter(|module| !module.files.is_empty()).ok_or(absence)
    }

    fn resolve(&self, directory: &Path, path: &str) -> PathBuf {
        files::resolve(&*self.loader.world, directory, Path::new(&path.replace('\\', "/")))
    }

    fn check_limits(&mut self, call: &Block) -> Result<(), Absence> {
        if self.is_full {
            return Err(Absence::Refused);
        }
        let message = if self.ancestors.len() > MAX_MODULE_DEPTH {
            format!("modules are nested more than {MAX_MODULE_DEPTH} deep")
        } else if self.configuration.places.len() > MAX_MODULE_CALLS {
            format!("the configuration has more than {MAX_MODULE_CALLS} module calls")
        } else {
            return Ok(());
        };
        self.is_full = true;
        Err(self.refuse(Diagnostic::new(&CONFIGURATION_LIMIT, message), call))
    }

    fn refuse(&mut self, diagnostic: Diagnostic, call: &Block) -> Absence {
        let diagnostics = &mut self.configuration.diagnostics;
        if diagnostics.iter().all(|earlier| earlier.label.span != call.header()) {
            diagnostics.push(diagnostic.at(call.header(), ""));
        }
        Absence::Refused
    }
}
