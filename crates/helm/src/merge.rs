//! Merges one entry of values over those before it, as `helm -f` and the provider's `values` do.

use tfvalues_data::{Map, Node, Value};
use tfvalues_source::{KeyPath, Mark, Origin, Segment, Text, Unknown};

pub(crate) static GUESS: Mark = Mark { origin: Origin::NONE, secret: false, guess: true };

/// A value that a later one replaced.
#[derive(Clone, Debug)]
pub struct Overridden {
    pub path: KeyPath,
    /// The loser's key as it was written. A list item has none.
    pub key: Option<Text>,
    pub loser: Node,
    pub winner: Mark,
}

/// Merges `later` into `base`: maps deeply, while anything else, a list too, replaces what was there.
///
/// What an open map or an unknown in `later` could override is [doubted](doubt).
pub fn merge(base: &mut Map, later: Map) -> Vec<Overridden> {
    let mut overridden = Vec::new();
    merge_at(&mut KeyPath::root(), base, later, &mut overridden);
    overridden
}

fn merge_at(path: &mut KeyPath, base: &mut Map, mut later: Map, overridden: &mut Vec<Overridden>) {
    let earlier_open = base.open.clone();
    if let Some(unknown) = later.open.take() {
        doubt(base, &unknown);
    }
    for (key, mut node) in later.entries {
        path.0.push(Segment::Key(key.as_str().into()));
        match (base.entries.get_mut(key.as_str()).map(|held| &mut held.value), &mut node.value) {
            (Some(Value::Map(held)), Value::Map(map)) => {
                merge_at(path, held, std::mem::take(map), overridden);
                node.value = Value::Map(std::mem::take(held));
                base.insert(key, node);
            }
            (Some(Value::Map(held)), Value::Unknown(unknown)) => doubt(held, unknown),
            (Some(Value::Unknown(unknown)), Value::Map(map)) => {
                open(map, unknown);
                base.insert(key, node);
            }
            (held, value) => {
                if let (None, Value::Map(map), Some(unknown)) = (held, value, &earlier_open) {
                    open(map, unknown);
                }
                let winner = node.mark.clone();
                if let Some((key, loser)) = base.insert(key, node) {
                    overridden.push(Overridden { path: path.clone(), key: Some(key), loser, winner });
                }
            }
        }
        path.0.pop();
    }
}

/// Records that something unknown was merged over `map`: it and the maps below it are open, and every
/// value in it is a guess. The values stay, so that what does not rest on them can still be checked.
pub fn doubt(map: &mut Map, unknown: &Unknown) {
    map.entries.values_mut().for_each(|node| *node = node.within(&GUESS));
    open(map, unknown);
}

/// A value that something unknown may override.
pub(crate) fn doubted(node: &Node, unknown: &Unknown) -> Node {
    let mut node = node.within(&GUESS);
    if let Some(map) = node.as_map_mut() {
        open(map, unknown);
    }
    node
}

/// Records that `map` was merged over something unknown, which may have left more keys at any depth.
pub(crate) fn open(map: &mut Map, unknown: &Unknown) {
    map.open = Some(map.open.as_ref().map_or_else(|| unknown.clone(), |held| held.and(unknown)));
    map.entries.values_mut().filter_map(Node::as_map_mut).for_each(|member| open(member, unknown));
}
