//! Go types with fields or methods, such as `.Chart` and `.Files`.

use std::any::Any;
use std::fmt;

use crate::{Error, Result, Value};

/// The Go type of a parameter, which the executor checks an argument against.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Param {
    Any,
    Bool,
    Int,
    Float,
    String,
    /// A string that need not be UTF-8.
    Binary,
    /// `map[string]interface {}`.
    Map,
    /// An object, or an integer, of the type with this name.
    Named(&'static str),
}

/// A struct, a pointer to one, or a named map or slice.
pub trait Object: Any {
    /// What `%T` prints, such as `*chartutil.Capabilities`. A leading `*` makes it a pointer.
    fn type_name(&self) -> &'static str;

    /// The fields that `%v` prints, in order.
    fn field_names(&self) -> &'static [&'static str] {
        &[]
    }

    fn field(&self, _name: &str) -> Option<Value> {
        None
    }

    /// The parameters of a method, if there is one of that name.
    fn method(&self, _name: &str) -> Option<&'static [Param]> {
        None
    }

    /// The methods that Go has and we lack. Calling one proves no fault of the chart.
    fn unsupported_methods(&self) -> &'static [&'static str] {
        &[]
    }

    /// Calls a method. The arguments fit its parameters and are wholly known, and their flags are added
    /// to the result.
    fn call(&self, name: &str, _args: &[Value]) -> Result<Value> {
        Err(Error::other(format!("{} has no method {name}", self.type_name())))
    }

    /// For a named map or slice, what `range`, `len`, `index`, `if` and printing see.
    fn underlying(&self) -> Option<Value> {
        None
    }

    /// The result of its `String` method, if printing should use one.
    fn display(&self) -> Option<String> {
        None
    }

    /// The fields as `toJson` names them, in the order in which it writes them.
    fn encoded_fields(&self) -> Vec<(&'static str, Value)> {
        self.field_names().iter().filter_map(|name| Some((*name, self.field(name)?))).collect()
    }

    /// What `toJson` and `toYaml` encode, if that is neither the underlying value nor the fields.
    fn encoded(&self) -> Option<Value> {
        None
    }
}

impl fmt::Debug for dyn Object {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.type_name())
    }
}

impl Param {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Param::Any => "interface {}",
            Param::Bool => "bool",
            Param::Int => "int",
            Param::Float => "float64",
            Param::String | Param::Binary => "string",
            Param::Map => "map[string]interface {}",
            Param::Named(name) => name,
        }
    }
}
