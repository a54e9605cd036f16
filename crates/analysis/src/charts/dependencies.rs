//! Supplies the dependencies that a chart's `charts/` folder lacks, in memory.

use tfvalues_helm::{Chart, Dependency};
use tfvalues_source::{Diagnostic, Severity, Span, normalize, rule};

use super::{Charts, Found, Missing, Provenance, Wanted};
use crate::finding::Finding;
use crate::release::Release;

rule! {
    /// A local chart lists a dependency that is not in its `charts/` folder.
    ///
    /// The plan fails, even if the dependency is switched off. Run `helm dependency build` in the chart, or set
    /// `dependency_update = true`.
    pub(super) MISSING_DEPENDENCY = Error("missing-dependency");
}

/// `file://` dependencies can lead in a circle.
const MAX_DEPTH: usize = 8;

impl Charts {
    pub(super) fn with_dependencies(&self, found: Found, depth: usize) -> Result<Found, Missing> {
        let Found { chart, mut provenance, .. } = found;
        let missing = chart.missing_dependencies();
        let name_of = |dependency: &Dependency| dependency.name.to_string();
        let (mut charts, mut lacking) = (Vec::new(), Vec::new());
        for dependency in &missing {
            match self.dependency(&chart, dependency, depth) {
                Some(supplied) => {
                    if supplied.provenance == Provenance::Approximate {
                        provenance = Provenance::Approximate;
                    }
                    charts.push(supplied.chart);
                }
                None => lacking.push(name_of(dependency)),
            }
        }
        if !lacking.is_empty() {
            return Err(Missing::Dependencies(chart, lacking));
        }
        Ok(Found {
            chart: chart.with_dependencies(&charts),
            provenance,
            supplied: missing.iter().map(name_of).collect(),
        })
    }

    fn dependency(&self, parent: &Chart, dependency: &Dependency, depth: usize) -> Option<Found> {
        let (repository, version) = (dependency.repository.as_str(), dependency.version.as_str());
        let found = match dependency.folder() {
            Some(folder) => {
                Found::new(self.load(&normalize(&parent.path().join(folder))).ok()?, Provenance::Local)
            }
            None => self
                .remote(&Wanted { repository, chart: dependency.name.as_str(), version, devel: false })
                .ok()?,
        };
        (depth < MAX_DEPTH).then(|| self.with_dependencies(found, depth + 1).ok()).flatten()
    }
}

pub(super) fn finding(
    release: &Release,
    found: Result<&Found, &Missing>,
    span: Span,
    cap: Severity,
) -> Option<Finding> {
    let (chart, names) = match found {
        Ok(Found { chart, supplied, .. }) if !supplied.is_empty() => (chart, supplied),
        Err(Missing::Dependencies(chart, names)) => (chart, names),
        _ => return None,
    };
    // A published archive has its dependencies, whatever the folder that stands in for it lacks.
    let is_named = release.arguments.text("chart")?.as_str().contains(chart.path().file_name()?.to_str()?);
    let is_remote =
        release.arguments.text("repository").is_some_and(|address| address.as_str().contains("://"));
    if release.arguments.may_have("dependency_update") || is_remote || !is_named {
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
