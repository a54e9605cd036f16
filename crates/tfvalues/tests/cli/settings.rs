//! `.tfvalues.hcl`, ignore comments and the baseline.

use crate::fixtures::{
    MISSPELT, PROVIDER, SOUND, check, findings, modules, release, release_with, root, with_chart,
};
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
    let baseline = project.text(".tfvalues-baseline.json");
    assert!(baseline.contains("b/main.tf") && !baseline.contains("a/main.tf"), "{baseline}");
}

#[test]
fn a_baseline_does_not_depend_on_a_secret() {
    let baseline = |secret: &str| {
        let values =
            format!("{{ security = {{ runasuser = 1 }}, annotations = {{ a = sensitive(\"{secret}\") }} }}");
        let project = with_chart().file("main.tf", root(0, &values));
        check(&project, &["--write-baseline", "--show-sensitive"]);
        project.text(".tfvalues-baseline.json")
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

#[test]
fn a_damaged_baseline_is_refused_and_not_overwritten() {
    let conflict = "<<<<<<< HEAD\n";
    let project = with_variable().file(".tfvalues-baseline.json", conflict);
    let run = check(&project, &["--write-baseline"]);
    assert!(
        run.status == Some(2) && run.stderr.contains("is not a baseline: expected value at line 1"),
        "{run}"
    );
    assert_eq!(project.text(".tfvalues-baseline.json"), conflict);
}

#[test]
fn a_finding_in_a_chart_is_accepted_for_each_root_that_has_it() {
    let project = with_chart()
        .file("chart/templates/map.yaml", "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata: []\n")
        .file("a/main.tf", root(1, SOUND))
        .file("b/main.tf", root(1, SOUND));
    assert_eq!(check(&project, &["b"]).status, Some(1));
    check(&project, &["--write-baseline"]);
    for path in [".", "a", "b"] {
        assert_eq!(findings(&project, &[path]), NONE, "{path}");
    }
}

#[cfg(unix)]
#[test]
fn comments_and_baselines_hold_through_every_link_to_a_file() {
    let project = with_chart().file("common/main.tf", root(1, "var.values"));
    let project = [("a", SOUND), ("b", MISSPELT)].into_iter().fold(project, |project, (name, values)| {
        let project = project
            .file(&format!("{name}/inputs.tf"), format!("variable \"values\" {{ default = {values} }}\n"));
        std::os::unix::fs::symlink("../common/main.tf", project.path(name).join("main.tf")).unwrap();
        project
    });
    let project = project
        .file("common/main.tf", "# tfvalues-ignore: unknown-field\n".to_owned() + &root(1, "var.values"));
    assert_eq!(findings(&project, &[]), NONE);

    let project = project.file("common/main.tf", root(1, MISSPELT));
    check(&project, &["--write-baseline"]);
    assert_eq!((findings(&project, &["a"]).len(), findings(&project, &["b"]).len()), (0, 0));
}

#[test]
fn a_comment_in_a_reusable_module_may_be_for_a_callers_values() {
    let module = "# tfvalues-ignore: unknown-field\n".to_owned()
        + &release(0, "var.values")
        + "variable \"values\" { default = {} }\n";
    assert_eq!(findings(&with_chart().file("main.tf", &module), &[]), ["main.tf:1 note unused-ignore"]);
    let root = with_chart().file("main.tf", module + PROVIDER);
    assert_eq!(findings(&root, &[]), ["main.tf:1 warning unused-ignore"]);
}

#[test]
fn an_environments_file_is_not_taken_for_one_of_that_name_in_its_root() {
    let settings =
        "version = 1\nenvironment \"prod\" {\n  root = \"app\"\n  var_files = [\"prod.tfvars\"]\n}\n";
    let project = with_variable()
        .file(".tfvalues.hcl", settings)
        .file("prod.tfvars", format!("values = {MISSPELT}\n"))
        .file("app/prod.tfvars", format!("values = {SOUND}\n"));
    assert_eq!(findings(&project, &[]), ["prod.tfvars:1 warning unknown-field"]);
}

#[test]
fn no_environment_is_passed_over_in_silence() {
    let environment = |name, root| format!("environment \"{name}\" {{\n  root = \"{root}\"\n}}\n");
    let settings =
        format!("version = 1\n{}{}", environment("hidden", ".live"), environment("astray", "chart"));
    let project = with_variable().file(".tfvalues.hcl", settings).file(".live/main.tf", root(1, SOUND));
    assert_eq!(modules(&project, &[]), ["hidden", "app"]);
    let obstacle = "the environment `astray` was not checked: its root, `chart`, has no .tf files";
    assert_eq!(check(&project, &[]).json()["obstacles"][0], obstacle);
    let elsewhere = check(&project, &["app", "--environment", "hidden"]);
    assert!(elsewhere.status == Some(2) && elsewhere.stderr.contains("none of these modules"), "{elsewhere}");
}
