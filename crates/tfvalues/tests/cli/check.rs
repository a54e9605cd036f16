//! Which modules `check` takes up, and how it ends.

use serde_json::json;

use crate::fixtures::{
    MISSPELT, PROVIDER, SOUND, check, findings, modules, release, release_with, root, with_chart,
};
use crate::project::Project;

fn call(source: &str) -> String {
    format!("module \"app\" {{\n  source = \"{source}\"\n}}\n")
}

fn repository() -> Project {
    with_chart()
        .file(".gitignore", "scratch/\n")
        .file("scratch/main.tf", root(1, MISSPELT))
        .file("live/b/.terraform/modules/x/main.tf", release(5, MISSPELT))
        .file("live/a/main.tf", call("../../modules/app") + PROVIDER)
        .file("live/b/main.tf", call("../../modules/app") + PROVIDER)
        .file(
            "live/c é/main.tf",
            release_with(2, "values = [file(\"${path.module}/../../web.yaml\")]") + PROVIDER,
        )
        .file("web.yaml", "replicas: 2\n")
        .file("modules/app/main.tf", release(2, MISSPELT))
        .file("modules/outer/main.tf", call("../inner"))
        .file("modules/inner/main.tf", release(2, SOUND))
}

#[test]
fn a_search_takes_the_roots_and_the_modules_that_nothing_calls() {
    assert_eq!(modules(&repository(), &[]), ["live/a", "live/b", "live/c é", "modules/outer"]);
    assert_eq!(modules(&repository(), &["modules", "./modules/app/"]), ["modules/app", "modules/outer"]);
}

#[test]
fn a_provider_block_does_not_take_a_module_from_its_caller() {
    let project = with_chart()
        .file("live/prod/main.tf", call("../../modules/web"))
        .file("modules/web/main.tf", root(2, SOUND));
    assert_eq!(modules(&project, &[]), ["live/prod"]);
    assert_eq!(modules(&project.file("modules/web/terraform.tfvars", ""), &[]), ["live/prod", "modules/web"]);
}

#[test]
fn one_cause_in_two_roots_is_one_finding() {
    let run = check(&repository(), &[]);
    let found_in =
        json!([{"module": "live/a", "environment": null}, {"module": "live/b", "environment": null}]);
    assert_eq!(run.json()["findings"][0]["found_in"], found_in);
    assert_eq!((run.json()["findings"].as_array().unwrap().len(), run.status), (1, Some(1)));
}

#[test]
fn a_given_file_selects_the_roots_that_use_it() {
    let project = repository();
    assert_eq!(modules(&project, &["live/a/main.tf"]), ["live/a"]);
    assert_eq!(modules(&project, &["modules/app/main.tf"]), ["live/a", "live/b"]);
    assert_eq!(modules(&project, &["scratch/main.tf"]), ["scratch"]);
    assert_eq!(modules(&project, &["web.yaml"]), ["live/c é"]);
    assert_eq!(modules(&project, &["chart/templates/deployment.yaml"]).len(), 4);

    let unused = check(&project, &[".gitignore"]);
    assert_eq!((&unused.json()["unused_files"], unused.status), (&json!([".gitignore"]), Some(0)));
}

#[test]
fn a_given_var_file_is_tried_on_the_module_beside_it() {
    let project = with_chart()
        .file("main.tf", root(0, "var.values") + "variable \"values\" {\n  default = {}\n}\n")
        .file("envs/prod.tfvars", format!("values = {MISSPELT}\n"));
    assert_eq!(findings(&project, &["envs/prod.tfvars"]), ["envs/prod.tfvars:1 warning unknown-field"]);
}

#[test]
fn a_folder_that_is_a_module_is_checked_alone_and_says_so() {
    let project = with_chart().file("main.tf", root(0, SOUND)).file("old/main.tf", root(1, MISSPELT));
    let summary = "No errors or warnings.\nReleases: 1 checked.\nNot checked without --recursive: old.\n";
    assert_eq!(project.run(&["check"]).stdout, summary);
    assert_eq!(modules(&project, &["--recursive"]), [".", "old"]);
}

#[test]
fn a_broken_module_spares_the_others() {
    let project =
        with_chart().file("a/main.tf", "locals {\n  a = = 1\n}\n").file("b/main.tf", root(1, MISSPELT));
    assert_eq!(
        findings(&project, &[]),
        ["a/main.tf:2 error syntax-error", "b/main.tf:4 warning unknown-field"]
    );
}

#[test]
fn modules_that_call_each_other_are_not_passed_over() {
    let project = Project::new().file("a/main.tf", call("../b")).file("b/main.tf", call("../a"));
    assert_eq!(modules(&project, &[]), ["a", "b"]);
}

#[test]
fn the_switches_decide_the_status() {
    let remote = "resource \"helm_release\" \"a\" {\n  name = \"a\"\n  chart = \"a\"\n  repository = \"http://127.0.0.1:1\"\n}\n";
    let project = with_chart().file("faulty/main.tf", root(1, MISSPELT)).file("partial/main.tf", remote);
    for (arguments, status) in [
        (&["faulty"][..], 1),
        (&["faulty", "--exit-zero"], 0),
        (&["partial"], 0),
        (&["partial", "--fail-on-skipped"], 1),
        (&["gone"], 2),
        (&["chart/templates"], 2),
        (&["partial", "--crds", "gone"], 2),
        (&["partial", "--kube-version", "newest"], 2),
    ] {
        assert_eq!(check(&project, arguments).status, Some(status), "{arguments:?}");
    }
}

#[test]
fn the_last_input_wins_whichever_flag_gives_it() {
    let project = with_chart()
        .file("main.tf", root(0, "var.values") + "variable \"values\" {\n  type = any\n}\n")
        .file("sound.tfvars", format!("values = {SOUND}\n"));
    let var = format!("values={MISSPELT}");
    let is_misspelt = |arguments: &[&str]| findings(&project, arguments).concat().contains("unknown-field");
    assert!(!is_misspelt(&["-var", &var, "-var-file=sound.tfvars"]));
    assert!(is_misspelt(&["-var-file=sound.tfvars", "-var", &var]));
}

#[test]
fn the_summary_groups_what_was_not_checked_by_what_would_unlock_it() {
    let unset = |name| {
        release_with(1, &format!("values = var.{name}")) + PROVIDER + &format!("variable \"{name}\" {{}}\n")
    };
    let long = "an_input_whose_name_is_long_enough_to_fill_most_of_a_line";
    let project = [("a", "one"), ("b", "one"), ("c", long), ("d", "two"), ("e", "three")]
        .into_iter()
        .fold(with_chart(), |project, (folder, name)| project.file(&format!("{folder}/main.tf"), unset(name)))
        .file("f/main.tf", release_with(1, "count = 0") + PROVIDER);
    insta::assert_snapshot!(project.run(&["check", "--offline"]));
}

#[cfg(unix)]
#[test]
fn a_folder_of_shared_files_is_checked_where_they_are_linked() {
    let project = with_chart()
        .file("common/release.tf", root(1, "local.values"))
        .file("prod/values.tf", format!("locals {{\n  values = {SOUND}\n}}\n"));
    std::os::unix::fs::symlink("../common/release.tf", project.path("prod/release.tf")).unwrap();
    assert_eq!(modules(&project, &[]), ["prod"]);
    assert_eq!(modules(&project, &["common/release.tf"]), ["prod"]);
    assert_eq!(modules(&project, &["common"]), ["common"]);
    assert_eq!(modules(&project.file("common/terraform.tfvars", ""), &[]), ["common", "prod"]);
}

#[test]
fn new_settings_or_a_new_baseline_select_every_module() {
    let project = repository()
        .file(".tfvalues.hcl", "version = 1\n")
        .file(".tfvalues-baseline.json", r#"{"version": 1, "findings": []}"#);
    for file in [".tfvalues.hcl", ".tfvalues-baseline.json"] {
        assert_eq!(modules(&project, &[file]), modules(&project, &[]));
    }
}

#[test]
fn a_flag_that_is_given_again_takes_its_last_value() {
    let run = check(&with_chart().file("main.tf", root(0, MISSPELT)), &["--offline", "--format", "concise"]);
    assert!(run.stdout.starts_with("main.tf:4:"), "{run}");
}
