//! Joins a plan's value with the trees of flags that mirror it.

use serde_json::Value as Flags;
use serde_json::value::RawValue;
use tfvalues_data::json::{self, Numbers};
use tfvalues_data::{Node, Value};
use tfvalues_source::{Cause, Mark, Text};

use crate::secrets::make_secret;

pub(super) fn decode(raw: Option<&RawValue>) -> Node {
    let document = raw.and_then(|raw| json::decode(&Text::from(raw.get()), Numbers::Exact).ok());
    document.map(|document| document.root).unwrap_or_default()
}

/// Flags that are nested too deeply to read are taken to be set for the whole value.
fn flags(raw: Option<&RawValue>) -> Flags {
    raw.map_or(Flags::Null, |raw| serde_json::from_str(raw.get()).unwrap_or(Flags::Bool(true)))
}

pub(super) fn secret_where(mut node: Node, sensitive: Option<&RawValue>) -> Node {
    mark_secrets(&mut node, &flags(sensitive));
    node
}

fn mark_secrets(node: &mut Node, flags: &Flags) {
    match (flags, &mut node.value) {
        (Flags::Bool(true), _) => make_secret(node),
        (Flags::Array(flags), Value::List(items)) => {
            items.iter_mut().zip(flags).for_each(|(item, flags)| mark_secrets(item, flags))
        }
        (Flags::Object(flags), Value::Map(map)) => {
            for (key, flags) in flags {
                if let Some(member) = map.entries.get_mut(key.as_str()) {
                    mark_secrets(member, flags);
                }
            }
        }
        _ => {}
    }
}

pub(super) fn unknown_where(mut node: Node, unknown: Option<&RawValue>, cause: &Cause) -> Node {
    mark_unknowns(&mut node, &flags(unknown), cause);
    node
}

fn mark_unknowns(node: &mut Node, flags: &Flags, cause: &Cause) {
    match (flags, &mut node.value) {
        (Flags::Bool(true), _) => *node = Node::new(Value::Unknown(cause.clone().into()), Mark::NONE),
        (Flags::Array(flags), Value::List(items)) => {
            items.iter_mut().zip(flags).for_each(|(item, flags)| mark_unknowns(item, flags, cause))
        }
        (Flags::Object(flags), Value::Map(map)) => {
            for (key, flags) in flags {
                let attribute = cause.attribute.clone().or_else(|| Some(key.as_str().into()));
                let member = map.entries.entry(key.as_str().into()).or_default();
                mark_unknowns(member, flags, &Cause { attribute, ..cause.clone() });
            }
        }
        _ => {}
    }
}
