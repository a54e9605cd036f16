//! `tfvalues eval`.

use crate::project::Project;

fn module() -> Project {
    let main = r#"
        variable "region" {}
        variable "size" { default = 1 }
        variable "token" {
          default   = "hunter2"
          sensitive = true
        }
        resource "aws_vpc" "main" { cidr_block = "10.0.0.0/16" }
        locals {
          app    = { size = var.size, url = "https://${var.region}/", token = var.token }
          broken = [][0]
        }
    "#;
    Project::new().file("main.tf", main).file("terraform.tfvars", "size = 2")
}

#[track_caller]
fn check(project: &Project, arguments: &[&str], expected: &str) {
    let run = project.run(&[&["eval"], arguments].concat());
    assert_eq!((run.status, run.stdout.trim_end()), (Some(0), expected), "{run}");
}

#[track_caller]
fn check_fails(project: &Project, arguments: &[&str], cause: &str) {
    let run = project.run(&[&["eval"], arguments].concat());
    assert!(run.status == Some(1) && run.stderr.contains(cause), "{run}");
}

#[test]
fn it_needs_no_module() {
    check(&Project::new(), &["{ a = [1 + 1] }"], "{\n  a = [2]\n}");
    check(&Project::new(), &["--format", "json", "{ a = \"<\" }"], r#"{"a":"\u003c"}"#);
    check(&Project::new(), &["-1"], "-1");
}

#[test]
fn it_sees_inputs_locals_and_configured_arguments() {
    check(&module(), &["[local.app.size, cidrhost(aws_vpc.main.cidr_block, 1)]"], r#"[2, "10.0.0.1"]"#);
    check(&module(), &["-var", "region=eu", "local.app.url"], r#""https://eu/""#);
}

#[test]
fn it_masks_secrets_and_says_why_something_is_unknown() {
    let json = r#"{"size":2,"token":"(sensitive)","url":"https://(unknown)/"}"#;
    check(&module(), &["--format", "json", "local.app"], json);
    check(
        &module(),
        &["--format", "json", "[sensitive(1), aws_vpc.main.id]"],
        r#"["(sensitive)","(unknown)"]"#,
    );
    check(&module(), &["--show-sensitive", "var.token"], r#""hunter2""#);
    assert!(module().run(&["eval", "local.app"]).stderr.contains("var.region has no value"));
}

#[test]
fn impure_functions_really_run() {
    let expression =
        r#"[length(uuid()), timecmp(timestamp(), "2025-01-01T00:00:00Z"), substr(bcrypt("a", 4), 0, 7)]"#;
    check(&Project::new(), &[expression], r#"[36, 1, "$2a$04$"]"#);
}

#[test]
fn opentofus_functions_need_its_dialect() {
    let expression = r#"urldecode("a+b")"#;
    check_fails(&Project::new(), &[expression], "only OpenTofu");
    check(&Project::new(), &["--dialect", "opentofu", expression], r#""a b""#);
    check(&Project::new().file("main.tofu", ""), &[expression], r#""a b""#);
}

#[test]
fn a_failure_is_located_and_has_status_1() {
    check_fails(&module(), &["local.broken"], "main.tf:11");
    check_fails(&module(), &["1 +"], "<expression>:1");
    check_fails(&module(), &["try(local.absent, 1)"], "absent");
    check_fails(&module(), &["--format", "json", "[1 / 0]"], "infinity");
}
