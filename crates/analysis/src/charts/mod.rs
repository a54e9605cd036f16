//! Finds a release's chart as the provider does, and loads each chart once.

mod access;
mod dependencies;
mod faults;
mod mirror;
mod remote;
mod version;

use std::cell::Cell;
use std::collections::HashMap;
use std::io;
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use tfvalues_helm::download::{Downloader, Request};
use tfvalues_helm::{Chart, LoadError};
use tfvalues_source::{EntryKind, Sources, Text, World, normalize};

pub(crate) use self::access::Clearance;
pub(crate) use self::faults::{RULES, findings};
use self::mirror::Mirror;
use crate::gaps::{MEND_ERRORS, SUPPLY_INPUT};
use crate::provider::Arguments;
use crate::report::Gap;

#[derive(Clone, Default)]
pub struct ChartOptions {
    /// Charts to use for the chart, release or address of that name, whatever the source says.
    pub use_charts: Vec<(String, PathBuf)>,
    /// Folders that hold charts, which are matched by name and version.
    pub mirrors: Vec<PathBuf>,
    pub downloader: Option<Arc<dyn Downloader>>,
    /// The downloader may answer only from its cache.
    pub offline: bool,
}

type Loaded = Result<Chart, Arc<LoadError>>;

pub(crate) struct Charts {
    world: Arc<dyn World>,
    sources: Arc<Sources>,
    options: ChartOptions,
    mirror: OnceLock<io::Result<Mirror>>,
    loaded: Mutex<HashMap<PathBuf, Arc<OnceLock<Loaded>>>>,
}

/// A release's chart, with all its dependencies.
pub(crate) struct Found {
    pub chart: Chart,
    pub provenance: Provenance,
    /// The dependencies that a local or chosen chart lacks, and that we found elsewhere.
    pub supplied: Vec<String>,
}

impl Found {
    fn new(chart: Chart, provenance: Provenance) -> Found {
        Found { chart, provenance, supplied: Vec::new() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Provenance {
    /// The folder or archive that the release names.
    Local,
    /// The remote chart that the release names, at the version that it would get.
    Remote,
    /// The one that `--use-chart` names.
    Chosen,
    /// It has the right name, but the release may get another version.
    Approximate,
}

/// Why a release has no chart.
pub(crate) enum Missing {
    Unavailable(Gap),
    Unloadable(Arc<LoadError>),
    NoSuchPath(PathBuf),
    /// Its repository lacks it, and has these versions near the wanted one.
    NotPublished(Gap, Vec<String>),
    /// The chart and where it is from, the dependencies that could not be had, and why the first could not.
    Dependencies(Chart, Provenance, Vec<String>, Gap),
}

/// The release that a chart is looked for on behalf of.
struct Search<'a> {
    address: &'a str,
    arguments: &'a Arguments,
    /// It may be worked out only when a chart turns out to be remote.
    clearance: &'a dyn Deref<Target = Clearance>,
    /// How many dependencies have been looked for.
    dependencies: Cell<usize>,
}

/// A known string argument, empty if it is not given.
fn required_known(arguments: &Arguments, name: &str) -> Result<Text, Missing> {
    let text = arguments.text(name).unwrap_or_default();
    text.unknown().map_or(Ok(text), |unknown| {
        Err(Missing::Unavailable(Gap::unknown(&format!("its `{name}`"), &unknown)))
    })
}

fn is_address(text: &str) -> bool {
    text.contains("://")
}

fn has_repository_address(arguments: &Arguments) -> bool {
    arguments.text("repository").is_some_and(|repository| is_address(repository.as_str()))
}

fn last_part(chart: &str) -> &str {
    chart.trim_end_matches('/').rsplit('/').next().unwrap_or(chart)
}

impl Charts {
    pub fn new(world: Arc<dyn World>, sources: Arc<Sources>, options: ChartOptions) -> Charts {
        Charts { world, sources, options, mirror: OnceLock::new(), loaded: Mutex::default() }
    }

    fn load(&self, path: &Path) -> Result<Chart, Missing> {
        let key = self.world.canonical(path).map_err(|_| Missing::NoSuchPath(path.to_owned()))?;
        let slot = self.loaded.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_default().clone();
        let loaded = slot.get_or_init(|| Chart::load(&*self.world, &self.sources, path).map_err(Arc::new));
        loaded.clone().map_err(Missing::Unloadable)
    }

    /// The chart of the release at `address`, when Terraform runs in `directory`.
    pub fn find(
        &self,
        directory: &Path,
        address: &str,
        arguments: &Arguments,
        clearance: &dyn Deref<Target = Clearance>,
    ) -> Result<Found, Missing> {
        let search = Search { address, arguments, clearance, dependencies: Cell::new(0) };
        let found = match self.chosen(address, arguments) {
            Some(path) => Found::new(self.load(path)?, Provenance::Chosen),
            None => self.named(directory, &search)?,
        };
        self.with_dependencies(found, &search)
    }

    fn chosen(&self, address: &str, arguments: &Arguments) -> Option<&Path> {
        let [name, chart] = ["name", "chart"].map(|name| arguments.text(name).unwrap_or_default());
        let names = [Some(address), name.known(), chart.known().map(last_part)];
        let given = |name: &str| self.options.use_charts.iter().rfind(|(given, _)| given == name);
        names.into_iter().flatten().find_map(given).map(|(_, path)| path.as_path())
    }

    fn named(&self, directory: &Path, search: &Search) -> Result<Found, Missing> {
        let arguments = search.arguments;
        let (chart, repository) =
            (required_known(arguments, "chart")?, required_known(arguments, "repository")?);
        let (chart, repository) = (chart.as_str(), repository.as_str());
        if chart.is_empty() {
            return Err(Missing::Unavailable(Gap::new("it names no chart", SUPPLY_INPUT)));
        }
        let joins = !repository.is_empty() && !is_address(repository) && !chart.contains('/');
        let written = if joins { format!("{repository}/{chart}") } else { chart.to_owned() };
        if !repository.starts_with("oci://") && !is_address(chart) {
            let path = normalize(&directory.join(&written));
            let is_surely_path = written.starts_with(['.', '/'])
                || written.ends_with(".tgz")
                || (repository.is_empty() && !chart.contains('/'));
            let is_chart = || {
                self.world.kind(&path) == Some(EntryKind::File)
                    || self.world.kind(&path.join("Chart.yaml")).is_some()
            };
            if is_surely_path || (self.world.kind(&path).is_some() && (!is_address(repository) || is_chart()))
            {
                return Ok(Found::new(self.load(&path)?, Provenance::Local));
            }
        }
        let request = Request {
            repository: repository.to_owned(),
            chart: chart.to_owned(),
            version: required_known(arguments, "version")?.as_str().trim().to_owned(),
            devel: arguments.is_on("devel"),
            access: search.clearance.of_release(search.address, arguments),
        };
        self.remote(request, search)
    }
}

impl Missing {
    pub fn gap(&self) -> Gap {
        match self {
            Missing::Unavailable(gap) | Missing::NotPublished(gap, _) => gap.clone(),
            Missing::Unloadable(error) => Gap::new(error.to_string(), MEND_ERRORS),
            Missing::NoSuchPath(path) => Gap::new(
                format!("there is no chart at {}", path.display()),
                "put the chart there, or pass --use-chart",
            ),
            Missing::Dependencies(chart, _, names, first) => Gap::new(
                format!(
                    "the chart {} lacks its dependencies {} ({})",
                    chart.name(),
                    names.join(", "),
                    first.reason
                ),
                "run `helm dependency build`, go online, or pass --chart-mirror",
            ),
        }
    }
}
