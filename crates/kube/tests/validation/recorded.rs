//! Our verdicts against those of real API servers, recorded by `scripts/record/kubernetes-answers.py`.

use std::collections::HashMap;

use serde_json::Value as Json;
use tfvalues_data::json;
use tfvalues_data::yaml::{self, Dialect};
use tfvalues_kube::{Outcome, Problem, Target, validate};

use crate::{SAMPLES, sample_crds};

/// Where the server refuses more than we check: a sample, and the start of a pointer in it.
const NOT_CHECKED: &[(&str, &str)] = &[
    ("metadata", "/metadata/finalizers/0"),
    ("quota", "/spec/hard/pods"),
    // These need a time zone database and a CEL compiler.
    ("cron-job", "/spec/timeZone"),
    ("webhook", "/webhooks/0/matchConditions/0/expression"),
    // A real cluster fills in the account, and may have another release of the CRD.
    ("projected", "/spec/serviceAccountName"),
    ("widget", "/apiVersion"),
];

fn edited(sample: &Json, pointer: &str, edit: &str) -> Json {
    let mut object = sample.clone();
    let (above, last) = pointer.rsplit_once('/').unwrap();
    let (parent, key) = (object.pointer_mut(above).unwrap(), last.replace("~1", "/"));
    if let "remove" | "misspell" = edit {
        let value = parent.as_object_mut().unwrap().remove(&key).unwrap();
        if edit == "misspell" {
            parent[format!("{key}{}", &key[key.len() - 1..])] = value;
        }
        return object;
    }
    let slot = if parent.is_array() { &mut parent[key.parse::<usize>().unwrap()] } else { &mut parent[key] };
    *slot = match (edit, &slot) {
        ("repeat", Json::Array(items)) => items.iter().chain(items).cloned().collect(),
        _ => serde_json::from_str(edit).unwrap(),
    };
    object
}

/// What is wrong with our problems, given the verdict of each version of the target.
fn disagreement(problems: &[Problem], verdicts: &str) -> Option<&'static str> {
    let all = |letters: &str| verdicts.chars().all(|verdict| letters.contains(verdict));
    match problems.iter().map(|problem| problem.outcome).min() {
        Some(Outcome::Refused) if !all("ru") => Some("false error"),
        Some(Outcome::Dropped) if verdicts.contains('a') => Some("false warning"),
        Some(Outcome::Dropped | Outcome::Likely) if all("ru") => Some("missed"),
        None if all("rud") => Some("missed"),
        _ => None,
    }
}

#[test]
fn every_edit_gets_the_servers_verdict() {
    let documents = yaml::decode_all(&SAMPLES.into(), Dialect::Kubernetes).unwrap();
    let objects: Vec<Json> = documents.iter().map(|document| json::to_serde(&document.root)).collect();
    let samples: HashMap<_, _> =
        objects.iter().map(|each| (each["metadata"]["name"].as_str().unwrap(), each)).collect();
    let (crds, mut differences) = (sample_crds(), Vec::new());
    for line in include_str!("../data/answers.tsv").lines() {
        let [name, pointer, answers @ ..] = &line.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        let may_miss = NOT_CHECKED.iter().any(|(sample, start)| sample == name && pointer.starts_with(start));
        for (verdicts, edit) in answers.iter().map(|answer| answer.split_once(' ').unwrap()) {
            let object = json::from_serde(&edited(samples[name], pointer, edit));
            let each_version = (0..verdicts.len()).map(|at| {
                (Target::Minor(Target::NEWEST - at as u32), &verdicts[verdicts.len() - 1 - at..][..1])
            });
            let difference = each_version.chain([(Target::Any, verdicts)]).find_map(|(target, verdicts)| {
                let problems = validate(&object, target, &crds).problems;
                let fault =
                    disagreement(&problems, verdicts).filter(|fault| !(may_miss && *fault == "missed"))?;
                Some(format!("{fault} on {target}: {:?}", problems.first().map(|problem| &problem.message)))
            });
            differences.extend(
                difference.map(|difference| format!("{name} {pointer} {edit} ({verdicts}): {difference}")),
            );
        }
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}
