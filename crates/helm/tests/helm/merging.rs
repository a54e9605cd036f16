//! Entries of values over one another.

use tfvalues_data::{Map, Node};
use tfvalues_helm::{doubt, merge};

use crate::support::{json, map, unknown};

/// The paths of the open maps, and of the scalars that are guesses.
fn doubts(values: Map) -> Vec<String> {
    let mut paths = Vec::new();
    Node::map(values).walk(&mut |path, node| {
        if node.as_map().map_or(node.mark.guess, |map| map.open.is_some()) {
            paths.push(path.to_string());
        }
    });
    paths
}

#[test]
fn maps_merge_and_all_else_is_replaced() {
    let mut values = map("{m: {a: 1, b: 2}, l: [1, 2], s: {x: 1}}");
    let overridden = merge(&mut values, map("{m: {b: null, c: 3}, l: [3], s: 1}"));
    assert_eq!(json(&values), r#"{"l":[3],"m":{"a":1,"b":null,"c":3},"s":1}"#);
    let lost: Vec<_> =
        overridden.iter().map(|lost| format!("{} {}", lost.path, lost.loser.describe())).collect();
    assert_eq!(lost, ["m.b a number", "l a list", "s a map"]);
}

#[test]
fn an_unknown_over_a_map_casts_doubt_on_that_map_alone() {
    let mut values = map("{m: {a: 1}, other: 2}");
    assert!(merge(&mut values, map("m: UNKNOWN")).is_empty());
    assert_eq!(doubts(values), ["m", "m.a"]);
}

#[test]
fn what_is_set_after_an_unknown_is_certain_but_may_have_neighbours() {
    let mut values = map("{early: 1, again: 1}");
    doubt(&mut values, &unknown());
    merge(&mut values, map("{again: 2, m: {late: 3}}"));
    assert_eq!(doubts(values), ["", "early", "m"]);
}
