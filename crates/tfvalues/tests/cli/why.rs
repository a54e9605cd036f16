//! `tfvalues why`, with and without a plan.

use crate::fixtures::with_chart;
use crate::plans::Case;
use crate::project::{Project, Run};

fn why(case: &'static str, arguments: &[&str]) -> Run {
    Case::new(case).run(&[&["why", "--plan", "terraform.plan.json"], arguments].concat())
}

fn module() -> Project {
    with_chart()
        .file("base.yaml", "replicas: 1\nannotations: {token: old}\n")
        .file("terraform.tfvars", "size = 3\n")
        .file(
            "main.tf",
            r#"variable "size" {}
variable "team" {}

locals {
  values = {
    replicas    = var.size
    annotations = { owner = "team-${var.team}", token = sensitive("FAKE-SECRET"), id = random_id.x.hex }
  }
}

resource "random_id" "x" {}

resource "helm_release" "web" {
  name   = "web"
  chart  = "./chart"
  values = [file("base.yaml"), yamlencode(local.values)]
}
"#,
        )
}

#[test]
fn a_value_is_followed_from_its_line_to_its_field() {
    insta::assert_snapshot!(module().run(&["why", "helm_release.web", "replicas"]));
}

#[test]
fn without_a_plan_each_unknown_says_what_would_make_it_known() {
    insta::assert_snapshot!(module().run(&["why", "helm_release.web"]));
}

#[test]
fn a_secret_and_what_it_overrides_are_hidden() {
    let run = module().run(&["why", "helm_release.web", "annotations.token", "--format", "json"]);
    let token = &run.json()["resources"][0]["values"][0];
    assert!(token["sensitive"] == true && token["overrides"][0]["sensitive"] == true, "{run}");
    assert!(!run.stdout.contains("FAKE-SECRET"), "{run}");
}

#[test]
fn a_slip_in_the_address_or_key_gets_a_suggestion() {
    let said = |arguments: &[&str]| module().run(arguments).stderr;
    assert!(said(&["why", "helm_release.wb"]).contains("did you mean `helm_release.web`?"));
    assert!(said(&["why", "helm_release.web", "replcias"]).contains("did you mean `replicas`?"));
}

#[test]
fn every_hop_down_to_the_pending_change_has_its_line() {
    insta::assert_snapshot!(why("deferral", &["terraform_data.report", "behindModuleInput"]));
}

#[test]
fn a_deferred_read_can_be_asked_about_itself() {
    insta::assert_snapshot!(why("deferral", &["data.local_file.by_other_read"]));
}

#[test]
fn the_remedy_is_the_one_that_works_for_the_provider() {
    let help = |case| why(case, &["helm_release.entries"]).stdout;
    assert!(help("provider-2").contains("in provider 2 a second `values` entry does not help"));
    assert!(help("provider-3").contains("to a second `values` entry, or to `set`"));
}

#[test]
fn what_lies_in_a_module_with_unknown_instances_is_explained_by_that() {
    insta::assert_snapshot!(why("expansion", &["module.sites.terraform_data.this"]));
}

#[test]
fn a_list_item_goes_by_name_or_by_index() {
    let by = |key| why("provider-3", &["helm_release.sets", key]).stdout;
    assert!(by("groups[a].disk").contains("groups[a].disk = 2"));
    assert_eq!(by("groups[0].disk"), by("groups[a].disk"));
}

#[test]
fn a_read_that_the_plan_has_done_can_be_asked_about() {
    let run = why("partial", &["module.tenant[\"c\"].data.local_file.motd", "filename"]);
    assert!(run.status == Some(0) && run.stdout.contains("filename = "), "{run}");
}

#[test]
fn a_key_is_shown_for_the_instances_that_have_it() {
    let run = why("adoption", &["helm_release.adopted", "tier"]);
    assert!(run.stdout.contains(r#"tier = "same""#) && !run.stdout.contains(r#"["secret"]"#), "{run}");
}
