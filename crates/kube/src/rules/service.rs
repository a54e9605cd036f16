//! Services.

use tfvalues_source::text;

use super::{MAX_PORT, metadata, port_number, port_number_or_name};
use crate::Outcome;
use crate::expect::{distinct, distinct_strings};
use crate::field::Field;
use crate::formats::{CIDR, DNS_LABEL, Format, IP, LABEL_KEY, ROOTED_NAME};

const CLUSTER_IP: Format = Format { accepts: |address| address == "None" || (IP.accepts)(address), ..IP };
const SOURCE_RANGE: Format = Format { accepts: |range| (CIDR.accepts)(range.trim()), ..CIDR };

pub(super) fn service(spec: &Field<'_>) {
    let (kind, cluster_ip) = (spec.get("type"), spec.get("clusterIP"));
    kind.listed();
    metadata::labels(&spec.get("selector"));
    spec.get("externalIPs").each(|address| address.required().is(&IP));
    ports(&spec.get("ports"), &kind);
    session_affinity(spec);
    if kind.is_any(&["ExternalName"]) {
        spec.get("externalName").required().is(&ROOTED_NAME);
        for key in ["clusterIP", "ipFamilies", "ipFamilyPolicy"] {
            spec.get(key).forbidden(&kind, "when `type` is `ExternalName`");
        }
    } else if kind.is_any(&["", "ClusterIP", "NodePort", "LoadBalancer"]) {
        addresses(spec, &kind, &cluster_ip);
    }
    load_balancing(spec, &kind);
}

fn addresses(spec: &Field<'_>, kind: &Field<'_>, cluster_ip: &Field<'_>) {
    if cluster_ip.is(&CLUSTER_IP).str().is_some_and(|address| address != "None")
        && spec.get("clusterIPs").is_blank()
    {
        spec.get("ports").required();
    }
    if cluster_ip.is_any(&["None"]) && kind.is_any(&["NodePort", "LoadBalancer"]) {
        cluster_ip.conflict(kind, text!["cannot be `None` when `type` is `", kind.quoted(), "`"]).refuse();
    }
    spec.get("ipFamilyPolicy").not_empty().listed();
    spec.get("ipFamilies").each(|family| family.required().listed());
    distinct_strings(spec.get("ipFamilies").items());
    spec.get("internalTrafficPolicy").not_empty().listed();
}

fn ports(ports: &Field<'_>, kind: &Field<'_>) {
    let needs_names = ports.items().count() > 1;
    ports.unique("name").each(|port| {
        if needs_names {
            port.get("name").required();
        }
        port.get("name").is(&DNS_LABEL);
        port_number(&port.get("port"));
        port.get("protocol").listed();
        port.get("appProtocol").not_empty().is(&LABEL_KEY);
        // Zero and the empty string stand for the default.
        let target = port.get("targetPort");
        if target.is_filled() && target.int() != Some(0) {
            port_number_or_name(&target);
        }
        node_port(&port.get("nodePort"), kind);
    });
    for key in ["port", "nodePort"] {
        distinct(ports.items().filter_map(|port| {
            let (number, protocol) = (port.get(key), port.get("protocol").str()?.replace("TCP", ""));
            Some(((number.int().filter(|number| *number != 0)?, protocol), number))
        }));
    }
}

fn node_port(port: &Field<'_>, kind: &Field<'_>) {
    if port.int().is_none_or(|number| number == 0) {
        return;
    }
    if kind.is_any(&["", "ClusterIP"]) {
        port.forbidden(kind, "when `type` is `ClusterIP`");
    } else if kind.is_any(&["NodePort", "LoadBalancer"]) {
        // A cluster may be set up with another range.
        port.at_worst(Outcome::Likely).within(30_000..=32_767);
    }
}

fn session_affinity(spec: &Field<'_>) {
    if spec.get("sessionAffinity").listed().is_any(&["ClientIP"]) {
        spec.get("sessionAffinityConfig").get("clientIP").get("timeoutSeconds").within(1..=86_400);
    }
}

fn load_balancing(spec: &Field<'_>, kind: &Field<'_>) {
    let (ranges, policy) = (spec.get("loadBalancerSourceRanges"), spec.get("externalTrafficPolicy"));
    ranges.each(|range| range.required().is(&SOURCE_RANGE));
    spec.get("loadBalancerClass").not_empty().is(&LABEL_KEY);
    policy.listed();
    if kind.is_any(&["", "ClusterIP", "NodePort", "ExternalName"]) {
        for key in ["loadBalancerSourceRanges", "loadBalancerClass", "allocateLoadBalancerNodePorts"] {
            spec.get(key).forbidden(kind, "unless `type` is `LoadBalancer`");
        }
    }
    if kind.is_any(&["ExternalName"])
        || (kind.is_any(&["", "ClusterIP"]) && spec.get("externalIPs").is_blank())
    {
        policy.forbidden(kind, "on a Service that cannot be reached from outside");
    }
    let health = spec.get("healthCheckNodePort");
    let is_unused =
        kind.is_any(&["", "ClusterIP", "NodePort", "ExternalName"]) || policy.is_any(&["", "Cluster"]);
    if is_unused && health.int().is_some_and(|number| number != 0) {
        health.forbidden(&policy, "unless `type` is `LoadBalancer` and `externalTrafficPolicy` is `Local`");
    } else {
        node_port(&health.within(0..=MAX_PORT), kind);
    }
    if spec.target().is_from(31) {
        spec.get("trafficDistribution").not_empty().one_of(&[
            "PreferClose",
            "PreferSameZone",
            "PreferSameNode",
        ]);
    }
}
