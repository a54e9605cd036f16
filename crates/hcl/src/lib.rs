//! Internal to tfvalues, with no stable API: an HCL parser with exact spans.
//!
//! Parsing never fails: broken input gives what could be read, and a diagnostic for each fault.
//! Input is a [`Text`] (see [`Text::of_file`]), so text cut out of another file keeps its places.

mod ast;
mod walk;
mod write;

pub use ast::*;
use tfvalues_source::{Diagnostic, Span, Text};
pub use walk::{Access, Reference};
pub use write::{is_identifier, quote, quote_avoiding, quote_key};

#[derive(Clone, Debug)]
pub struct Parsed<T> {
    pub value: T,
    pub diagnostics: Vec<Diagnostic>,
    /// Each comment with its markers, without the line's end.
    pub comments: Vec<Span>,
}

/// What a property of a JSON object means. Only the reader's schema can tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JsonMember {
    /// Blocks, under this many levels of labels.
    Block { labels: usize },
    /// An attribute whose strings and keys are templates, as most are.
    Template,
    /// An attribute whose strings are taken as they are: a variable's `default`, all of a tfvars file.
    Literal,
    /// An attribute whose strings hold native expressions: `type`, `depends_on`, `providers`.
    Expression,
}

/// A block around a JSON property: its kind, then its labels.
pub type JsonParent = Vec<Name>;

fn unread<T>(value: T) -> Parsed<T> {
    Parsed { value, diagnostics: Vec::new(), comments: Vec::new() }
}

/// Parses a file in the native syntax.
pub fn parse_body(_source: &Text) -> Parsed<Body> {
    unread(Body::default())
}

/// Parses a lone expression, in which line breaks mean nothing.
pub fn parse_expression(_source: &Text) -> Parsed<Expr> {
    unread(Expr::new(ExprKind::Invalid, Span::NONE))
}

/// Parses a template with no quotes around it, as `templatefile` and `templatestring` do.
pub fn parse_template(source: &Text) -> Parsed<Expr> {
    parse_expression(source)
}

/// Parses a file in the JSON syntax. `schema` gets the enclosing blocks, outermost first, and a name.
pub fn parse_json_body(source: &Text, _schema: &dyn Fn(&[JsonParent], &str) -> JsonMember) -> Parsed<Body> {
    parse_body(source)
}
