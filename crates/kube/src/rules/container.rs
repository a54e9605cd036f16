//! A container: its ports, environment, probes and hooks.

use super::volume::Volumes;
use super::{MAX_PORT, port_number, port_number_or_name, resources, security};
use crate::field::Field;
use crate::formats::{
    ANNOTATION_KEY, DATA_KEY, DNS_LABEL, DNS_SUBDOMAIN, ENV_NAME, Format, HEADER_NAME, LABEL_KEY, PORT_NAME,
    STRICT_ENV_NAME,
};

const PROBES: [&str; 3] = ["livenessProbe", "readinessProbe", "startupProbe"];
const ENV_FIELDS: &[&str] = &[
    "metadata.name",
    "metadata.namespace",
    "metadata.uid",
    "spec.nodeName",
    "spec.host",
    "spec.serviceAccountName",
    "status.hostIP",
    "status.hostIPs",
    "status.podIP",
    "status.podIPs",
];

pub(super) fn check<'a>(container: &Field<'a>, pod: &Field<'a>, volumes: &Volumes<'_>) {
    container.get("name").required().is(&DNS_LABEL);
    container.get("image").required();
    container.get("imagePullPolicy").listed();
    container.get("terminationMessagePolicy").listed();
    container.get("ports").unique("name").each(port);
    container.get("env").each(variable);
    container.get("envFrom").each(variable_source);
    volumes.check_mounts(container);
    resources::check(&container.get("resources"));
    security::of_container(container, pod);
    container.get("livenessProbe").if_set(fatal_probe);
    container.get("readinessProbe").if_set(readiness_probe);
    container.get("startupProbe").if_set(fatal_probe);
    for key in ["postStart", "preStop"] {
        container.get("lifecycle").get(key).if_set(|field| hook(field, pod));
    }
}

pub(super) fn init(container: &Field<'_>) {
    let policy = container.get("restartPolicy");
    if policy.target().is_before(34) {
        policy.not_empty().one_of(&["Always"]);
    }
    if policy.is_unset() {
        for key in PROBES.into_iter().chain(["lifecycle"]) {
            container.get(key).forbidden(&policy, "in an init container without `restartPolicy: Always`");
        }
    }
}

fn port(port: &Field<'_>) {
    port.get("name").is(&PORT_NAME);
    port_number(&port.get("containerPort"));
    port.get("hostPort").within(0..=MAX_PORT);
    port.get("protocol").listed();
}

fn variable_name(name: &Field<'_>) {
    name.is(if name.target().is_before(32) { &STRICT_ENV_NAME } else { &ENV_NAME });
}

fn variable(variable: &Field<'_>) {
    variable_name(&variable.get("name").required());
    variable.get("valueFrom").if_set(|source| {
        variable.get("value").forbidden(source, "together with `valueFrom`");
        if source.get("fileKeyRef").is_unset() {
            source.exactly_one(&["fieldRef", "resourceFieldRef", "configMapKeyRef", "secretKeyRef"]);
        }
        source.get("fieldRef").if_set(|reference| field_reference(reference, ENV_FIELDS));
        source.get("resourceFieldRef").if_set(resources::reference);
        for key in ["configMapKeyRef", "secretKeyRef"] {
            source.get(key).if_set(|reference| {
                reference.get("name").required().is(&DNS_SUBDOMAIN);
                reference.get("key").required().is(&DATA_KEY);
            });
        }
    });
}

pub(super) fn field_reference(reference: &Field<'_>, allowed: &[&str]) {
    reference.get("apiVersion").one_of(&["v1"]);
    let path = reference.get("fieldPath").required();
    let key_after = |start| path.str()?.strip_prefix(start)?.strip_suffix("']");
    let label = key_after("metadata.labels['").map(|key| (key, &LABEL_KEY));
    match label.or(key_after("metadata.annotations['").map(|key| (key, &ANNOTATION_KEY))) {
        Some((key, format)) if (format.accepts)(key) => {}
        Some((_, format)) => path.invalid("the key in `fieldPath` is not valid").detail(format.rule).refuse(),
        None => _ = path.one_of(allowed),
    }
}

fn variable_source(source: &Field<'_>) {
    // The server checks the name as it would a prefix, which may end in `-`.
    const NAME: Format =
        Format { accepts: |name| (DNS_SUBDOMAIN.accepts)(&format!("{name}a")), ..DNS_SUBDOMAIN };
    let keys = ["configMapRef", "secretRef"];
    variable_name(&source.exactly_one(&keys).get("prefix"));
    for key in keys {
        source.get(key).if_set(|reference| reference.get("name").required().is(&NAME));
    }
}

fn any_probe(probe: &Field<'_>) {
    handler(&probe.exactly_one(&["exec", "httpGet", "tcpSocket", "grpc"]));
    probe.get("grpc").if_set(|grpc| port_number(&grpc.get("port")));
    for key in
        ["initialDelaySeconds", "timeoutSeconds", "periodSeconds", "successThreshold", "failureThreshold"]
    {
        probe.get(key).at_least(0);
    }
}

fn readiness_probe(probe: &Field<'_>) {
    any_probe(probe);
    probe.get("terminationGracePeriodSeconds").forbidden(probe, "in a readiness probe");
}

/// A probe whose failure ends the container.
fn fatal_probe(probe: &Field<'_>) {
    any_probe(probe);
    probe.get("terminationGracePeriodSeconds").at_least(1);
    let successes = probe.get("successThreshold");
    // Zero stands for the default.
    if successes.int() != Some(0) {
        successes.within(1..=1);
    }
}

fn hook(hook: &Field<'_>, pod: &Field<'_>) {
    let (older, all) = (["exec", "httpGet", "tcpSocket"], ["exec", "httpGet", "tcpSocket", "sleep"]);
    handler(hook);
    // 1.29 drops `sleep` before it validates.
    hook.at_most_one(if hook.target().is_from(30) { &all } else { &older });
    hook.at_least_one(if hook.target().is_before(30) { &older } else { &all });
    if older.iter().all(|key| hook.get(key).is_unset()) {
        hook.get("sleep").if_set(|field| sleep(field, pod));
    }
}

fn sleep(sleep: &Field<'_>, pod: &Field<'_>) {
    const DEFAULT_GRACE: i64 = 30;
    let (seconds, grace) = (sleep.get("seconds").at_least(0), pod.get("terminationGracePeriodSeconds"));
    if sleep.target().is_before(33) {
        seconds.required().at_least(1);
    }
    if seconds.int().zip(grace.int_or(DEFAULT_GRACE)).is_some_and(|(seconds, grace)| seconds > grace.max(1)) {
        seconds.conflict(&grace, "must not exceed the pod's `terminationGracePeriodSeconds`").refuse();
    }
}

fn handler(handler: &Field<'_>) {
    handler.get("exec").if_set(|exec| exec.get("command").required());
    handler.get("tcpSocket").if_set(|socket| port_number_or_name(&socket.get("port")));
    handler.get("httpGet").if_set(|request| {
        port_number_or_name(&request.get("port"));
        request.get("scheme").listed();
        request.get("httpHeaders").each(|header| header.get("name").required().is(&HEADER_NAME));
    });
}
