//! Finds the JSON and YAML that any resource's attributes hold.

use std::collections::BTreeSet;

use tfvalues_analysis::hide_secret_data;
use tfvalues_data::json::{self, Numbers};
use tfvalues_data::yaml::{self, Dialect};
use tfvalues_data::{Map, Node, Value};
use tfvalues_source::{KeyPath, Mark, Text};

use crate::secrets::has_secret;

/// An attribute, or a member of one, that is worth more than the plan's own display of it.
pub(crate) struct Found {
    pub place: KeyPath,
    pub before: Option<Node>,
    pub after: Option<Node>,
}

/// Whether any string in it is worth handing to a parser.
pub(crate) fn may_hold_document(node: &Node) -> bool {
    node.any(&|node| node.as_text().is_some_and(|text| is_bracketed(text) || has_lines(text)))
}

fn is_bracketed(text: &Text) -> bool {
    text.as_str().trim_start().starts_with(['{', '['])
}

/// A sentence with a colon in it is YAML too, but nobody means it so.
fn has_lines(text: &Text) -> bool {
    text.as_str().contains('\n')
}

/// `planned` is the plan's own new value, and `after` is that with its unknowns filled in.
pub(crate) fn find(place: KeyPath, [before, planned, after]: [Option<&Node>; 3], found: &mut Vec<Found>) {
    let [before, after] = [before, after].map(|side| side.filter(|node| !node.is_null()));
    if before.is_some() && before == after {
        return;
    }
    let was_blanked = planned.is_some_and(|node| matches!(node.value, Value::Unknown(_)));
    match after.or(before).map(|node| &node.value) {
        Some(Value::Map(_) | Value::List(_)) if was_blanked => in_blanked(place, [before, after], found),
        Some(Value::Map(_)) => {
            let maps = [before, after].into_iter().flatten().filter_map(Node::as_map);
            let keys = BTreeSet::from_iter(maps.flat_map(|map| map.entries.keys()));
            for key in keys.into_iter().map(Text::as_str) {
                find(place.key(key), [before, planned, after].map(|side| side?.get(key)), found);
            }
        }
        Some(Value::List(_)) => {
            let lengths = [before, after].into_iter().flatten().filter_map(Node::as_list).map(<[_]>::len);
            for index in 0..lengths.max().unwrap_or_default() {
                find(
                    place.index(index),
                    [before, planned, after].map(|side| side?.as_list()?.get(index)),
                    found,
                );
            }
        }
        _ => found.extend(in_strings(place, before, after, was_blanked)),
    }
}

/// A structure that the plan shows nothing of: each document among its members, and then the rest.
fn in_blanked(place: KeyPath, sides: [Option<&Node>; 2], found: &mut Vec<Found>) {
    let [mut before, mut after] = sides.map(Option::<&Node>::cloned);
    before.iter_mut().chain(&mut after).for_each(hide_secret_data);
    let members = after.iter().filter_map(Node::as_map).flat_map(|map| map.iter());
    let is_document = |(_, member): &(&Text, &Node)| !member.mark.guess && document(member).is_some();
    let keys: Vec<Text> =
        members.filter(is_document).map(|(key, _)| key.clone()).filter(|key| !key.has_secret()).collect();
    for key in keys {
        let [old, new] =
            [&mut before, &mut after].map(|side| side.as_mut()?.as_map_mut()?.entries.shift_remove(&key));
        find(place.key(key.as_str()), [old.as_ref(), None, new.as_ref()], found);
    }
    if before != after && [&before, &after].into_iter().flatten().any(|rest| *rest != Node::map(Map::new())) {
        found.push(Found { place, before, after });
    }
}

fn in_strings(
    place: KeyPath,
    before: Option<&Node>,
    after: Option<&Node>,
    was_blanked: bool,
) -> Option<Found> {
    let [old, new] = [before, after].map(|side| side.and_then(document));
    let is_opaque =
        after.is_some_and(|node| node.as_text().is_none_or(Text::is_hole) && node.own_unknown().is_some());
    let is_long = after.and_then(Node::as_text).is_some_and(has_lines);
    let (before, after) = match (old, new) {
        (old @ Some(_), None) if is_opaque || after.is_none() => (old, after.cloned()),
        (old, new @ Some(_)) if old.is_some() || before.is_none_or(|it| it.as_str() == Some("")) => {
            (old, new)
        }
        (None, None) if !(was_blanked && is_long) => return None,
        // As text, it would show what a Secret holds.
        (old, new) if old.iter().chain(&new).any(has_secret) => {
            (old.or(before.cloned()), new.or(after.cloned()))
        }
        _ => (before.cloned(), after.cloned()),
    };
    Some(Found { place, before, after })
}

/// The map or list that a string spells. Several YAML documents make a list.
pub(crate) fn document(node: &Node) -> Option<Node> {
    let text = node.as_text().filter(|text| is_bracketed(text) || has_lines(text))?;
    let as_json = is_bracketed(text).then(|| json::decode(text, Numbers::Exact).ok()).flatten();
    let documents =
        as_json.map(|it| vec![it]).or_else(|| yaml::decode_all(text, Dialect::Kubernetes).ok())?;
    let mut roots: Vec<Node> =
        documents.into_iter().map(|it| it.root).filter(|root| !root.is_null()).collect();
    if !roots.iter().all(|root| matches!(root.value, Value::Map(_) | Value::List(_))) {
        return None;
    }
    roots.iter_mut().for_each(hide_secret_data);
    if roots.len() > 1 { Some(Node::new(Value::List(roots), Mark::NONE)) } else { roots.pop() }
}
