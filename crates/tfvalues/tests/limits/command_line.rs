//! The files that the command line itself reads, and the quoting of huge lines.

use std::fs::File;

use crate::project::Project;
use crate::{assert_refused, capped, capped_with};

/// A module beside a sparse file, which takes no room on disk.
fn with_huge(name: &str) -> Project {
    let project = Project::new().file("main.tf", "");
    File::create(project.path(name)).unwrap().set_len(8 << 30).unwrap();
    project
}

#[test]
fn huge_files_are_refused_unread() {
    assert_refused(&with_huge(".tfvalues.hcl"), &["check"], "the limit of 1 MiB");
    assert_refused(&with_huge(".tfvalues-baseline.json"), &["check"], "the limit of 64 MiB");
    assert_refused(&with_huge("a.json"), &["check", "--terragrunt-json", "a.json"], "the limit of 16 MiB");
    assert_refused(&with_huge("a.json"), &["check", "--state", "a.json"], "the limit of 512 MiB");
    assert_refused(&with_huge("a.yaml"), &["check", "--crds", "a.yaml"], "the limit of 64 MiB");
}

#[test]
fn huge_standard_input_is_refused() {
    let project = with_huge("a.yaml");
    let input = File::open(project.path("a.yaml")).unwrap();
    let run = capped_with(&project, &["template", ".", "-f", "-"], |shell| shell.stdin(input));
    assert!(run.stderr.contains("standard input: it is larger than the limit of 16 MiB"), "{run}");
}

#[test]
fn many_findings_on_one_long_line() {
    let members = (0..2_000).map(|number| format!("\"unknown_{number}\": \"{}\"", "x".repeat(100)));
    let inputs = format!("{{{}}}", Vec::from_iter(members).join(","));
    let project = Project::new().file("main.tf", "").file("terraform.tfvars.json", inputs);
    let run = capped(&project, &["check", "--write-baseline", "--format", "json"]);
    assert_eq!(run.json()["in_baseline"], 2_000);
}

#[test]
fn a_named_pipe_is_not_waited_for() {
    let project = Project::new().file("main.tf", "");
    assert!(project.command("mkfifo").arg("pipe").status().unwrap().success());
    assert_refused(&project, &["check", "--config", "pipe"], "not a regular file");
}

#[test]
fn a_link_back_to_the_top_does_not_prolong_the_search() {
    let project = Project::new().file("a/main.tf", "");
    std::os::unix::fs::symlink("..", project.path("a/up")).unwrap();
    assert_eq!(
        capped(&project, &["check", "--format", "json"]).json()["modules"].as_array().unwrap().len(),
        1
    );
}

#[test]
fn a_finding_on_a_huge_line_is_short() {
    for length in [10_000, 1_000_000] {
        let project = Project::new()
            .file("main.tf", format!("locals {{\n  a = \"{}\" b\n}}\n", "é".repeat(length / 2)));
        let run = capped(&project, &["check"]);
        assert!(run.stdout.contains("main.tf:2:") && run.stdout.len() < 1_000, "{run}");
    }
}

#[test]
fn a_long_message_is_cut() {
    let project = Project::new().file("main.tf", "").file("terraform.tfvars", "x".repeat(100_000) + " = 1");
    let run = capped(&project, &["check", "--format", "concise"]);
    assert!(run.stdout.contains("xxx") && run.stdout.len() < 2_500, "{run}");
}

#[test]
fn show_cuts_a_long_value() {
    let set = format!("set = [{{ name = \"a\", value = \"{}\" }}]", "x".repeat(1_000));
    let project = Project::new().file("app/Chart.yaml", "name: app\nversion: 1.0.0\n").file(
        "main.tf",
        format!("resource \"helm_release\" \"a\" {{\nname = \"a\"\nchart = \"./app\"\n{set}\n}}\n"),
    );
    let run = capped(&project, &["show"]);
    assert!(run.stdout.contains(&"x".repeat(150)) && !run.stdout.contains(&"x".repeat(201)), "{run}");
}
