//! `tfvalues show`.

use serde_json::json;

use crate::fixtures::with_chart;
use crate::project::Project;

const MODULE: &str = r#"resource "random_id" "build" {
  byte_length = 4
}

resource "helm_release" "web" {
  name  = "web"
  chart = "./chart"
  values = [
    file("web.yaml"),
    yamlencode({ annotations = { build = "b-${random_id.build.hex}", "a.b/c" = random_id.build.id } }),
  ]
  set           = [{ name = "replicas", value = "3" }]
  set_sensitive = [{ name = "annotations.token", value = "hunter2" }]
}
"#;

fn project() -> Project {
    with_chart()
        .file("main.tf", MODULE)
        .file("web.yaml", "replicas: 2\nsecurity:\n  supplementalGroups: [7]\n")
}

#[test]
fn each_leaf_has_the_line_that_won() {
    insta::assert_snapshot!(project().run(&["show"]));
}

#[test]
fn manifests_keep_their_secrets_and_unknowns() {
    insta::assert_snapshot!(project().run(&["show", "--manifests"]));
}

#[test]
fn json_lists_what_is_unknown_or_masked() {
    let release = |flags: &[&str]| {
        project().run(&[&["show", "--format", "json"], flags].concat()).json()["releases"][0].take()
    };
    let masked = release(&["--manifests"]);
    assert_eq!(masked["unknown"], json!(["annotations[\"a.b/c\"]", "annotations.build"]));
    assert_eq!(masked["sensitive"], json!(["annotations.token"]));
    assert!(!masked.to_string().contains("hunter2"));
    assert_eq!(release(&["--show-sensitive"])["values"]["annotations"]["token"], "hunter2");
}

#[test]
fn a_wrong_address_names_the_releases() {
    let run = project().run(&["show", "--release", "helm_release.we"]);
    assert!(run.status == Some(2) && run.stderr.contains("the module has helm_release.web"), "{run}");
}
