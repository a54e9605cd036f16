//! Converts a value to a type.

use tfvalues_source::{KeyPath, Span, Text};

use crate::{Type, Value};

/// The outcome of holding a value to a declared type.
#[derive(Clone, Debug)]
pub struct Conversion {
    /// The converted value, with an unknown (`Reason::Failed`) for each part that does not fit.
    pub value: Value,
    pub mismatches: Vec<Mismatch>,
    pub dropped: Vec<Dropped>,
}

/// A part of a value that does not fit its type.
#[derive(Clone, Debug)]
pub struct Mismatch {
    pub path: KeyPath,
    pub found: Value,
    pub expected: Type,
    /// Where the innermost attribute on the path, or else the whole type, was declared.
    pub declared: Span,
    pub problem: Problem,
}

#[derive(Clone, Debug)]
pub enum Problem {
    /// Nothing of this kind converts, or this string is no number or bool.
    WrongType,
    /// The object lacks this required attribute.
    MissingAttribute(Text),
    /// The tuple has too many or too few members.
    WrongLength,
    /// The members of a collection of `any` have no type in common.
    MixedMembers,
}

/// An attribute that the type does not declare, and that Terraform drops with no warning.
#[derive(Clone, Debug)]
pub struct Dropped {
    /// The path of the object that had it.
    pub path: KeyPath,
    pub key: Text,
    pub value: Value,
    /// The attributes that the type declares, each with its span.
    pub declared: Vec<Text>,
}

impl Mismatch {
    /// Says what is wrong and where in the value, in lower case.
    pub fn message(&self) -> Text {
        todo!()
    }
}

/// Holds a value to the type declared at `declared`: fills in `optional()` attributes, converts, and
/// reports everything that does not fit or is dropped.
pub fn constrain(_value: &Value, _ty: &Type, _declared: Span) -> Conversion {
    todo!()
}

/// Converts a value where Terraform does so as a matter of course, as for a resource's argument.
pub fn convert(_value: &Value, _ty: &Type) -> Result<Value, Box<Mismatch>> {
    todo!()
}
