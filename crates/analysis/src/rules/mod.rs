//! The rules for one release.
//!
//! The provider's [`refusals`] need only the arguments. What the chart and Kubernetes object to are
//! [`symptoms`], and what changes in silence are [`suspects`]. The [`diagnosis`] pairs them up.

mod attribution;
mod culprit;
mod diagnosis;
mod effect;
mod intent;
mod refusals;
mod repairs;
mod suspects;
pub(crate) mod symptoms;

use tfvalues_source::{Diagnostic, Rule, Severity};

use self::diagnosis::Diagnosis;
pub(crate) use self::refusals::syntax_faults;
pub(crate) use self::suspects::{EXTRA_DOCUMENT, splices};
use crate::charts::Provenance;
use crate::finding::Finding;
use crate::release::Release;
use crate::trial::{Bench, Outcome};

/// Every rule that this crate reports.
pub fn rules() -> impl Iterator<Item = &'static Rule> {
    static MANIFEST_RULES: &[&Rule] = &[&crate::manifests::MANIFEST_NOT_YAML];
    let groups = [
        MANIFEST_RULES,
        crate::charts::RULES,
        intent::RULES,
        symptoms::CHART_RULES,
        symptoms::KUBERNETES_RULES,
    ];
    let nested = refusals::RULES.iter().chain(suspects::RULES).copied();
    groups.into_iter().chain(nested).flatten().copied()
}

pub(crate) fn without_chart(release: &Release) -> Vec<Finding> {
    [refusals::all(release, None), diagnosis::untried(release, suspects::all(release, None))].concat()
}

pub(crate) fn with_chart(
    release: &Release,
    bench: &Bench,
    baseline: &Outcome,
    provenance: Provenance,
) -> Vec<Finding> {
    let diagnosis = Diagnosis { release, bench, baseline, is_own_chart: provenance == Provenance::Local };
    let mut findings = refusals::all(release, Some(&diagnosis));
    findings.extend(diagnosis.findings(suspects::all(release, Some(&diagnosis))));
    findings
}

/// How grave a finding of this rule can be, given what we do not know about the release.
pub(crate) fn cap_under(rule: &Rule, release: &Release, provenance: Option<Provenance>) -> Severity {
    let is_approximate_chart = provenance == Some(Provenance::Approximate);
    let is_of_kubernetes = symptoms::KUBERNETES_RULES.contains(&rule);
    let is_of_chart = is_of_kubernetes || symptoms::CHART_RULES.contains(&rule);
    let arguments = &release.arguments;
    let is_not_applied_so = arguments.is_template || arguments.may_have("postrender");
    let has_earlier_values = arguments.may_have("reuse_values") && !arguments.is_on("reset_values");
    if is_approximate_chart && rule == &suspects::UNREAD_KEY {
        Severity::Note
    } else if (is_of_kubernetes && is_not_applied_so)
        || (is_of_chart && (is_approximate_chart || has_earlier_values))
    {
        Severity::Warning
    } else {
        Severity::Error
    }
}

pub(crate) fn is_unread_key(finding: &Diagnostic) -> bool {
    finding.rule == &suspects::UNREAD_KEY
}

/// Only what keeps Helm from getting the values.
pub(crate) fn refusals_of(release: &Release) -> Vec<Finding> {
    refusals::all(release, None)
}
