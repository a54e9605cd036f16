//! Go's own functions for printing and indexing, and Sprig's for reflection.

use tfvalues_data::go_float;
use tfvalues_source::{Mark, Text};

use super::signature::StringValue;
use crate::format::{print, print_line, printf};
use crate::{Data, Error, ErrorKind, IntType, Map, Object, Result, Value};

functions! {
    print(; values: &Value) -> StringValue = assembled(print(values)?, values);
    println(; values: &Value) -> StringValue = assembled(print_line(values)?, values);
    printf(format: &Text; values: &Value) -> StringValue = assembled(printf(format, values)?, values);
    len(value: &Value) -> Value = length(value)?;
    index(value: &Value; indexes: &Value) -> Value = index(value, indexes)?;
    typeOf(value: &Value) -> Value = about_type(value, |value| value.type_name().into());
    kindOf(value: &Value) -> Value = about_type(value, |value| value.kind_name().into());
    typeIs(name: &str, value: &Value) -> Value = about_type(value, |value| (value.type_name() == name).into());
    kindIs(name: &str, value: &Value) -> Value = kind_is(name, value);
    typeIsLike(name: &str, value: &Value) -> Value = about_type(value, |value| {
        (value.type_name() == name || value.type_name().strip_prefix('*') == Some(name)).into()
    });
}

/// A string that was put together from `parts`, and so may lack whatever they may lack.
pub fn assembled(text: Text, parts: &[Value]) -> StringValue {
    let may_lack = |part: &Value| {
        part.as_text().is_some_and(Text::is_empty) && part.whole_mark().guess || part.mark.guess
    };
    StringValue(Value::new(Data::String(text), Mark { guess: parts.iter().any(may_lack), ..Mark::NONE }))
}

fn about_type(value: &Value, answer: impl FnOnce(&Value) -> Value) -> Value {
    // A value's type gives away nothing of a secret, and a string is one whatever is missing from it.
    let guess =
        value.as_text().map_or(value.mark.guess, |text| text.pieces().all(|piece| piece.mark().guess));
    match &value.data {
        Data::Unknown { why, .. } => {
            Value::new(Data::Unknown { why: why.clone(), truthy: false }, value.mark.clone())
        }
        _ => answer(value).stamped(&Mark { secret: false, guess, ..value.whole_mark() }),
    }
}

/// Most unknowns are identifiers and addresses, so one is likeliest to be a string.
fn kind_is(name: &str, value: &Value) -> Value {
    let mut answer = about_type(value, |value| (value.kind_name() == name).into());
    if let Data::Unknown { truthy, .. } = &mut answer.data {
        *truthy = name == if value.truth().holds { "string" } else { "invalid" };
    }
    answer
}

fn length(value: &Value) -> Result<Value> {
    let mut mark = value.whole_mark();
    mark.guess |= value.as_map().is_some_and(Map::has_guessed_keys);
    if let Some(why) = value.own_unknown() {
        return Ok(Value::unknown(why, mark));
    }
    match (value.length(), &value.data) {
        (Some(length), _) => Ok(Value::new(Data::Int(length as i64, IntType::Int), mark)),
        (None, Data::Nil) => Err(Error::new(ErrorKind::NilPointer, "len of nil pointer")),
        (None, Data::NoValue) => {
            Err(Error::new(ErrorKind::NilPointer, "reflect: call of reflect.Value.Type on zero Value"))
        }
        (None, _) => Err(Error::wrong_type(format!("len of type {}", value.type_name()))),
    }
}

fn index(value: &Value, indexes: &[Value]) -> Result<Value> {
    if value.is_nil() {
        return Err(Error::new(ErrorKind::NilPointer, "index of untyped nil").blaming(value));
    }
    indexes.iter().try_fold(value.clone(), |container, index| {
        let (container, key) = (container.underlying(), index.whole_mark());
        let text_unknown = container.as_text().and_then(Text::unknown);
        let member = match (&container.data, index.own_unknown().or(text_unknown)) {
            (Data::Unknown { .. }, _) => return Ok(container.into_owned()),
            (_, Some(why)) => {
                drop(container.as_map().map(Map::entries));
                Value::unknown(why, key.clone())
            }
            _ => member(&container, index)
                .map_err(|error| error.blaming_type(&container).blaming_type(index))?,
        };
        Ok(member.flagged(&container.mark).flagged(&Mark { secret: false, ..key }))
    })
}

fn member(container: &Value, index: &Value) -> Result<Value> {
    let byte = |bytes: &[u8]| {
        Ok(Value::new(
            Data::Int(bytes[position(index, bytes.len(), container.kind_name())?].into(), IntType::Uint8),
            container.whole_mark(),
        ))
    };
    match &container.data {
        Data::Nil | Data::NoValue => Err(Error::new(ErrorKind::NilPointer, "index of nil pointer")),
        Data::Map(map) => match index.as_text() {
            Some(key) => Ok(map.read_or_zero(key.as_str())),
            None if index.is_nil() => Err(Error::wrong_type("value is nil; should be of type string")),
            None => Err(Error::wrong_type(format!("value has type {}; should be string", index.type_name()))),
        },
        Data::List(list) => Ok(list[position(index, list.len(), "slice")?].clone()),
        Data::String(text) => byte(text.as_str().as_bytes()),
        Data::Binary(bytes) | Data::Bytes(bytes) => byte(bytes),
        _ => Err(Error::wrong_type(format!("can't index item of type {}", container.type_name()))),
    }
}

fn position(index: &Value, length: usize, kind: &str) -> Result<usize> {
    let Some(int) = index.as_int() else {
        let kind = if index.is_nil() { "nil".to_owned() } else { format!("type {}", index.type_name()) };
        return Err(Error::wrong_type(format!("cannot index slice/array with {kind}")));
    };
    match usize::try_from(int) {
        Ok(position) if position < length => Ok(position),
        // Go's own check lets the length itself through to reflection.
        Ok(position) if position == length => {
            Err(Error::other(format!("reflect: {kind} index out of range")))
        }
        _ => Err(Error::other(format!("index out of range: {int}"))),
    }
}

/// A complex constant, which can be printed and little else.
pub struct Complex(pub f64, pub f64);

impl Object for Complex {
    fn type_name(&self) -> &'static str {
        "complex128"
    }

    fn display(&self) -> Option<String> {
        Some(format!(
            "({}{}{}i)",
            go_float(self.0),
            if self.1.is_sign_negative() { "" } else { "+" },
            go_float(self.1)
        ))
    }
}
