//! What Helm held for a release, and what it will get.

use tfvalues_analysis::provider::{self, Arguments, Major, UserValues};
use tfvalues_data::diff::{Pairing, diff};
use tfvalues_data::json::{self, Numbers};
use tfvalues_data::{Map, Node, Value};
use tfvalues_source::{KeyPath, Mark, Text};

use crate::file::Change;
use crate::secrets::{has_secret, hide_unmarked};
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
        notes.extend(adopt_live_values(change, &mut old, &new));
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

fn value_arguments(attributes: &Node) -> impl Iterator<Item = &Node> {
    VALUE_ARGUMENTS.iter().filter_map(|name| attributes.get(name))
}

/// The values of the live release, as JSON and decoded, if the provider has recorded any.
fn live_values(attributes: &Node) -> Option<(&Text, Map)> {
    let metadata = attributes.get("metadata")?;
    let text = metadata.as_list().map_or(Some(metadata), <[_]>::first)?.get("values")?.as_text()?;
    let values = json::decode(text, Numbers::Float).ok()?.root.as_map()?.clone();
    (!is_empty(&values)).then_some((text, values))
}

/// Gives a release whose state has no values, as after an import, those that Helm holds.
///
/// Nothing marks the secrets among them. They are shown only for an `import` block whose release has none.
fn adopt_live_values(change: &Change, old: &mut Node, new: &Node) -> Option<String> {
    if value_arguments(old).filter_map(Node::as_list).any(|items| !items.is_empty()) {
        return None;
    }
    let may_hold_secret = !change.is_import() || value_arguments(new).any(has_secret);
    let (live, _) = live_values(old)?;
    let entry = Node::string(if may_hold_secret { live.with_secret(true) } else { live.clone() });
    old.as_map_mut()?.insert("values".into(), Node::new(Value::List(vec![entry]), Mark::NONE));
    Some("the state has no values for it, so the old ones are those of the live release".into())
}

/// Helm upgrades over the old values if it is told to, and also if it is given none at all.
fn keep_old_values(before: &Installation, after: &mut Installation) -> Option<String> {
    let is_on = |name| after.arguments.get(name).and_then(Node::as_bool) == Some(true);
    let (mut kept, given) = (before.values.tree.as_map()?.clone(), after.values.tree.as_map()?.clone());
    let note = if is_on("reset_values") {
        return None;
    } else if is_on("reuse_values") {
        "`reuse_values` keeps every old value that is not given again"
    } else if is_empty(&given) && !is_empty(&kept) {
        "Helm keeps the old values when it is given none; `reset_values = true` drops them"
    } else {
        return None;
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
    let (given, live) = (&before.values.tree, Node::map(live_values(attributes)?.1));
    if given.has_unknown() || is_empty(given.as_map()?) {
        return None;
    }
    // The provider masks `set_sensitive`.
    let is_masked = |node: Option<&Node>| node.and_then(Node::as_str) == Some("(sensitive value)");
    let differences = diff(Some(given), Some(&live), Pairing::ByIndex);
    let count =
        differences.iter().filter(|it| !is_masked(it.after) && !it.before.is_some_and(has_secret)).count();
    let values = if count == 1 { "value" } else { "values" };
    (count > 0).then(|| {
        format!(
            "the live release differs from Terraform's old values in {count} {values}, \
             as after a manual `helm upgrade`; this apply undoes that"
        )
    })
}
