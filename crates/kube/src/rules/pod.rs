//! The pod spec, apart from its containers, volumes and scheduling.

use super::{container, metadata, scheduling, volume};
use crate::expect::{distinct, distinct_strings};
use crate::field::Field;
use crate::formats::{
    DNS_LABEL, DNS_SUBDOMAIN, Format, IP, LABEL_KEY, RELATIVE_PATH, ROOTED_NAME, SYSCTL_NAME,
};

pub(super) const MAX_ID: i64 = i32::MAX as i64;
const MAX_NAMESERVERS: usize = 3;

const UNPADDED_IMAGE: Format = Format {
    name: "a valid image",
    rule: "it may not start or end with a blank",
    accepts: |image| image.trim() == image,
};

/// A Pod itself is held to more than a template is.
pub(super) fn standalone(pod: &Field<'_>) {
    spec(pod, None);
    all_containers(pod).for_each(|container| {
        container.get("image").is(&UNPADDED_IMAGE);
    });
}

fn all_containers<'a>(pod: &Field<'a>) -> impl Iterator<Item = Field<'a>> + use<'a> {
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
    host_ports(pod);

    pod.get("restartPolicy").listed();
    pod.get("preemptionPolicy").not_empty().listed();
    pod.get("activeDeadlineSeconds").within(1..=MAX_ID);
    for key in ["serviceAccountName", "nodeName", "priorityClassName"] {
        pod.get(key).is(&DNS_SUBDOMAIN);
    }
    pod.get("runtimeClassName").not_empty().is(&DNS_SUBDOMAIN);
    pod.get("os").if_set(|os| os.get("name").required().one_of(&["linux", "windows"]));
    pod.get("readinessGates").each(|gate| gate.get("conditionType").required().is(&LABEL_KEY));
    pod.get("schedulingGates").unique("name").each(|gate| gate.get("name").required().is(&LABEL_KEY));
    let (shares, host_pid) = (pod.get("shareProcessNamespace"), pod.get("hostPID"));
    if shares.bool() == Some(true) && host_pid.bool() == Some(true) {
        shares.forbidden(&host_pid, "together with `hostPID`");
    }
    metadata::labels(&pod.get("nodeSelector"));
    names(pod);
    security_context(&pod.get("securityContext"));
    scheduling::check(pod);
}

fn host_ports(pod: &Field<'_>) {
    let ports = || pod.get("containers").items().flat_map(|container| container.get("ports").items());
    let taken = |port: &Field<'_>| port.get("hostPort").int().filter(|number| *number != 0);
    distinct(ports().filter_map(|port| {
        let protocol = port.get("protocol").str()?.replace("TCP", "");
        Some(((taken(&port)?, protocol, port.get("hostIP").str()?), port.get("hostPort")))
    }));
    if pod.get("hostNetwork").bool() == Some(true) {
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
    if servers.items().count() > MAX_NAMESERVERS {
        servers.invalid(format!("a pod may have at most {MAX_NAMESERVERS} name servers")).refuse();
    }
    servers.each(|server| server.required().is(&IP));
    let search_domain = if pod.target().is_before(33) { &ROOTED_NAME } else { &RELAXED_DOMAIN };
    config.get("searches").each(|domain| domain.required().is(search_domain));
    config.get("options").each(|option| option.get("name").required());
}

const RELAXED_DOMAIN: Format = Format {
    accepts: |domain| {
        domain == "." || (DNS_SUBDOMAIN.accepts)(&domain.trim_end_matches('.').replace('_', "a"))
    },
    ..DNS_SUBDOMAIN
};

fn security_context(context: &Field<'_>) {
    shared_security(context);
    context.get("fsGroup").within(0..=MAX_ID);
    context.get("supplementalGroups").each(|group| group.within(0..=MAX_ID));
    context.get("fsGroupChangePolicy").not_empty().listed();
    context.get("sysctls").unique("name").each(|sysctl| sysctl.get("name").required().is(&SYSCTL_NAME));
}

/// What the security contexts of a pod and of a container have in common.
pub(super) fn shared_security(context: &Field<'_>) {
    context.get("runAsUser").within(0..=MAX_ID);
    context.get("runAsGroup").within(0..=MAX_ID);
    context.get("seccompProfile").if_set(|profile| {
        security_profile(profile);
        profile.get("localhostProfile").is(&RELATIVE_PATH);
    });
    if !context.target().is_before(30) {
        context.get("appArmorProfile").if_set(|profile| {
            security_profile(profile);
            profile.get("localhostProfile").not_empty();
        });
    }
}

fn security_profile(profile: &Field<'_>) {
    let (kind, file) = (profile.get("type"), profile.get("localhostProfile"));
    if kind.required().listed().is_any(&["Localhost"]) && file.is_unset() {
        file.missing();
    } else if kind.is_any(&["RuntimeDefault", "Unconfined"]) && file.is_set() {
        file.conflict(&kind, "is allowed only when `type` is `Localhost`").refuse();
    }
}
