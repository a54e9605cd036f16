//! `tfvalues plan`, saved plans and `check --plan`.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::plans::{Case, assert_foretells};
use crate::project::{BINARY, Run};

/// Plays back a recording in Terraform's place, and notes where it was told to save the plan.
const PLAYER: &str = r#"#!/bin/sh
[ "$1" = show ] && exec cat terraform.plan.json
for argument; do case $argument in -out=*) out=${argument#-out=} ;; esac; done
echo "$@" > arguments; printf %s "$out" > out
echo '{"@message": "a.b: Refreshing state...", "type": "refresh_start"}'
[ -f failure ] && cat failure
[ -f terraform.plan.json ] && { cat terraform.tfplan 2>/dev/null || true; } > "$out"
[ ! -f failure ]
"#;

const FAILURE: &str = r#"{"@message": "Error: Invalid count argument", "diagnostic": {"severity": "error", "detail": "It depends.", "range": {"filename": "main.tf", "start": {"line": 16}}}}
"#;

fn played(case: &Case, arguments: &[&str]) -> Run {
    let player = case.path("player");
    fs::write(player.with_extension("txt"), PLAYER).unwrap();
    // A program that this process wrote itself may still be open in a child that another test has forked.
    assert!(Command::new("cp").arg(player.with_extension("txt")).arg(&player).status().unwrap().success());
    fs::set_permissions(&player, fs::Permissions::from_mode(0o755)).unwrap();
    case.run(&[&[arguments[0], "--terraform", "./player"], &arguments[1..]].concat())
}

#[test]
fn plan_shows_progress_the_diff_and_the_findings_and_leaves_no_file() {
    let case = Case::new("provider-3");
    let run = played(&case, &["plan", "-var", "round=2", "--", "-refresh=false"]);
    assert!(run.stderr.contains("a.b: Refreshing state...\n"), "{run}");
    assert!(
        run.stdout.contains("files-(known after apply)") && run.stdout.contains("Releases: 3 checked"),
        "{run}"
    );
    let [arguments, out] = ["arguments", "out"].map(|file| fs::read_to_string(case.path(file)).unwrap());
    assert_eq!(arguments, format!("plan -json -var=round=2 -refresh=false -out={out}\n"));
    assert!(!Path::new(&out).parent().unwrap().exists());
}

#[test]
fn plan_keeps_the_file_that_out_names() {
    let case = Case::new("targeted");
    assert_eq!(played(&case, &["plan", "--", "-out=kept"]).status, Some(0));
    assert!(case.path("kept").exists());
}

#[test]
fn a_failure_is_passed_on_and_explained_if_it_left_a_plan() {
    let case = Case::new("expansion");
    fs::write(case.path("failure"), FAILURE).unwrap();
    let run = played(&case, &["plan"]);
    assert!(
        run.status == Some(2) && run.stdout.contains("terraform_data.counted cannot be planned"),
        "{run}"
    );
    fs::remove_file(case.path("terraform.plan.json")).unwrap();
    insta::assert_snapshot!(played(&case, &["plan"]));
}

#[test]
fn a_saved_plan_gives_the_source_as_planned_and_the_last_reads() {
    for saved in ["terraform.tfplan", "tofu.tfplan"] {
        let case =
            Case::new("deferral").edited("main.tf", "= var.round\n    byArgument", "= 99\n    byArgument");
        fs::remove_dir_all(case.path("reader")).unwrap();
        let run = played(&case, &["diff", saved]);
        assert!(run.stderr.contains("main.tf has changed since the plan was made"), "{run}");
        assert!(
            run.stdout.contains("1 → 2") && run.stdout.contains("module.behind_unchanged.data."),
            "{run}"
        );
        assert!(
            run.stdout.contains(r#"by_argument.content was "hello", and its arguments have not changed"#)
        );
        assert!(
            run.stdout.contains(r#"by_unknown_argument.content was "hello", but its arguments may differ"#)
        );
    }
}

#[test]
fn check_takes_its_inputs_from_the_plan_and_refuses_another_modules() {
    let case = Case::new("provider-3");
    fs::write(case.path("terraform.tfvars"), "round = 7\n").unwrap();
    let check = |case: &Case| case.run(&["check", "--plan", "terraform.plan.json"]);
    let run = check(&case);
    assert!(run.stdout.contains("Releases: 3 checked"), "{run}");
    let run = check(&case.edited("main.tf", "resource \"", "resource \"other_"));
    assert!(run.status == Some(2) && run.stderr.contains("another module's plan"), "{run}");
}

/// Runs a real program with the developer's own settings, which say where providers and the cluster are.
fn really(case: &Case, program: &str, arguments: &[&str]) -> Run {
    let run = Run::of(Command::new(program).args(arguments).current_dir(case.path(".")));
    assert!(run.status == Some(0) || program == BINARY && run.status == Some(1), "{program}: {run}");
    run
}

fn held_by_helm(case: &Case, namespace: &str) -> Value {
    let held = |name: &str| {
        let values =
            really(case, "helm", &["get", "values", &name.replace('_', "-"), "-n", namespace, "-o", "json"]);
        (format!("helm_release.{name}"), json!({"values": values.json()}))
    };
    ["entries", "sets", "known_secret"].into_iter().map(held).collect()
}

#[test]
#[ignore = "needs the real tools"]
fn every_leaf_called_known_is_what_helm_then_holds() {
    for (name, tool) in [("provider-2", "terraform"), ("provider-3", "tofu")] {
        let namespace = format!("plan-live-{}-{name}", std::process::id());
        let case = Case::new(name).edited("main.tf", &format!("plan-{name}"), &namespace);
        really(&case, tool, &["init"]);
        really(&case, tool, &["apply", "-auto-approve", "-var=round=1"]);
        let before = held_by_helm(&case, &namespace);
        let planned =
            really(&case, BINARY, &["plan", "--terraform", tool, "--", "-var=round=2", "-out=saved"]);
        let diff = really(&case, BINARY, &["diff", "saved", "--format", "json", "--show-sensitive"]).json();
        really(&case, tool, &["apply", "saved"]);
        let after = held_by_helm(&case, &namespace);
        really(&case, tool, &["destroy", "-auto-approve", "-var=round=2"]);
        assert!(!planned.to_string().contains("FAKE-SECRET"), "{planned}");
        assert_foretells(&diff, &json!({"before": before, "after": after}));
    }
}
