//! A loaded chart. Whatever is parsed from its files is parsed when first needed, and once.

mod error;
mod file;
mod ignore;
mod metadata;
mod read;

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use encoding_rs::UTF_8;
use tfvalues_data::yaml::{self, Dialect};
use tfvalues_data::{Map, Value};
use tfvalues_source::{EntryKind, Sources, Span, Text, World, text};

pub use self::error::{Limit, LoadError};
pub use self::file::File;
pub(crate) use self::file::TemplateFile;
pub use self::metadata::{Dependency, Metadata};
pub(crate) use self::metadata::{Import, Maintainer};
use self::read::Reader;
use crate::schema::Schema;
use crate::vocabulary::Vocabulary;

const CHART_FILE: &str = "Chart.yaml";

/// Cloning is cheap, and clones share all that has been parsed.
#[derive(Clone, Debug)]
pub struct Chart {
    pub(crate) own: Arc<Own>,
    /// What lies in `charts/`, whether or not `Chart.yaml` lists it.
    pub(crate) subcharts: Arc<[Chart]>,
    vocabulary: Arc<OnceLock<Vocabulary>>,
}

/// A chart without its subcharts.
#[derive(Debug, Default)]
pub(crate) struct Own {
    pub path: PathBuf,
    pub metadata: Metadata,
    pub values_file: Option<File>,
    pub schema_file: Option<File>,
    pub templates: Vec<TemplateFile>,
    /// What templates see as `.Files`.
    pub files: Vec<Arc<File>>,
    defaults: OnceLock<Result<Map, BrokenDefaults>>,
    schema: OnceLock<Schema>,
}

/// Why a chart's `values.yaml` cannot be read.
#[derive(Clone, Debug)]
pub(crate) struct BrokenDefaults {
    pub span: Span,
    pub message: Text,
}

impl Chart {
    /// Loads the folder or archive at `path`.
    pub fn load(world: &dyn World, sources: &Arc<Sources>, path: &Path) -> Result<Chart, LoadError> {
        if world.kind(path) != Some(EntryKind::Directory) {
            return Chart::from_archive(sources, path, &read_archive(world, path)?);
        }
        if world.kind(&path.join(CHART_FILE)).is_none() {
            return Err(LoadError::NoChartFile { path: path.to_owned() });
        }
        let mut reader = Reader::new(sources);
        let files = reader.folder(world, path)?;
        Chart::from_files(&mut reader, path, files, 0)
    }

    /// Loads a `.tgz`. Messages name its files as lying below `label`.
    pub fn from_archive(sources: &Arc<Sources>, label: &Path, bytes: &[u8]) -> Result<Chart, LoadError> {
        let mut reader = Reader::new(sources);
        let files = reader.archive(label, bytes)?;
        Chart::from_files(&mut reader, label, files, 0)
    }

    /// Reads no more of the folder or archive at `path` than its `Chart.yaml`.
    pub fn peek(world: &dyn World, path: &Path) -> Result<Metadata, LoadError> {
        let sources = Sources::new();
        let (mut reader, mut found) = (Reader::new(&sources), None);
        if world.kind(path) == Some(EntryKind::Directory) {
            found = Some(reader.file(world, path, CHART_FILE.to_owned())?);
        } else {
            reader.unpack(path, &read_archive(world, path)?, |file| {
                found = Some(file).filter(|file| file.name == CHART_FILE);
                if found.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            })?;
        }
        Metadata::parse(&found.ok_or_else(|| LoadError::NoChartFile { path: path.to_owned() })?, None)
    }

    fn from_files(
        reader: &mut Reader,
        path: &Path,
        files: Vec<File>,
        depth: usize,
    ) -> Result<Chart, LoadError> {
        if depth > Limit::DEPTH {
            return Err(LoadError::TooLarge { path: path.to_owned(), limit: Limit::Depth });
        }
        let named = |name: &str| files.iter().rfind(|file| file.name == name);
        let chart_file = named(CHART_FILE).ok_or_else(|| LoadError::NoChartFile { path: path.to_owned() })?;
        let metadata = Metadata::parse(chart_file, named("requirements.yaml"))?;
        let mut own = Own { path: path.to_owned(), metadata, ..Own::default() };
        let mut vendored = BTreeMap::<String, Vec<File>>::new();
        for mut file in files {
            match file.name.strip_prefix("charts/").filter(|name| !name.ends_with(".prov")) {
                Some(name) if name.starts_with(['_', '.']) => {}
                Some(name) => {
                    let (entry, below) = name.split_once('/').unwrap_or((name, ""));
                    let (entry, below) = (entry.to_owned(), below.to_owned());
                    file.name = below;
                    vendored.entry(entry).or_default().push(file);
                }
                None => own.add(file),
            }
        }
        let subcharts = vendored.into_iter().map(|(entry, files)| {
            let path = path.join("charts").join(&entry);
            let files = match files.first() {
                Some(archive) if entry.ends_with(".tgz") => reader.archive(&path, &archive.bytes)?,
                _ => files,
            };
            Chart::from_files(reader, &path, files, depth + 1)
        });
        Ok(Chart {
            subcharts: subcharts.collect::<Result<_, _>>()?,
            own: Arc::new(own),
            vocabulary: Arc::default(),
        })
    }

    /// The folder or archive that it came from.
    pub fn path(&self) -> &Path {
        &self.own.path
    }

    pub fn metadata(&self) -> &Metadata {
        &self.own.metadata
    }

    pub fn name(&self) -> &str {
        self.metadata().name.as_str()
    }

    pub fn version(&self) -> &str {
        self.metadata().version.as_str()
    }

    /// A library chart only lends templates to others, and cannot be installed.
    pub(crate) fn is_library(&self) -> bool {
        self.metadata().kind.as_str() == "library"
    }

    /// What `Chart.yaml` lists as dependencies.
    pub fn dependencies(&self) -> &[Dependency] {
        self.metadata().dependencies.as_deref().unwrap_or_default()
    }

    /// Those that `charts/` lacks. Like Helm, this compares only names, and does not look into subcharts.
    pub fn missing_dependencies(&self) -> Vec<Dependency> {
        let is_missing =
            |wanted: &&Dependency| self.subcharts.iter().all(|held| held.name() != wanted.name.as_str());
        self.dependencies().iter().filter(is_missing).cloned().collect()
    }

    /// This chart with `charts` in its `charts/` folder, each in place of any of the same name.
    pub fn with_dependencies(&self, charts: &[Chart]) -> Chart {
        let kept =
            self.subcharts.iter().filter(|held| charts.iter().all(|added| added.name() != held.name()));
        Chart {
            own: self.own.clone(),
            subcharts: kept.chain(charts).cloned().collect(),
            vocabulary: Arc::default(),
        }
    }

    pub(crate) fn vocabulary(&self) -> &Vocabulary {
        self.vocabulary.get_or_init(|| Vocabulary::of(self))
    }
}

impl Own {
    fn add(&mut self, file: File) {
        match file.name.as_str() {
            CHART_FILE | "Chart.lock" => {}
            "requirements.yaml" | "requirements.lock" if self.metadata.api_version.as_str() != "v1" => {}
            "values.yaml" => self.values_file = Some(file),
            "values.schema.json" => self.schema_file = Some(file),
            name if name.starts_with("templates/") => self.templates.push(TemplateFile::new(file)),
            _ => self.files.push(Arc::new(file)),
        }
    }

    pub fn defaults(&self) -> Result<&Map, &BrokenDefaults> {
        self.defaults.get_or_init(|| self.values_file.as_ref().map_or(Ok(Map::new()), read_defaults)).as_ref()
    }

    pub fn schema(&self) -> Option<&Schema> {
        self.schema_file.as_ref().map(|file| self.schema.get_or_init(|| Schema::parse(file)))
    }

    /// The files of `crds/`, which Helm installs as they are.
    pub fn crd_files(&self) -> impl Iterator<Item = &File> {
        let is_manifest = |name: &str| {
            let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
            ["yaml", "yml", "json"].iter().any(|known| extension.eq_ignore_ascii_case(known))
        };
        self.files
            .iter()
            .map(|file| &**file)
            .filter(move |file| file.name.starts_with("crds/") && is_manifest(&file.name))
    }
}

fn read_defaults(file: &File) -> Result<Map, BrokenDefaults> {
    let broken = |span, why| BrokenDefaults { span, message: text!["cannot load values.yaml: ", why] };
    if UTF_8.decode(&file.bytes).2 {
        return Err(broken(file.text().mark().span(), "it is not UTF-8; save it as UTF-8".into()));
    }
    let root = yaml::decode(file.text(), Dialect::Helm)
        .map_err(|error| broken(error.mark.span(), error.yaml_message()))?
        .root;
    match root.value {
        Value::Null => Ok(Map::new()),
        Value::Map(map) => Ok(map),
        _ => Err(broken(root.mark.span(), text!["it holds ", root.describe(), ", not a map"])),
    }
}

fn read_archive(world: &dyn World, path: &Path) -> Result<Vec<u8>, LoadError> {
    read::read(world, path, Limit::ARCHIVE_BYTES, Limit::Archive)
}

pub(crate) fn base_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}
