//! Ingresses and network policies.

use super::{MAX_PORT, metadata, port_number_or_name, reference};
use crate::field::Field;
use crate::formats::{
    self, ABSOLUTE_PATH, CIDR, DNS_LABEL, DNS_SUBDOMAIN, Format, HOST, PORT_NAME, SERVICE_NAME,
};

const RULE_HOST: Format =
    Format { accepts: |host| (HOST.accepts)(host) && formats::ip(host).is_none(), ..HOST };

const CLEAN_PATH: Format = Format {
    name: "an allowed path",
    rule: "start it with `/`, and leave out `//`, `/./`, `/../` and `%2F`",
    accepts: |path| {
        path.starts_with('/')
            && !["//", "/./", "/../", "%2f", "%2F"].iter().any(|part| path.contains(part))
            && !["/.", "/.."].iter().any(|end| path.ends_with(end))
    },
};

const CONTROLLER: Format = Format {
    name: "a controller's name",
    rule: "write a domain and a path, like `example.com/ingress`",
    accepts: |name| {
        name.split_once('/').is_some_and(|(domain, path)| (DNS_SUBDOMAIN.accepts)(domain) && !path.is_empty())
    },
};

pub(super) fn ingress(ingress: &Field<'_>) {
    let spec = ingress.get("spec");
    spec.at_least_one(&["rules", "defaultBackend"]).get("defaultBackend").if_set(backend);
    let (class, annotation) = (
        spec.get("ingressClassName"),
        ingress.get("metadata").get("annotations").get("kubernetes.io/ingress.class"),
    );
    class.not_empty().is(&DNS_SUBDOMAIN);
    if class.is_set()
        && annotation.is_set()
        && class.str().zip(annotation.str()).is_some_and(|(class, other)| class != other)
    {
        annotation.conflict(&class, "must equal `ingressClassName` when both are set").refuse();
    }
    spec.get("tls").each(|tls| {
        tls.get("hosts").each(|host| host.required().is(&HOST));
        tls.get("secretName").is(&DNS_SUBDOMAIN);
    });
    spec.get("rules").each(|rule| {
        rule.get("host").is(&RULE_HOST);
        rule.get("http").if_set(|http| http.get("paths").required().each(route));
    });
}

fn route(route: &Field<'_>) {
    let path = route.get("path");
    if route.get("pathType").required().listed().is_any(&["Exact", "Prefix"]) {
        path.required().is(&CLEAN_PATH);
    }
    path.is(&ABSOLUTE_PATH);
    backend(&route.get("backend"));
}

fn backend(backend: &Field<'_>) {
    backend.get("resource").if_set(reference);
    backend.exactly_one(&["service", "resource"]).get("service").if_set(|service| {
        service.get("name").required().is(if service.target().is_newer_than_known() {
            &DNS_LABEL
        } else {
            &SERVICE_NAME
        });
        let port = service.get("port");
        let (name, number) = (port.get("name"), port.get("number"));
        if name.is(&PORT_NAME).is_blank() {
            port.at_least_one(&["name", "number"]);
            number.within(1..=MAX_PORT);
        } else if number.int().is_some_and(|number| number != 0) {
            name.forbidden(&number, "together with `number`");
        }
    });
}

pub(super) fn ingress_class(spec: &Field<'_>) {
    spec.get("controller").required().is(&CONTROLLER);
    spec.get("parameters").if_set(|parameters| {
        reference(parameters);
        let (scope, namespace) = (parameters.get("scope"), parameters.get("namespace"));
        if scope.is_any(&["Namespace"]) {
            namespace.required();
        } else if scope.is_any(&["", "Cluster"]) {
            namespace.forbidden(&scope, "unless `scope` is `Namespace`");
        }
    });
}

pub(super) fn policy(spec: &Field<'_>) {
    metadata::selector(&spec.get("podSelector"));
    spec.get("policyTypes").at_most_items(2).each(|kind| kind.required().listed());
    for (direction, peers) in [("ingress", "from"), ("egress", "to")] {
        spec.get(direction).each(|rule| {
            rule.get("ports").each(policy_port);
            rule.get(peers).each(peer);
        });
    }
}

fn policy_port(entry: &Field<'_>) {
    entry.get("protocol").not_empty().listed();
    let (first, last) = (entry.get("port"), entry.get("endPort"));
    if first.is_set() {
        port_number_or_name(&first);
    }
    if first.str().is_some() {
        last.forbidden(&first, "unless `port` is a number");
    } else if first.int().zip(last.within(1..=MAX_PORT).int()).is_some_and(|(first, last)| last < first) {
        last.conflict(&first, "must not be below `port`").refuse();
    }
}

fn peer(peer: &Field<'_>) {
    peer.at_least_one(&["podSelector", "namespaceSelector", "ipBlock"]);
    for key in ["podSelector", "namespaceSelector"] {
        metadata::selector(&peer.at_most_one(&[key, "ipBlock"]).get(key));
    }
    peer.get("ipBlock").if_set(|block| {
        let (whole, range) =
            (block.get("cidr"), |field: &Field<'_>| formats::cidr(field.required().is(&CIDR).str()?));
        let outer = range(&whole);
        block.get("except").each(|part| {
            if range(part)
                .zip(outer)
                .is_some_and(|(inner, outer)| !outer.contains(&inner) || inner.contains(&outer))
            {
                part.conflict(&whole, "must be a smaller range inside `cidr`").refuse();
            }
        });
    });
}
