//! Terraform's types, which are also its type constraints.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use tfvalues_source::{Span, Text};

use crate::Value;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Type {
    /// `any` in a constraint, and the type of the literal `null`.
    #[default]
    Any,
    /// A type that Terraform will know and we do not, such as that of a resource's attribute.
    Unknown,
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
        matches!(self, Type::Any | Type::Unknown)
    }

    /// Whether `test` holds for this type or any inside it.
    pub(crate) fn contains(&self, test: fn(&Type) -> bool) -> bool {
        test(self) || self.members().any(|member| member.contains(test))
    }

    pub(crate) fn members(&self) -> impl Iterator<Item = &Type> {
        let (elements, attributes) = match self {
            Type::Tuple(elements) => (&**elements, None),
            Type::Object(attributes) => (&[][..], Some(attributes.values())),
            _ => (&[][..], None),
        };
        self.element()
            .into_iter()
            .chain(elements)
            .chain(attributes.into_iter().flatten().map(|attribute| &attribute.ty))
    }

    /// The type with `leaf` for each `any` in it, and with no attribute optional.
    pub(crate) fn plain(&self, leaf: &Type) -> Type {
        match self {
            Type::Any => leaf.clone(),
            Type::List(element) => Type::list(element.plain(leaf)),
            Type::Set(element) => Type::set(element.plain(leaf)),
            Type::Map(element) => Type::map(element.plain(leaf)),
            Type::Tuple(elements) => {
                Type::Tuple(elements.iter().map(|element| element.plain(leaf)).collect())
            }
            Type::Object(attributes) => Type::object(
                attributes.iter().map(|(name, attribute)| (name.clone(), attribute.ty.plain(leaf))),
            ),
            other => other.clone(),
        }
    }

    pub(crate) fn is_sequence(&self) -> bool {
        matches!(self, Type::List(_) | Type::Set(_) | Type::Tuple(_))
    }

    pub(crate) fn is_mapping(&self) -> bool {
        matches!(self, Type::Map(_) | Type::Object(_))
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
            Type::Any | Type::Unknown => "a value of any type",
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
            Type::Any | Type::Unknown => f.write_str("any"),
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
