//! Compares two trees leaf by leaf. Only the newer one may have unknowns.

use std::collections::{HashMap, HashSet};

use similar::{Algorithm, DiffTag, capture_diff_slices};
use tfvalues_source::Text;

use crate::{Map, Node, Value};

/// The keys that name a list's items in values, manifests and policies, in order of preference.
const NAMING_KEYS: &[&str] = &["name", "Name", "Sid", "id", "key", "host", "job_name", "alert"];

/// Aligning takes quadratic time at worst, so longer lists without names are compared by position.
const MAX_ALIGNED_ITEMS: usize = 2_000;

/// How the items of two lists are paired.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pairing {
    ByIndex,
    /// By name where all items have one, and otherwise so that equal items stay together.
    ByIdentity,
}

#[derive(Clone, Copy, Debug)]
pub enum Turn<'a> {
    Key(&'a Text),
    /// The index is that in the newer list, unless the item was removed.
    Item {
        index: usize,
        name: Option<&'a Text>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Added,
    Removed,
    Changed,
    /// The newer node is unknown, has holes, or is a map that may have further keys.
    Unknown,
    /// A list's named items stand in another order.
    Reordered,
}

#[derive(Clone, Debug)]
pub struct Difference<'a> {
    pub path: Vec<Turn<'a>>,
    pub kind: Kind,
    pub before: Option<&'a Node>,
    pub after: Option<&'a Node>,
}

/// The leaves that differ, with each map's keys in byte order. An empty map or list is a leaf.
pub fn diff<'a>(before: Option<&'a Node>, after: Option<&'a Node>, pairing: Pairing) -> Vec<Difference<'a>> {
    let mut walk = Walk { pairing, path: Vec::new(), found: Vec::new() };
    walk.nodes(before, after);
    walk.found
}

struct Walk<'a> {
    pairing: Pairing,
    path: Vec<Turn<'a>>,
    found: Vec<Difference<'a>>,
}

/// Positions in the older and the newer list.
type Pair = (Option<usize>, Option<usize>);

impl<'a> Walk<'a> {
    fn report(&mut self, kind: Kind, before: Option<&'a Node>, after: Option<&'a Node>) {
        self.found.push(Difference { path: self.path.clone(), kind, before, after });
    }

    fn descend(&mut self, turn: Turn<'a>, before: Option<&'a Node>, after: Option<&'a Node>) {
        self.path.push(turn);
        self.nodes(before, after);
        self.path.pop();
    }

    fn nodes(&mut self, before: Option<&'a Node>, after: Option<&'a Node>) {
        match (before, after) {
            (None, None) => {}
            (_, Some(new)) if new.as_map().is_none() && new.own_unknown().is_some() => {
                self.report(Kind::Unknown, before, after)
            }
            (Some(old), Some(new)) if is_same_container(old, new) => self.members(before, after),
            (Some(old), Some(new)) if is_leaf(old) && is_leaf(new) => {
                if old != new {
                    self.report(Kind::Changed, before, after);
                }
            }
            (Some(_), Some(_)) => {
                self.nodes(before, None);
                self.nodes(None, after);
            }
            (Some(old), None) if is_leaf(old) => self.report(Kind::Removed, before, None),
            (None, Some(new)) if is_leaf(new) => self.report(Kind::Added, None, after),
            _ => self.members(before, after),
        }
    }

    fn members(&mut self, before: Option<&'a Node>, after: Option<&'a Node>) {
        let (old, new) = (before.and_then(Node::as_map), after.and_then(Node::as_map));
        if new.is_some_and(|map| map.open.is_some()) {
            self.report(Kind::Unknown, before, after);
        }
        if old.or(new).is_some() { self.maps(old, new) } else { self.lists(before, after) }
    }

    fn maps(&mut self, old: Option<&'a Map>, new: Option<&'a Map>) {
        let keys_of = |map: Option<&'a Map>| map.into_iter().flat_map(|map| map.entries.keys());
        // A key that an open map lacks may be among those that are not known yet.
        let is_gone =
            |key: &&Text| new.is_none_or(|map| map.open.is_none() && map.get(key.as_str()).is_none());
        let mut keys: Vec<&Text> = keys_of(new).chain(keys_of(old).filter(is_gone)).collect();
        keys.sort();
        for key in keys {
            let member = |map: Option<&'a Map>| map?.get(key.as_str());
            self.descend(Turn::Key(key), member(old), member(new));
        }
    }

    fn lists(&mut self, before: Option<&'a Node>, after: Option<&'a Node>) {
        let items = |list: Option<&'a Node>| list.and_then(Node::as_list).unwrap_or_default();
        let (old, new) = (items(before), items(after));
        let names = match self.pairing {
            Pairing::ByIndex => None,
            Pairing::ByIdentity => NAMING_KEYS.iter().find_map(|key| names(old, key).zip(names(new, key))),
        };
        let pairs = match &names {
            Some((old_names, new_names)) => pair_by_name(old_names, new_names),
            None if self.pairing == Pairing::ByIdentity => align(old, new),
            None => pair_by_position(0..old.len(), 0..new.len()).collect(),
        };
        if !pairs.iter().filter_map(|(was, is)| is.and(*was)).is_sorted() {
            self.report(Kind::Reordered, before, after);
        }
        for (was, is) in pairs {
            let name = names.as_ref().and_then(|(old, new)| is.map(|at| new[at]).or(was.map(|at| old[at])));
            let turn = Turn::Item { index: is.or(was).unwrap_or_default(), name };
            self.descend(turn, was.map(|at| &old[at]), is.map(|at| &new[at]));
        }
    }
}

fn is_leaf(node: &Node) -> bool {
    match &node.value {
        Value::List(items) => items.is_empty(),
        Value::Map(map) => map.entries.is_empty() && map.open.is_none(),
        _ => true,
    }
}

fn is_same_container(a: &Node, b: &Node) -> bool {
    matches!((&a.value, &b.value), (Value::List(_), Value::List(_)) | (Value::Map(_), Value::Map(_)))
}

/// Each item's string at `key`, if all have a known one and no two have the same.
fn names<'a>(items: &'a [Node], key: &str) -> Option<Vec<&'a Text>> {
    let mut seen = HashSet::new();
    let name = |item: &'a Node| item.get(key)?.as_text().filter(|name| !name.has_holes());
    items.iter().map(|item| name(item).filter(|name| seen.insert(name.as_str()))).collect()
}

fn pair_by_name(old: &[&Text], new: &[&Text]) -> Vec<Pair> {
    let mut unpaired: HashMap<&str, usize> = old.iter().map(|name| name.as_str()).zip(0..).collect();
    let mut pairs: Vec<Pair> =
        new.iter().zip(0..).map(|(name, at)| (unpaired.remove(name.as_str()), Some(at))).collect();
    pairs.extend(old.iter().filter_map(|name| unpaired.get(name.as_str())).map(|at| (Some(*at), None)));
    pairs
}

fn pair_by_position(
    mut old: std::ops::Range<usize>,
    mut new: std::ops::Range<usize>,
) -> impl Iterator<Item = Pair> {
    std::iter::from_fn(move || Some((old.next(), new.next())).filter(|pair| *pair != (None, None)))
}

/// Keeps equal items together, so that one inserted at the front is one change.
fn align(old: &[Node], new: &[Node]) -> Vec<Pair> {
    if old.len().max(new.len()) > MAX_ALIGNED_ITEMS {
        return pair_by_position(0..old.len(), 0..new.len()).collect();
    }
    let all: Vec<&Node> = old.iter().chain(new).collect();
    let first_equal =
        |(at, item): (usize, &&Node)| all[..at].iter().position(|other| other == item).unwrap_or(at);
    let classes: Vec<usize> = all.iter().enumerate().map(first_equal).collect();
    let (old_classes, new_classes) = classes.split_at(old.len());
    let mut pairs = Vec::new();
    for operation in capture_diff_slices(Algorithm::Myers, old_classes, new_classes) {
        let (tag, was, is) = operation.as_tag_tuple();
        if tag != DiffTag::Equal {
            pairs.extend(pair_by_position(was, is));
        }
    }
    pairs
}

#[cfg(test)]
mod tests {
    use serde_json::json;
    use tfvalues_source::{Origin, Reason, Unknown};

    use super::*;
    use crate::json::from_serde;

    fn summary(before: &Node, after: &Node, pairing: Pairing) -> Vec<String> {
        let turn = |turn: &Turn| match turn {
            Turn::Key(key) => format!(".{key}"),
            Turn::Item { name: Some(name), .. } => format!("[{name}]"),
            Turn::Item { index, .. } => format!("[{index}]"),
        };
        let line = |found: &Difference| {
            format!("{:?} {}", found.kind, String::from_iter(found.path.iter().map(turn)))
        };
        diff(Some(before), Some(after), pairing).iter().map(line).collect()
    }

    #[track_caller]
    fn check(before: serde_json::Value, after: serde_json::Value, pairing: Pairing, expected: &[&str]) {
        assert_eq!(summary(&from_serde(&before), &from_serde(&after), pairing), expected);
    }

    #[test]
    fn subtrees_are_reported_by_their_leaves() {
        check(
            json!({"a": {"b": 1}, "c": 1, "d": {}, "e": null}),
            json!({"a": 1, "c": true, "d": {"x": []}, "e": null}),
            Pairing::ByIndex,
            &["Removed .a.b", "Added .a", "Changed .c", "Added .d.x"],
        );
    }

    #[test]
    fn named_items_are_followed_to_their_new_place() {
        let before = json!([{"name": "a", "x": 1}, {"name": "b"}, {"name": "c"}]);
        let after = json!([{"name": "b"}, {"name": "a", "x": 2}]);
        check(before, after, Pairing::ByIdentity, &["Reordered ", "Changed [a].x", "Removed [c].name"]);
    }

    #[test]
    fn an_item_put_in_front_is_one_change_for_people() {
        check(json!([1, 2]), json!([0, 1, 2]), Pairing::ByIdentity, &["Added [0]"]);
        check(
            json!([1, 2]),
            json!([0, 1, 2]),
            Pairing::ByIndex,
            &["Changed [0]", "Changed [1]", "Added [2]"],
        );
    }

    #[test]
    fn nothing_is_called_removed_from_an_open_map() {
        let mut after = from_serde(&json!({"b": 2}));
        after.as_map_mut().unwrap().open = Some(Unknown::new(Reason::Resource, "a.b", Origin::NONE));
        let before = from_serde(&json!({"a": 1, "b": 1}));
        assert_eq!(summary(&before, &after, Pairing::ByIndex), ["Unknown ", "Changed .b"]);
    }
}
