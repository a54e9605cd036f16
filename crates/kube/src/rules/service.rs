//! Services.

use std::net::IpAddr;

use tfvalues_source::text;

use super::{MAX_PORT, metadata, port_number, port_number_or_name, protocol};
use crate::Outcome;
use crate::expect::{distinct, distinct_strings};
use crate::field::Field;
use crate::formats::{self, CIDR, DNS_LABEL, Format, IP, LABEL_KEY, ROOTED_NAME};

const CLUSTER_IP: Format = Format { accepts: |address| address == "None" || (IP.accepts)(address), ..IP };
const SOURCE_RANGE: Format = Format { accepts: |range| (CIDR.accepts)(range.trim()), ..CIDR };

const SOURCE_RANGES: Format = Format {
    name: "a list of CIDR ranges",
    rule: "write it like `10.0.0.0/8,192.168.0.0/16`",
    accepts: |ranges| ranges.trim().is_empty() || ranges.split(',').all(SOURCE_RANGE.accepts),
};

const EXTERNAL_IP: Format = Format {
    name: "an address that can be reached from outside",
    rule: "write an IP address that is not `0.0.0.0`, loopback or link-local",
    accepts: |written| formats::ip(written).is_some_and(|address| !is_local(address)),
};

const NOT_BALANCED: &[&str] = &["", "ClusterIP", "NodePort", "ExternalName"];
const KUBELET_PORT: i64 = 10_250;

fn is_local(address: IpAddr) -> bool {
    let is_link_local = match address {
        IpAddr::V4(address) => address.is_link_local() || matches!(address.octets(), [224, 0, 0, _]),
        IpAddr::V6(address) => address.is_unicast_link_local(),
    };
    is_link_local || address.is_unspecified() || address.is_loopback()
}

pub(super) fn service(service: &Field<'_>) {
    let spec = &service.get("spec");
    let (kind, cluster_ip) = (spec.get("type"), spec.get("clusterIP"));
    kind.listed();
    metadata::labels(&spec.get("selector"));
    spec.get("externalIPs").each(|address| address.required().is(&EXTERNAL_IP));
    spec.get("internalTrafficPolicy").not_empty().listed();
    ports(&spec.get("ports"), &kind);
    session_affinity(spec);
    if kind.is_any(&["ExternalName"]) {
        spec.get("externalName").required().is(&ROOTED_NAME);
        for key in ["clusterIP", "clusterIPs", "ipFamilies", "ipFamilyPolicy"] {
            spec.get(key).forbidden(&kind, "when `type` is `ExternalName`");
        }
    } else if kind.is_any(&["", "ClusterIP", "NodePort", "LoadBalancer"]) {
        addresses(spec, &kind, &cluster_ip);
    }
    load_balancing(spec, &kind);
    source_range_annotation(service, &kind);
}

/// It counts only where `loadBalancerSourceRanges` is empty.
fn source_range_annotation(service: &Field<'_>, kind: &Field<'_>) {
    let annotations = service.get("metadata").get("annotations");
    let ranges = annotations.get("service.beta.kubernetes.io/load-balancer-source-ranges");
    if !ranges.is_set() || !service.get("spec").get("loadBalancerSourceRanges").is_blank() {
        return;
    }
    if kind.is_any(NOT_BALANCED) {
        ranges.conflict(kind, "is not allowed unless `type` is `LoadBalancer`").refuse();
    }
    ranges.is(&SOURCE_RANGES);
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
    if let Some(first) = spec.get("clusterIPs").items().next()
        && first.str().zip(cluster_ip.str()).is_some_and(|(first, only)| first != only)
    {
        first.conflict(cluster_ip, "must equal `clusterIP` if it is the first").refuse();
    }
}

fn ports(ports: &Field<'_>, kind: &Field<'_>) {
    let needs_names = ports.items().count() > 1;
    ports.unique("name").each(|port| {
        if needs_names {
            port.get("name").required();
        }
        port.get("name").is(&DNS_LABEL);
        let number = port.get("port");
        port_number(&number);
        if number.int() == Some(KUBELET_PORT) && kind.is_any(&["LoadBalancer"]) && kind.target().is_before(33)
        {
            number.conflict(kind, "is the kubelet's, which a LoadBalancer may not expose").refuse();
        }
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
            let number = port.get(key);
            Some(((number.int().filter(|number| *number != 0)?, protocol(&port)?), number))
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
    if kind.is_any(NOT_BALANCED) {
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
    let is_unused = kind.is_any(NOT_BALANCED) || policy.is_any(&["", "Cluster"]);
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
