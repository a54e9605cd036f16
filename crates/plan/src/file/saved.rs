//! The parts of a saved plan that `show -json` leaves out.
//!
//! The archive's layout is internal to Terraform, so whatever is not where we expect it is done without.

use std::collections::{BTreeMap, HashMap};
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;
use tfvalues_data::Node;
use tfvalues_source::{Entry, EntryKind, World, normalize};

use super::{PlanError, Raw, tree};

const MAX_UNPACKED_MIB: u64 = 1024;
const CONFIGURATION_ENDINGS: &[&str] = &[".tf", ".tf.json", ".tofu", ".tofu.json"];

/// Each module's configuration files by name, by the module's directory.
type Snapshot = BTreeMap<PathBuf, BTreeMap<String, Vec<u8>>>;

pub struct SavedPlan {
    snapshot: Arc<Snapshot>,
    /// The result of each data source's last read, by address.
    last_reads: HashMap<String, StateInstance>,
    by_opentofu: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct ModuleRecord {
    key: String,
    dir: PathBuf,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct State {
    resources: Vec<StateResource>,
}

#[derive(Deserialize)]
struct StateResource {
    module: Option<String>,
    mode: String,
    #[serde(rename = "type")]
    type_name: String,
    name: String,
    instances: Vec<StateInstance>,
}

#[derive(Deserialize)]
struct StateInstance {
    index_key: Option<serde_json::Value>,
    attributes: Raw,
    #[serde(default)]
    sensitive_attributes: Vec<Vec<serde_json::Value>>,
}

impl SavedPlan {
    /// Whether the bytes start as a zip archive does.
    pub fn is_one(bytes: &[u8]) -> bool {
        bytes.starts_with(b"PK\x03\x04")
    }

    pub fn read(bytes: &[u8]) -> Result<SavedPlan, PlanError> {
        let mut files = unpack(bytes)?;
        let plan = files.remove("tfplan").ok_or(PlanError::OtherArchive)?;
        let state: State = parse(&files, "tfstate-prev");
        let snapshot =
            parse::<Vec<ModuleRecord>>(&files, "tfconfig/modules.json").into_iter().map(|module| {
                let folder = format!("tfconfig/m-{}/", module.key);
                let own = |(name, bytes): (&String, &Vec<u8>)| {
                    Some((name.strip_prefix(&folder)?.to_owned(), bytes.clone()))
                };
                (normalize(&module.dir), files.range(folder.clone()..).map_while(own).collect())
            });
        Ok(SavedPlan {
            snapshot: Arc::new(snapshot.collect()),
            last_reads: state
                .resources
                .into_iter()
                .filter(|it| it.mode == "data")
                .flat_map(by_address)
                .collect(),
            by_opentofu: memchr::memmem::find(&plan, b"registry.opentofu.org/").is_some(),
        })
    }

    /// Whether OpenTofu wrote it, as far as its providers' addresses tell.
    pub fn is_by_opentofu(&self) -> bool {
        self.by_opentofu
    }

    /// What a data source gave when it was last read, without its sensitive attributes.
    pub(crate) fn last_read(&self, address: &str) -> Option<Node> {
        let instance = self.last_reads.get(address)?;
        let mut attributes = tree::decode(instance.attributes.as_deref());
        for name in instance.sensitive_attributes.iter().filter_map(|path| path.first()?["value"].as_str()) {
            attributes.as_map_mut()?.entries.shift_remove(name);
        }
        Some(attributes)
    }

    /// `base`, but with every module's configuration files as they were planned.
    pub(crate) fn as_planned(&self, base: Arc<dyn World>) -> Arc<dyn World> {
        Arc::new(AsPlanned { base, snapshot: self.snapshot.clone() })
    }

    /// The planned files that `world` no longer has as they were.
    pub(crate) fn edited_files(&self, world: &dyn World) -> Vec<PathBuf> {
        let files = self.snapshot.iter().flat_map(|(dir, files)| files.iter().map(move |file| (dir, file)));
        let differs = |path: &Path, bytes: &Vec<u8>| match world.read(path, bytes.len()) {
            Ok(now) => now != *bytes,
            Err(error) => error.kind() == io::ErrorKind::FileTooLarge,
        };
        files
            .map(|(dir, (name, bytes))| (normalize(&dir.join(name)), bytes))
            .filter_map(|(path, bytes)| differs(&path, bytes).then_some(path))
            .collect()
    }
}

fn unpack(bytes: &[u8]) -> Result<BTreeMap<String, Vec<u8>>, PlanError> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(|_| PlanError::DamagedArchive)?;
    let (mut files, mut room) = (BTreeMap::new(), MAX_UNPACKED_MIB << 20);
    for position in 0..archive.len() {
        let file = archive.by_index(position).map_err(|_| PlanError::DamagedArchive)?;
        let (name, size) = (String::from_utf8_lossy(file.name_raw()).into_owned(), file.size());
        room = room.checked_sub(size).ok_or(PlanError::ArchiveTooLarge(MAX_UNPACKED_MIB))?;
        let mut contents = Vec::new();
        file.take(size).read_to_end(&mut contents).map_err(|_| PlanError::DamagedArchive)?;
        files.insert(name, contents);
    }
    Ok(files)
}

fn parse<'a, T: Default + Deserialize<'a>>(files: &'a BTreeMap<String, Vec<u8>>, name: &str) -> T {
    files.get(name).and_then(|bytes| serde_json::from_slice(bytes).ok()).unwrap_or_default()
}

fn by_address(resource: StateResource) -> impl Iterator<Item = (String, StateInstance)> {
    let module = resource.module.map(|module| module + ".").unwrap_or_default();
    let block = format!("{module}data.{}.{}", resource.type_name, resource.name);
    resource.instances.into_iter().map(move |instance| {
        let key = instance.index_key.as_ref().map(|key| format!("[{key}]")).unwrap_or_default();
        (format!("{block}{key}"), instance)
    })
}

struct AsPlanned {
    base: Arc<dyn World>,
    snapshot: Arc<Snapshot>,
}

impl AsPlanned {
    fn module(&self, directory: &Path) -> Option<&BTreeMap<String, Vec<u8>>> {
        self.snapshot.get(&normalize(directory.strip_prefix(self.working_directory()).unwrap_or(directory)))
    }

    fn file(&self, path: &Path) -> Option<&Vec<u8>> {
        self.module(path.parent()?)?.get(path.file_name()?.to_str()?)
    }
}

impl World for AsPlanned {
    fn read(&self, path: &Path, limit: usize) -> io::Result<Vec<u8>> {
        match self.file(path) {
            Some(bytes) if bytes.len() > limit => Err(io::ErrorKind::FileTooLarge.into()),
            Some(bytes) => Ok(bytes.clone()),
            None => self.base.read(path, limit),
        }
    }

    fn list(&self, directory: &Path) -> io::Result<Vec<Entry>> {
        let Some(planned) = self.module(directory) else { return self.base.list(directory) };
        let mut entries = self.base.list(directory).unwrap_or_default();
        entries.retain(|entry| !CONFIGURATION_ENDINGS.iter().any(|ending| entry.name.ends_with(ending)));
        entries.extend(planned.keys().map(|name| Entry { name: name.clone(), kind: EntryKind::File }));
        entries.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(entries)
    }

    fn kind(&self, path: &Path) -> Option<EntryKind> {
        let planned =
            self.file(path).map(|_| EntryKind::File).or(self.module(path).map(|_| EntryKind::Directory));
        planned.or_else(|| self.base.kind(path))
    }

    fn canonical(&self, path: &Path) -> io::Result<PathBuf> {
        let as_written =
            |error| self.kind(path).map(|_| normalize(&self.working_directory().join(path))).ok_or(error);
        self.base.canonical(path).or_else(as_written)
    }

    fn working_directory(&self) -> &Path {
        self.base.working_directory()
    }

    fn environment(&self) -> &BTreeMap<String, String> {
        self.base.environment()
    }
}
