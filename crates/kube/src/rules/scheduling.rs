//! Where a pod may run: affinity, tolerations, topology spread and priority.

use tfvalues_source::text;

use super::metadata;
use crate::expect::distinct;
use crate::field::Field;
use crate::formats::{DNS_LABEL, DNS_SUBDOMAIN, LABEL_KEY, LABEL_VALUE};

const REQUIRED: &str = "requiredDuringSchedulingIgnoredDuringExecution";
const PREFERRED: &str = "preferredDuringSchedulingIgnoredDuringExecution";

pub(super) fn check(pod: &Field<'_>) {
    let affinity = pod.get("affinity");
    let nodes = affinity.get("nodeAffinity");
    nodes.get(REQUIRED).if_set(node_selector);
    nodes.get(PREFERRED).each(|preferred| {
        weight(preferred);
        node_term(&preferred.get("preference"));
    });
    for pods in [affinity.get("podAffinity"), affinity.get("podAntiAffinity")] {
        pods.get(REQUIRED).each(pod_term);
        pods.get(PREFERRED).each(|preferred| {
            weight(preferred);
            pod_term(&preferred.get("podAffinityTerm"));
        });
    }
    pod.get("tolerations").each(toleration);
    let constraints = pod.get("topologySpreadConstraints");
    constraints.each(spread);
    distinct(constraints.items().filter_map(|each| {
        let key = each.get("topologyKey");
        Some(((key.str()?, each.get("whenUnsatisfiable").str()?), key))
    }));
}

fn weight(preferred: &Field<'_>) {
    preferred.get("weight").required().within(1..=100);
}

pub(super) fn node_selector(selector: &Field<'_>) {
    selector.get("nodeSelectorTerms").required().each(|term| {
        node_term(term);
        if term.target().is_from(33) {
            term.get("matchExpressions").each(|each| each.get("values").each(|value| value.is(&LABEL_VALUE)));
        }
    });
}

fn node_term(term: &Field<'_>) {
    term.get("matchExpressions").each(|expression| {
        metadata::requirement(expression);
        if expression.get("operator").required().listed().is_any(&["Gt", "Lt"]) {
            single_value(expression);
        }
    });
    term.get("matchFields").each(|expression| {
        expression.get("key").required().one_of(&["metadata.name"]);
        expression.get("operator").required().one_of(&["In", "NotIn"]);
        expression.get("values").each(|node| node.required().is(&DNS_SUBDOMAIN));
        single_value(expression);
    });
}

fn single_value(expression: &Field<'_>) {
    let values = expression.get("values");
    if values.required().items().count() > 1 {
        values.conflict(&expression.get("operator"), "must have exactly one item here").refuse();
    }
}

fn pod_term(term: &Field<'_>) {
    metadata::selector(&term.get("labelSelector"));
    metadata::selector(&term.get("namespaceSelector"));
    term.get("namespaces").each(|namespace| namespace.required().is(&DNS_LABEL));
    term.get("topologyKey").required().is(&LABEL_KEY);
    if term.target().is_from(31) {
        for key in ["matchLabelKeys", "mismatchLabelKeys"] {
            label_keys(&term.get(key), &term.get("labelSelector"));
        }
    }
}

/// Keys whose values the pod's own labels add to `selector`.
fn label_keys(keys: &Field<'_>, selector: &Field<'_>) {
    keys.each(|key| key.required().is(&LABEL_KEY));
    if selector.is_unset() {
        keys.forbidden(selector, "without a `labelSelector`");
    }
}

fn toleration(toleration: &Field<'_>) {
    let [key, operator, value, effect] =
        ["key", "operator", "value", "effect"].map(|key| toleration.get(key));
    key.is(&LABEL_KEY);
    effect.listed();
    if operator.listed().is_any(&["Exists"]) {
        value.forbidden(&operator, "when `operator` is `Exists`");
    } else if operator.is_any(&["", "Equal"]) {
        value.is(&LABEL_VALUE);
        if key.is_blank() {
            toleration.conflict(&key, "needs a `key`, or else `operator: Exists`").by_absence().refuse();
        }
    }
    if effect.is_any(&["", "NoSchedule", "PreferNoSchedule"]) {
        toleration.get("tolerationSeconds").forbidden(&effect, "unless `effect` is `NoExecute`");
    }
}

fn spread(constraint: &Field<'_>) {
    constraint.get("maxSkew").required().at_least(1);
    constraint.get("topologyKey").required();
    let (action, domains) = (constraint.get("whenUnsatisfiable"), constraint.get("minDomains"));
    domains.at_least(1);
    if action.required().listed().is_any(&["ScheduleAnyway"]) {
        domains.forbidden(&action, "unless `whenUnsatisfiable` is `DoNotSchedule`");
    }
    constraint.get("nodeAffinityPolicy").not_empty().listed();
    constraint.get("nodeTaintsPolicy").not_empty().listed();
    let (selector, keys) = (constraint.get("labelSelector"), constraint.get("matchLabelKeys"));
    metadata::selector(&selector);
    label_keys(&keys, &selector);
    for key in keys.items().filter(|_| constraint.target().is_before(34)) {
        if let Some(twin) = key.str().map(|name| selector.get("matchLabels").get(name)).filter(Field::is_set)
        {
            key.conflict(&twin, "is in the `labelSelector` too").refuse();
        }
    }
}

pub(super) fn priority_class(class: &Field<'_>) {
    const HIGHEST_FOR_USERS: i64 = 1_000_000_000;
    class.get("preemptionPolicy").not_empty().listed();
    let name = class.get("metadata").get("name");
    match name.str() {
        None | Some("system-cluster-critical" | "system-node-critical") => {}
        Some(reserved) if reserved.starts_with("system-") => {
            name.invalid(text![name.name(), " may not start with `system-`"]).refuse();
        }
        Some(_) => {
            class.get("value").within(i32::MIN.into()..=HIGHEST_FOR_USERS);
        }
    }
}
