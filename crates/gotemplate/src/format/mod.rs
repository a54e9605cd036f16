//! Go's `fmt` package, writing traced text.

mod number;
mod printf;
mod quote;
mod value;

pub use printf::printf;
pub use quote::{code_point, is_printable, push_quoted, quote};
use tfvalues_source::{Text, TextBuilder};
use value::Printer;

use crate::{Data, Result, Value};

/// The flags, width and precision of one verb.
#[derive(Clone, Copy, Default, PartialEq)]
struct Spec {
    verb: char,
    plus: bool,
    minus: bool,
    sharp: bool,
    space: bool,
    zero: bool,
    /// `%+v`.
    field_names: bool,
    /// `%#v`.
    go_syntax: bool,
    width: Option<usize>,
    precision: Option<usize>,
}

impl Spec {
    fn of(verb: char) -> Spec {
        Spec { verb, ..Spec::default() }
    }
}

/// What `%v` gives.
pub fn display(value: &Value) -> Result<Text> {
    match &value.data {
        Data::String(text) => Ok(text.clone()),
        _ => print(std::slice::from_ref(value), false),
    }
}

/// Sprig's idea of a value as a string, which differs from `%v` for bytes.
pub fn to_text(value: &Value) -> Result<Text> {
    match &value.data {
        Data::Bytes(bytes) => Ok(Text::new(String::from_utf8_lossy(bytes), value.mark.clone())),
        _ => display(value),
    }
}

/// `fmt.Sprint`, or `fmt.Sprintln` if `as_line`.
pub fn print(values: &[Value], as_line: bool) -> Result<Text> {
    let is_string =
        |value: &Value| matches!(value.data, Data::String(_) | Data::Binary(_) | Data::Unknown { .. });
    let mut out = TextBuilder::new();
    let mut printer = Printer::new(&mut out);
    let mut previous = None;
    for value in values {
        if previous.is_some_and(|previous| as_line || !(is_string(previous) || is_string(value))) {
            printer.plain(" ");
        }
        printer.argument(value, Spec::of('v'))?;
        previous = Some(value);
    }
    if as_line {
        printer.plain("\n");
    }
    Ok(out.finish())
}
