//! A `version` that the provider does not accept.

use tfvalues_source::{Diagnostic, KeyPath, Severity, rule, text};

use super::{Found, Provenance};
use crate::blame;
use crate::finding::{Finding, Remedy};
use crate::provider::Major;
use crate::release::Release;

rule! {
    /// Provider 3 accepts only the chart's exact version.
    ///
    /// It resolves a range such as `2.14` or `~> 2.14` as provider 2 does, and then fails the plan because the
    /// version that it found differs from the text. The same holds for a local chart, whose `version` provider 2
    /// ignores.
    pub(super) CHART_VERSION = Error("chart-version");
}

pub(super) fn finding(release: &Release, found: Option<&Found>) -> Option<Finding> {
    let written = release
        .arguments
        .text("version")
        .filter(|_| release.major == Some(Major::V3) && !release.arguments.is_template)?;
    let version = written.known()?.trim().trim_start_matches('v');
    let actual =
        found.filter(|found| found.provenance != Provenance::Chosen).map(|found| found.chart.version());
    let is_range = version.contains(['~', '^', '>', '<', '*', '|', ',', ' ']) || version.ends_with(".x");
    // Without the chart, `2.14` may just be its version's very text.
    let cap = match actual {
        Some(actual) if actual.trim_start_matches('v') == version => return None,
        Some(_) => Severity::Error,
        None if is_range => Severity::Error,
        None if version.split('.').count() < 3 => Severity::Warning,
        None => return None,
    };
    let mark = written.mark();
    let label = actual.map_or("this is a range".into(), |actual| text!["the chart's version is ", actual]);
    let help = actual
        .map_or("write the whole version, such as \"1.2.3\"".into(), |actual| format!("write \"{actual}\""));
    let diagnostic = Diagnostic::new(
        &CHART_VERSION,
        text!["provider 3 accepts only the chart's exact version, not `", &written, "`"],
    )
    .at(mark.origin.blame().or(release.argument_span("version")), label)
    .help(help)
    .at_most(if mark.guess { Severity::Warning } else { cap });
    let diagnostic = blame::also(release.sources, diagnostic, release.argument_span("version"), "used here");
    let remedy = actual.map(|actual| Remedy::Respell { written: written.clone(), meant: actual.to_owned() });
    let unchanged = release.values.tree.clone();
    Some(Finding::new(diagnostic, &mark).perhaps(remedy).giving(&KeyPath::root(), unchanged))
}
