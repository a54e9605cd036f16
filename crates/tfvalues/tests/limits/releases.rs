//! The limits on checking and fixing a release, and on finding its chart and CRDs.

use std::os::unix::fs::symlink;

use crate::capped;
use crate::project::{Project, Run};

const CHART: &str = "apiVersion: v2\nname: app\nversion: 1.0.0\n";
const DEEP: &str = "a/b/c/d/e/f/g/h/i/j/k/l";

fn release(name: &str, arguments: &str) -> String {
    format!("resource \"helm_release\" \"{name}\" {{\n  name = \"{name}\"\n{arguments}\n}}\n")
}

fn check(project: &Project, flags: &[&str]) -> Run {
    capped(project, &[&["check", "--offline", "--format", "json"], flags].concat())
}

/// The first release's status and reason.
fn status(run: &Run) -> String {
    let release = &run.json()["releases"][0];
    format!("{}: {}", release["status"].as_str().unwrap(), release["reason"].as_str().unwrap_or_default())
}

/// A folder that holds two links to itself, and `name` far down.
fn with_tangled_folder(project: Project, name: &str, contents: &str) -> Project {
    let project = project.file(&format!("folder/{DEEP}/{name}"), contents);
    symlink(".", project.path("folder/again")).unwrap();
    symlink("..", project.path("folder/a/back")).unwrap();
    project
}

#[test]
fn more_suspects_than_renderings() {
    let project = |count: usize| {
        let values = format!("{{ ids = [for id in range({count}) : [1e6 + id, 2e6 + id]] }}");
        let arguments = format!("chart = \"./app\"\nvalues = [yamlencode({values})]");
        Project::new().file("app/Chart.yaml", CHART).file("main.tf", release("a", &arguments))
    };
    assert_eq!(status(&check(&project(75), &[])), "checked: ");
    for count in [76, 1000] {
        let status = status(&check(&project(count), &[]));
        assert_eq!(status, "partial: it has more suspect values than 150 renderings could try");
    }
}

#[test]
fn more_fixes_than_a_run_applies() {
    let provider_3 = "terraform {\n  required_providers {\n    helm = { version = \"~> 3.0\" }\n  }\n}\n";
    let arguments = "chart = \"repo/app\"\nset {\nname = \"a\"\nvalue = 1\n}";
    let project = (0..1003).fold(Project::new().file("main.tf", provider_3), |project, number| {
        project.file(&format!("{number}.tf"), release(&format!("r{number}"), arguments))
    });
    let left = |run: Run| (run.status, run.json()["findings"].as_array().unwrap().len());
    assert_eq!(left(check(&project, &["--fix"])), (Some(1), 3));
    assert_eq!(left(check(&project, &["--fix"])), (Some(0), 0));
}

#[test]
fn a_mirror_that_is_deep_and_leads_in_a_circle() {
    let project = Project::new().file("main.tf", release("a", "chart = \"repo/app\"\nversion = \"1.0.0\""));
    let project = with_tangled_folder(project, "app/Chart.yaml", CHART);
    assert_eq!(status(&check(&project, &["--chart-mirror", "folder"])), "checked: ");
}

#[test]
fn crds_that_lie_deep_in_a_folder_that_leads_in_a_circle() {
    let definition = "kind: CustomResourceDefinition\nspec:\n  group: example.com\n  names: {kind: Widget}\n  \
        versions: [{name: v1, served: true, schema: {openAPIV3Schema: {type: object}}}]\n";
    let project = Project::new()
        .file("app/Chart.yaml", CHART)
        .file("app/templates/a.yaml", "apiVersion: example.com/v1\nkind: Widget\nmetadata: {name: a}\n")
        .file("main.tf", release("a", "chart = \"./app\""));
    let project = with_tangled_folder(project, "widget.yaml", definition);
    assert!(status(&check(&project, &[])).starts_with("partial: no CRD was found"));
    assert_eq!(status(&check(&project, &["--crds", "folder"])), "checked: ");
}

#[test]
fn dependencies_that_lead_in_a_circle_and_multiply() {
    let dependency =
        |number| format!("- {{name: d{number}, version: 1.0.0, repository: \"file://../app\"}}\n");
    let chart = format!("{CHART}dependencies:\n{}", (0..20).map(dependency).collect::<String>());
    let project = Project::new()
        .file("app/Chart.yaml", chart)
        .file("main.tf", release("a", "chart = \"./app\"\ndependency_update = true"));
    let status = status(&check(&project, &[]));
    assert!(status.ends_with("(they lead in a circle, or to more than 200 charts)"), "{status}");
}
