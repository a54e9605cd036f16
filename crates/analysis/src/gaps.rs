//! Says what could not be checked, and what would unlock it.

use tfvalues_helm::Rendering;
use tfvalues_kube::Unchecked;
use tfvalues_source::{Reason, Unknown};
use tfvalues_terraform::{Instance, Status as Existence};

use crate::charts::{Found, Provenance};
use crate::release::Release;
use crate::report::{Coverage, Gap, Status};
use crate::trial::{Bench, MAX_TRIALS, Outcome};

pub(crate) const MEND_ERRORS: &str = "mend the errors";
/// For what fails only here, where inputs or files are missing that the real run has.
pub(crate) const READ_NOTES: &str = "--show-notes says what it lacks";
pub(crate) const NO_REMEDY: &str = "only an apply can tell";
pub(crate) const SUPPLY_INPUT: &str = "set the variable with -var or -var-file";

impl Gap {
    pub(crate) fn new(reason: impl Into<String>, remedy: &'static str) -> Gap {
        Gap { reason: reason.into(), remedy }
    }

    /// The gap left by an object that Kubernetes' validation could not check.
    pub(crate) fn unvalidated(unchecked: &Unchecked) -> Gap {
        let remedy = match unchecked {
            Unchecked::NoCrd { .. } | Unchecked::UnknownSchema { .. } => "pass --crds",
            _ => NO_REMEDY,
        };
        Gap::new(unchecked.to_string(), remedy)
    }

    /// The gap left by `what` being unknown.
    pub(crate) fn unknown(what: &str, unknown: &Unknown) -> Gap {
        let Some(cause) = unknown.causes().iter().min_by_key(|cause| cause.reason) else {
            return Gap::new(format!("{what} is unknown"), NO_REMEDY);
        };
        let remedy = match cause.reason {
            Reason::Failed => return Gap::new(format!("{what} has an error"), MEND_ERRORS),
            Reason::Resource | Reason::DataSource => "pass --plan or --state",
            Reason::Input => SUPPLY_INPUT,
            Reason::Module => "run `terraform get`",
            Reason::Impure | Reason::Cluster | Reason::Unsupported => NO_REMEDY,
        };
        Gap::new(format!("{what} depends on {}", cause.subject), remedy)
    }
}

/// The coverage of an instance that does not exist.
pub(crate) fn off(instance: &Instance<'_>) -> Option<Coverage> {
    let Existence::Off { .. } = instance.status() else { return None };
    let gaps = vec![Gap::new("its `count` or `for_each` gives no instance", "pass --include-off")];
    Some(Coverage {
        status: Status::Off,
        ..Coverage::new(instance.address(), instance.block().header(), gaps)
    })
}

pub(crate) fn value_gaps(release: &Release) -> Vec<Gap> {
    release
        .values
        .incomplete()
        .map(|unknown| Gap::unknown("a whole entry of its values", &unknown))
        .into_iter()
        .collect()
}

pub(crate) fn outcome_gaps(release: &Release, found: &Found, outcome: &Outcome) -> Vec<Gap> {
    let mut gaps = rendering_gaps(&outcome.rendering);
    gaps.extend(outcome.unvalidated.iter().map(Gap::unvalidated));
    if found.provenance == Provenance::Approximate {
        let reason = format!(
            "it was checked with {} {}, and may get another version",
            found.chart.name(),
            found.chart.version()
        );
        gaps.push(Gap::new(reason, "pin the chart's version, or go online"));
    }
    if release.arguments.may_have("postrender") && !release.arguments.is_template {
        gaps.push(Gap::new("its `postrender` program was not run", NO_REMEDY));
    }
    gaps
}

pub(crate) fn trial_gap(bench: &Bench) -> Option<Gap> {
    let reason = format!("it has more suspect values than {MAX_TRIALS} renderings could try");
    bench.is_exhausted().then(|| Gap::new(reason, "mend what is reported, and check again"))
}

pub(crate) fn rendering_gaps(rendering: &Rendering) -> Vec<Gap> {
    let failed = rendering.errors.first().map(|_| match rendering.errors.iter().all(|error| error.guess) {
        true => Gap::new(
            "a template could not be rendered around what is unknown",
            "pass --plan, --state or the missing variables",
        ),
        false => Gap::new("Helm refuses it", MEND_ERRORS),
    });
    let schemas = rendering.unchecked_schemas.iter().map(|schema| {
        Gap::new(format!("the schema of {} was not checked: {}", schema.chart, schema.reason), NO_REMEDY)
    });
    failed.into_iter().chain(schemas).collect()
}
