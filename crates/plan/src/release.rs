//! What Helm held for a release, and what it will get.

use tfvalues_analysis::provider::{self, Arguments, Major, UserValues};
use tfvalues_data::diff::{Pairing, diff};
use tfvalues_data::json::{self, Numbers};
use tfvalues_data::{Map, Node, Value};
use tfvalues_source::{KeyPath, Mark};

use crate::file::Change;
use crate::reconcile::has_unknown;
use crate::secrets::{has_secret, make_secret};
use crate::{Action, Inquiry};

/// The arguments that make up a release's values. `set_wo` does too, but no plan holds it.
pub(crate) const VALUE_ARGUMENTS: &[&str] = &["values", "set", "set_list", "set_sensitive"];
const IDENTITY_ARGUMENTS: &[&str] = &["name", "namespace", "repository", "chart", "version"];

pub(crate) struct Installation {
    pub arguments: Arguments,
    pub values: UserValues,
}

pub(crate) struct Release {
    pub major: Major,
    pub before: Option<Installation>,
    pub after: Option<Installation>,
    /// All its attributes, for those that are not values.
    pub attributes: [Node; 2],
    pub notes: Vec<String>,
}

impl Inquiry {
    pub(crate) fn release(&self, change: &Change) -> Release {
        let (mut old, planned) = (change.before(), change.after());
        let is_block_syntax = |side: &Node| side.get("postrender").is_some_and(|it| it.as_list().is_some());
        let major = if is_block_syntax(&planned) || is_block_syntax(&old) { Major::V2 } else { Major::V3 };
        let filled = self.fill(change, &planned, &[VALUE_ARGUMENTS, IDENTITY_ARGUMENTS].concat());
        let (mut new, mut notes) = (filled.attributes, Vec::from_iter(filled.note));
        hide_unmarked(&mut old, &planned, &new, VALUE_ARGUMENTS);
        notes.extend(self.add_write_only(change, &mut old, &mut new));
        let install = |attributes: &Node| {
            let arguments = attributes.as_map().map(|_| Arguments::new(attributes.clone()))?;
            Some(Installation { values: provider::values(&arguments, Some(major)), arguments })
        };
        let (before, mut after) = (install(&old), install(&new));
        if let (Action::Update, Some(before), Some(after)) = (change.action(), &before, &mut after) {
            notes.extend(keep_old_values(before, after).or_else(|| drift(before, &old)));
        }
        Release { major, before, after, attributes: [old, new], notes }
    }

    /// Stands in for the values of `set_wo`, which change exactly when its revision does.
    fn add_write_only(&self, change: &Change, old: &mut Node, new: &mut Node) -> Option<String> {
        let revision = |side: &Node| side.get("set_wo_revision").filter(|it| !it.is_null()).cloned();
        revision(new)?;
        if change.action() == Action::Update && revision(old) == revision(new) {
            return Some(
                "`set_wo` is left out of this upgrade, because `set_wo_revision` stays the same".into(),
            );
        }
        let Some(written) = self.instance(&change.address).and_then(|it| it.argument("set_wo")) else {
            return Some("whatever `set_wo` gives is in no plan, and is not shown".into());
        };
        for side in [old, new] {
            let Some(revision) = revision(side) else { continue };
            let stand_in = format!("(write-only at revision {})", json::encode(&revision, json::Style::Raw));
            let mut sets = written.value.to_node();
            for index in 0..sets.as_list().map_or(0, <[_]>::len) {
                let value = sets.at_mut(&KeyPath::root().index(index).key("value"));
                value.into_iter().for_each(|value| *value = Node::string(stand_in.as_str()));
            }
            side.as_map_mut()?.insert("set_wo".into(), sets);
        }
        None
    }
}

/// Hides an old argument whose secrets the plan has evidently lost track of.
pub(crate) fn hide_unmarked(old: &mut Node, planned: &Node, filled: &Node, names: &[&str]) {
    for name in names {
        let [was, is_planned, is] =
            [&*old, planned, filled].map(|side| side.get(name).is_some_and(has_secret));
        if is && !is_planned && !was {
            old.at_mut(&KeyPath::of_keys([*name])).into_iter().for_each(make_secret);
        }
    }
}

/// Helm upgrades over the old values if it is told to, and also if it is given none at all.
fn keep_old_values(before: &Installation, after: &mut Installation) -> Option<String> {
    let is_on = |name| after.arguments.get(name).and_then(Node::as_bool) == Some(true);
    let (mut kept, given) = (before.values.tree.as_map()?.clone(), after.values.tree.as_map()?.clone());
    let note = match () {
        _ if is_on("reset_values") => return None,
        _ if is_on("reuse_values") => "`reuse_values` keeps every old value that is not given again",
        _ if is_empty(&given) && !is_empty(&kept) => {
            "Helm keeps the old values when it is given none; `reset_values = true` drops them"
        }
        _ => return None,
    };
    tfvalues_helm::merge(&mut kept, given);
    after.values.tree = Node::new(Value::Map(kept), Mark::NONE);
    Some(note.to_owned())
}

fn is_empty(map: &Map) -> bool {
    map.entries.is_empty() && map.open.is_none()
}

/// Says so if the live release no longer has the values that Terraform gave it.
fn drift(before: &Installation, attributes: &Node) -> Option<String> {
    let metadata = attributes.get("metadata")?;
    let live = metadata.as_list().map_or(Some(metadata), <[_]>::first)?.get("values")?.as_text()?;
    let live = json::decode(live, Numbers::Float).ok()?.root;
    // The provider records nothing beside `set_wo`, and masks `set_sensitive`.
    let (given, is_recorded) = (&before.values.tree, live.as_map().is_some_and(|map| !is_empty(map)));
    let is_masked = |node: Option<&Node>| node.and_then(Node::as_str) == Some("(sensitive value)");
    let is_comparable = is_recorded && !has_unknown(given) && !is_empty(given.as_map()?);
    let differences = diff(Some(given), Some(&live), Pairing::ByIndex);
    let count =
        differences.iter().filter(|it| !is_masked(it.after) && !it.before.is_some_and(has_secret)).count();
    (is_comparable && count > 0).then(|| {
        let values = if count == 1 { "value" } else { "values" };
        format!("the live release differs from Terraform's old values in {count} {values}, as after a manual `helm upgrade`; this apply undoes that")
    })
}
