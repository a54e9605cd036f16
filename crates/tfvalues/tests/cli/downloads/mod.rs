//! Charts from repositories and registries, which the tests start on loopback.

mod certificates;
mod credentials;
mod live;
mod registry;
mod repository;

use crate::project::{Project, Run};

/// What `user` and `hunter2` become in a header.
const BASIC: &str = "Basic dXNlcjpodW50ZXIy";
const LOGIN: &str = "repository_username = \"user\"\nrepository_password = \"hunter2\"";

fn release(name: &str, repository: &str, version: &str, more: &str) -> String {
    format!(
        "resource \"helm_release\" \"{name}\" {{\nname = \"{name}\"\nchart = \"app\"\n\
         repository = \"{repository}\"\nversion = \"{version}\"\n{more}\n}}\n"
    )
}

fn with_release(repository: &str, version: &str, more: &str) -> Project {
    Project::new().file("main.tf", release("a", repository, version, more))
}

/// The versions of the charts that were rendered.
fn versions(run: &Run) -> Vec<&str> {
    let values = run.stdout.lines().filter_map(|line| line.trim().strip_prefix("version: "));
    values.map(|value| value.trim_matches('"')).collect()
}

/// `checked`, or why the first release is not.
#[track_caller]
fn outcome(project: &Project, flags: &[&str]) -> String {
    let run = project.run(&[&["check", "--format=json"], flags].concat());
    assert!(!run.to_string().contains("hunter2"), "{run}");
    let release = &run.json()["releases"][0];
    release["reason"].as_str().or(release["status"].as_str()).unwrap().to_owned()
}

#[track_caller]
fn assert_partial(project: &Project, flags: &[&str], cause: &str) {
    let outcome = outcome(project, flags);
    assert!(outcome.contains(cause), "no `{cause}` in: {outcome}");
}
