//! What the server's validation refuses once an object is decoded.
//!
//! Each rule here is held to answers recorded from every version that we know.

mod access;
mod autoscaling;
mod config;
mod container;
mod cron;
mod job;
mod metadata;
mod network;
mod pod;
mod resources;
mod scheduling;
mod security;
mod service;
mod storage;
mod volume;
mod workload;

pub(crate) use metadata::object_metadata;
use tfvalues_source::text;

use crate::field::Field;
use crate::formats::{DNS_LABEL, DNS_SUBDOMAIN, Format, PATH_SEGMENT, PERCENTAGE, PORT_NAME, SERVICE_NAME};
use crate::table::Kind;

pub(crate) fn check(object: &Field<'_>, kind: &Kind) {
    object_metadata(&object.get("metadata"), name_format(kind, object), kind.scope);
    let spec = object.get("spec");
    match kind.name {
        "Pod" => pod::standalone(object),
        "Deployment" => workload::deployment(&spec),
        "ReplicaSet" => workload::replica_set(&spec),
        "DaemonSet" => workload::daemon_set(&spec),
        "StatefulSet" => workload::stateful_set(&spec),
        "Job" => job::job(object),
        "CronJob" => job::cron_job(object),
        "PodDisruptionBudget" => workload::disruption_budget(&spec),
        "HorizontalPodAutoscaler" => autoscaling::autoscaler(&spec),
        "PriorityClass" => scheduling::priority_class(object),
        "RuntimeClass" => _ = object.get("handler").required().is(&DNS_LABEL),
        "Service" => service::service(object),
        "Ingress" => network::ingress(object),
        "IngressClass" => network::ingress_class(&spec),
        "NetworkPolicy" => network::policy(&spec),
        "PersistentVolumeClaim" => storage::claim(&spec),
        "PersistentVolume" => storage::persistent_volume(&spec),
        "StorageClass" => storage::class(object),
        "ConfigMap" => config::config_map(object),
        "Secret" => config::secret(object),
        "ResourceQuota" => config::quota(&spec),
        "Role" | "ClusterRole" => access::role(object, kind.scope),
        "RoleBinding" | "ClusterRoleBinding" => access::binding(object, kind.scope),
        "MutatingWebhookConfiguration" | "ValidatingWebhookConfiguration" => access::webhooks(object),
        _ => {}
    }
}

fn name_format(kind: &Kind, object: &Field<'_>) -> &'static Format {
    match kind.name {
        // Later versions let a Service's name start with a digit.
        "Service" if !object.target().is_newer_than_known() => &SERVICE_NAME,
        "Service" | "Namespace" | "StatefulSet" => &DNS_LABEL,
        "ConfigMap"
        | "CronJob"
        | "CustomResourceDefinition"
        | "DaemonSet"
        | "Deployment"
        | "Endpoints"
        | "HorizontalPodAutoscaler"
        | "Ingress"
        | "IngressClass"
        | "Job"
        | "Lease"
        | "LimitRange"
        | "MutatingWebhookConfiguration"
        | "NetworkPolicy"
        | "PersistentVolume"
        | "PersistentVolumeClaim"
        | "Pod"
        | "PriorityClass"
        | "ReplicaSet"
        | "ResourceQuota"
        | "RuntimeClass"
        | "Secret"
        | "ServiceAccount"
        | "StorageClass"
        | "ValidatingWebhookConfiguration" => &DNS_SUBDOMAIN,
        _ => &PATH_SEGMENT,
    }
}

const MAX_PORT: i64 = 65_535;

fn port_number(port: &Field<'_>) {
    port.required().within(1..=MAX_PORT);
}

fn port_number_or_name(port: &Field<'_>) {
    port.required().within(1..=MAX_PORT).is(&PORT_NAME);
}

/// Names another object.
fn reference(reference: &Field<'_>) {
    for key in ["kind", "name"] {
        reference.get(key).required().is(&PATH_SEGMENT);
    }
}

fn protocol<'a>(port: &Field<'a>) -> Option<&'a str> {
    port.get("protocol").str().map(|written| if written.is_empty() { "TCP" } else { written })
}

/// A count of pods, or a percentage of them. It gives the number written.
fn count_or_percentage(field: &Field<'_>) -> Option<i64> {
    field.not_empty().at_least(0).is(&PERCENTAGE);
    field.int().or_else(|| field.str()?.strip_suffix('%')?.parse().ok())
}

fn at_most_all_pods(field: &Field<'_>) -> Option<i64> {
    let amount = count_or_percentage(field);
    if field.int().is_none() && amount.is_some_and(|percent| percent > 100) {
        field.invalid(text![field.name(), " must not be above 100%"]).refuse();
    }
    amount
}
