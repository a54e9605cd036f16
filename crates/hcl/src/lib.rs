//! Internal to tfvalues, with no stable API: an HCL parser with exact spans.
//!
//! Parsing never fails: broken input gives what could be read, and a diagnostic for each fault.
//! Input is a [`Text`](tfvalues_source::Text), so text cut out of another file keeps its places.
//! A message never quotes a value, since nobody knows yet whether it is secret.

mod ast;
mod faults;
mod input;
mod json;
mod native;
mod rules;
mod walk;
mod write;

pub use ast::*;
pub use json::{JsonMember, JsonParent, parse_json, parse_json_body};
pub use native::{parse_body, parse_expression, parse_template};
pub use rules::{MAX_DEPTH, RULES, SYNTAX_ERROR};
use tfvalues_source::{Diagnostic, Span};
pub use walk::{Access, Reference};
pub use write::{escape, is_identifier, is_unprintable, quote, quote_avoiding, quote_key};

#[derive(Clone, Debug)]
pub struct Parsed<T> {
    pub value: T,
    pub diagnostics: Vec<Diagnostic>,
    /// Each comment with its markers, without the line's end.
    pub comments: Vec<Span>,
}

impl<T> Parsed<T> {
    pub fn is_in_comment(&self, offset: usize) -> bool {
        let next = self.comments.partition_point(|comment| comment.range().end <= offset);
        self.comments.get(next).is_some_and(|comment| comment.range().contains(&offset))
    }
}
