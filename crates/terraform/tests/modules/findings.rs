use std::collections::BTreeSet;

use tfvalues_source::apply_edits;
use tfvalues_terraform::Options;

use crate::{Project, causes};

/// Each finding's severity and line.
fn grades(project: &Project) -> Vec<String> {
    let grade = |finding: &String| {
        format!("{} {}", finding.split(' ').next().unwrap(), finding.rsplit(':').next().unwrap())
    };
    project.findings().iter().map(grade).collect()
}

#[test]
fn the_unrelated_half_cannot_fail() {
    let project = Project::new(
        r#"
        locals { broken = [][0] }
        resource "other" "x" { a = var.undeclared }
        module "other" {
          source = "./other"
          count  = local.broken
        }
        resource "t" "this" { a = 1 }
        --- other/main.tf
        resource "other" "x" {}
        "#,
    );
    assert_eq!(project.findings(), [""; 0]);
}

#[test]
fn one_cause_gives_one_finding_and_the_rest_is_known() {
    let project = Project::new(
        r#"
        locals { broken = [][0] }
        resource "t" "this" {
          count = 3
          a     = { fails = local.broken, holds = 1 }
          b     = [][count.index]
        }
        "#,
    );
    assert_eq!(grades(&project), ["error 1", "error 5"]);
    assert_eq!(causes(&project.value("local.broken")), ["Failed local.broken -"]);
    assert_eq!(project.shown("t.this[2].a.holds"), "1");
}

#[test]
fn a_cycle_is_listed_once_from_its_first_line() {
    let project = Project::new(
        r#"
        locals {
          a = t.this.name
          b = [local.a, local.a]
        }
        resource "t" "this" { name = local.b }
        "#,
    );
    let [only] = &project.diagnostics("t")[..] else { panic!() };
    assert_eq!(
        only.message.as_str(),
        "`local.a` depends on itself: local.a → t.this.name → local.b → local.a"
    );
    assert_eq!(only.related.len(), 2);
    let itself = Project::new("resource \"t\" \"this\" { name = t.this.name }");
    assert_eq!(itself.findings(), ["error reference-cycle main.tf:1"]);
}

#[test]
fn a_fault_that_needs_an_instance_that_may_not_exist_is_no_error() {
    let files = r#"
        variable "given" {}
        resource "t" "off" {
          count = 0
          a     = var.none[0]
        }
        resource "t" "maybe" {
          count = var.given
          a     = file("absent${count.index}")
        }
        resource "t" "on" {
          dynamic "set" {
            for_each = var.given
            content { a = [][0] }
          }
        }
        variable "none" { default = [] }
    "#;
    assert_eq!(grades(&Project::new(files)), ["note 8", "warning 13"]);
    let forced = Project::with(files, Options { include_off: true, ..Options::default() });
    assert_eq!(grades(&forced), ["note 4", "note 8", "warning 13"]);
}

#[test]
fn a_fault_that_the_switch_may_guard_against_is_a_note() {
    let files = r#"
        variable "enabled" {}
        locals { zones = [] }
        resource "t" "this" {
          count = var.enabled ? length(local.zones) : 0
          zone  = local.zones[count.index]
          file  = templatefile("${path.module}/absent.yaml", { zones = local.zones })
        }
    "#;
    assert_eq!(grades(&Project::new(files)), ["note 5", "error 6"]);
}

#[test]
fn in_a_reusable_module_a_fault_that_rests_on_an_empty_default_is_a_note() {
    let files = r#"
        variable "zones" { default = [] }
        locals { upper = [for zone in var.zones : upper(zone)] }
        resource "t" "this" {
          a = local.upper[0]
          b = [][0]
          c = [var.zones, var.typo]
          d = [var.zones, file("${path.module}/absent.yaml")]
          e = file(join("/", var.zones))
          f = var.zones
        }
    "#;
    let reusable = Project::new(files);
    assert_eq!(grades(&reusable), ["note 4", "error 5", "error 6", "error 7", "note 8"]);
    let origin = reusable.instances("t")[0].argument("f").unwrap().value.mark.origin;
    assert_eq!(&*reusable.evaluator.empty_default_behind(&origin).unwrap().name, "zones");
    let root = Project::new(&format!("{files}provider \"t\" {{}}"));
    assert_eq!(grades(&root), ["error 4", "error 5", "error 6", "error 7", "error 8"]);
    let with_unseen_inputs = Project::new(&format!("{files}provider \"t\" {{}}\nvariable \"required\" {{}}"));
    assert_eq!(grades(&with_unseen_inputs), grades(&reusable));
}

#[test]
fn a_reusable_module_may_read_a_file_of_its_caller() {
    let files = r#"
        resource "t" "this" {
          a = file("${path.root}/absent.yaml")
          b = file("${path.module}/absent.yaml")
        }
    "#;
    assert_eq!(grades(&Project::new(files)), ["note 2", "error 3"]);
    assert_eq!(grades(&Project::new(&format!("{files}provider \"t\" {{}}"))), ["error 2", "error 3"]);
}

const TYPED: &str = r#"
--- m/main.tf
variable "pools" { type = map(object({ size = number, disk_gib = optional(number, 20) })) }
resource "t" "this" {}
"#;

#[test]
fn every_part_of_an_argument_that_does_not_fit_is_reported_where_it_is_written() {
    let call = r#"
        module "m" {
          source = "./m"
          count  = 2
          pools = {
            a = { size = "large" }
            b = { size = 1, disk_gib = [] }
          }
        }"#;
    let expected = ["error variable-type main.tf:5", "error variable-type main.tf:6"];
    assert_eq!(Project::new(&format!("{call}{TYPED}")).findings(), expected);
}

#[test]
fn a_dropped_attribute_is_a_warning_unless_a_larger_object_is_passed_on() {
    let call = r#"
        locals { larger = { size = 1, owner = "web" } }
        module "m" {
          source = "./m"
          pools = {
            a = { size = 1, "disk_gb" = 200 }
            b = { size = 1, spot = true }
            c = local.larger
          }
        }"#;
    let project = Project::new(&format!("{call}{TYPED}"));
    assert_eq!(grades(&project), ["warning 5", "warning 6", "note 1"]);
    let edits = &project.diagnostics("t")[0].fixes[0].edits;
    let text = project.sources.get(edits[0].span.file).unwrap().text.clone();
    assert!(apply_edits(&text, edits).unwrap().contains(r#""disk_gib" = 200"#));
}

#[test]
fn a_sensitive_argument_stays_out_of_findings() {
    let project = Project::new(
        r#"
        module "m" {
          source = "./m"
          typed  = "hunter2"
          tested = "hunter2"
        }
        --- m/main.tf
        variable "typed" {
          type      = number
          sensitive = true
        }
        variable "tested" {
          sensitive = true
          validation {
            condition     = length(var.tested) > 12
            error_message = "${var.tested} is too short."
          }
        }
        resource "t" "this" {}
        "#,
    );
    let diagnostics = project.diagnostics("t");
    assert_eq!(diagnostics.len(), 2);
    assert!(!format!("{diagnostics:?}").contains("hunter2"));
    assert_eq!(project.sources.hidden(diagnostics[0].label.span.file).len(), 2);
}

#[test]
fn the_secrets_in_an_expression_that_fails_are_hidden_from_quoted_lines() {
    let files = r#"module "m" {
          source = "./m"
          login  = { password = "pw1", user = var.typo }
        }
        resource "t" "on" {
          a = [var.typo, "open", sensitive("pw2")]
          set_sensitive { value = "pw3${var.typo}" }
        }
        resource "t" "off" {
          count  = 0
          set_wo = [for it in [] : [var.typo, "pw4"]]
        }
        --- m/main.tf
        variable "login" { sensitive = true }
        resource "t" "this" {}"#;
    let project = Project::new(files);
    let hidden = project.sources.hidden(project.diagnostics("t")[0].label.span.file);
    let hidden: BTreeSet<_> = hidden.into_iter().map(|range| &files[range]).collect();
    assert_eq!(hidden, ["pw1", "pw2", "pw3", "pw4"].into());
}

#[test]
fn a_precondition_proves_no_error_while_inputs_are_not_seen() {
    let files = r#"
        variable "accepted" { default = false }
        resource "t" "this" {
          lifecycle {
            precondition { condition = var.accepted }
          }
        }
    "#;
    assert_eq!(grades(&Project::new(files)), ["note 4"]);
    assert_eq!(grades(&Project::new(&format!("{files}provider \"t\" {{}}"))), ["error 4"]);
}

#[test]
fn the_content_of_a_dynamic_block_with_no_element_is_not_validated() {
    let project = Project::new(
        r#"
        variable "given" {}
        resource "t" "this" {
          count = 0
          dynamic "set" {
            for_each = var.given
            content { a = typo.value }
          }
          dynamic "set" {
            for_each = []
            content { a = typo.value }
          }
          dynamic "set" {
            for_each = [1]
            content { a = typo.value }
          }
        }
        "#,
    );
    assert_eq!(grades(&project), ["error 14"]);
}

#[test]
fn an_output_is_sensitive_however_that_is_spelt() {
    let project = Project::new(
        r#"
        module "m" { source = "./m" }
        --- m/main.tf
        output "key" {
          value     = "hunter2"
          sensitive = "true"
        }
        "#,
    );
    assert!(project.value("module.m.key").has_secret());
}

#[test]
fn a_name_that_terragrunt_may_generate_is_no_error() {
    let files = r#"
        locals { region = 1 }
        resource "t" "this" {
          a = local.tiers.core
          b = local.regoin
          c = each.key
        }
    "#;
    assert_eq!(grades(&Project::new(files)), ["error 3", "error 4", "error 5"]);
    let unit = Project::new(&format!("{files}\n--- terragrunt.hcl\n"));
    assert_eq!(grades(&unit), ["note 3", "error 4", "error 5"]);
}

#[test]
fn a_module_for_an_older_terraform_may_use_what_that_has() {
    let files = r#"
        variable "a" { type = "string" }
        resource "t" "this" {
          a = list(1)
          b = defaults({}, {})
        }
    "#;
    let with = |settings: &str| grades(&Project::new(&format!("{files}terraform {{ {settings} }}")));
    assert_eq!(with("required_version = \">= 0.12\""), ["error 1", "error 3", "error 4"]);
    assert_eq!(with("experiments = [module_variable_optional_attrs]"), ["error 1", "error 3"]);
    assert_eq!(with("required_version = \"~> 0.13.0\""), [""; 0]);
}

#[test]
fn an_instance_that_another_workspace_may_have_is_not_missed() {
    let files = r#"
        provider "t" {}
        resource "other" "keyed" { for_each = try({ prod = { a = 1 } }[terraform.workspace], {}) }
        resource "other" "counted" { count = terraform.workspace == "prod" ? 1 : 0 }
        resource "t" "this" {
          a = other.keyed["a"].id
          b = other.counted[0].id
        }
    "#;
    assert_eq!(grades(&Project::new(files)), ["note 5", "note 6"]);
    let chosen = Options { workspace: Some("test".into()), ..Options::default() };
    assert_eq!(grades(&Project::with(files, chosen)), ["error 5", "error 6"]);
}

#[test]
fn a_path_into_a_download_is_a_module_to_install() {
    let project = Project::new("module \"part\" { source = \"./.terraform/modules/whole/part\" }");
    let [missing] = &project.evaluator.missing_modules()[..] else { panic!() };
    assert_eq!(missing.diagnostic().rule.name, "module-not-installed");
}

#[test]
fn a_module_with_a_provider_is_no_root_if_a_folder_above_calls_it() {
    let grades_with = |caller: &str, beside: &str| {
        let files = format!(
            "{caller}\n--- modules/app/main.tf\nprovider \"t\" {{}}\nresource \"t\" \"this\" {{ a = file(\"a.yaml\") }}\n{beside}"
        );
        grades(&Project::at(crate::world(&files), "modules/app".as_ref(), Options::default()))
    };
    let call = "module \"app\" { source = \"./modules/app/\" }";
    assert_eq!(grades_with(call, ""), ["note 2"]);
    assert_eq!(grades_with("module \"other\" { source = \"./modules/other\" }", ""), ["error 2"]);
    assert_eq!(grades_with(call, "--- modules/app/terraform.tfvars"), ["error 2"]);
}

#[test]
fn a_file_of_a_download_is_not_missed_before_the_download() {
    let files = "provider \"t\" {}\nresource \"t\" \"this\" { a = file(\".terraform/modules/m/a.yaml\") }";
    assert_eq!(grades(&Project::new(files)), ["note 2"]);
}

#[test]
fn a_file_that_an_installed_module_lacks_is_missed() {
    let files = r#"
        module "m" { source = "acme/m/helm" }
        --- .terraform/modules/modules.json
        {"Modules": [{"Key": "m", "Source": "acme/m/helm", "Dir": ".terraform/modules/m"}]}
        --- .terraform/modules/m/main.tf
        resource "t" "this" { a = file("${path.module}/a.yaml") }
    "#;
    assert_eq!(grades(&Project::new(files)), ["error 1"]);
}
