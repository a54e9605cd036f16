//! JSON as Go's `encoding/json` reads and writes it.

use tfvalues_source::Text;

use crate::{DecodeError, Document, Node};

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

pub fn decode(_text: &Text, _numbers: Numbers) -> Result<Document, DecodeError> {
    todo!()
}

/// Writes a tree, with its keys in byte order.
pub fn encode(_node: &Node, _style: Style) -> Text {
    todo!()
}

/// The tree without its marks. An unknown is null, and secrets and holes are in clear.
pub fn to_serde(_node: &Node) -> serde_json::Value {
    todo!()
}

/// A tree with no marks.
pub fn from_serde(_value: &serde_json::Value) -> Node {
    todo!()
}
