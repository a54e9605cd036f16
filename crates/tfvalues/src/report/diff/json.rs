//! A diff as JSON.

use serde_json::{Map, Value, json};
use tfvalues_data::json::{Style, encode};
use tfvalues_plan::{Action, Because, Diff, Kind, Leaf, ResourceDiff, Root, Section, Side};

use super::values::known_parts;
use crate::report::Reporter;

impl Reporter<'_> {
    pub fn diff_json(&self, diff: &Diff) -> Value {
        let entries = |resource: &'_ ResourceDiff| {
            resource.sections.iter().map(|section| entry(resource, section)).collect::<Vec<_>>()
        };
        json!({
            "version": 1,
            "resources": Value::from_iter(diff.resources.iter().flat_map(entries)),
            "warnings": diff.warnings,
        })
    }
}

fn entry(resource: &ResourceDiff, section: &Section) -> Value {
    let (unknown, changed): (Vec<&Leaf>, Vec<&Leaf>) =
        section.leaves.iter().partition(|leaf| leaf.kind == Kind::Unknown);
    let mut entry = json!({
        "address": resource.address,
        "previous_address": resource.moved_from,
        "action": resource.action.map(action_name),
        "attribute": section.attribute,
        "object": section.object,
        "notes": resource.notes,
    });
    entry["changed"] = changed.into_iter().map(leaf).collect();
    entry["unknown"] = unknown.into_iter().map(leaf).collect();
    entry
}

fn action_name(action: Action) -> &'static str {
    match action {
        Action::Keep => "none",
        Action::Create => "create",
        Action::Update => "update",
        Action::Replace => "replace",
        Action::Delete => "delete",
        Action::Forget => "forget",
        Action::Read => "read",
    }
}

fn leaf(leaf: &Leaf) -> Value {
    let mut fields = Map::from_iter([("path".to_owned(), leaf.path.as_str().into())]);
    let (name, detail) = match leaf.kind {
        Kind::Added => ("action", "add".into()),
        Kind::Removed => ("action", "remove".into()),
        Kind::Changed | Kind::Reordered => ("action", "change".into()),
        Kind::Unknown => ("causes", causes(&leaf.causes)),
    };
    fields.insert(name.to_owned(), detail);
    let mut hidden = Vec::new();
    for (name, side) in [("before", &leaf.before), ("after", &leaf.after)] {
        match side {
            Side::Hidden => hidden.push(name),
            side => fields.extend(value(name, side)),
        }
    }
    fields.insert("sensitive".to_owned(), hidden.into());
    fields.into()
}

/// A known side under its name, or a partly known string under `known_part`.
pub(super) fn value(name: &str, side: &Side) -> Option<(String, Value)> {
    let Side::Shown(node) = side else { return None };
    match (node.as_text(), node.own_unknown()) {
        (_, None) => Some((name.to_owned(), serde_json::from_str(encode(node, Style::Raw).known()?).ok()?)),
        (Some(text), _) if !text.is_hole() => Some(("known_part".to_owned(), known_parts(text).into())),
        _ => None,
    }
}

pub(super) fn causes(causes: &[Because]) -> Value {
    let cause = |root: &Root| {
        let explanation = &root.explanation;
        json!({"address": explanation.address, "reason": explanation.state, "via": root.via})
    };
    Because::roots(causes).iter().map(cause).collect()
}
