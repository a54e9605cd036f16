//! Jobs and CronJobs.

use super::{cron, metadata, pod};
use crate::expect::distinct;
use crate::field::Field;
use crate::formats::{Format, LABEL_KEY};

const JOB_NAME: Format = Format {
    name: "a valid name for a Job",
    rule: "use at most 63 characters, since it becomes a label's value",
    accepts: |name| name.len() <= 63,
};

const CRON_JOB_NAME: Format = Format {
    name: "a valid name for a CronJob",
    rule: "use at most 52 characters, since each Job's name adds 11 more",
    accepts: |name| name.len() <= 52,
};

pub(super) fn job(job: &Field<'_>) {
    let spec = job.get("spec");
    shared(&spec);
    // With neither count, both are 1.
    if spec.get("parallelism").is_set() {
        completions(&spec);
    }
    let (manual, selector) = (spec.get("manualSelector"), spec.get("selector"));
    if manual.is_true() {
        metadata::selects(&selector.required(), &spec.get("template").get("metadata").get("labels"));
    } else if manual.is_off() {
        job.get("metadata").get("name").is(&JOB_NAME);
        for (_, label) in selector.get("matchLabels").entries().filter(|(key, _)| !is_generated(key)) {
            label.forbidden(&manual, "in a Job's selector without `manualSelector: true`");
        }
    }
}

/// Whether the server gives this label to each Job's pods.
fn is_generated(label: &str) -> bool {
    matches!(label.trim_start_matches("batch.kubernetes.io/"), "job-name" | "controller-uid")
}

pub(super) fn cron_job(cron_job: &Field<'_>) {
    cron_job.get("metadata").get("name").is(&CRON_JOB_NAME);
    let spec = cron_job.get("spec");
    spec.get("schedule").required().is(&cron::SCHEDULE);
    spec.get("timeZone").not_empty().is(&cron::TIME_ZONE);
    spec.get("concurrencyPolicy").listed();
    for key in ["startingDeadlineSeconds", "successfulJobsHistoryLimit", "failedJobsHistoryLimit"] {
        spec.get(key).at_least(0);
    }
    let job = spec.get("jobTemplate").get("spec");
    shared(&job);
    completions(&job);
    for field in [job.get("selector"), job.get("manualSelector")].iter().filter(|field| !field.is_off()) {
        field.forbidden(&job, "in a CronJob, which makes its own selector");
    }
}

/// What a Job's spec and a template for one have in common.
fn shared(spec: &Field<'_>) {
    for key in
        ["parallelism", "completions", "activeDeadlineSeconds", "backoffLimit", "ttlSecondsAfterFinished"]
    {
        spec.get(key).at_least(0);
    }
    let mode = spec.get("completionMode");
    if mode.not_empty().listed().is_any(&["", "NonIndexed"]) {
        spec.get("backoffLimitPerIndex").forbidden(&mode, "unless `completionMode` is `Indexed`");
    }
    let replacement = spec.get("podReplacementPolicy").not_empty().listed();
    pod::template(&spec.get("template"));
    let restart =
        spec.get("template").get("spec").get("restartPolicy").required().one_of(&["Never", "OnFailure"]);
    spec.get("podFailurePolicy").if_set(|policy| {
        policy.get("rules").each(failure_rule);
        if restart.is_any(&["OnFailure"]) {
            restart.conflict(policy, "must be `Never` when there is a `podFailurePolicy`").refuse();
        }
        if replacement.is_any(&["TerminatingOrFailed"]) {
            replacement.conflict(policy, "must be `Failed` when there is a `podFailurePolicy`").refuse();
        }
    });
}

fn completions(spec: &Field<'_>) {
    if spec.get("completionMode").is_any(&["Indexed"]) {
        spec.get("completions").required();
    }
}

fn failure_rule(rule: &Field<'_>) {
    rule.get("action").required().listed();
    let (codes, conditions) = (rule.get("onExitCodes"), rule.get("onPodConditions"));
    rule.at_least_one(&["onExitCodes", "onPodConditions"]);
    conditions.each(|condition| condition.get("type").required().is(&LABEL_KEY));
    codes.if_set(|codes| {
        conditions.forbidden(codes, "together with `onExitCodes`");
        let (operator, values) = (codes.get("operator").required().listed(), codes.get("values").required());
        distinct(values.items().filter_map(|code| Some((code.int()?, code))));
        for code in values.items().filter(|code| operator.is_any(&["In"]) && code.int_or(0) == Some(0)) {
            code.conflict(&operator, "cannot be 0, which is no failure").refuse();
        }
    });
}
