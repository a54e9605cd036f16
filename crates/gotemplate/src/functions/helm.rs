//! The functions that Helm defines or replaces, and the methods of its `Values` type.

use tfvalues_source::{Mark, Text, text};

use super::serial::to_yaml;
use super::signature::{Argument, StringValue};
use crate::format::{quote, to_text};
use crate::{Data, Error, ErrorKind, Map, MapType, Mode, Param, Result, Value};

/// A string that only ends up in an error.
struct Message<'a>(&'a Text);

arguments! {
    Message<'a> = Param::String, Traced, |value| value.as_text().map(Message);
}

functions! {
    required(message: Message, value: &Value) -> Value = required(message.0, value)?;
    fail(message: Message) -> Text = Err(failure(message.0))?;
    lookup[context](_api_version: Message, _kind: Message, _namespace: Message, _name: Message) -> Value = {
        Value::new(Data::Map(Map::new()), Mark { guess: context.mode == Mode::StandIn, ..Mark::at(context.call) })
    };
    // Helm resolves names only under `--enable-dns`.
    getHostByName(_name: Message) -> String = String::new();
}

fn required(message: &Text, value: &Value) -> Result<Value> {
    if value.is_nil() || value.as_text().is_some_and(Text::is_empty) {
        return Err(Error::new(ErrorKind::Required, message).blaming(value));
    }
    Ok(value.clone())
}

fn failure(message: &Text) -> Box<Error> {
    let mut error = Error::new(ErrorKind::Fail, message);
    error
        .operands
        .extend(message.pieces().filter(|piece| piece.span().is_supplied()).map(|piece| piece.mark()));
    error
}

pub fn values_method(name: &str) -> Option<&'static [Param]> {
    match name {
        "AsMap" | "YAML" => Some(&[]),
        "Table" | "PathValue" => Some(&[Param::String]),
        _ => None,
    }
}

pub fn call_values_method(values: &Value, name: &str, arguments: &[Value]) -> Result<Value> {
    let path = arguments.first().and_then(<&str>::of).unwrap_or_default();
    match name {
        "YAML" => {
            let StringValue(yaml) = to_yaml(values)?;
            Ok(Value::new(Data::String(text![to_text(&yaml)?, "\n"]), yaml.mark))
        }
        "Table" => table(values, path).map_err(|key| Error::other(format!("{} is not a table", quote(key)))),
        "PathValue" if path.is_empty() => Err(Error::other("YAML path cannot be empty")),
        "PathValue" => {
            let (table, key) = path
                .rsplit_once('.')
                .map_or((Ok(values.clone()), path), |(above, key)| (table(values, above), key));
            let found =
                table.ok().and_then(|table| Some(table.as_map()?.read(key).ok()?.flagged(&table.mark)));
            found
                .filter(|value| value.as_map().is_none())
                .ok_or_else(|| Error::other(format!("{} is not a value", quote(key))))
        }
        _ => Ok(retyped(values, MapType::Any).unwrap_or_default()),
    }
}

fn retyped(value: &Value, map_type: MapType) -> Option<Value> {
    Some(Value::new(Data::Map(value.as_map()?.clone().with_type(map_type)), value.mark.clone()))
}

/// `Err` holds the key at which there is no map.
fn table<'a>(values: &Value, path: &'a str) -> std::result::Result<Value, &'a str> {
    path.split('.').try_fold(values.clone(), |table, key| {
        let Some(map) = table.as_map() else { return Ok(table) };
        let member = map.read_or_zero(key).flagged(&table.mark);
        if let Data::Unknown { .. } = member.data {
            Ok(member)
        } else {
            retyped(&member, MapType::Values).ok_or(key)
        }
    })
}
