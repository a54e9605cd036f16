//! Which API versions and kinds a cluster serves.

use std::ops::RangeInclusive;

use tfvalues_source::{Text, nearest, text};

use crate::field::Field;
use crate::table::{self, Kind};
use crate::{Outcome, ProblemKind, Suggestion, Target};

/// Whether the versions of a target have something.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Availability {
    Always,
    Sometimes,
    Never,
}

impl Availability {
    pub fn over(mut minors: RangeInclusive<u32>, has: impl Fn(u32) -> bool) -> Availability {
        match (minors.clone().all(&has), minors.any(&has)) {
            (true, _) => Availability::Always,
            (_, true) => Availability::Sometimes,
            _ => Availability::Never,
        }
    }
}

/// The API version, its kinds, and the first minor version without them.
const REMOVED: &[(&str, &[&str], u32)] = &[
    (
        "admissionregistration.k8s.io/v1beta1",
        &["MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"],
        22,
    ),
    ("apiextensions.k8s.io/v1beta1", &["CustomResourceDefinition"], 22),
    ("apiregistration.k8s.io/v1beta1", &["APIService"], 22),
    ("apps/v1beta1", &["Deployment", "StatefulSet"], 16),
    ("apps/v1beta2", &["DaemonSet", "Deployment", "ReplicaSet", "StatefulSet"], 16),
    ("autoscaling/v2beta1", &["HorizontalPodAutoscaler"], 25),
    ("autoscaling/v2beta2", &["HorizontalPodAutoscaler"], 26),
    ("batch/v1beta1", &["CronJob"], 25),
    ("certificates.k8s.io/v1beta1", &["CertificateSigningRequest"], 22),
    ("coordination.k8s.io/v1beta1", &["Lease"], 22),
    ("discovery.k8s.io/v1beta1", &["EndpointSlice"], 25),
    ("events.k8s.io/v1beta1", &["Event"], 25),
    (
        "extensions/v1beta1",
        &["DaemonSet", "Deployment", "NetworkPolicy", "PodSecurityPolicy", "ReplicaSet"],
        16,
    ),
    ("extensions/v1beta1", &["Ingress"], 22),
    ("flowcontrol.apiserver.k8s.io/v1beta1", &["FlowSchema", "PriorityLevelConfiguration"], 26),
    ("flowcontrol.apiserver.k8s.io/v1beta2", &["FlowSchema", "PriorityLevelConfiguration"], 29),
    ("flowcontrol.apiserver.k8s.io/v1beta3", &["FlowSchema", "PriorityLevelConfiguration"], 32),
    ("networking.k8s.io/v1beta1", &["Ingress", "IngressClass"], 22),
    ("node.k8s.io/v1beta1", &["RuntimeClass"], 25),
    ("policy/v1beta1", &["PodDisruptionBudget", "PodSecurityPolicy"], 25),
    ("rbac.authorization.k8s.io/v1beta1", &["ClusterRole", "ClusterRoleBinding", "Role", "RoleBinding"], 22),
    ("scheduling.k8s.io/v1beta1", &["PriorityClass"], 22),
    ("storage.k8s.io/v1beta1", &["CSIDriver", "CSINode", "StorageClass", "VolumeAttachment"], 22),
    ("storage.k8s.io/v1beta1", &["CSIStorageCapacity"], 27),
];

/// Each API version and kind that a cluster with default settings serves. Some come twice.
fn served(minor: u32) -> impl Iterator<Item = (&'static str, &'static str)> {
    let current = table::kinds()
        .iter()
        .filter(move |kind| kind.minors.availability(Target::Minor(minor)) == Availability::Always);
    let not_yet_removed = REMOVED.iter().filter(move |(.., removed_in)| minor < *removed_in);
    current
        .map(|kind| (kind.api_version, kind.name))
        .chain(not_yet_removed.flat_map(|(version, kinds, _)| kinds.iter().map(|kind| (*version, *kind))))
}

/// What a chart finds in `.Capabilities.APIVersions`: `apps/v1`, `apps/v1/Deployment` and so on, sorted.
pub fn api_versions(target: Target) -> Vec<String> {
    let mut names: Vec<String> = served(target.minor())
        .flat_map(|(version, kind)| [version.to_owned(), format!("{version}/{kind}")])
        .collect();
    names.sort_unstable();
    names.dedup();
    names
}

pub(crate) enum Lookup {
    Served(&'static Kind),
    /// The problem has been reported.
    Refused,
    /// A version of a built-in group that some clusters serve.
    NotInTable,
    Custom,
}

pub(crate) fn group_of(api_version: &str) -> &str {
    api_version.split_once('/').map_or("", |(group, _)| group)
}

pub(crate) fn look_up(api_version: &Field<'_>, kind: &Field<'_>) -> Lookup {
    // Clients read `/v1` as the core group's.
    let version = api_version.str().unwrap_or_default().trim_start_matches('/');
    let (name, target) = (kind.str().unwrap_or_default(), kind.target());
    let listed = table::kinds().iter().find(|kind| kind.api_version == version && kind.name == name);
    if let Some(served) = listed.filter(|kind| kind.minors.availability(target) != Availability::Never) {
        return Lookup::Served(served);
    }
    let removed = REMOVED.iter().find(|(removed, kinds, _)| *removed == version && kinds.contains(&name));
    let group = group_of(version);
    let reason = match (removed, listed) {
        (Some((.., minor)), _) if target.is_from(*minor) => format!("it was removed in 1.{minor}"),
        (None, Some(later)) => format!("it came in 1.{}", later.minors.0.start()),
        // The group of a CRD has a dot.
        _ if group.contains('.')
            && !table::kinds().iter().any(|kind| group_of(kind.api_version) == group) =>
        {
            return Lookup::Custom;
        }
        (Some(_), _) => return Lookup::NotInTable,
        _ if version.contains("alpha") || version.contains("beta") || target.is_newer_than_known() => {
            return Lookup::NotInTable;
        }
        _ => String::new(),
    };
    report_unserved(api_version, kind, reason);
    Lookup::Refused
}

fn report_unserved(api_version: &Field<'_>, kind: &Field<'_>, reason: String) {
    let (version, name, target) =
        (api_version.str().unwrap_or_default(), kind.str().unwrap_or_default(), kind.target());
    let current =
        || table::kinds().iter().filter(|kind| kind.minors.availability(target) == Availability::Always);
    let replacement = current().rfind(|kind| kind.name == name).map(|kind| kind.api_version);
    let near_kind = nearest(name, current().filter(|kind| kind.api_version == version).map(|kind| kind.name));
    let (field, other, meant) = match (replacement, near_kind) {
        (None, Some(_)) => (kind, api_version, near_kind),
        _ => (api_version, kind, replacement),
    };
    let message: Text =
        text!["`", kind.quoted(), "` in `", api_version.quoted(), "` is not served by ", target.to_string()];
    let mut problem = field.problem(ProblemKind::UnservedApi, message).detail(reason).related(other);
    if let Some(meant) = meant {
        problem = problem.suggest(Suggestion::Value(meant.to_owned()));
    }
    // An aggregated server may serve a group of any name.
    let is_built_in = served(0).any(|(known, _)| group_of(known) == group_of(version));
    problem.report(if is_built_in { Outcome::Refused } else { Outcome::Likely });
}
