//! `toToml`, laid out as BurntSushi/toml 1.5 does it, and `fromToml`.

use tfvalues_data::{Map, Node, Number, Value as Plain};
use tfvalues_source::{Mark, Text, TextBuilder};

use super::signature::Fresh;
use crate::limits::{check_text, unless_invalid};
use crate::time::Time;
use crate::traced::push_rewritten;
use crate::{Error, Result, Value};

functions! {
    toToml(value: &Value) -> Text = encode(value)?;
    fromToml(text: &str) -> Fresh = Fresh(decode(text)?);
}

/// Helm gives an error's text as the result.
fn encode(value: &Value) -> Result<Text> {
    let (node, mut out) = (value.export()?.node, TextBuilder::new());
    if node.any(&|node| node.as_list().is_some_and(|items| items.iter().any(Node::is_null))) {
        return Ok(Text::new("toml: cannot encode array with nil element", node.mark));
    }
    match &node.value {
        Plain::Null if value.is_nil() => {
            return Err(Error::wrong_type("reflect: call of reflect.Value.Type on zero Value"));
        }
        Plain::Null => {}
        Plain::Map(map) => table(&mut out, &mut Vec::new(), map, &node.mark)?,
        _ if tables(&node).is_some() => {
            out.push_str("toml: top-level values must be Go maps or structs", &node.mark)
        }
        _ => inline(&mut out, &node),
    }
    Ok(out.finish())
}

/// The maps of a node that is written under headers.
fn tables(node: &Node) -> Option<Vec<&Map>> {
    match &node.value {
        Plain::Map(map) => Some(vec![map]),
        Plain::List(items) if !items.is_empty() => items.iter().map(Node::as_map).collect(),
        _ => None,
    }
}

/// The entries that are not null, with tables last.
fn entries(map: &Map) -> Vec<(&Text, &Node)> {
    let mut entries: Vec<_> = map.iter().filter(|(_, node)| !node.is_null()).collect();
    entries.sort_by_cached_key(|(_, node)| tables(node).is_some());
    entries
}

fn table<'a>(out: &mut TextBuilder, path: &mut Vec<&'a Text>, map: &'a Map, mark: &Mark) -> Result<()> {
    let indent = "  ".repeat(path.len());
    for (name, node) in entries(map) {
        path.push(name);
        let (opening, closing) = if node.as_map().is_some() { ("[", "]\n") } else { ("[[", "]]\n") };
        for nested in tables(node).into_iter().flatten() {
            let gap = if !out.is_empty() && (path.len() == 1 || opening == "[[") { "\n" } else { "" };
            out.push_str(&[gap, &indent, opening].concat(), &node.mark);
            separated(out, ".", path.iter(), |out, name| key(out, name));
            out.push_str(closing, &node.mark);
            table(out, path, nested, &node.mark)?;
        }
        if tables(node).is_none() {
            out.push_str(&indent, mark);
            assignment(out, (name, node));
            out.push_str("\n", mark);
        }
        path.pop();
        check_text(out.len())?;
    }
    map.open.iter().for_each(|why| out.push_hole(why.clone(), mark));
    check_text(out.len())
}

fn separated<T>(
    out: &mut TextBuilder,
    separator: &str,
    items: impl IntoIterator<Item = T>,
    write: fn(&mut TextBuilder, T),
) {
    for (position, item) in items.into_iter().enumerate() {
        out.push_str(if position > 0 { separator } else { "" }, &Mark::NONE);
        write(out, item);
    }
}

fn assignment(out: &mut TextBuilder, (name, node): (&Text, &Node)) {
    key(out, name);
    out.push_str(" = ", &Mark::NONE);
    inline(out, node);
}

fn key(out: &mut TextBuilder, name: &Text) {
    let is_bare = !name.is_empty()
        && name.as_str().bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
    if is_bare { out.push(name) } else { string(out, name) }
}

fn inline(out: &mut TextBuilder, node: &Node) {
    let mark = &node.mark;
    match &node.value {
        Plain::Null => {}
        Plain::Bool(bool) => out.push_str(&bool.to_string(), mark),
        Plain::Number(Number::Int(int)) => out.push_str(&int.to_string(), mark),
        Plain::Number(number) => {
            let float = number.to_f64();
            out.push_str(
                &(float.to_string().to_lowercase() + if float.fract() == 0.0 { ".0" } else { "" }),
                mark,
            );
        }
        Plain::String(text) => string(out, text),
        Plain::List(items) => {
            out.push_str("[", mark);
            separated(out, ", ", items, inline);
            out.push_str("]", mark);
        }
        Plain::Map(map) => {
            out.push_str("{", mark);
            separated(out, ", ", entries(map), assignment);
            out.push_str("}", mark);
        }
        Plain::Unknown(why) => out.push_hole(why.clone(), mark),
    }
}

fn string(out: &mut TextBuilder, text: &Text) {
    out.push_str("\"", &Mark::NONE);
    push_rewritten(out, text, |part, escaped| {
        for character in part.chars() {
            match "\"\\\x08\t\n\x0c\r".find(character) {
                Some(at) => escaped.extend(['\\', char::from(b"\"\\btnfr"[at])]),
                None if character.is_ascii_control() => {
                    escaped.push_str(&format!("\\u{:04x}", u32::from(character)))
                }
                None => escaped.push(character),
            }
        }
    });
    out.push_str("\"", &Mark::NONE);
}

fn decode(text: &str) -> Result<Value> {
    match text.parse::<toml::Table>() {
        Ok(table) => import(toml::Value::Table(table)),
        Err(error) => {
            Ok(crate::Map::from_iter([("Error", format!("toml: {}", error.message()).into())]).into())
        }
    }
}

fn import(value: toml::Value) -> Result<Value> {
    Ok(match value {
        toml::Value::String(string) => string.into(),
        toml::Value::Integer(int) => Value::int64(int),
        toml::Value::Float(float) => float.into(),
        toml::Value::Boolean(bool) => bool.into(),
        toml::Value::Datetime(written) => Value::object(time(&written.to_string())?),
        toml::Value::Array(items) => items.into_iter().map(import).collect::<Result<Vec<_>>>()?.into(),
        toml::Value::Table(table) => {
            let entries = table.into_iter().map(|(key, member)| Ok((key, import(member)?)));
            entries.collect::<Result<crate::Map>>()?.into()
        }
    })
}

fn time(written: &str) -> Result<Time> {
    let layouts = ["2006-01-02T15:04:05Z07:00", "2006-01-02T15:04:05", "2006-01-02", "15:04:05"];
    let parsed = layouts.iter().find_map(|layout| unless_invalid(Time::parse(layout, written)).transpose());
    parsed.unwrap_or_else(|| Ok(Time::zero()))
}
