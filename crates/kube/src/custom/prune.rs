//! Makes of a custom resource what the server stores: unknown fields and nulls out, defaults in.

use tfvalues_data::{Map, Node, Value};
use tfvalues_source::{KeyPath, Text, nearest};

use super::{flag, schema_of};
use crate::field::Field;
use crate::{Outcome, Suggestion, unknown_field};

pub(super) const EMBEDDED: &str = "x-kubernetes-embedded-resource";
const PRESERVES: &str = "x-kubernetes-preserve-unknown-fields";

/// What is known of a value's place besides its own schema.
#[derive(Clone, Copy, Default)]
struct Setting<'s> {
    /// It is a whole object, whose `apiVersion`, `kind` and `metadata` need no declaring.
    is_resource: bool,
    /// It is an item of a list that preserves unknown fields.
    preserves: bool,
    /// The schema of the map that holds it.
    outer: Option<&'s Node>,
}

pub(super) fn resource(object: &Field<'_>, schema: &Node) -> Node {
    stored(object, schema, Setting { is_resource: true, ..Setting::default() })
}

fn stored(field: &Field<'_>, schema: &Node, setting: Setting<'_>) -> Node {
    let Some(node) = field.node() else { return Node::default() };
    let preserves = setting.preserves || flag(schema, PRESERVES);
    let is_resource = setting.is_resource || flag(schema, EMBEDDED);
    // A value of the wrong type is refused whole, so nothing in it is reported as dropped.
    let may_be_map = schema
        .get("type")
        .and_then(Node::as_str)
        .map_or(!flag(schema, "x-kubernetes-int-or-string"), |name| name == "object");
    let value = match (&node.value, schema.get("items")) {
        (Value::Map(map), _) if may_be_map => Value::Map(Map {
            open: map.open.clone(),
            ..members(field, schema, Setting { is_resource, preserves, ..setting })
        }),
        (Value::List(_), Some(item_schema)) => {
            let setting = Setting { preserves, ..Setting::default() };
            let item = |item: Field<'_>| match item_schema.get("default") {
                Some(default) if is_stray_null(&item, item_schema) => default.clone(),
                _ => stored(&item, item_schema, setting),
            };
            Value::List(field.items().map(item).collect())
        }
        _ => return node.clone(),
    };
    Node::new(value, node.mark.clone())
}

fn is_stray_null(field: &Field<'_>, schema: &Node) -> bool {
    field.node().is_some_and(Node::is_null) && !flag(schema, "nullable")
}

fn members(parent: &Field<'_>, schema: &Node, setting: Setting<'_>) -> Map {
    let mut kept = Map::new();
    for (key, field) in parent.entries() {
        let is_header = setting.is_resource && matches!(key, "apiVersion" | "kind" | "metadata");
        let node = match schema_of(schema, key).filter(|_| !is_header) {
            Some(own) if own.as_map().is_some() && is_stray_null(&field, own) => continue,
            Some(own) => stored(&field, own, Setting { outer: Some(schema), ..Setting::default() }),
            None if is_header || setting.preserves => field.node().cloned().unwrap_or_default(),
            None => {
                report_dropped(&field, parent, schema, setting.outer);
                continue;
            }
        };
        kept.insert(field.quoted_key(), node);
    }
    let is_closed = parent.map().is_some_and(|map| map.open.is_none());
    for (key, default) in properties(schema).filter_map(|(key, own)| Some((key, own.get("default")?))) {
        if is_closed && kept.get(key.as_str()).is_none() {
            let own = schema_of(schema, key.as_str()).unwrap_or(schema);
            kept.insert(
                key.clone(),
                stored(&parent.holding(default), own, Setting { preserves: true, ..Setting::default() }),
            );
        }
    }
    kept
}

fn properties(schema: &Node) -> impl Iterator<Item = (&Text, &Node)> {
    schema.get("properties").and_then(Node::as_map).into_iter().flat_map(Map::iter)
}

fn report_dropped(field: &Field<'_>, parent: &Field<'_>, schema: &Node, outer: Option<&Node>) {
    let key = field.quoted_key();
    let meant = nearest(key.as_str(), properties(schema).map(|(name, _)| name.as_str()));
    let suggestion = meant.map(|meant| Suggestion::Key(meant.to_owned()));
    unknown_field::draft(field)
        .detail("its CRD has no such field")
        .suggest(
            suggestion.or_else(|| home_of(key.as_str(), parent.path(), schema, outer).map(Suggestion::Move)),
        )
        .report(Outcome::Dropped);
}

/// The one place a level below the map at `path`, or else the one above, that declares `key`.
fn home_of(key: &str, path: KeyPath, schema: &Node, outer: Option<&Node>) -> Option<KeyPath> {
    let declares = |schema: &Node| properties(schema).any(|(name, _)| name.as_str() == key);
    let mut below = properties(schema).filter(|(name, own)| name.as_str() != "status" && declares(own));
    match (below.next(), below.next()) {
        (Some((only, _)), None) => Some(path.key(only.as_str()).key(key)),
        _ => Some(path.parent().filter(|_| outer.is_some_and(declares))?.key(key)),
    }
}
