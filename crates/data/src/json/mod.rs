//! JSON as Go's `encoding/json` reads and writes it. A hole outside quotes is an unknown value.

mod read;
mod write;

pub use read::decode;
use serde_json::Value as Json;
pub use write::{encode, encode_in_order};

use crate::{Node, Number, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Numbers {
    /// Every number is a `Float`, as for `fromJson`.
    Float,
    /// Every number is an `Int` or `Exact`, as for `jsondecode` and plan files.
    Exact,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// `toJson` and `jsonencode`: one line, with `<`, `>` and `&` escaped.
    Compact,
    /// `toRawJson`: one line, with those three left alone.
    Raw,
    /// `toPrettyJson`: as `Compact`, but indented by two spaces.
    Pretty,
}

/// The tree without its marks. An unknown is null, and secrets and holes are in clear.
pub fn to_serde(node: &Node) -> Json {
    match &node.value {
        Value::Null | Value::Unknown(_) => Json::Null,
        Value::Bool(bool) => Json::Bool(*bool),
        Value::Number(number) => number.to_string().parse().map_or(Json::Null, Json::Number),
        Value::String(text) => text.as_str().into(),
        Value::List(items) => items.iter().map(to_serde).collect(),
        Value::Map(map) => map.iter().map(|(key, member)| (key.as_str(), to_serde(member))).collect(),
    }
}

/// A tree with no marks.
pub fn from_serde(json: &Json) -> Node {
    let value = match json {
        Json::Null => Value::Null,
        Json::Bool(bool) => Value::Bool(*bool),
        Json::Number(number) => Value::Number(Number::exact(&number.to_string())),
        Json::String(string) => Value::String(string.as_str().into()),
        Json::Array(items) => Value::List(items.iter().map(from_serde).collect()),
        Json::Object(map) => {
            Value::Map(map.iter().map(|(key, member)| (key.as_str().into(), from_serde(member))).collect())
        }
    };
    Node { value, ..Node::default() }
}
