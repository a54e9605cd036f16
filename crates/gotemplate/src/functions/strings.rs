//! String functions, nearly all of which keep their ranges.

use std::collections::BTreeSet;

use std::ops::Range;

use tfvalues_source::{Mark, Text, TextBuilder};

use super::builtin::assembled;
use super::signature::{Container, StringValue};
use crate::format::{self, push_quoted, to_text};
use crate::limits::check_text;
use crate::traced::{cut, occurrences, splice, trimmed};
use crate::{Data, Error, List, ListType, Map, MapType, Result, Value};

functions! {
    hello() -> String = "Hello!".into();
    toString(value: &Value) -> StringValue = to_string(value)?;
    quote(; values: &Value) -> StringValue = spaced(values, quote)?;
    squote(; values: &Value) -> StringValue = spaced(values, single_quote)?;
    cat(; values: &Value) -> StringValue = spaced(values, |out, value| format::display(value).map(|text| out.push(&text)))?;
    indent(width: i64, text: &Text) -> Text = indent("", width, text)?;
    nindent(width: i64, text: &Text) -> Text = indent("\n", width, text)?;
    trim(text: &Text) -> Text = trimmed(text, str::trim);
    trimAll | trimall(cutset: &str, text: &Text) -> Text = {
        let cut: BTreeSet<char> = cutset.chars().collect();
        trimmed(text, |all| all.trim_matches(|c| cut.contains(&c)))
    };
    trimPrefix(prefix: &str, text: &Text) -> Text = trimmed(text, |all| all.strip_prefix(prefix).unwrap_or(all));
    trimSuffix(suffix: &str, text: &Text) -> Text = trimmed(text, |all| all.strip_suffix(suffix).unwrap_or(all));
    trunc(length: i64, text: &Text) -> StringValue = truncate(length, text);
    substr(start: i64, end: i64, text: &Text) -> StringValue = substring(start, end, text)?;
    repeat(count: i64, text: &Text) -> Text = repeat(count, text)?;
    replace(old: &str, new: &Text, text: &Text) -> Text = splice(text, occurrences(text, old), |out| out.push(new))?;
    plural(one: &Text, many: &Text, count: i64) -> Text = if count == 1 { one } else { many }.clone();
    contains(part: &str, text: &Text) -> Value = test(text, occurrences(text, part).next().is_some(), false);
    hasPrefix(prefix: &str, text: &Text) -> Value = {
        test(text, text.known_prefix().starts_with(prefix), !prefix.starts_with(text.known_prefix()))
    };
    hasSuffix(suffix: &str, text: &Text) -> Value = {
        let holes = text.pieces().filter(|piece| piece.hole.is_some());
        let known = &text.as_str()[holes.last().map_or(0, |hole| hole.range.end)..];
        test(text, known.ends_with(suffix), !suffix.ends_with(known))
    };
    splitList(separator: &str, text: &Text) -> Value = parts_of(text, Value::strings(split(separator, -1, text)?));
    split(separator: &str, text: &Text) -> Value = parts_of(text, numbered(split(separator, -1, text)?));
    splitn(separator: &str, count: i64, text: &Text) -> Value = parts_of(text, numbered(split(separator, count, text)?));
    join(separator: &Text, list: Container) -> StringValue = join(separator, list.0)?;
    toStrings(list: Container) -> Value = Value::strings(texts(list.0)?);
    sortAlpha(list: Container) -> Value = sort(list.0)?;
}

fn to_string(value: &Value) -> Result<StringValue> {
    Ok(StringValue(match &value.data {
        Data::String(_) | Data::Binary(_) => value.clone(),
        Data::Bytes(bytes) => Value::string_of_bytes(bytes, value.mark.clone()),
        _ => to_text(value)?.into(),
    }))
}

/// Writes the values that are not nil, with spaces between them.
fn spaced(values: &[Value], write: fn(&mut TextBuilder, &Value) -> Result<()>) -> Result<StringValue> {
    let mut out = TextBuilder::new();
    for (position, value) in values.iter().filter(|value| !value.is_nil()).enumerate() {
        if position > 0 {
            out.push_str(" ", &Mark::NONE);
        }
        write(&mut out, value)?;
        check_text(out.len())?;
    }
    Ok(assembled(out.finish(), values))
}

fn quote(out: &mut TextBuilder, value: &Value) -> Result<()> {
    match value.data {
        Data::Binary(_) | Data::Bytes(_) => {
            out.push(&format::printf(&"%q".into(), std::slice::from_ref(value))?)
        }
        _ => push_quoted(out, &to_text(value)?),
    }
    Ok(())
}

fn single_quote(out: &mut TextBuilder, value: &Value) -> Result<()> {
    out.push(&format::printf(&"'%v'".into(), std::slice::from_ref(value))?);
    Ok(())
}

fn repeat_count(count: i64) -> Result<usize> {
    count.try_into().map_err(|_| Error::other("strings: negative Repeat count"))
}

/// Pads every line, empty ones too, because Sprig does and checksums depend on it.
fn indent(before: &str, width: i64, text: &Text) -> Result<Text> {
    let width = repeat_count(width)?;
    let line_ends = || memchr::memchr_iter(b'\n', text.as_str().as_bytes());
    check_text(width.saturating_mul(line_ends().count() + 1))?;
    let (mut out, padding, mut start) = (TextBuilder::new(), " ".repeat(width), 0);
    out.push_str(before, &Mark::NONE);
    for end in line_ends().map(|newline| newline + 1).chain([text.len()]) {
        out.push_str(&padding, &Mark::NONE);
        out.push_slice(text, start..end);
        start = end;
    }
    Ok(out.finish())
}

fn repeat(count: i64, text: &Text) -> Result<Text> {
    let count = repeat_count(count)?;
    check_text(count.saturating_mul(text.len()))?;
    Ok(text.derive(|known| known.repeat(count)))
}

/// Go cuts at bytes, even inside a character. Past a hole, no position is known.
fn bytes_at(text: &Text, range: Range<usize>, counts_from_end: bool) -> StringValue {
    let known = text.known_prefix().len();
    if text.has_holes() && (counts_from_end || range.end > known) {
        let start = if counts_from_end { known } else { range.start.min(known) };
        let rest = text.slice(known..text.len()).derive(str::to_owned);
        return StringValue(tfvalues_source::text![text.slice(start..known), rest].into());
    }
    StringValue(match text.as_str().get(range.clone()) {
        Some(_) => text.slice(range).into(),
        None => Value::string_of_bytes(text.as_str().as_bytes().get(range).unwrap_or_default(), text.mark()),
    })
}

fn truncate(length: i64, text: &Text) -> StringValue {
    let kept = usize::try_from(length.unsigned_abs()).unwrap_or(usize::MAX).min(text.len());
    bytes_at(text, if length < 0 { text.len() - kept..text.len() } else { 0..kept }, length < 0)
}

fn substring(start: i64, end: i64, text: &Text) -> Result<StringValue> {
    let length = text.len() as i64;
    let out_of_range =
        |bounds: String| Err(Error::other(format!("runtime error: slice bounds out of range {bounds}")));
    let end = if start >= 0 && (end < 0 || end > length) { length } else { end };
    match start.max(0) {
        _ if end < 0 => out_of_range(format!("[:{end}]")),
        _ if end > length => out_of_range(format!("[:{end}] with length {length}")),
        start if start > end => out_of_range(format!("[{start}:{end}]")),
        start => Ok(bytes_at(text, start as usize..end as usize, false)),
    }
}

/// The answer to a question about a text. With holes it is known only if `found` or `ruled_out`.
fn test(text: &Text, found: bool, ruled_out: bool) -> Value {
    let unknown = text.unknown().filter(|_| !found && !ruled_out);
    Value::new(unknown.map_or(Data::Bool(found), |why| Data::Unknown { why, truthy: false }), text.mark())
}

/// `strings.SplitN`.
fn split(separator: &str, count: i64, text: &Text) -> Result<Vec<Text>> {
    if count == 0 || separator.is_empty() && text.is_empty() {
        return Ok(Vec::new());
    }
    let is_at_an_end =
        |range: &Range<usize>| range.is_empty() && (range.start == 0 || range.start == text.len());
    let separators = occurrences(text, separator).filter(|range| !is_at_an_end(range));
    cut(text, separators.take(usize::try_from(count).map_or(usize::MAX, |count| count - 1)))
}

/// A hole may hold more separators, so how a text with one is cut is a guess.
fn parts_of(text: &Text, parts: Value) -> Value {
    let mark = text.mark();
    Value::new(parts.data, Mark { guess: mark.guess || text.has_holes(), secret: false, ..mark })
}

fn numbered(parts: Vec<Text>) -> Value {
    let entries = parts.into_iter().enumerate().map(|(position, part)| (format!("_{position}"), part.into()));
    entries.collect::<Map>().with_type(MapType::Strings).into()
}

/// The items that are not nil as strings, or anything else as one string.
fn texts(list: &Value) -> Result<Vec<Text>> {
    let items = list.items()?.unwrap_or_else(|| List::typed(ListType::Any, vec![list.clone()]));
    let mut bytes = 0;
    let counted = |item| {
        let text = to_text(item)?;
        bytes += text.len();
        check_text(bytes).map(|()| text)
    };
    items.iter().filter(|item| !item.is_nil()).map(counted).collect()
}

fn join(separator: &Text, list: &Value) -> Result<StringValue> {
    let mut out = TextBuilder::new();
    for (position, text) in texts(list)?.iter().enumerate() {
        if position > 0 {
            out.push(separator);
        }
        out.push(text);
        check_text(out.len())?;
    }
    Ok(assembled(out.finish(), list.items()?.as_deref().unwrap_or_default()))
}

fn sort(list: &Value) -> Result<Value> {
    let mut texts = if list.is_nil() { vec![to_text(list)?] } else { texts(list)? };
    texts.sort();
    let is_guess = texts.iter().any(Text::has_holes);
    let sorted = Value::strings(texts);
    Ok(if is_guess { sorted.guessed() } else { sorted })
}
