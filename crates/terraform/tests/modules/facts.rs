use std::sync::Arc;

use serde_json::json;
use tfvalues_data::{Node, json::from_serde};
use tfvalues_terraform::{Facts, InstanceKey, Options, State};

use crate::{Project, causes};

fn with_facts(files: &str, facts: impl Facts + 'static) -> Project {
    Project::with(files, Options { facts: Some(Arc::new(facts)), ..Options::default() })
}

/// The source, edited since it was applied, with each format of state that `scripts/record/state.py` saved.
fn applied() -> [Project; 2] {
    let root = include_str!("../data/state/main.tf").replace("old", "new").replace("sensitive(", "(");
    let files = format!("{root}--- m/main.tf\n{}", include_str!("../data/state/m/main.tf"));
    [include_str!("../data/state/shown.json"), include_str!("../data/state/pulled.json")]
        .map(|state| with_facts(&files, State::parse(state).unwrap()))
}

#[test]
fn a_state_fills_in_attributes() {
    for project in applied() {
        assert_eq!(project.shown("module.m[\"a\"].echo"), "\"inner\"");
        assert_eq!(project.shown("length(terraform_data.counted[0].id)"), "36");
    }
}

#[test]
fn the_source_outranks_a_state_but_keeps_its_secrets() {
    for project in applied() {
        assert_eq!(project.shown("terraform_data.counted[0].input.plain"), "\"new\"");
        assert!(project.value("terraform_data.counted[0].input.list[1]").has_secret());
    }
}

#[test]
fn what_is_no_state_is_named() {
    let error = |text| State::parse(text).unwrap_err().to_string();
    assert!(error(r#"{"format_version": "1.2", "planned_values": {}}"#).contains("a plan"));
    assert!(error(r#"{"encrypted_data": "x"}"#).contains("encrypted"));
    assert!(error(r#"{"version": 3}"#).contains("version is 3"));
    assert!(error("{}").contains("not a state"));
    assert!(!error(r#"{"version": "hunter2"}"#).contains("hunter2"));
}

struct Planned;

impl Facts for Planned {
    fn attributes(&self, address: &str) -> Option<Node> {
        (address == "t.keyed[\"a\"]").then(|| from_serde(&json!({"name": "planned", "tags": {}})))
    }

    fn keys(&self, address: &str) -> Option<Vec<InstanceKey>> {
        (address == "t.keyed").then(|| vec![InstanceKey::Name("a".into())])
    }
}

#[test]
fn a_plan_outranks_the_source_and_proves_absences() {
    let files = r#"
        variable "given" {}
        resource "t" "keyed" {
          for_each = var.given
          name     = "written"
        }
    "#;
    let project = with_facts(files, Planned);
    assert_eq!(project.shown(r#"[t.keyed["a"].name, try(t.keyed["a"].tags.x, 1)]"#), r#"["planned", 1]"#);
    assert_eq!(causes(&project.value(r#"t.keyed["a"].id"#)), [r#"Resource t.keyed["a"] id"#]);
}
