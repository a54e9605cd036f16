//! YAML as Helm, Terraform and Kubernetes read and write it.
//!
//! A text may have holes. One that is a whole plain scalar is an unknown value, one inside quotes is
//! part of a string, and one in a key or on a line of its own leaves its map open or its list unknown.

mod emit;
mod events;
mod fragments;
mod key_order;
mod quoting;
mod resolve;
mod scalar;
mod scan;
mod skim;
mod timestamp;
mod tree;

pub use emit::{encode, encode_within};
pub use events::{is_forbidden, panic_is_contained};
pub use scan::{Step, scan};
use tfvalues_source::{Text, TextBuilder};

use crate::{DecodeError, Document, Node};

/// Who reads the text. They differ in what a plain scalar means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// Values and `fromYaml`: YAML 1.1 by way of JSON, so every number is a `Float`.
    Helm,
    /// Manifests: as `Helm`, but a whole number is an `Int`.
    Kubernetes,
    /// `yamldecode`: numbers are `Int` or `Exact`, and there must be exactly one document.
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
pub fn decode(text: &Text, dialect: Dialect) -> Result<Document, DecodeError> {
    tree::read(text, dialect, |reader| {
        let first = reader.document(None)?;
        if dialect == Dialect::Terraform {
            let document = first.ok_or_else(|| reader.error_here("missing start of document"))?;
            return reader.expect_end().map(|()| document);
        }
        Ok(Document { next_document: reader.unread(), ..first.unwrap_or_default() })
    })
}

/// Reads every document, empty ones too.
pub fn decode_all(text: &Text, dialect: Dialect) -> Result<Vec<Document>, DecodeError> {
    tree::read(text, dialect, |reader| std::iter::from_fn(|| reader.document(None).transpose()).collect())
}

/// Checks the whole first document, but keeps only these top-level keys. It is faster than [`decode`].
pub fn decode_keys(text: &Text, dialect: Dialect, keys: &[&str]) -> Result<Node, DecodeError> {
    let read =
        |text| tree::read(text, dialect, |reader| Ok(reader.document(Some(keys))?.unwrap_or_default().root));
    let known = text.known().filter(|_| dialect != Dialect::Terraform);
    let Some(entries) = known.and_then(|known| skim::entries(known, keys)) else { return read(text) };
    let mut kept = TextBuilder::new();
    entries.into_iter().for_each(|entry| kept.push_slice(text, entry));
    read(&kept.finish())
}
