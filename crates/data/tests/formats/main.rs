#![cfg(test)]

mod holes;
mod properties;
mod recorded;
mod trace;

use tfvalues_data::yaml::{self, Dialect};
use tfvalues_data::{Document, Node, json};
use tfvalues_source::{Mark, Origin, Reason, Text, TextBuilder, Unknown};

/// The text with a hole for each `?`.
fn with_holes(pattern: &str) -> Text {
    let mut text = TextBuilder::new();
    for (position, part) in pattern.split('?').enumerate() {
        if position > 0 {
            text.push_hole(Unknown::new(Reason::Input, "var.x", Origin::NONE), &Mark::NONE);
        }
        text.push_str(part, &Mark::NONE);
    }
    text.finish()
}

/// The tree as JSON, with `?` for each hole.
fn shown(node: &Node) -> String {
    json::encode(node, json::Style::Raw).to_string().replace("(unknown)", "?")
}

fn read(text: &Text) -> Document {
    yaml::decode(text, Dialect::Helm).unwrap_or_else(|error| panic!("{text:?}: {error}"))
}
