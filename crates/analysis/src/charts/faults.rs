//! What can be wrong with how a release names its chart.

use tfvalues_helm::LoadError;
use tfvalues_source::{Diagnostic, Rule, Severity, Text, rule, text};

use super::{Found, Missing, Provenance, dependencies, has_repository_address, remote, version};
use crate::blame::first_line;
use crate::finding::Finding;
use crate::release::Release;

pub(crate) static RULES: &[&Rule] = &[
    &CHART_NOT_FOUND,
    &CHART_SHADOWED,
    &remote::CHART_NOT_PUBLISHED,
    &version::CHART_VERSION,
    &dependencies::MISSING_DEPENDENCY,
];

rule! {
    /// A local chart is missing or cannot be loaded.
    ///
    /// A relative path starts at the folder in which Terraform runs, so a module should begin it with
    /// `${path.module}`. It is a warning where the chart may be put there before the apply: for an archive, for
    /// a release with `depends_on`, and in a reusable module.
    CHART_NOT_FOUND = Error("chart-not-found");

    /// A local folder with the chart's name is installed in place of the chart from `repository`.
    ///
    /// Helm looks for a path first, and says nothing when it finds one. Rename the folder, or remove
    /// `repository` if the folder is what you want.
    CHART_SHADOWED = Warning("chart-shadowed");
}

/// What is wrong with how a release names its chart. `is_root` tells whether Terraform runs where we look.
pub(crate) fn findings(release: &Release, found: Result<&Found, &Missing>, is_root: bool) -> Vec<Finding> {
    let written = release.arguments.text("chart").unwrap_or_default();
    let span = [written.mark().origin.blame(), release.argument_span("chart")]
        .into_iter()
        .min_by_key(|span| span.blame_rank());
    let span = first_line(release.sources, span.unwrap_or_default());
    let may_appear = !is_root
        || written.as_str().ends_with(".tgz")
        || release.block.body.attribute("depends_on").is_some();
    let cap = if may_appear { Severity::Warning } else { Severity::Error };
    let not_found = |message: Text| Diagnostic::new(&CHART_NOT_FOUND, message).at(span, "").at_most(cap);
    let diagnostic = match found {
        Err(Missing::NoSuchPath(path)) => {
            Some(not_found(format!("there is no chart at {}", path.display()).into()))
        }
        Err(Missing::Unloadable(error)) => Some(match &**error {
            LoadError::Invalid { span, .. } => not_found(error.to_string().into()).related(*span, "here"),
            LoadError::TooLarge { .. } => not_found(error.to_string().into()).at_most(Severity::Warning),
            _ => not_found(error.to_string().into()),
        }),
        Ok(Found { chart, provenance: Provenance::Local, .. }) if is_root => {
            (has_repository_address(&release.arguments) && !written.as_str().contains('/')).then(|| {
                let message = text![
                    "the local ",
                    chart.path().display().to_string(),
                    " is installed, not the chart from `repository`"
                ];
                Diagnostic::new(&CHART_SHADOWED, message)
                    .at(span, "Helm looks for this as a path first")
                    .help("rename it, or remove `repository`")
            })
        }
        _ => None,
    };
    let mut findings: Vec<Finding> =
        diagnostic.map(|found| Finding::new(found, &written.mark())).into_iter().collect();
    findings.extend(dependencies::finding(release, found, span, cap));
    findings.extend(remote::finding(release, found));
    findings.extend(version::finding(release, found.ok()));
    findings
}
