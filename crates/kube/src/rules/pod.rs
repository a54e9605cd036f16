//! The pod spec, apart from its containers, volumes and scheduling.

use super::{container, metadata, protocol, scheduling, security, volume};
use crate::expect::{distinct, distinct_strings};
use crate::field::Field;
use crate::formats::{DNS_LABEL, DNS_SUBDOMAIN, Format, IP, LABEL_KEY, ROOTED_NAME};

const MAX_NAMESERVERS: usize = 3;
const MAX_SEARCH_DOMAINS: usize = 32;

const RELAXED_DOMAIN: Format = Format {
    accepts: |domain| {
        domain == "." || (DNS_SUBDOMAIN.accepts)(&domain.trim_end_matches('.').replace('_', "a"))
    },
    ..DNS_SUBDOMAIN
};

const UNPADDED_IMAGE: Format = Format {
    name: "a valid image",
    rule: "it may not start or end with a blank",
    accepts: |image| image.trim() == image,
};

/// A Pod itself is held to more than a template is.
pub(super) fn standalone(pod: &Field<'_>) {
    security::annotations(pod);
    spec(&pod.get("spec"), None);
    for container in all_containers(&pod.get("spec")) {
        container.get("image").is(&UNPADDED_IMAGE);
    }
}

pub(super) fn template(template: &Field<'_>) {
    template_metadata(template);
    spec(&template.get("spec"), None);
}

pub(super) fn template_metadata(template: &Field<'_>) {
    metadata::labels_and_annotations(&template.get("metadata"));
    security::annotations(template);
}

pub(super) fn all_containers<'a>(pod: &Field<'a>) -> impl Iterator<Item = Field<'a>> + use<'a> {
    pod.get("containers").items().chain(pod.get("initContainers").items())
}

/// `claims` are a StatefulSet's claim templates, which a container may mount too.
pub(super) fn spec<'a>(pod: &Field<'a>, claims: Option<&Field<'a>>) {
    let volumes = volume::Volumes::check(&pod.get("volumes"), claims);
    pod.get("containers").required();
    all_containers(pod).for_each(|each| container::check(&each, pod, &volumes));
    pod.get("initContainers").each(container::init);
    if pod.target().is_before(34) {
        pod.get("containers")
            .each(|each| each.get("restartPolicy").forbidden(each, "except in an init container"));
    }
    distinct_strings(all_containers(pod).map(|container| container.get("name")));
    pod.get("ephemeralContainers").forbidden(pod, "in a new pod");
    host_ports(pod);

    pod.get("restartPolicy").listed();
    pod.get("preemptionPolicy").not_empty().listed();
    pod.get("activeDeadlineSeconds").within(1..=i32::MAX.into());
    for key in ["serviceAccountName", "nodeName", "priorityClassName"] {
        pod.get(key).is(&DNS_SUBDOMAIN);
    }
    if pod.get("serviceAccountName").is_blank() {
        pod.get("serviceAccount").is(&DNS_SUBDOMAIN);
    }
    pod.get("runtimeClassName").not_empty().is(&DNS_SUBDOMAIN);
    pod.get("os").if_set(|os| os.get("name").required().one_of(&["linux", "windows"]));
    pod.get("readinessGates").each(|gate| gate.get("conditionType").required().is(&LABEL_KEY));
    pod.get("schedulingGates").unique("name").each(|gate| gate.get("name").required().is(&LABEL_KEY));
    let (shares, host_pid) = (pod.get("shareProcessNamespace"), pod.get("hostPID"));
    if shares.is_true() && host_pid.is_true() {
        shares.forbidden(&host_pid, "together with `hostPID`");
    }
    metadata::labels(&pod.get("nodeSelector"));
    names(pod);
    security::of_pod(pod);
    scheduling::check(pod);
}

fn host_ports(pod: &Field<'_>) {
    let ports = || pod.get("containers").items().flat_map(|container| container.get("ports").items());
    let taken = |port: &Field<'_>| port.get("hostPort").int().filter(|number| *number != 0);
    distinct(ports().filter_map(|port| {
        Some(((taken(&port)?, protocol(&port)?, port.get("hostIP").str()?), port.get("hostPort")))
    }));
    if pod.get("hostNetwork").is_true() {
        for port in ports() {
            let inner = port.get("containerPort");
            if taken(&port).zip(inner.int()).is_some_and(|(outer, inner)| outer != inner) {
                port.get("hostPort")
                    .conflict(&inner, "must equal `containerPort` on the host's network")
                    .related(&pod.get("hostNetwork"))
                    .refuse();
            }
        }
    }
}

/// The pod's own name, and how it resolves others.
fn names(pod: &Field<'_>) {
    pod.get("hostname").is(&DNS_LABEL);
    pod.get("subdomain").is(&DNS_LABEL);
    pod.get("hostAliases").each(|alias| {
        alias.get("ip").required().is(&IP);
        alias.get("hostnames").each(|name| name.required().is(&DNS_SUBDOMAIN));
    });
    let (policy, config) = (pod.get("dnsPolicy"), pod.get("dnsConfig"));
    let servers = config.get("nameservers");
    if policy.listed().is_any(&["None"]) && servers.is_blank() {
        policy.conflict(&servers, "is `None`, which needs `dnsConfig.nameservers`").by_absence().refuse();
    }
    servers.at_most_items(MAX_NAMESERVERS).each(|server| server.required().is(&IP));
    let search_domain = if pod.target().is_before(33) { &ROOTED_NAME } else { &RELAXED_DOMAIN };
    config
        .get("searches")
        .at_most_items(MAX_SEARCH_DOMAINS)
        .each(|domain| domain.required().is(search_domain));
    config.get("options").each(|option| option.get("name").required());
}
