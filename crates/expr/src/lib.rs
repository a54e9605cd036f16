//! Internal to tfvalues, with no stable API: Terraform's values, expressions and functions.

mod blank;
mod compare;
mod constraint;
mod convert;
mod eval;
mod failure;
mod functions;
mod limits;
mod mismatch;
mod near_miss;
mod node;
mod number;
mod print;
pub mod rules;
mod scope;
mod summary;
mod types;
mod unify;
mod value;

pub use constraint::type_constraint;
pub use convert::{Conversion, constrain, convert};
pub use eval::{evaluate, evaluate_constant, render_template};
pub use functions::call;
pub use mismatch::{Dropped, Mismatch, Problem};
pub use number::{Number, NumberError};
pub use rules::RULES;
pub use scope::{Access, Dialect, Host, Reference, Resolved, Scope};
pub use types::{Attribute, Type};
pub use value::{Kind, Mapping, Sequence, SequenceKind, Value};
