//! A root module and the modules that it calls, as written. Nothing here evaluates a reference.

mod dependencies;
mod era;
mod files;
mod hiding;
mod installed;
mod json_schema;
mod loader;
mod module;
mod overrides;
mod providers;
mod variable;
mod version;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;
use tfvalues_source::{Diagnostic, FileId, FileKind, SourceFile, Sources, World};

pub use dependencies::{Dependency, Link, Symbol, SymbolKind};
pub use files::is_configuration_file;
pub(crate) use hiding::hide_literals;
pub use installed::Absence;
pub use loader::Loader;
pub(crate) use module::{CALL_META_ARGUMENTS, Module, RESOURCE_META_ARGUMENTS};
pub(crate) use overrides::generated_kind;
pub use providers::Majors;
pub use variable::Variable;
pub(crate) use variable::{declared_type, flag, type_mismatch};

/// A module's place in the tree of calls. Two calls of one folder are two places.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct PlaceId(usize);

#[derive(Debug)]
pub(crate) struct Place {
    pub module: Arc<Module>,
    /// What `path.module` gives: the way from the root's folder.
    pub path: Arc<str>,
    /// The calling module, and the call's name there.
    pub caller: Option<(PlaceId, Arc<str>)>,
    pub callees: IndexMap<Arc<str>, Result<PlaceId, Absence>>,
}

/// A root's whole tree of modules. Get one from a [`Loader`].
pub struct Configuration {
    pub(crate) world: Arc<dyn World>,
    pub(crate) sources: Arc<Sources>,
    /// The root comes first, and every module before those that it calls.
    places: Vec<Place>,
    diagnostics: Vec<Diagnostic>,
    /// The lock file, the list of installed modules and the like, where they exist.
    side_files: Vec<PathBuf>,
    locks: Vec<providers::Lock>,
    workspace: Option<String>,
    is_root: bool,
}

impl PlaceId {
    pub const ROOT: PlaceId = PlaceId(0);
}

impl Configuration {
    pub(crate) fn place(&self, id: PlaceId) -> &Place {
        &self.places[id.0]
    }

    pub(crate) fn root(&self) -> &Module {
        &self.place(PlaceId::ROOT).module
    }

    /// The root's folder, from the working directory.
    pub fn directory(&self) -> &Path {
        &self.root().directory
    }

    /// Whether the root's folder has no Terraform files at all.
    pub fn is_empty(&self) -> bool {
        self.root().files.is_empty()
    }

    /// Whether a file of the root could not be read in full, so that an absence proves nothing.
    pub fn is_damaged(&self) -> bool {
        self.root().damaged
    }

    /// Whether the folder is applied as it stands. Any other is a reusable module, awaiting a caller.
    pub fn is_root(&self) -> bool {
        self.is_root
    }

    /// Whether it is a root even if another module calls it. A `provider` block alone does not show that.
    pub fn is_surely_root(&self) -> bool {
        self.root().is_applied
    }

    /// What was wrong with the files themselves.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// The root's input variables, in the order written.
    pub fn variables(&self) -> impl Iterator<Item = &Variable> {
        self.root().variables.values()
    }

    pub fn variable(&self, name: &str) -> Option<&Variable> {
        self.root().variables.get(name)
    }

    /// The workspace that `TF_WORKSPACE` or `terraform workspace select` chose.
    pub fn workspace(&self) -> Option<&str> {
        self.workspace.as_deref()
    }

    /// The folders of the user's own modules that the root calls, directly or not.
    pub fn called_directories(&self) -> BTreeSet<&Path> {
        let called = self.places.iter().skip(1).filter(|place| place.module.kind == FileKind::Config);
        called.map(|place| place.module.directory.as_path()).collect()
    }

    /// Every file that loading read.
    pub fn files(&self) -> BTreeSet<&Path> {
        let files = self.places.iter().flat_map(|place| &place.module.files);
        files.map(|file| &file.path).chain(&self.side_files).map(PathBuf::as_path).collect()
    }

    /// The files of the module that a file belongs to. A template belongs to none.
    pub fn files_beside(&self, file: FileId) -> &[Arc<SourceFile>] {
        let mut modules = self.places.iter().map(|place| &place.module.files[..]);
        modules.find(|files| files.iter().any(|held| held.id == file)).unwrap_or_default()
    }

    /// The places that pass `test`, with all that lie on the way to them.
    pub(crate) fn places_leading_to(&self, test: impl Fn(&Place) -> bool) -> BTreeSet<PlaceId> {
        let mut found = BTreeSet::new();
        for (index, place) in self.places.iter().enumerate().rev() {
            if found.contains(&PlaceId(index)) || test(place) {
                found.insert(PlaceId(index));
                found.extend(place.caller.as_ref().map(|(caller, _)| *caller));
            }
        }
        found
    }
}
