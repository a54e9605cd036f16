//! The cluster that releases are checked for.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use tfvalues_helm::semver::{Constraint, Version};
use tfvalues_helm::{Capabilities, Chart};
use tfvalues_kube::{Crds, Target, TargetError};
use tfvalues_source::{EntryKind, FileKind, Sources, Text, World};

use crate::nested_files;
use crate::provider::{Arguments, string_of};

const MAX_CRD_FILE_BYTES: usize = 64 << 20;
/// What `helm_template` lets templates see without a `kube_version`.
const TEMPLATE_KUBE_VERSION: &str = "1.20.0";

#[derive(Clone, Debug, Default)]
pub struct ClusterOptions {
    pub kube_version: Option<String>,
    /// Those that it serves besides the built-in ones.
    pub api_versions: Vec<String>,
    /// Files and folders of CustomResourceDefinitions.
    pub crds: Vec<PathBuf>,
}

#[derive(Debug, thiserror::Error)]
pub enum ClusterError {
    #[error(transparent)]
    Version(#[from] TargetError),
    #[error("cannot read the CRDs at {}: {source}", path.display())]
    Crds { path: PathBuf, source: io::Error },
}

#[derive(Debug)]
pub struct Cluster {
    pub(crate) target: Target,
    pub(crate) crds: Crds,
    pub(crate) newest: Server,
    /// The other versions that it may have, newest first.
    older: Vec<Server>,
}

/// One version that the cluster may have.
#[derive(Debug)]
pub(crate) struct Server {
    version: Version,
    extra_apis: Vec<String>,
    capabilities: OnceLock<Arc<Capabilities>>,
}

impl Default for Cluster {
    fn default() -> Cluster {
        Cluster::of(Target::Any, None, &[])
    }
}

impl Cluster {
    pub fn new(
        world: &dyn World,
        sources: &Sources,
        options: &ClusterOptions,
    ) -> Result<Cluster, ClusterError> {
        let written = options.kube_version.as_deref();
        let target = written.map_or(Ok(Target::Any), str::parse)?;
        let mut cluster =
            Cluster::of(target, written.and_then(|version| version.parse().ok()), &options.api_versions);
        let unreadable = |path: &Path, source| ClusterError::Crds { path: path.to_owned(), source };
        for path in &options.crds {
            for file in crd_files(world, path).map_err(|error| unreadable(path, error))? {
                let bytes =
                    world.read(&file, MAX_CRD_FILE_BYTES).map_err(|error| unreadable(&file, error))?;
                let file = sources.add(file, FileKind::Chart, String::from_utf8_lossy(&bytes));
                cluster.crds.add_yaml(&Text::of_file(&file));
            }
        }
        Ok(cluster)
    }

    fn of(target: Target, exact: Option<Version>, extra_apis: &[String]) -> Cluster {
        let of_minor = |minor: u32| Version { major: 1, minor: minor.into(), ..Version::default() };
        let server =
            |version| Server { version, extra_apis: extra_apis.to_vec(), capabilities: OnceLock::new() };
        let older = (Target::OLDEST..Target::NEWEST).rev().filter(|_| target == Target::Any);
        Cluster {
            target,
            crds: Crds::new(),
            newest: server(exact.unwrap_or_else(|| of_minor(target.minor()))),
            older: older.map(of_minor).map(server).collect(),
        }
    }

    pub(crate) fn is_pinned(&self) -> bool {
        self.target != Target::Any
    }

    /// The versions that the chart accepts, newest first.
    pub(crate) fn servers_for(&self, chart: &Chart) -> impl Iterator<Item = &Server> {
        let required: Option<Constraint> = chart.metadata().kube_version.as_str().parse().ok();
        let is_accepted =
            move |server: &&Server| required.as_ref().is_none_or(|range| range.matches(&server.version));
        std::iter::once(&self.newest).chain(&self.older).filter(is_accepted)
    }
}

impl Server {
    /// What templates see. `helm_template` asks no cluster, and takes that from its own arguments.
    pub fn capabilities_for(&self, arguments: &Arguments) -> Arc<Capabilities> {
        let of_template = || {
            let version = arguments.text("kube_version").unwrap_or_else(|| TEMPLATE_KUBE_VERSION.into());
            let apis = arguments.get("api_versions").map_or(Some(&[][..]), |apis| apis.as_list())?;
            let apis: Option<Vec<String>> =
                apis.iter().map(|api| Some(string_of(api)?.known()?.to_owned())).collect();
            Some(Arc::new(Capabilities::without_cluster(version.known()?, &apis?).ok()?))
        };
        let of_cluster = || {
            let mut apis = tfvalues_kube::api_versions(Target::Minor(self.version.minor as u32));
            apis.extend_from_slice(&self.extra_apis);
            Arc::new(Capabilities::of_cluster(self.version.clone(), apis))
        };
        arguments
            .is_template
            .then(of_template)
            .flatten()
            .unwrap_or_else(|| self.capabilities.get_or_init(of_cluster).clone())
    }
}

/// The file that `--crds` names, or those below the folder that it names.
fn crd_files(world: &dyn World, path: &Path) -> io::Result<Vec<PathBuf>> {
    if world.kind(path) != Some(EntryKind::Directory) {
        return Ok(vec![path.to_owned()]);
    }
    let mut files = nested_files::below(world, path, |_| false)?;
    files.retain(|file| {
        file.extension().is_some_and(|ending| ending == "yaml" || ending == "yml" || ending == "json")
    });
    Ok(files)
}
