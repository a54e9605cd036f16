//! Terraform's types, which are also its type constraints.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use tfvalues_source::{Span, Text};

use crate::Value;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Type {
    /// `any` in a constraint; in a value, a type that is not decided.
    #[default]
    Any,
    Bool,
    Number,
    String,
    List(Arc<Type>),
    Set(Arc<Type>),
    Map(Arc<Type>),
    Tuple(Arc<[Type]>),
    Object(Arc<BTreeMap<Text, Attribute>>),
}

/// An attribute of an object type. Equality sees only its type.
#[derive(Clone, Debug, Default)]
pub struct Attribute {
    pub ty: Type,
    /// Where its type was declared, `optional(...)` included.
    pub span: Span,
    pub optional: bool,
    /// What stands in when it is left out or null.
    pub default: Option<Value>,
}

impl PartialEq for Attribute {
    fn eq(&self, other: &Attribute) -> bool {
        self.ty == other.ty
    }
}

impl Type {
    pub fn list(element: Type) -> Type {
        Type::List(Arc::new(element))
    }

    pub fn set(element: Type) -> Type {
        Type::Set(Arc::new(element))
    }

    pub fn map(element: Type) -> Type {
        Type::Map(Arc::new(element))
    }

    /// An object type whose attributes are all required.
    pub fn object(attributes: impl IntoIterator<Item = (Text, Type)>) -> Type {
        let required = |(name, ty)| (name, Attribute { ty, ..Attribute::default() });
        Type::Object(Arc::new(attributes.into_iter().map(required).collect()))
    }

    pub fn is_any(&self) -> bool {
        matches!(self, Type::Any)
    }

    /// Whether any part of it is not decided.
    pub(crate) fn has_any(&self) -> bool {
        match self {
            Type::Tuple(elements) => elements.iter().any(Type::has_any),
            Type::Object(attributes) => attributes.values().any(|attribute| attribute.ty.has_any()),
            _ => self.is_any() || self.element().is_some_and(Type::has_any),
        }
    }

    pub fn is_primitive(&self) -> bool {
        matches!(self, Type::Bool | Type::Number | Type::String)
    }

    /// The type of the members of a list, set or map.
    pub fn element(&self) -> Option<&Type> {
        match self {
            Type::List(element) | Type::Set(element) | Type::Map(element) => Some(element),
            _ => None,
        }
    }

    /// Its kind for a message: "a string", "a list".
    pub fn describe(&self) -> &'static str {
        match self {
            Type::Any => "a value of any type",
            Type::Bool => "a bool",
            Type::Number => "a number",
            Type::String => "a string",
            Type::List(_) => "a list",
            Type::Set(_) => "a set",
            Type::Map(_) => "a map",
            Type::Tuple(_) => "a tuple",
            Type::Object(_) => "an object",
        }
    }
}

/// Writes it as a type constraint, without defaults.
impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Type::Any => f.write_str("any"),
            Type::Bool => f.write_str("bool"),
            Type::Number => f.write_str("number"),
            Type::String => f.write_str("string"),
            Type::List(element) => write!(f, "list({element})"),
            Type::Set(element) => write!(f, "set({element})"),
            Type::Map(element) => write!(f, "map({element})"),
            Type::Tuple(elements) => {
                write!(f, "tuple([{}])", elements.iter().map(Type::to_string).collect::<Vec<_>>().join(", "))
            }
            Type::Object(attributes) if attributes.is_empty() => f.write_str("object({})"),
            Type::Object(attributes) => {
                let declaration = |(name, Attribute { ty, optional, .. }): (&Text, &Attribute)| {
                    if *optional { format!("{name} = optional({ty})") } else { format!("{name} = {ty}") }
                };
                write!(
                    f,
                    "object({{ {} }})",
                    attributes.iter().map(declaration).collect::<Vec<_>>().join(", ")
                )
            }
        }
    }
}
