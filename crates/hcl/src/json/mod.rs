//! The JSON syntax: read as plain values, then shaped into bodies by the reader's schema.

mod shape;
mod value;

use tfvalues_source::Text;

use crate::faults::Faults;
use crate::rules::syntax_error;
use crate::{Body, Expr, ExprKind, Name, Parsed};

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
    /// A string that holds none stays a string.
    Expression,
    /// Something that the reader has no use for. It is left out, and may be repeated as blocks may.
    Unread,
}

/// A block around a JSON property: its kind, then its labels.
pub type JsonParent = Vec<Name>;

/// Parses one JSON value, with its strings as they are. A repeated key is kept twice.
pub fn parse_json(source: &Text) -> Parsed<Expr> {
    let (value, diagnostics) = match value::read(source) {
        Ok(value) => (value, Vec::new()),
        Err(fault) => (Expr::new(ExprKind::Invalid, source.mark().span()), vec![*fault]),
    };
    Parsed { value, diagnostics, comments: Vec::new() }
}

/// Parses a file in the JSON syntax. `schema` gets the enclosing blocks, outermost first, and a name.
pub fn parse_json_body(source: &Text, schema: &dyn Fn(&[JsonParent], &str) -> JsonMember) -> Parsed<Body> {
    let Parsed { value, diagnostics, comments } = parse_json(source);
    let mut shaper = shape::Shaper { schema, parents: Vec::new(), faults: Faults::default() };
    diagnostics.into_iter().for_each(|fault| shaper.faults.add(fault));
    if matches!(value.kind, ExprKind::Null) {
        shaper.faults.add(syntax_error("expected a JSON object", value.span, ""));
    }
    let body = shaper.body(value);
    let Faults { reported, count, .. } = shaper.faults;
    Parsed { value: Body { damaged: count > 0, ..body }, diagnostics: reported, comments }
}
