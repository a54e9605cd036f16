//! Recorded plans, and how a diff is held to what applying them gave.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;
use tfvalues_data::json::to_serde;
use tfvalues_data::yaml::{self, Dialect};
use tfvalues_source::KeyPath;

use crate::project::{Project, Run};

/// The cases whose plans were applied, each with the tool that made it.
pub const APPLIED: &[(&str, &str)] = &[
    ("adoption", "terraform"),
    ("deferral", "terraform"),
    ("deferral", "tofu"),
    ("documents", "terraform"),
    ("documents", "tofu"),
    ("enabled", "tofu"),
    ("encrypted", "tofu"),
    ("ephemeral", "terraform"),
    ("ephemeral", "tofu"),
    ("idioms", "terraform"),
    ("lifecycle", "terraform"),
    ("partial", "terraform"),
    ("provider-2", "terraform"),
    ("provider-3", "terraform"),
    ("routes", "terraform"),
    ("routes", "tofu"),
    ("targeted", "terraform"),
];

/// A copy of a recorded case, beside the charts that it installs.
pub struct Case {
    pub project: Project,
    name: &'static str,
}

fn recordings() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/plans")
}

impl Case {
    pub fn new(name: &'static str) -> Case {
        let charts = Project::new().copy("charts", &recordings().join("charts"));
        Case { project: charts.copy(name, &recordings().join(name)), name }
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.project.path(self.name).join(file)
    }

    #[track_caller]
    pub fn edited(self, file: &str, from: &str, to: &str) -> Case {
        let text = fs::read_to_string(self.path(file)).unwrap();
        assert!(text.contains(from), "no `{from}` in {file}");
        fs::write(self.path(file), text.replace(from, to)).unwrap();
        self
    }

    pub fn run(&self, arguments: &[&str]) -> Run {
        self.project.run(&[&["--chdir", self.name], arguments].concat())
    }

    /// `diff` on Terraform's plan.
    pub fn diff(&self, flags: &[&str]) -> Run {
        self.run(&[&["diff", "terraform.plan.json"], flags].concat())
    }
}

/// Every leaf by its path.
fn leaves(value: &Value) -> BTreeMap<String, Value> {
    let mut found = BTreeMap::new();
    tfvalues_data::json::from_serde(value).walk(&mut |path, node| {
        if node.as_list().is_none() && node.as_map().is_none() {
            found.insert(path.to_string(), to_serde(node));
        }
    });
    found
}

/// The leaves of an attribute, or of the document in it.
fn held_leaves(attributes: &Value, attribute: &str) -> BTreeMap<String, Value> {
    let attributes = tfvalues_data::json::from_serde(attributes);
    let Some(node) = attributes.at(&attribute.parse::<KeyPath>().unwrap()) else { return BTreeMap::new() };
    let document = node.as_text().map(|text| yaml::decode(text, Dialect::Terraform).unwrap().root);
    leaves(&to_serde(&document.unwrap_or(node.clone())))
}

fn is_within(path: &str, parent: &str) -> bool {
    path.parse::<KeyPath>().unwrap().starts_with(&parent.parse().unwrap())
}

/// Asserts that the diff's changes, made to what was held before, give what was held after the apply.
/// Only the leaves that it calls unknown are let off, and write-only values, which no plan has.
pub fn assert_foretells(diff: &Value, held: &Value) {
    let mut compared = 0;
    for entry in diff["resources"].as_array().unwrap() {
        let text = |value: &Value| value.as_str().map(String::from);
        let (address, attribute) = (text(&entry["address"]).unwrap(), text(&entry["attribute"]).unwrap());
        if address.starts_with("helm_release.") && attribute != "values" {
            continue;
        }
        let old_address = text(&entry["previous_address"]).unwrap_or(address.clone());
        let mut foretold = held_leaves(&held["before"][&old_address], &attribute);
        let mut actual = held_leaves(&held["after"][&address], &attribute);
        let mut open: Vec<String> =
            entry["unknown"].as_array().unwrap().iter().filter_map(|it| text(&it["path"])).collect();
        // A member that holds a document has an entry of its own.
        let siblings = diff["resources"].as_array().unwrap().iter().filter(|it| it["address"] == address);
        let members = siblings.filter_map(|it| it["attribute"].as_str()?.strip_prefix(&attribute));
        open.extend(members.filter(|member| member.starts_with(['.', '['])).map(String::from));
        for change in entry["changed"].as_array().unwrap() {
            let path = text(&change["path"]).unwrap();
            if text(&change["after"]).is_some_and(|after| after.starts_with("(write-only")) {
                open.push(path);
                continue;
            }
            assert_eq!(foretold.remove(&path).as_ref(), change.get("before"), "{address} {path}");
            if let Some(after) = change.get("after") {
                assert_eq!(actual.get(&path), Some(after), "{address} {path}");
                foretold.insert(path, after.clone());
            }
        }
        for side in [&mut foretold, &mut actual] {
            side.retain(|path, _| !open.iter().any(|parent| is_within(path, parent)));
        }
        assert_eq!(foretold, actual, "{address} {attribute}");
        compared += actual.len();
    }
    assert!(compared > 0, "nothing was compared in {diff}");
}
