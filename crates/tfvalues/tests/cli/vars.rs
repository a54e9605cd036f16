//! `vars`, `vars encode` and `vars example`.

use std::fs::File;

use serde_json::json;

use crate::project::{BINARY, Project, Run};

const MODULE: &str = r#"
variable "pools" {
  description = "Node pools,\nby name."
  type        = map(object({ size = number, version = optional(string, "1.30") }))
  validation {
    condition     = alltrue([for pool in var.pools : pool.size > 0])
    error_message = "A pool needs nodes."
  }
}
variable "region" {
  default = "north"
}
"#;
const SECRETS: &str = r#"
variable "keys" {
  type      = map(object({ token = string, pin = optional(number) }))
  sensitive = true
  default   = {}
}
variable "region" {
  default = "north"
}
"#;

fn module() -> Project {
    Project::new().file("main.tf", MODULE)
}

#[test]
fn each_value_is_shown_with_the_sources_that_won_and_lost() {
    let project =
        module().file("terraform.tfvars", "region = \"east\"\n").file("a.tfvars", "\nregion = \"west\"\n");
    let arguments = ["vars", "-var-file=a.tfvars"];
    insta::assert_snapshot!(project.run(&arguments), @r#"
    pools = (unknown)  # required, and not set
    region = "west"  # a.tfvars:2, over terraform.tfvars:1, default
    --- status 0
    "#);
    let variables =
        &project.run(&["vars", "--format", "json", "-var", "pools={a={size=\"2\"}}"]).json()["variables"];
    assert_eq!(variables[0]["value"], json!({"a": {"size": 2, "version": "1.30"}}));
    assert_eq!(
        (&variables[0]["source"], &variables[1]["source"]),
        (&json!("-var"), &json!("terraform.tfvars"))
    );
}

#[test]
fn validation_blocks_run() {
    let project = module().file("terraform.tfvars", "pools = { a = { size = 0 } }\n");
    for arguments in [&["vars"][..], &["vars", "encode", "pools"]] {
        let run = project.run(arguments);
        assert!(run.status == Some(1) && run.stderr.contains("A pool needs nodes."), "{run}");
    }
}

#[test]
fn a_broken_argument_is_shown_corrected() {
    let run = module().run(&["vars", "-var", "pools={a:{size:2,version:v1}}"]);
    assert!(run.stderr.contains(r#"write -var 'pools={"a":{"size":2,"version":"v1"}}'"#), "{run}");
}

#[test]
fn an_argument_that_the_shell_split_is_put_together_again() {
    let run = module().run(&["check", "-var", "pools={a:", "{size:", "2}}", "-var", "region=[", "."]);
    insta::assert_snapshot!(run);
    let secret = Project::new().file("main.tf", SECRETS).run(&["vars", "-var=keys={a:{token:", "hunter2}}"]);
    assert!(
        secret.stderr.contains("into 2 arguments") && !secret.to_string().contains("hunter2"),
        "{secret}"
    );
}

#[test]
fn a_value_is_encoded_from_any_notation() {
    let expected = "export TF_VAR_pools='{\"a\":{\"size\":2,\"version\":\"1.10\"}}'\n";
    for (name, text) in [
        ("v.yaml", "a:\n  size: 2\n  version: 1.10\n"),
        ("v.json", "\u{feff}{\"a\": {\"size\": 2, \"version\": \"1.10\"}}"),
        ("v.tfvars.json", "{\"pools\": {\"a\": {\"size\": 2, \"version\": \"1.10\"}}}"),
        ("v.tfvars", "region = 1\r\npools = {\r\n  a = { size = 2, version = \"1.10\" }\r\n}\r\n"),
        ("v.hcl", "{\n  a = { size = \"2\", version = \"1.10\" }\n}\n"),
    ] {
        let project = module().file(name, text);
        let arguments = ["vars", "encode", "pools", "--as", "env", "--from"];
        let from_file = Run::of(project.command(BINARY).args(arguments).arg(name));
        let input = File::open(project.path(name)).unwrap();
        let from_input = Run::of(project.command(BINARY).args(arguments).arg("-").stdin(input));
        assert_eq!([from_file.stdout, from_input.stdout], [expected; 2], "{name}: {}", from_input.stderr);
    }
}

#[test]
fn a_value_needs_no_module_but_must_fit_the_type_if_there_is_one() {
    let arguments = ["vars", "encode", "pools", "--from", "v.json"];
    assert_eq!(Project::new().file("v.json", "[1]").run(&arguments).stdout, "pools = [1]\n");
    let run = module().file("v.json", r#"{"a": {"size": "big"}}"#).run(&arguments);
    assert!(run.status == Some(1) && run.stdout.is_empty() && run.stderr.contains("variable-type"), "{run}");
    assert!(module().run(&["vars", "encode", "pool"]).stderr.contains("did you mean `pools`?"));
}

#[test]
fn the_example_is_a_file_that_fits_the_types() {
    let run = module().run(&["vars", "example"]);
    insta::assert_snapshot!(run, @r#"
    # Node pools,
    # by name.
    pools = {
      key = {
        size    = 0
        version = "1.30"
      }
    }

    # region = "north"
    --- status 0
    "#);
    let listed = module().file("terraform.tfvars", run.stdout.replace("= 0", "= 1")).run(&["vars"]);
    assert_eq!(listed.status, Some(0), "{listed}");
}

#[test]
fn a_secret_is_masked_however_it_is_broken() {
    let values = [
        r#"{ a = { token = "hunter2" } }"#,
        r#"{ a = { token = hunter2 } }"#,
        r#"{ a = { token = hunter2() } }"#,
        r#"{ a = { token = 'hunter2' } }"#,
        r#"{ a = { token = "hunter2 } }"#,
        r#"{ a = { tokn = "hunter2" } }"#,
        r#"{ a = { token = "a", pin = "hunter2" } }"#,
        r#"{ a = { token = "hunter2${1}" } }"#,
        r#"{ hunter2 = { token = 1.10 }, hunter2 = { token = [] } }"#,
        r#""{"a": {"token": "hunter2"}}""#,
        "{\na = {\ntoken = \"hunter2\" ;\n",
    ];
    for value in values {
        let files = ["keys = ", "key = ", "region = 'a'\nkey = ", "\"keys\": "]
            .map(|start| format!("{start}{value}\n"));
        let given = files.iter().map(|file| (file.as_str(), "TF_VAR_other"));
        for (file, variable) in
            given.chain([("", "TF_VAR_keys"), ("", "TF_VAR_KEYS"), ("keys = {}", "TF_VAR_keys")])
        {
            let project = Project::new().file("main.tf", SECRETS).file("terraform.tfvars", file);
            for format in ["text", "json"] {
                let run =
                    Run::of(project.command(BINARY).env(variable, value).args(["vars", "--format", format]));
                assert!(!run.to_string().contains("hunter2"), "{file}{variable}\n{run}");
            }
        }
    }
}

#[test]
fn a_secret_is_printed_only_on_request() {
    let project = Project::new()
        .file("main.tf", SECRETS)
        .file("terraform.tfvars", "keys = { a = { token = \"hunter2\" } }");
    assert_eq!(project.run(&["vars", "encode", "keys"]).status, Some(2));
    assert!(project.run(&["vars", "encode", "keys", "--show-sensitive"]).stdout.contains("hunter2"));
    assert!(project.run(&["vars", "--show-sensitive"]).stdout.contains("hunter2"));
}

#[test]
fn check_repairs_a_variables_file_in_a_module_with_no_release() {
    let meant = "# é\npools = {\"é\": {\"size\": 2}}\n";
    let utf16: Vec<u8> = format!("\u{feff}{meant}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin1: Vec<u8> = meant.chars().map(|c| c as u8).collect();
    let quoted = "# é\npools = \"{\"é\": {\"size\": 2}}\"\n".into();
    for broken in [quoted, utf16, latin1] {
        let project = module().file("terraform.tfvars", broken);
        let run = project.run(&["check", "--fix", "--unsafe-fixes"]);
        assert_eq!(std::fs::read(project.path("terraform.tfvars")).unwrap(), meant.as_bytes(), "{run}");
        assert_eq!(run.status, Some(0), "{run}");
    }
}

#[test]
fn a_fix_never_spoils_a_comment_that_is_not_utf8() {
    let written = b"# \xe9\npools = { a = { size = 2 version = \"1\" } }\n";
    let project = module().file("terraform.tfvars", written);
    assert_ne!(project.run(&["check", "--fix"]).status, Some(0));
    assert_eq!(std::fs::read(project.path("terraform.tfvars")).unwrap(), written);
}
