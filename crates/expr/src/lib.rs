//! Internal to tfvalues, with no stable API: Terraform's values, expressions and functions.

mod compare;
mod convert;
mod node;
mod number;
mod print;
mod scope;
mod summary;
mod types;
mod value;

pub use convert::{Conversion, Dropped, Mismatch, Problem, constrain, convert};
pub use number::{Number, NumberError};
pub use scope::{Access, Dialect, Host, Reference, Resolved, Scope};
pub use types::{Attribute, Type};
pub use value::{Kind, Mapping, Sequence, SequenceKind, Value};

use tfvalues_hcl::Expr;
use tfvalues_source::{Diagnostic, Rule, Text};

pub static RULES: &[&Rule] = &[];

/// Evaluates an expression. It fails only where Terraform would, whatever the unknowns turn out to be.
pub fn evaluate(_expr: &Expr, _scope: &dyn Scope) -> Result<Value, Box<Diagnostic>> {
    todo!()
}

/// Evaluates an expression that may use no name and no function, as in a tfvars file or a `default`.
pub fn evaluate_constant(_expr: &Expr) -> Result<Value, Box<Diagnostic>> {
    todo!()
}

/// Reads a type constraint such as `map(object({ size = optional(number, 1) }))`.
pub fn type_constraint(_expr: &Expr) -> Result<Type, Box<Diagnostic>> {
    todo!()
}

/// Calls a built-in function, such as `jsonencode`, for an expression at `span`.
pub fn call(
    _name: &str,
    _arguments: &[Value],
    _span: tfvalues_source::Span,
    _host: Host<'_>,
) -> Result<Value, Box<Diagnostic>> {
    todo!()
}

/// Renders a template whose only names are the attributes of `variables`, as `templatefile` does.
pub fn render_template(
    _template: &Text,
    _variables: &Value,
    _host: Host<'_>,
) -> Result<Value, Box<Diagnostic>> {
    todo!()
}
