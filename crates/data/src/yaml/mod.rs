//! YAML as Helm, Terraform and Kubernetes read and write it.

use tfvalues_source::Text;

use crate::{DecodeError, Document, Node};

/// Who reads the text. They differ in what a plain scalar means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// Values and `fromYaml`: YAML 1.1 by way of JSON, so every number is a `Float`.
    Helm,
    /// Manifests: as `Helm`, but a whole number is an `Int`.
    Kubernetes,
    /// `yamldecode`: numbers are `Int` or `Exact`, and a second document is an error.
    Terraform,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// `toYaml`, with the final newline that Helm then drops.
    Helm,
    /// `toYamlPretty`, likewise.
    HelmPretty,
    /// `yamlencode`.
    Terraform,
}

/// Reads the first document.
pub fn decode(_text: &Text, _dialect: Dialect) -> Result<Document, DecodeError> {
    todo!()
}

/// Reads every document, empty ones too.
pub fn decode_all(_text: &Text, _dialect: Dialect) -> Result<Vec<Document>, DecodeError> {
    todo!()
}

/// Checks the whole first document, but keeps only these top-level keys. It is much faster than [`decode`].
pub fn decode_keys(_text: &Text, _dialect: Dialect, _keys: &[&str]) -> Result<Node, DecodeError> {
    todo!()
}

/// Writes a tree, with its keys sorted as that writer sorts them.
pub fn encode(_node: &Node, _style: Style) -> Text {
    todo!()
}

/// Whether this thread is inside the YAML parser, whose panics become errors and must not be printed.
pub fn panic_is_contained() -> bool {
    false
}
