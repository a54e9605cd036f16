//! The controllers that keep pods running, and the budget that guards them.

use super::{at_most_all_pods, count_or_percentage, metadata, pod, storage};
use crate::Outcome;
use crate::field::Field;
use crate::formats::DNS_LABEL;

/// What the controllers of pods that run for ever have in common.
fn long_running(spec: &Field<'_>) {
    spec.get("minReadySeconds").at_least(0);
    let (selector, template) = (spec.get("selector"), spec.get("template"));
    selector.required().if_set(|selector| selector.at_least_one(&["matchLabels", "matchExpressions"]));
    metadata::selector(&selector);
    metadata::selects(&selector, &template.get("metadata").get("labels"));
    let pod = template.get("spec");
    pod.get("restartPolicy").one_of(&["Always"]);
    pod.get("activeDeadlineSeconds").forbidden(&pod, "in a pod that is meant to keep running");
}

pub(super) fn replica_set(spec: &Field<'_>) {
    spec.get("replicas").at_least(0);
    long_running(spec);
    pod::template(&spec.get("template"));
}

pub(super) fn deployment(spec: &Field<'_>) {
    const DEFAULT_DEADLINE: i64 = 600;
    replica_set(spec);
    spec.get("revisionHistoryLimit").at_least(0);
    let (deadline, ready) = (spec.get("progressDeadlineSeconds"), spec.get("minReadySeconds"));
    if deadline
        .at_least(1)
        .int_or(DEFAULT_DEADLINE)
        .zip(ready.int())
        .is_some_and(|(deadline, ready)| deadline <= ready)
    {
        ready.conflict(&deadline, "must be less than `progressDeadlineSeconds`").refuse();
    }
    let (kind, rolling) = (spec.get("strategy").get("type"), spec.get("strategy").get("rollingUpdate"));
    if kind.listed().is_any(&["Recreate"]) {
        rolling.forbidden(&kind, "when the strategy's `type` is `Recreate`");
    } else if kind.is_any(&["", "RollingUpdate"]) {
        let (unavailable, surge) = (rolling.get("maxUnavailable"), rolling.get("maxSurge"));
        if (at_most_all_pods(&unavailable), count_or_percentage(&surge)) == (Some(0), Some(0)) {
            unavailable.conflict(&surge, "and `maxSurge` cannot both be zero").refuse();
        }
    }
}

pub(super) fn daemon_set(spec: &Field<'_>) {
    long_running(spec);
    pod::template(&spec.get("template"));
    spec.get("revisionHistoryLimit").at_least(0);
    let strategy = spec.get("updateStrategy");
    if !strategy.get("type").listed().is_any(&["", "RollingUpdate"]) {
        return;
    }
    let [unavailable, surge] =
        ["maxUnavailable", "maxSurge"].map(|key| strategy.get("rollingUpdate").get(key));
    let amount = |field: &Field<'_>, default| at_most_all_pods(field).or_else(|| field.int_or(default));
    match amount(&unavailable, 1).zip(amount(&surge, 0)) {
        Some((0, 0)) => unavailable.conflict(&surge, "and `maxSurge` cannot both be zero").refuse(),
        Some((1.., 1..)) => surge.conflict(&unavailable, "needs `maxUnavailable` to be zero").refuse(),
        _ => {}
    }
}

pub(super) fn stateful_set(spec: &Field<'_>) {
    spec.get("replicas").at_least(0);
    long_running(spec);
    spec.get("podManagementPolicy").listed();
    spec.get("ordinals").get("start").at_least(0);
    for key in ["whenDeleted", "whenScaled"] {
        spec.get("persistentVolumeClaimRetentionPolicy").get(key).one_of(&["Retain", "Delete"]);
    }
    let (kind, rolling) =
        (spec.get("updateStrategy").get("type"), spec.get("updateStrategy").get("rollingUpdate"));
    if kind.listed().is_any(&["OnDelete"]) {
        rolling.forbidden(&kind, "when the strategy's `type` is `OnDelete`");
    }
    rolling.get("partition").at_least(0);
    pod::template_metadata(&spec.get("template"));

    // Earlier versions accept the StatefulSet, and then refuse each pod or claim that it makes.
    let checked_from =
        |minor| spec.at_worst(if spec.target().is_from(minor) { Outcome::Refused } else { Outcome::Likely });
    checked_from(33).get("serviceName").is(&DNS_LABEL);
    checked_from(34).get("volumeClaimTemplates").each(|claim| storage::claim_template(&claim.get("spec")));
    pod::spec(&checked_from(34).get("template").get("spec"), Some(&spec.get("volumeClaimTemplates")));
}

pub(super) fn disruption_budget(spec: &Field<'_>) {
    let keys = ["minAvailable", "maxUnavailable"];
    for key in keys {
        at_most_all_pods(&spec.get(key));
    }
    metadata::selector(&spec.at_most_one(&keys).get("selector"));
    spec.get("unhealthyPodEvictionPolicy").not_empty().listed();
}
