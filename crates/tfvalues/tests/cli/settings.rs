//! `.tfvalues.hcl`, ignore comments and the baseline.

use std::fs;

use crate::fixtures::{MISSPELT, PROVIDER, SOUND, check, findings, modules, release_with, root, with_chart};
use crate::project::Project;

const NONE: [&str; 0] = [];

fn with_variable() -> Project {
    with_chart().file("app/main.tf", root(1, "var.values") + "variable \"values\" {\n  type = any\n}\n")
}

#[test]
fn every_fault_in_the_settings_is_located() {
    let settings = "version = 1\nkube_verison = \"1.33\"\ncrds = [\"gone\"]\nrules = { unused-ignores = \"off\" }\n\
                    environment \"a\" {\n  var_files = \"a.tfvars\"\n}\n";
    insta::assert_snapshot!(with_variable().file(".tfvalues.hcl", settings).run(&["check"]));
}

#[test]
fn settings_of_another_version_are_refused() {
    for settings in ["", "version = 2\nnew = true\n"] {
        let run = with_variable().file(".tfvalues.hcl", settings).run(&["check"]);
        assert!(run.status == Some(2) && run.stderr.contains("`version = 1`"), "{run}");
    }
}

#[test]
fn levels_and_exclusions_hold_from_any_working_directory() {
    let settings =
        "\u{feff}version = 1\r\nexclude = [\"live/old\"]\r\nrules = { unknown-field = \"error\" }\r\n";
    let project = with_chart()
        .file(".tfvalues.hcl", settings)
        .file("live/new/main.tf", root(2, MISSPELT))
        .file("live/old/a/main.tf", root(3, MISSPELT));
    assert_eq!(findings(&project, &["-chdir=live"]), ["new/main.tf:4 error unknown-field"]);
    assert_eq!(findings(&project, &["--no-config"]).len(), 2);
    assert_eq!(findings(&project.file(".tfvalues.hcl", settings.replace("error", "off")), &[]), NONE);
}

#[test]
fn each_environment_is_checked_and_named() {
    let environment = |name| {
        format!("environment \"{name}\" {{\n  root = \"app\"\n  var_files = [\"{name}.tfvars\"]\n}}\n")
    };
    let project = with_variable()
        .file(".tfvalues.hcl", format!("version = 1\n{}{}", environment("dev"), environment("prod")))
        .file("dev.tfvars", format!("values = {SOUND}\n"))
        .file("prod.tfvars", format!("values = {MISSPELT}\n"));
    assert_eq!(modules(&project, &[]), ["dev", "prod"]);
    assert_eq!(modules(&project, &["prod.tfvars"]), ["prod"]);
    assert!(project.run(&["check"]).stdout.contains("= note: found in prod\n"));
    assert_eq!(check(&project, &["--environment", "dev"]).status, Some(0));
    assert!(check(&project, &["--environment", "test"]).stderr.contains("has dev, prod"));
}

#[test]
fn terragrunts_inputs_are_read_and_the_rest_is_never_quoted() {
    let rendered =
        r#"{"locals":{"key":"hunter2"},"inputs":{"values":{"security":{"runasuser":1}}},"z":"hunter2"}"#;
    let project = with_variable().file("rendered.json", rendered);
    let run = project.run(&["check", "app", "--terragrunt-json", "rendered.json"]);
    assert!(run.stdout.contains("[unknown-field]") && !run.stdout.contains("hunter2"), "{run}");
}

#[test]
fn a_comment_hides_a_finding_in_hcl_and_in_yaml() {
    let comment = "# tfvalues-ignore: unknown-field a webhook reads it\n";
    let project = with_chart()
        .file("a/main.tf", comment.to_owned() + &root(1, MISSPELT))
        .file("b/main.tf", release_with(1, "values = [file(\"web.yaml\")]") + PROVIDER)
        .file("b/web.yaml", format!("security:\n  runasuser: 1 {comment}  runasgroup: 1\n"));
    assert_eq!(findings(&project, &[]), ["b/web.yaml:3 warning unknown-field"]);
    assert_eq!(check(&project, &[]).json()["ignored"], 2);
}

#[test]
fn a_comment_that_hides_nothing_is_reported() {
    let comments = "# tfvalues-ignore: unknown-field\n# tfvalues-ignore: unknown-feild\n";
    let project = with_chart().file("main.tf", comments.to_owned() + &root(0, SOUND));
    assert_eq!(
        findings(&project, &[]),
        ["main.tf:1 warning unused-ignore", "main.tf:2 warning invalid-ignore"]
    );
}

#[test]
fn a_comment_is_not_called_stale_when_the_finding_may_have_been_missed() {
    let module =
        "# tfvalues-ignore: unknown-field\n".to_owned() + &root(0, "var.values") + "variable \"values\" {}\n";
    assert_eq!(findings(&with_chart().file("main.tf", module), &[]), ["main.tf:1 note unused-ignore"]);
}

#[test]
fn a_baseline_survives_moved_lines_and_lets_new_findings_fail() {
    let project = with_chart().file("main.tf", root(0, MISSPELT));
    assert_eq!(check(&project, &["--write-baseline"]).status, Some(0));

    let moved = format!("\n\n{}", root(0, &MISSPELT.replace(" = ", "=")));
    let project = project.file("main.tf", &moved);
    assert_eq!(findings(&project, &[]), NONE);
    assert_eq!(findings(&project, &["--no-baseline"]).len(), 1);

    let twin = root(0, MISSPELT).replace("\"web\"", "\"twin\"").replace(PROVIDER, "");
    assert_eq!(findings(&project.file("main.tf", twin + &moved), &[]), ["main.tf:4 warning unknown-field"]);
}

#[test]
fn writing_a_baseline_for_one_module_keeps_the_others() {
    let project = with_chart().file("a/main.tf", root(1, MISSPELT)).file("b/main.tf", root(1, MISSPELT));
    check(&project, &["--write-baseline"]);
    let project = project.file("a/main.tf", root(1, SOUND));
    check(&project, &["-chdir=a", "--write-baseline"]);
    let baseline = fs::read_to_string(project.path(".tfvalues-baseline.json")).unwrap();
    assert!(baseline.contains("b/main.tf") && !baseline.contains("a/main.tf"), "{baseline}");
}

#[test]
fn a_baseline_does_not_depend_on_a_secret() {
    let baseline = |secret: &str| {
        let values =
            format!("{{ security = {{ runasuser = 1 }}, annotations = {{ a = sensitive(\"{secret}\") }} }}");
        let project = with_chart().file("main.tf", root(0, &values));
        check(&project, &["--write-baseline", "--show-sensitive"]);
        fs::read_to_string(project.path(".tfvalues-baseline.json")).unwrap()
    };
    assert!(baseline("a").contains("unknown-field"));
    assert_eq!(baseline("a"), baseline("hunter2"));
}

#[test]
fn a_baseline_of_another_version_is_refused() {
    let run =
        check(&with_variable().file(".tfvalues-baseline.json", r#"{"version": 2, "findings": {}}"#), &[]);
    assert!(run.status == Some(2) && run.stderr.contains("its version is 2"), "{run}");
}
