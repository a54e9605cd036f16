//! Declares functions from their Rust types.

use std::fmt;

use tfvalues_source::{Mark, Text};

use crate::exec::Context;
use crate::{Data, Error, IntType, Map, Param, Result, Value};

/// A function that templates can call.
#[derive(Clone, Copy)]
pub struct Function {
    pub name: &'static str,
    pub(super) fixed: &'static [(Param, Role)],
    pub(super) variadic: Option<(Param, Role)>,
    pub(crate) body: Body,
}

#[derive(Clone, Copy)]
pub enum Body {
    Native(Native),
    /// `and` and `or`.
    Connective {
        stops_at: bool,
    },
    Call,
    Include,
    Tpl,
}

#[derive(Clone, Copy)]
pub struct Native {
    /// The mark sums up the arguments that the function does not trace itself.
    pub(super) run: fn(&mut Context, &[Value], &Mark) -> Result<Value>,
    /// If it cannot be run, its result is still known to be a string.
    pub(super) gives_text: bool,
}

/// How much of an argument the call machinery looks after.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// An unknown anywhere in it makes the result unknown, and all its marks pass to the result.
    Opaque,
    /// A hole in a string makes the result unknown, but the function looks after its ranges.
    Known,
    /// The same as `Opaque`, but only for the value itself: the function looks after its members or ranges.
    Container,
    /// The function looks after everything.
    Traced,
}

const ANY: (Param, Role) = (Param::Any, Role::Traced);
const TEXT_AND_DOT: &[(Param, Role)] = &[(Param::String, Role::Traced), ANY];

pub static SPECIAL_FORMS: &[Function] = &[
    Function { name: "and", fixed: &[ANY], variadic: Some(ANY), body: Body::Connective { stops_at: false } },
    Function { name: "or", fixed: &[ANY], variadic: Some(ANY), body: Body::Connective { stops_at: true } },
    Function { name: "call", fixed: &[ANY], variadic: Some(ANY), body: Body::Call },
    Function { name: "include", fixed: TEXT_AND_DOT, variadic: None, body: Body::Include },
    Function { name: "tpl", fixed: TEXT_AND_DOT, variadic: None, body: Body::Tpl },
];

impl Function {
    #[inline]
    pub(crate) fn param(&self, position: usize) -> Param {
        self.parameter(position).0
    }

    #[inline]
    pub(super) fn parameter(&self, position: usize) -> (Param, Role) {
        self.fixed.get(position).copied().or(self.variadic).unwrap_or(ANY)
    }

    /// Go leaves a piped argument out of the count in one of its two messages, hence `written`.
    #[inline]
    pub(crate) fn check_count(&self, count: usize, written: usize) -> Result<()> {
        let wanted = self.fixed.len();
        let (bound, got) = match self.variadic {
            Some(_) if count < wanted => ("at least ", written),
            None if count != wanted => ("", count),
            _ => return Ok(()),
        };
        Err(Error::other(format!("wrong number of args for {}: want {bound}{wanted} got {got}", self.name)))
    }
}

impl fmt::Debug for Function {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

/// A Rust type that a parameter can have.
pub trait Argument<'a>: Sized {
    const PARAMETER: (Param, Role);

    /// The executor has checked the value against the parameter, so this finds what it expects.
    fn of(value: &'a Value) -> Option<Self>;
}

/// Any value, wholly known.
#[derive(Clone, Copy)]
pub struct Known<'a>(pub &'a Value);

/// Any value of a known type, whose members may be unknown.
#[derive(Clone, Copy)]
pub struct Container<'a>(pub &'a Value);

/// A `map[string]interface {}`, with the flags that pass to its members.
#[derive(Clone, Copy)]
pub struct Dict<'a> {
    pub map: &'a Map,
    pub mark: &'a Mark,
}

/// Declares types as [`Argument`]s.
macro_rules! arguments {
    ($($type:ty = $param:expr, $role:ident, |$value:ident| $of:expr;)*) => {$(
        impl<'a> $crate::functions::signature::Argument<'a> for $type {
            const PARAMETER: ($crate::Param, $crate::functions::signature::Role) =
                ($param, $crate::functions::signature::Role::$role);

            #[inline]
            fn of($value: &'a $crate::Value) -> Option<Self> {
                $of
            }
        }
    )*};
}

arguments! {
    i64 = Param::Int, Opaque, |value| value.as_int();
    f64 = Param::Float, Opaque, |value| if let Data::Float(float) = value.data { Some(float) } else { None };
    &'a str = Param::String, Opaque, |value| value.as_text().map(Text::as_str);
    &'a [u8] = Param::Binary, Opaque, |value| value.string_bytes();
    Known<'a> = Param::Any, Opaque, |value| Some(Known(value));
    &'a Text = Param::String, Container, |value| value.as_text();
    Container<'a> = Param::Any, Container, |value| Some(Container(value));
    &'a Value = Param::Any, Traced, |value| Some(value);
    Dict<'a> = Param::Map, Traced, |value| value.as_map().map(|map| Dict { map, mark: &value.mark });
}

#[inline]
pub fn next_argument<'a, T: Argument<'a>>(arguments: &mut std::slice::Iter<'a, Value>) -> Result<T> {
    arguments.next().and_then(T::of).ok_or_else(|| Error::wrong_type("an argument has the wrong type"))
}

/// A Rust type that a function can return.
pub trait Returned {
    const IS_TEXT: bool = false;

    /// A plain result takes all of `inputs`; one that has marks of its own takes only the flags.
    fn into_value(self, inputs: &Mark) -> Value;
}

/// Go's `int`, where `i64` is `int64`.
pub struct Int(pub i64);

/// A value without marks, which takes those of the inputs throughout.
pub struct Fresh(pub Value);

/// The same for a string.
pub struct FreshText(pub Value);

/// A string, already as a value since it may not be UTF-8.
pub struct StringValue(pub Value);

macro_rules! results {
    ($($type:ty, $is_text:literal, |$result:ident, $inputs:ident| $value:expr;)*) => {$(
        impl Returned for $type {
            const IS_TEXT: bool = $is_text;

            #[inline]
            fn into_value(self, $inputs: &Mark) -> Value {
                let $result = self;
                $value
            }
        }
    )*};
}

results! {
    bool, false, |bool, inputs| Value::new(Data::Bool(bool), inputs.clone());
    Int, false, |int, inputs| Value::new(Data::Int(int.0, IntType::Int), inputs.clone());
    i64, false, |int, inputs| Value::new(Data::Int(int, IntType::Int64), inputs.clone());
    f64, false, |float, inputs| Value::new(Data::Float(float), inputs.clone());
    String, true, |string, inputs| Text::new(string, inputs.clone()).into();
    Vec<u8>, true, |bytes, inputs| Value::string_of_bytes(&bytes, inputs.clone());
    Fresh, false, |fresh, inputs| fresh.0.stamped(inputs);
    FreshText, true, |fresh, inputs| fresh.0.stamped(inputs);
    Text, true, |text, inputs| Value::from(text).flagged(inputs);
    StringValue, true, |string, inputs| string.0.flagged(inputs);
    Value, false, |value, inputs| value.flagged(inputs);
    Vec<Value>, false, |items, inputs| Value::new(Value::from(items).data, inputs.clone());
}

/// Declares a family's `FUNCTIONS`. Each is `name | alias [context] (fixed: Type; variadic: Type) -> Type = body;`,
/// where the body may use `?`, and sees its variadic arguments as a slice of values.
macro_rules! functions {
    ($($($name:ident)|+ $([$context:ident])? ($($signature:tt)*) -> $result:ty = $body:expr;)*) => {
        pub static FUNCTIONS: &[$crate::functions::Function] = &{
            use $crate::functions::signature::{Family, flatten};
            const FAMILY: &Family = &[$((
                &[$(stringify!($name)),+],
                functions!(@one $([$context])? ($($signature)*) -> $result = $body),
            )),*];
            flatten::<{ [$($(stringify!($name)),+),*].len() }>(FAMILY)
        };
    };
    (@one $([$context:ident])? ($($argument:ident: $type:ty),* $(; $rest:ident: $rest_type:ty)?) -> $result:ty = $body:expr) => {{
        use $crate::functions::signature::{Body, Function, Native, Returned};
        Function {
            name: "",
            fixed: &[$(<$type as $crate::functions::signature::Argument>::PARAMETER),*],
            variadic: [$(Some(<$rest_type as $crate::functions::signature::Argument>::PARAMETER),)? None][0],
            body: Body::Native(Native {
                gives_text: <$result as Returned>::IS_TEXT,
                run: |_context, arguments, inputs| {
                    $(let $context = _context;)?
                    let _arguments = &mut arguments.iter();
                    $(let $argument: $type = $crate::functions::signature::next_argument(_arguments)?;)*
                    $(let $rest = _arguments.as_slice();)?
                    let result: $result = $body;
                    Ok(result.into_value(inputs))
                },
            }),
        }
    }};
}

/// Functions, each with all its names.
pub type Family = [(&'static [&'static str], Function)];

/// One function for each name.
pub const fn flatten<const NAMES: usize>(family: &Family) -> [Function; NAMES] {
    let mut functions = [family[0].1; NAMES];
    let (mut filled, mut member, mut alias) = (0, 0, 0);
    while filled < NAMES {
        let (names, function) = family[member];
        functions[filled] = Function { name: names[alias], ..function };
        filled += 1;
        (member, alias) = if alias + 1 < names.len() { (member, alias + 1) } else { (member + 1, 0) };
    }
    functions
}
