//! Questions about a tree of values, and edited copies of it for asking "what if".

use tfvalues_data::diff::{Difference, Turn};
use tfvalues_data::{Map, Node, Value};
use tfvalues_source::{KeyPath, Mark, Segment, Text};

/// `tree` with `node` at `path`. Missing maps and first items on the way are made.
pub(crate) fn with(tree: &Node, path: &KeyPath, node: Node) -> Node {
    let mut edited = tree.clone();
    if let Some(slot) = slot(&mut edited, &path.0, &node.mark) {
        *slot = node;
    }
    edited
}

fn slot<'a>(node: &'a mut Node, path: &[Segment], mark: &Mark) -> Option<&'a mut Node> {
    let Some((first, rest)) = path.split_first() else { return Some(node) };
    if first.as_key().is_some() && node.as_map().is_none() {
        *node = Node::new(Value::Map(Map::new()), mark.clone());
    }
    if *first == Segment::Index(0) && is_empty(node) {
        *node = Node::new(Value::List(vec![Node::default()]), mark.clone());
    }
    let member = match (first, &mut node.value) {
        (Segment::Key(key), Value::Map(map)) => {
            map.entries.entry(Text::new(key.clone(), Mark::at(mark.span()))).or_default()
        }
        (Segment::Index(index), Value::List(items)) => items.get_mut(*index)?,
        _ => return None,
    };
    slot(member, rest, mark)
}

pub(crate) fn without(tree: &Node, path: &KeyPath) -> Node {
    let mut edited = tree.clone();
    let parent = path.parent().and_then(|parent| edited.at_mut(&parent));
    match (path.0.last(), parent.map(|parent| &mut parent.value)) {
        (Some(Segment::Key(key)), Some(Value::Map(map))) => _ = map.entries.shift_remove(&**key),
        (Some(Segment::Index(index)), Some(Value::List(items))) if *index < items.len() => {
            _ = items.remove(*index)
        }
        _ => {}
    }
    edited
}

/// `tree` with what stands at `from` merged in at `to`. Maps that this leaves empty go too.
pub(crate) fn moved(tree: &Node, from: &KeyPath, to: &KeyPath) -> Node {
    let Some(node) = tree.at(from) else { return tree.clone() };
    let rest = without(tree, &emptied_by(tree, from, to));
    with(&rest, to, rest.at(to).map_or_else(|| node.clone(), |held| merged(held, node)))
}

/// The topmost key that holds nothing once what stands at `from` has gone to `to`.
pub(crate) fn emptied_by(tree: &Node, from: &KeyPath, to: &KeyPath) -> KeyPath {
    let mut emptied = from.clone();
    let is_only_key = |parent: &KeyPath| {
        !to.starts_with(parent)
            && tree.at(parent).and_then(Node::as_map).is_some_and(|map| map.entries.len() == 1)
    };
    while let Some(parent) = emptied.parent().filter(is_only_key) {
        emptied = parent;
    }
    emptied
}

/// `later` over `earlier`, as entries of `values` merge.
pub(crate) fn merged(earlier: &Node, later: &Node) -> Node {
    let (Some(base), Some(map)) = (earlier.as_map(), later.as_map()) else { return later.clone() };
    let mut base = base.clone();
    tfvalues_helm::merge(&mut base, map.clone());
    Node::new(Value::Map(base), later.mark.clone())
}

/// Whether one path is the other, or lies below it.
pub(crate) fn are_related(a: &KeyPath, b: &KeyPath) -> bool {
    a.starts_with(b) || b.starts_with(a)
}

pub(crate) fn is_structure(node: &Node) -> bool {
    matches!(node.value, Value::List(_) | Value::Map(_))
}

pub(crate) fn is_secret_object(object: &Node) -> bool {
    object.get("kind").and_then(Node::as_str) == Some("Secret")
}

/// Whether it says nothing: null, `""`, `[]` or `{}`.
pub(crate) fn is_empty(node: &Node) -> bool {
    match &node.value {
        Value::Null => true,
        Value::String(text) => text.is_empty(),
        Value::List(items) => items.is_empty(),
        Value::Map(map) => map.open.is_none() && map.entries.values().all(is_empty),
        _ => false,
    }
}

/// Where a difference lies. A secret key is masked.
pub(crate) fn path_of(difference: &Difference) -> KeyPath {
    difference.path.iter().fold(KeyPath::root(), |path, turn| match turn {
        Turn::Key(key) => path.key(&key.to_string()),
        Turn::Item { index, .. } => path.index(*index),
    })
}
