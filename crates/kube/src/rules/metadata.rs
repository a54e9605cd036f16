//! Names, labels, annotations and label selectors.

use tfvalues_source::text;

use crate::field::Field;
use crate::formats::{ANNOTATION_KEY, DNS_LABEL, Format, LABEL_KEY, LABEL_VALUE};
use crate::table::Scope;

const MAX_ANNOTATION_BYTES: usize = 256 << 10;

pub(crate) fn object_metadata(metadata: &Field<'_>, name_format: &Format, scope: Scope) {
    if metadata.get("generateName").is_blank() {
        metadata.get("name").required();
    }
    metadata.get("name").is(name_format);
    // Clients clear the namespace of an object that has none.
    if scope == Scope::Namespace {
        metadata.get("namespace").is(&DNS_LABEL);
    }
    metadata.get("finalizers").each(|finalizer| finalizer.required().is(&LABEL_KEY));
    for owner in metadata.get("ownerReferences").items() {
        for key in ["apiVersion", "kind", "name", "uid"] {
            owner.get(key).required();
        }
    }
    labels_and_annotations(metadata);
}

pub(super) fn labels_and_annotations(metadata: &Field<'_>) {
    labels(&metadata.get("labels"));
    let annotations = metadata.get("annotations");
    annotations.keys_are(&ANNOTATION_KEY);
    let size: usize =
        annotations.entries().map(|(key, value)| key.len() + value.str().map_or(0, str::len)).sum();
    if size > MAX_ANNOTATION_BYTES {
        annotations.invalid("the annotations are larger than 256 KiB in all").refuse();
    }
}

pub(super) fn labels(labels: &Field<'_>) {
    labels.keys_are(&LABEL_KEY).entries().for_each(|(_, value)| {
        value.is(&LABEL_VALUE);
    });
}

pub(super) fn selector(selector: &Field<'_>) {
    labels(&selector.get("matchLabels"));
    selector.get("matchExpressions").each(|expression| {
        expression.get("operator").required().one_of(&["In", "NotIn", "Exists", "DoesNotExist"]);
        requirement(expression);
        expression.get("values").each(|value| value.is(&LABEL_VALUE));
    });
}

/// What a label selector's expression and a node selector's have in common.
pub(super) fn requirement(expression: &Field<'_>) {
    let (operator, values) = (expression.get("operator"), expression.get("values"));
    expression.get("key").required().is(&LABEL_KEY);
    if operator.is_any(&["In", "NotIn", "Gt", "Lt"]) {
        values.required();
    } else if operator.is_any(&["Exists", "DoesNotExist"]) {
        values.forbidden(&operator, "when the operator only tests for the key");
    }
}

/// A workload's selector must pick the pods that it makes.
pub(super) fn selects(selector: &Field<'_>, labels: &Field<'_>) {
    for (key, wanted) in selector.get("matchLabels").entries() {
        let label = labels.get(key);
        if label.is_absent() {
            wanted
                .conflict(labels, "is in the selector, but not among the pod's labels")
                .by_absence()
                .refuse();
        } else if label.str().zip(wanted.str()).is_some_and(|(label, wanted)| label != wanted) {
            let values =
                text!["is `", label.quoted(), "` on the pod, but `", wanted.quoted(), "` in the selector"];
            label.conflict(&wanted, values).refuse();
        }
    }
    selector.get("matchExpressions").each(|expression| {
        if holds(expression, labels) == Some(false) {
            expression.conflict(labels, "does not match the pod's labels").by_absence().refuse();
        }
    });
}

fn holds(expression: &Field<'_>, labels: &Field<'_>) -> Option<bool> {
    let (label, values) =
        (labels.get(expression.get("key").str().filter(|key| !key.is_empty())?), expression.get("values"));
    let (value, is_there) = (label.str()?, label.node().is_some());
    let is_listed = || {
        let listed: Option<Vec<&str>> = values.items().map(|item| item.str()).collect();
        Some(is_there && listed.filter(|listed| !listed.is_empty())?.contains(&value))
    };
    match expression.get("operator").str()? {
        "In" => is_listed(),
        "NotIn" => is_listed().map(|is_listed| !is_listed),
        "Exists" => Some(is_there),
        "DoesNotExist" => Some(!is_there),
        _ => None,
    }
}
