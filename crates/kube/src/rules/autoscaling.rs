//! HorizontalPodAutoscalers, in `autoscaling/v1` and `v2`.

use tfvalues_source::text;

use crate::field::Field;
use crate::formats::{Format, PATH_SEGMENT};
use crate::quantity;

/// Each metric type, and the field that it needs.
const SOURCES: [(&str, &str); 5] = [
    ("Resource", "resource"),
    ("ContainerResource", "containerResource"),
    ("Pods", "pods"),
    ("Object", "object"),
    ("External", "external"),
];

const GROUPED_VERSION: Format = Format {
    name: "an API version with a group",
    rule: "write it like `apps/v1`",
    accepts: |version| version.contains('/'),
};

pub(super) fn autoscaler(spec: &Field<'_>) {
    let scaled = spec.get("scaleTargetRef");
    reference(&scaled);
    if spec.target().is_from(34)
        && scaled.get("kind").str().is_some_and(|kind| kind != "ReplicationController")
    {
        scaled.get("apiVersion").required().is(&GROUPED_VERSION);
    }
    let (least, most) = (spec.get("minReplicas"), spec.get("maxReplicas"));
    least.at_least(1);
    if least
        .int()
        .zip(most.required().at_least(1).int())
        .is_some_and(|(least, most)| least > most && most > 0)
    {
        least.conflict(&most, text!["is ", least.quoted(), ", which is above `maxReplicas`"]).refuse();
    }
    if spec.get("metrics").member().is_none() {
        spec.get("targetCPUUtilizationPercentage").at_least(1);
        return;
    }
    spec.get("metrics").each(metric);
    for key in ["scaleUp", "scaleDown"] {
        scaling_rules(&spec.get("behavior").get(key));
    }
}

fn reference(reference: &Field<'_>) {
    for key in ["kind", "name"] {
        reference.get(key).required().is(&PATH_SEGMENT);
    }
}

fn metric(metric: &Field<'_>) {
    let kind = metric.at_most_one(&SOURCES.map(|(_, key)| key)).get("type");
    kind.required().one_of(&SOURCES.map(|(name, _)| name));
    let Some((_, key)) = SOURCES.into_iter().find(|(name, _)| kind.is_any(&[name])) else { return };
    metric.get(key).required().if_set(|source| {
        let target = source.get("target");
        match key {
            "resource" | "containerResource" => {
                source.get("name").required();
                target.exactly_one(&["averageUtilization", "averageValue"]);
            }
            "pods" => {
                target.get("averageValue").required();
            }
            "object" => {
                target.at_least_one(&["value", "averageValue"]);
            }
            _ => {
                target.exactly_one(&["value", "averageValue"]);
            }
        }
        match key {
            "resource" => {}
            "containerResource" => {
                source.get("container").required();
            }
            _ => {
                source.get("metric").get("name").required().is(&PATH_SEGMENT);
            }
        }
        if key == "object" {
            reference(&source.get("describedObject"));
        }
        metric_target(&target);
    });
}

fn metric_target(target: &Field<'_>) {
    target.get("type").required().one_of(&["Utilization", "Value", "AverageValue"]);
    target.get("averageUtilization").at_least(1);
    quantity::positive(&target.get("value"));
    quantity::positive(&target.get("averageValue"));
}

fn scaling_rules(rules: &Field<'_>) {
    rules.get("stabilizationWindowSeconds").within(0..=3600);
    rules.get("selectPolicy").not_empty().one_of(&["Max", "Min", "Disabled"]);
    rules.get("policies").not_empty().each(|policy| {
        policy.get("type").required().one_of(&["Pods", "Percent"]);
        policy.get("value").required().at_least(1);
        policy.get("periodSeconds").required().within(1..=1800);
    });
}
