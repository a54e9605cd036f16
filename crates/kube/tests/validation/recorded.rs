//! Our verdicts against those of real API servers, recorded by `scripts/record/kubernetes-answers.py`.

use std::collections::{HashMap, HashSet};

use serde_json::Value as Json;
use tfvalues_data::json;
use tfvalues_data::yaml::{self, Dialect};
use tfvalues_kube::{Outcome, Problem, Target, validate};

use crate::{SAMPLES, sample_crds};

/// Where the server refuses more than we check: a sample, and the start of a pointer in it.
const NOT_CHECKED: &[(&str, &str)] = &[
    ("metadata", "/metadata/finalizers/0"),
    ("quota", "/spec/hard/pods"),
    ("security", "/spec/os"),
    ("mounts", "/spec/containers/0/volumeDevices"),
    ("claim", "/spec/dataSourceRef"),
    ("widget", "/spec/step"),
    // These need a time zone database or a CEL compiler.
    ("widget", "/spec/floor"),
    ("cron-job", "/spec/timeZone"),
    ("webhook", "/webhooks/0/matchConditions/0/expression"),
    // A real cluster fills in the account, and may have another release of the CRD.
    ("projected", "/spec/serviceAccountName"),
    ("widget", "/apiVersion"),
];

/// The server makes up a name for a LimitRange, but Helm refuses to send one without.
fn is_refused_by_helm(object: &Json) -> bool {
    object["kind"] == "LimitRange" && object["metadata"]["name"].as_str().is_none_or(str::is_empty)
}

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
    *slot = match (edit.split_once(' ').unwrap_or((edit, "")), &slot) {
        (("repeat", _), Json::Array(items)) => items.iter().chain(items).cloned().collect(),
        (("letters", count), _) => "a".repeat(count.parse().unwrap()).into(),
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
        Some(Outcome::Dropped | Outcome::Misread | Outcome::Likely) if all("ru") => Some("missed"),
        None if all("rud") => Some("missed"),
        _ => None,
    }
}

/// Each recorded answer: a sample's name, a pointer, an edit and the servers' verdicts.
fn answers() -> impl Iterator<Item = [&'static str; 4]> {
    include_str!("../data/answers.tsv").lines().flat_map(|line| {
        let mut cells = line.split('\t');
        let (name, pointer) = (cells.next().unwrap(), cells.next().unwrap());
        let answers = cells.map(|answer| answer.split_once(' ').unwrap());
        answers.map(move |(verdicts, edit)| [name, pointer, edit, verdicts])
    })
}

/// Each target with the verdicts of its versions. One letter stands for all of them.
fn targets(verdicts: &str) -> impl Iterator<Item = (Target, &str)> {
    let of_each = (0..verdicts.len()).cycle().map(|at| &verdicts[at..=at]);
    (Target::OLDEST..=Target::NEWEST).map(Target::Minor).zip(of_each).chain([(Target::Any, verdicts)])
}

#[test]
fn every_listed_edit_has_been_put_to_the_servers() {
    let asked: HashSet<_> = answers().map(|[name, pointer, edit, _]| [name, pointer, edit]).collect();
    for line in include_str!("../data/edits.tsv").lines() {
        let [name, pointer, edits @ ..] = &Vec::from_iter(line.split('\t'))[..] else { panic!("{line}") };
        assert!(edits.iter().all(|edit| asked.contains(&[*name, pointer, edit])), "record again: {line}");
    }
}

#[test]
fn every_edit_gets_the_servers_verdict() {
    let documents = yaml::decode_all(&SAMPLES.into(), Dialect::Kubernetes).unwrap();
    let objects: Vec<Json> = documents.iter().map(|document| json::to_serde(&document.root)).collect();
    let samples: HashMap<_, _> =
        objects.iter().map(|each| (each["metadata"]["name"].as_str().unwrap(), each)).collect();
    let (crds, mut differences) = (sample_crds(), Vec::new());
    for [name, pointer, edit, verdicts] in answers() {
        let may_miss =
            NOT_CHECKED.iter().any(|(sample, start)| *sample == name && pointer.starts_with(start));
        let object = edited(samples[name], pointer, edit);
        let verdicts = if is_refused_by_helm(&object) { "r" } else { verdicts };
        let object = json::from_serde(&object);
        for (target, verdicts) in targets(verdicts) {
            let problems = validate(&object, target, &crds).problems;
            let fault = disagreement(&problems, verdicts).filter(|fault| !(may_miss && *fault == "missed"));
            if let Some(fault) = fault {
                let message = problems.first().map(|problem| &problem.message);
                differences
                    .push(format!("{name} {pointer} {edit} ({verdicts}): {fault} on {target}: {message:?}"));
                break;
            }
        }
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}
