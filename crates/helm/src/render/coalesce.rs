//! Fills a release's values in from its charts' defaults, as `chartutil.CoalesceValues` does.

use tfvalues_data::{Map, Node, Value};
use tfvalues_source::{KeyPath, Text};

use super::error::Failure;
use super::unit::Unit;
use crate::merge::{doubt, doubted, open};

pub(crate) const GLOBAL: &str = "global";

/// What a null does to the default that it meets.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Nulls {
    Delete,
    /// It stays, for a later round to act on.
    Keep,
}

/// Fills `values` in from `unit` and its subcharts. `path` leads to `values`.
pub(super) fn coalesce(unit: &Unit, values: &mut Map, nulls: Nulls, path: &KeyPath) -> Result<(), Failure> {
    fill_from_chart(unit, values, nulls)?;
    fill_from_subcharts(unit, values, nulls, path)
}

pub(super) fn fill_from_chart(unit: &Unit, values: &mut Map, nulls: Nulls) -> Result<(), Failure> {
    for (key, default) in unit.defaults()?.iter() {
        let is_subchart = unit.children.iter().any(|child| child.name == *key);
        fill_key(values, key, default, nulls, if is_subchart { Nulls::Keep } else { nulls });
    }
    Ok(())
}

pub(super) fn fill_from_subcharts(
    unit: &Unit,
    values: &mut Map,
    nulls: Nulls,
    path: &KeyPath,
) -> Result<(), Failure> {
    for child in &unit.children {
        let path = path.key(child.name.as_str());
        let globals = values.get(GLOBAL).cloned();
        let own = subchart_values(values, &child.name, &path)?;
        pass_globals(own, globals);
        coalesce(child, own, nulls, &path)?;
        if let Some((parents, own)) = both_globals(values, &child.name) {
            share_deep_globals(own, parents);
        }
    }
    spread_globals(unit, values);
    Ok(())
}

/// Gives `values` each key of `defaults` that it lacks, at any depth.
pub(super) fn fill(values: &mut Map, defaults: &Map, nulls: Nulls) {
    defaults.iter().for_each(|(key, default)| fill_key(values, key, default, nulls, nulls));
    if let Some(unknown) = &defaults.open {
        open(values, unknown);
    }
}

fn fill_key(values: &mut Map, key: &Text, default: &Node, nulls: Nulls, nulls_below: Nulls) {
    let Some(held) = values.entries.get_mut(key.as_str()) else {
        let default =
            values.open.as_ref().map_or_else(|| default.clone(), |unknown| doubted(default, unknown));
        values.entries.insert(key.clone(), default);
        return;
    };
    match (&mut held.value, &default.value) {
        // A guessed null stays, since the key's absence could not carry the doubt.
        (Value::Null, _) if nulls == Nulls::Delete && !held.mark.guess => {
            values.entries.swap_remove(key.as_str());
        }
        (Value::Map(map), Value::Map(defaults)) => fill(map, defaults, nulls_below),
        _ => {}
    }
}

fn subchart_values<'a>(values: &'a mut Map, name: &Text, path: &KeyPath) -> Result<&'a mut Map, Failure> {
    let absent = || Node::map(Map { open: values.open.clone(), ..Map::new() });
    let node = values.entries.entry(name.clone()).or_insert_with(absent);
    if let Value::Unknown(unknown) = &node.value {
        node.value = Value::Map(Map { open: Some(unknown.clone()), ..Map::new() });
    }
    let (found, mark) = (node.describe(), node.mark.clone());
    node.as_map_mut().ok_or_else(|| Failure::SubchartValues { path: path.clone(), found, mark })
}

/// Puts the parent's globals over a subchart's. Where only one side has a map, the subchart's value stays.
fn pass_globals(values: &mut Map, parents: Option<Node>) {
    let parents = parents.unwrap_or_else(|| Node::map(Map::new()));
    let absent = || Node::map(Map { open: values.open.clone(), ..Map::new() });
    let own = values.entries.entry(GLOBAL.into()).or_insert_with(absent);
    match (&mut own.value, parents.value) {
        (Value::Map(own), Value::Map(parents)) => {
            if let Some(unknown) = &parents.open {
                doubt(own, unknown);
            }
            parents.entries.into_iter().for_each(|(key, node)| pass_global(own, key, node));
        }
        (Value::Map(own), Value::Unknown(unknown)) => doubt(own, &unknown),
        _ => {}
    }
}

fn pass_global(own: &mut Map, key: Text, mut node: Node) {
    let is_unknown = matches!(node.value, Value::Unknown(_));
    match (own.get(key.as_str()).map(Node::as_map), node.as_map_mut()) {
        (Some(Some(held)), Some(map)) => fill(map, held, Nulls::Keep),
        (Some(Some(_)), None) | (Some(None), Some(_)) if !is_unknown => return,
        _ => {}
    }
    own.insert(key, node);
}

/// Shows each subchart what later ones added to the globals that they share.
fn spread_globals(unit: &Unit, values: &mut Map) {
    for child in &unit.children {
        if let Some((parents, own)) = both_globals(values, &child.name) {
            share_deep_globals(parents, own);
        }
        if let Some(own) = values.entries.get_mut(child.name.as_str()).and_then(Node::as_map_mut) {
            spread_globals(child, own);
        }
    }
}

/// The globals of a chart, and those of its subchart.
fn both_globals<'a>(values: &'a mut Map, subchart: &Text) -> Option<(&'a mut Map, &'a mut Map)> {
    if subchart.as_str() == GLOBAL {
        return None;
    }
    let [parents, own] = values.entries.get_disjoint_mut([GLOBAL, subchart.as_str()]);
    Some((parents?.as_map_mut()?, own?.as_map_mut()?.entries.get_mut(GLOBAL)?.as_map_mut()?))
}

/// Helm copies globals only two levels deep, so a map below that is one and the same in both charts.
fn share_deep_globals(from: &Map, to: &mut Map) {
    for (key, node) in &mut to.entries {
        let (Some(to), Some(from)) = (node.as_map_mut(), from.get(key.as_str())) else { continue };
        for (key, node) in &mut to.entries {
            if let (Some(to), Some(from)) = (node.as_map_mut(), from.get(key.as_str()).and_then(Node::as_map))
            {
                to.clone_from(from);
            }
        }
    }
}
