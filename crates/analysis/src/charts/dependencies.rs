//! Supplies the dependencies that a chart's `charts/` folder lacks, in memory.

use tfvalues_data::yaml::{self, Dialect};
use tfvalues_helm::download::Request;
use tfvalues_helm::{Chart, Dependency};
use tfvalues_source::{Diagnostic, Severity, Span, normalize, rule};

use super::{Charts, Found, Missing, Provenance, Search, has_repository_address};
use crate::finding::Finding;
use crate::gaps::MEND_ERRORS;
use crate::release::Release;
use crate::report::Gap;

rule! {
    /// A local chart lists a dependency that is not in its `charts/` folder.
    ///
    /// The plan fails, even if the dependency is switched off. Run `helm dependency build` in the chart, or set
    /// `dependency_update = true`.
    pub(super) MISSING_DEPENDENCY = Error("missing-dependency");
}

/// `file://` dependencies can lead in a circle, or multiply.
const MAX_SUPPLIED: usize = 200;
const MAX_LOCK_BYTES: usize = 1 << 20;

impl Charts {
    pub(super) fn with_dependencies(&self, found: Found, search: &Search) -> Result<Found, Missing> {
        let Found { chart, mut provenance, .. } = found;
        let (missing, own) = (chart.missing_dependencies(), provenance);
        let name_of = |dependency: &Dependency| dependency.name.to_string();
        let (mut charts, mut lacking, mut first) = (Vec::new(), Vec::new(), None);
        for dependency in &missing {
            match self.dependency(&chart, dependency, search) {
                Ok(supplied) => {
                    if supplied.provenance == Provenance::Approximate {
                        provenance = Provenance::Approximate;
                    }
                    charts.push(supplied.chart);
                }
                Err(missing) => {
                    lacking.push(name_of(dependency));
                    first.get_or_insert(match missing {
                        Missing::Dependencies(.., deeper) => deeper,
                        other => other.gap(),
                    });
                }
            }
        }
        if let Some(first) = first {
            return Err(Missing::Dependencies(chart, own, lacking, first));
        }
        Ok(Found {
            chart: chart.with_dependencies(&charts),
            provenance,
            supplied: missing.iter().filter(|_| is_installed_as_it_is(own)).map(name_of).collect(),
        })
    }

    fn dependency(&self, parent: &Chart, dependency: &Dependency, search: &Search) -> Result<Found, Missing> {
        let unavailable = |reason: &str| Err(Missing::Unavailable(Gap::new(reason, MEND_ERRORS)));
        let is_on_disk = |chart: &Chart| self.world.kind(chart.path()).is_some();
        let found = match dependency.folder() {
            _ if search.dependencies.replace(search.dependencies.get() + 1) >= MAX_SUPPLIED => {
                return unavailable(&format!("they lead in a circle, or to more than {MAX_SUPPLIED} charts"));
            }
            Some(_) if !is_on_disk(parent) => return unavailable("its archive does not hold them"),
            Some(folder) => {
                Found::new(self.load(&normalize(&parent.path().join(folder)))?, Provenance::Local)
            }
            None => self.remote(self.request(parent, dependency, search), search)?,
        };
        // Helm takes a published archive as it is.
        if is_on_disk(&found.chart) { self.with_dependencies(found, search) } else { Ok(found) }
    }

    /// `helm dependency build` obeys the lock file, while the provider's update resolves each range anew.
    fn request(&self, parent: &Chart, dependency: &Dependency, search: &Search) -> Request {
        let mut request = Request {
            repository: dependency.repository.as_str().to_owned(),
            chart: dependency.name.as_str().to_owned(),
            version: dependency.version.as_str().to_owned(),
            devel: false,
            access: search.clearance.of_provider(search.address),
        };
        if !search.arguments.is_on("dependency_update")
            && let Ok(locked) = request.choose(&self.locked(parent, &request.chart), |version| version)
        {
            request.version = locked.clone();
        }
        request
    }

    /// The versions that the chart's lock file gives for dependencies of this name.
    fn locked(&self, parent: &Chart, name: &str) -> Vec<String> {
        let read = |file| self.world.read(&parent.path().join(file), MAX_LOCK_BYTES).ok();
        let text = read("Chart.lock").or_else(|| read("requirements.lock")).unwrap_or_default();
        let lock =
            yaml::decode(&String::from_utf8_lossy(&text).as_ref().into(), Dialect::Helm).unwrap_or_default();
        let listed = lock.root.get("dependencies").and_then(|node| node.as_list()).unwrap_or_default();
        let named =
            listed.iter().filter(|entry| entry.get("name").and_then(|node| node.as_str()) == Some(name));
        named.filter_map(|entry| entry.get("version")?.as_str()).map(str::to_owned).collect()
    }
}

/// A published archive has its dependencies, whatever the folder that mirrors it lacks.
fn is_installed_as_it_is(provenance: Provenance) -> bool {
    matches!(provenance, Provenance::Local | Provenance::Chosen)
}

pub(super) fn finding(
    release: &Release,
    found: Result<&Found, &Missing>,
    span: Span,
    cap: Severity,
) -> Option<Finding> {
    let (chart, names) = match found {
        Ok(Found { chart, supplied, .. }) if !supplied.is_empty() => (chart, supplied),
        Err(Missing::Dependencies(chart, own, names, _)) if is_installed_as_it_is(*own) => (chart, names),
        _ => return None,
    };
    // A chart that was chosen for it may stand in for a published one too.
    let is_named = release.arguments.text("chart")?.as_str().contains(chart.path().file_name()?.to_str()?);
    if release.arguments.may_have("dependency_update")
        || has_repository_address(&release.arguments)
        || !is_named
    {
        return None;
    }
    let listed = chart
        .dependencies()
        .iter()
        .find(|dependency| names.iter().any(|name| name == dependency.name.as_str()))?;
    let diagnostic = Diagnostic::new(
        &MISSING_DEPENDENCY,
        format!("the chart's `charts/` folder lacks {}", names.join(", ")),
    )
    .at(span, "Helm refuses this chart as it is")
    .related(listed.name.mark().span(), "listed here")
    .help("run `helm dependency build` in the chart, or set `dependency_update = true`");
    Some(Finding::of_source(diagnostic.at_most(cap)))
}
