//! A container: its ports, environment, resources, probes and privileges.

use tfvalues_source::{nearest, text};

use super::volume::Volumes;
use super::{MAX_PORT, pod, port_number, port_number_or_name};
use crate::field::Field;
use crate::formats::{
    DATA_KEY, DNS_LABEL, DNS_SUBDOMAIN, ENV_NAME, Format, HEADER_NAME, LABEL_KEY, PORT_NAME, STRICT_ENV_NAME,
};
use crate::{Suggestion, quantity};

const PROBES: [&str; 3] = ["livenessProbe", "readinessProbe", "startupProbe"];
const RESOURCES: [&str; 3] = ["cpu", "memory", "ephemeral-storage"];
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

pub(super) fn check(container: &Field<'_>, pod: &Field<'_>, volumes: &Volumes<'_>) {
    container.get("name").required().is(&DNS_LABEL);
    container.get("image").required();
    container.get("imagePullPolicy").listed();
    container.get("terminationMessagePolicy").listed();
    container.get("ports").unique("name").each(port);
    container.get("env").each(variable);
    container.get("envFrom").each(variable_source);
    volumes.check_mounts(container);
    resources(&container.get("resources"));
    security_context(&container.get("securityContext"));
    for key in PROBES {
        container.get(key).if_set(|field| probe(field, key == "readinessProbe"));
    }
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
        source.get("resourceFieldRef").if_set(resource_reference);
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
    let path = reference.get("fieldPath");
    let is_subscript = |path: &str| {
        path.ends_with("']")
            && ["metadata.labels['", "metadata.annotations['"].iter().any(|start| path.starts_with(start))
    };
    if !path.required().str().is_some_and(is_subscript) {
        path.one_of(allowed);
    }
}

pub(super) fn resource_reference(reference: &Field<'_>) {
    const AMOUNT: Format = Format {
        name: "a container's resource",
        rule: "write it like `limits.cpu` or `requests.memory`",
        accepts: |value| matches!(value.split_once('.'), Some(("limits" | "requests", name)) if is_standard(name)),
    };
    reference.get("resource").required().is(&AMOUNT);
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

fn is_standard(resource: &str) -> bool {
    RESOURCES.contains(&resource) || resource.starts_with("hugepages-")
}

/// Whether it is a device or the like, which is counted in whole units.
fn is_extended(resource: &str) -> bool {
    resource.contains('/') && !resource.contains("kubernetes.io/")
}

fn resources(resources: &Field<'_>) {
    let (limits, requests) = (resources.get("limits"), resources.get("requests"));
    for (name, amount) in limits.keys_are(&LABEL_KEY).entries().chain(requests.keys_are(&LABEL_KEY).entries())
    {
        resource(name, &amount);
    }
    for (name, request) in requests.entries() {
        let limit = limits.get(name);
        let must_equal = is_extended(name) || name.starts_with("hugepages-");
        // A null limit is one of zero.
        let most =
            quantity::thousandths(&limit).or((limit.node().is_some() && limit.is_unset()).then_some(0.0));
        let amounts =
            text!["is requested as `", request.quoted(), "`, but limited to `", limit.quoted(), "`"];
        match quantity::thousandths(&request).zip(most) {
            Some((least, most)) if least > most => {
                request.conflict(&limit, amounts).detail("a request may not exceed its limit").refuse()
            }
            Some((least, most)) if must_equal && least != most => {
                request.conflict(&limit, amounts).detail("for this resource the two must be equal").refuse()
            }
            None if must_equal && limit.node().is_none() && limit.is_unset() => {
                request.conflict(&limit, "needs a limit that equals its request").refuse()
            }
            _ => {}
        }
    }
}

fn resource(name: &str, amount: &Field<'_>) {
    quantity::not_negative(amount);
    if !name.contains('/') && !is_standard(name) {
        amount
            .invalid(text![amount.name(), " is not a resource that a container can have"])
            .detail("use `cpu`, `memory`, `ephemeral-storage`, `hugepages-SIZE` or a name such as `nvidia.com/gpu`")
            .in_key()
            .suggest(nearest(name, RESOURCES).map(|meant| Suggestion::Key(meant.to_owned())))
            .refuse();
    } else if is_extended(name) && quantity::thousandths(amount).is_some_and(|amount| amount % 1000.0 != 0.0)
    {
        amount.invalid(text![amount.name(), " must be a whole number"]).refuse();
    }
}

fn probe(probe: &Field<'_>, is_readiness: bool) {
    handler(&probe.exactly_one(&["exec", "httpGet", "tcpSocket", "grpc"]));
    probe.get("grpc").if_set(|grpc| port_number(&grpc.get("port")));
    for key in
        ["initialDelaySeconds", "timeoutSeconds", "periodSeconds", "successThreshold", "failureThreshold"]
    {
        probe.get(key).at_least(0);
    }
    let (successes, grace) = (probe.get("successThreshold"), probe.get("terminationGracePeriodSeconds"));
    if is_readiness {
        grace.forbidden(probe, "in a readiness probe");
    } else {
        grace.at_least(1);
        // Zero stands for the default.
        if successes.int() != Some(0) {
            successes.within(1..=1);
        }
    }
}

fn hook(hook: &Field<'_>, pod: &Field<'_>) {
    const DEFAULT_GRACE: i64 = 30;
    let (older, all) = (["exec", "httpGet", "tcpSocket"], ["exec", "httpGet", "tcpSocket", "sleep"]);
    handler(hook);
    // 1.29 drops `sleep` before it validates.
    hook.at_most_one(if hook.target().is_from(30) { &all } else { &older });
    hook.at_least_one(if hook.target().is_before(30) { &older } else { &all });
    if older.iter().all(|key| hook.get(key).is_unset()) {
        hook.get("sleep").if_set(|sleep| {
            let (seconds, grace) = (sleep.get("seconds"), pod.get("terminationGracePeriodSeconds"));
            if sleep.target().is_before(33) {
                seconds.required().at_least(1);
            }
            if seconds
                .at_least(0)
                .int()
                .zip(grace.int_or(DEFAULT_GRACE))
                .is_some_and(|(seconds, grace)| seconds > grace.max(1))
            {
                seconds
                    .conflict(&grace, "must not exceed the pod's `terminationGracePeriodSeconds`")
                    .refuse();
            }
        });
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

fn security_context(context: &Field<'_>) {
    pod::shared_security(context);
    let (escalation, privileged) = (context.get("allowPrivilegeEscalation"), context.get("privileged"));
    if escalation.bool() != Some(false) {
        return;
    }
    if privileged.bool() == Some(true) {
        privileged.conflict(&escalation, "cannot be true while `allowPrivilegeEscalation` is false").refuse();
    }
    for added in
        context.get("capabilities").get("add").items().filter(|added| added.is_any(&["CAP_SYS_ADMIN"]))
    {
        added
            .conflict(&escalation, "cannot be `CAP_SYS_ADMIN` while `allowPrivilegeEscalation` is false")
            .refuse();
    }
}
