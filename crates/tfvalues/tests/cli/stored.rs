//! Settings, baselines and caches of earlier releases, which users still have.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::fixtures::{check, findings, modules};
use crate::project::{BINARY, Project, Run};

const BASELINE: &str = ".tfvalues-baseline.json";

fn data(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data").join(name)
}

fn sample() -> Project {
    Project::new().copy(".", &data("stored/0.1.0"))
}

fn check_from_cache(project: &Project, folder: &str) -> Value {
    let mut command = project.command(BINARY);
    Run::of(command.env("TFVALUES_CACHE_DIR", "cache").args(["check", folder, "--offline", "--format=json"]))
        .json()
}

fn statuses(report: &Value) -> Vec<&str> {
    report["releases"].as_array().unwrap().iter().map(|release| release["status"].as_str().unwrap()).collect()
}

#[test]
fn every_setting_still_has_its_effect() {
    let project = sample();
    assert_eq!(modules(&project, &[]), ["prod", "local", "remote"]);
    let expected = [
        "app/main.tf:17 error unknown-field",
        "app/main.tf:17 error unknown-field",
        "app/prod.tfvars:2 error unknown-field",
        "app/web.yaml:2 error unknown-field",
        "rendered.json:1 error unknown-field",
    ];
    let found = findings(&project, &["app", "--no-baseline"]);
    assert_eq!(Vec::from_iter(found.iter().filter(|finding| !finding.contains(" note "))), expected);
    // The chart makes a Pool only for the environment's cluster, and only its CRD lets that be checked.
    assert!(
        project
            .run(&["show", "--manifests", "--offline", "--environment=prod"])
            .stdout
            .contains("kind: Pool")
    );
    assert_eq!(statuses(&check(&project, &["app"]).json()), ["checked"]);
}

#[test]
fn a_baseline_holds_all_its_findings_and_is_written_again_as_it_was() {
    let project = sample();
    let (written, run) = (project.text(BASELINE), check(&project, &[]));
    assert_eq!((run.status, &run.json()["in_baseline"]), (Some(0), &json!(5)), "{run}");
    check(&project, &["--write-baseline"]);
    assert_eq!(project.text(BASELINE), written);
}

/// These have most of the rules, so a finding that moves to another rule or line is caught.
#[test]
fn a_baseline_of_the_recorded_faults_holds_all_its_findings() {
    let project =
        Project::new().copy(".", &data("faults")).copy(BASELINE, &data("stored/0.1.0/faults-baseline.json"));
    let entries = || serde_json::from_str::<Value>(&project.text(BASELINE)).unwrap()["findings"].take();
    let stored = entries();
    check(&project, &["cases", "--write-baseline"]);
    let today = entries();
    let lost = stored.as_array().unwrap().iter().filter(|entry| !today.as_array().unwrap().contains(entry));
    assert_eq!(Value::from_iter(lost.cloned()), json!([]));
}

#[test]
fn a_cache_gives_its_charts_of_every_kind_of_source() {
    assert_eq!(statuses(&check_from_cache(&sample(), "remote")), ["checked"; 4]);
    assert_eq!(statuses(&check(&sample(), &["remote"]).json()), ["partial", "partial", "partial", "checked"]);
}

#[test]
fn a_cache_of_a_newer_release_is_named_when_it_leaves_a_chart_missing() {
    let project = sample();
    std::fs::rename(project.path("cache/charts-v1"), project.path("cache/charts-v2")).unwrap();
    let reason = check_from_cache(&project, "remote")["releases"][0]["reason"].to_string();
    assert!(reason.contains("a newer tfvalues wrote the cache, in version 2"), "{reason}");
}
