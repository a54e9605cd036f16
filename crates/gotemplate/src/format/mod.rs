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
        _ => print(std::slice::from_ref(value)),
    }
}

/// Sprig's idea of a value as a string, which differs from `%v` for bytes.
pub fn to_text(value: &Value) -> Result<Text> {
    match &value.data {
        Data::Bytes(bytes) => Ok(Text::new(String::from_utf8_lossy(bytes), value.mark.clone())),
        _ => display(value),
    }
}

/// `fmt.Sprint`, which puts a space only between two values that are not strings.
pub fn print(values: &[Value]) -> Result<Text> {
    let is_string =
        |value: &Value| matches!(value.data, Data::String(_) | Data::Binary(_) | Data::Unknown { .. });
    print_all(values, |before, after| !is_string(before) && !is_string(after), "")
}

/// `fmt.Sprintln`.
pub fn print_line(values: &[Value]) -> Result<Text> {
    print_all(values, |_, _| true, "\n")
}

fn print_all(values: &[Value], is_spaced: impl Fn(&Value, &Value) -> bool, ending: &str) -> Result<Text> {
    let mut out = TextBuilder::new();
    let mut printer = Printer::new(&mut out);
    let mut previous = None;
    for value in values {
        if previous.is_some_and(|previous| is_spaced(previous, value)) {
            printer.plain(" ");
        }
        printer.argument(value, Spec::of('v'))?;
        previous = Some(value);
    }
    if !ending.is_empty() {
        printer.plain(ending);
    }
    Ok(out.finish())
}
