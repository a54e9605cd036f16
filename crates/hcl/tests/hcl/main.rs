#![cfg(test)]

mod properties;
mod recorded;
mod recovery;
mod tree;

use std::sync::Arc;

use tfvalues_hcl::{Body, JsonMember, JsonParent, Parsed};
use tfvalues_source::{FileKind, SourceFile, Sources, Text};

fn file(text: &str) -> Arc<SourceFile> {
    Sources::new().add("main.tf", FileKind::Config, text)
}

fn text(source: &str) -> Text {
    Text::of_file(&file(source))
}

/// Parses JSON with a small part of Terraform's schema.
fn parse_json_module(source: &Text) -> Parsed<Body> {
    tfvalues_hcl::parse_json_body(source, &|parents: &[JsonParent], name| match (parents.len(), name) {
        (0, "locals") => JsonMember::Block { labels: 0 },
        (0, "variable") => JsonMember::Block { labels: 1 },
        (_, "default") => JsonMember::Literal,
        (_, "type") => JsonMember::Expression,
        _ => JsonMember::Template,
    })
}
