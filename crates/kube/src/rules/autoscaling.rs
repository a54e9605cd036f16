//! HorizontalPodAutoscalers, in `autoscaling/v1` and `v2`.

use tfvalues_source::text;

use super::reference;
use crate::field::Field;
use crate::formats::{DNS_LABEL, Format, PATH_SEGMENT};
use crate::quantity;

type Rule = fn(&Field<'_>);

/// Each metric type, the field that it needs, and the rule for that.
const SOURCES: [(&str, &str, Rule); 5] = [
    ("Resource", "resource", resource),
    ("ContainerResource", "containerResource", container_resource),
    ("Pods", "pods", pods),
    ("Object", "object", object),
    ("External", "external", external),
];

const GROUPED_VERSION: Format = Format {
    name: "an API version with a group",
    rule: "write it like `apps/v1`",
    accepts: |version| version.matches('/').count() == 1,
};

pub(super) fn autoscaler(spec: &Field<'_>) {
    let scaled = spec.get("scaleTargetRef");
    reference(&scaled);
    if spec.target().is_from(34)
        && scaled.get("kind").str().is_some_and(|kind| kind != "ReplicationController")
    {
        scaled.get("apiVersion").required().is(&GROUPED_VERSION);
    }
    let (least, most) = (spec.get("minReplicas").at_least(1), spec.get("maxReplicas").required().at_least(1));
    if least.int().zip(most.int()).is_some_and(|(least, most)| least > most && most > 0) {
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

fn metric(metric: &Field<'_>) {
    let kind = metric.at_most_one(&SOURCES.map(|(_, key, _)| key)).get("type");
    kind.required().one_of(&SOURCES.map(|(name, ..)| name));
    let Some((_, key, rule)) = SOURCES.into_iter().find(|(name, ..)| kind.is_any(&[name])) else { return };
    metric.get(key).required().if_set(|source| {
        rule(source);
        metric_target(&source.get("target"));
    });
}

fn resource(source: &Field<'_>) {
    let target = source.get("target").exactly_one(&["averageUtilization", "averageValue"]);
    if source.get("name").required().is_any(&["memory"]) {
        quantity::not_tiny(&target.get("averageValue"));
    }
}

fn container_resource(source: &Field<'_>) {
    resource(source);
    source.get("container").required().is(&DNS_LABEL);
}

fn pods(source: &Field<'_>) {
    source.get("target").get("averageValue").required();
    metric_name(source);
}

fn object(source: &Field<'_>) {
    source.get("target").at_least_one(&["value", "averageValue"]);
    metric_name(source);
    reference(&source.get("describedObject"));
}

fn external(source: &Field<'_>) {
    source.get("target").exactly_one(&["value", "averageValue"]);
    metric_name(source);
}

fn metric_name(source: &Field<'_>) {
    source.get("metric").get("name").required().is(&PATH_SEGMENT);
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
