//! `format` and `formatlist`.

mod numeric;

use tfvalues_source::{Text, TextBuilder, text};

use super::Parameter::{Nullable, Str, Strings};
use super::characters::characters;
use super::documents::to_json;
use super::{Call, Function, Returned, function};
use crate::limits::check_weight;
use crate::{Kind, Type, Value, convert};

pub(crate) use numeric::general;

pub(super) const FUNCTIONS: &[Function] = &[
    function("format", &[Str], Str, |call| {
        formatted(call, &call.values().skip(1).cloned().collect::<Vec<_>>())
    })
    .variadic(Nullable),
    function("formatlist", &[Str], Strings, formatlist).variadic(Nullable),
];

/// One `%` sequence.
#[derive(Default)]
struct Verb<'a> {
    flags: &'a str,
    width: Option<usize>,
    precision: Option<usize>,
    /// Counted from 1.
    argument: Option<usize>,
    letter: char,
}

impl<'a> Verb<'a> {
    /// Reads what follows a `%`, and gives the rest too.
    fn parse(text: &'a str) -> Option<(Verb<'a>, &'a str)> {
        let (flags, rest) = text.split_at(text.find(|c| !"#0-+ ".contains(c))?);
        let (width, mut rest) = digits(rest);
        let mut verb = Verb { flags, width, ..Verb::default() };
        if let Some(after) = rest.strip_prefix('.') {
            (verb.precision, rest) = digits(after);
            verb.precision.get_or_insert(0);
        }
        if let Some(after) = rest.strip_prefix('[').filter(|after| !after.starts_with('0')) {
            (verb.argument, rest) = digits(after);
            rest = verb.argument.and(rest.strip_prefix(']'))?;
        }
        verb.letter = rest.chars().next().filter(|letter| "vtbdoxXeEfgGsq".contains(*letter))?;
        Some((verb, &rest[1..]))
    }

    fn has(&self, flag: char) -> bool {
        self.flags.contains(flag)
    }

    fn padded(&self, text: Text) -> Text {
        let Some(width) = self.width else { return text };
        if let Some(unknown) = text.unknown() {
            return Text::hole(unknown, text.mark());
        }
        let missing = width.saturating_sub(characters(text.as_str()).count());
        let padding = Text::new(if self.has('0') { "0" } else { " " }.repeat(missing), text.mark());
        if self.has('-') { text![text, padding] } else { text![padding, text] }
    }

    fn truncated(&self, text: Text) -> Text {
        match (self.precision.filter(|precision| *precision > 0), text.unknown()) {
            (None, _) => text,
            (_, Some(unknown)) => Text::hole(unknown, text.mark()),
            (Some(kept), None) => text.slice(0..characters(text.as_str()).take(kept).map(str::len).sum()),
        }
    }

    fn apply(&self, call: &Call<'_>, position: usize, value: &Value) -> Returned<Text> {
        call.reserve(self.width.unwrap_or(0).saturating_add(self.precision.unwrap_or(0)))?;
        let ty = match self.letter {
            'v' => Type::Any,
            _ if value.is_null() => {
                return Err(call.fail(position, format!("cannot write null with `%{}`", self.letter)));
            }
            't' => Type::Bool,
            's' | 'q' => Type::String,
            _ => Type::Number,
        };
        let unfit = |problem: Text| {
            call.fail(position, text![format!("cannot write this with `%{}`: ", self.letter), problem])
        };
        let value = convert(value, &ty).map_err(|mismatch| unfit(mismatch.message()))?;
        let computed = |string: String| Text::new(string, value.mark.clone());
        Ok(match (&value.kind, self.letter) {
            (Kind::Unknown(unknown, _), _) => Text::hole(unknown.clone(), value.mark.clone()),
            (Kind::Bool(bool), 't') => computed(bool.to_string()),
            (Kind::String(text), 's') => self.padded(self.truncated(text.clone())),
            (Kind::String(text), 'q') => {
                self.padded(to_json(call, position, &Value::string(self.truncated(text.clone())))?)
            }
            (Kind::String(text), 'v') if !self.has('#') => self.padded(text.clone()),
            (Kind::Number(number), 'v') if !self.has('#') => self.padded(computed(general(number, None))),
            (Kind::Number(number), 'e' | 'E' | 'f' | 'g' | 'G') => computed(numeric::float(self, number)),
            (Kind::Number(number), 'b' | 'd' | 'o' | 'x' | 'X') => computed(numeric::integer(
                self,
                &number.to_integer().ok_or_else(|| unfit("a whole number is required".into()))?,
            )),
            _ => self.padded(to_json(call, position, &value)?),
        })
    }
}

fn digits(text: &str) -> (Option<usize>, &str) {
    let (digits, rest) = text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
    ((!digits.is_empty()).then(|| digits.parse().unwrap_or(usize::MAX)), rest)
}

/// The first argument, filled in with `values`.
fn formatted(call: &Call<'_>, values: &[Value]) -> Returned {
    let template = call.text(0)?;
    let mut rest = template.known().ok_or_else(|| call.undecided(call.value(0)))?;
    let (mut result, mut next, mut highest) = (TextBuilder::new(), 1, 0);
    while let Some(at) = rest.find('%') {
        let start = template.len() - rest.len();
        if let Some(after) = rest[at..].strip_prefix("%%") {
            result.push_slice(&template, start..start + at + 1);
            rest = after;
            continue;
        }
        result.push_slice(&template, start..start + at);
        let (verb, after) = Verb::parse(&rest[at + 1..])
            .ok_or_else(|| call.malformed(0, "a known verb after each `%`, or `%%`"))?;
        let position = verb.argument.unwrap_or(next);
        let value = values.get(position - 1).ok_or_else(|| call.fail(0, "has more verbs than arguments"))?;
        result.push(&verb.apply(call, position, value)?);
        check_weight(result.len(), call.site.span)?;
        (rest, next, highest) = (after, position + 1, highest.max(position));
    }
    if highest < values.len() {
        return Err(call.fail(highest + 1, "has no verb for this argument"));
    }
    result.push_slice(&template, template.len() - rest.len()..template.len());
    Ok(Value::string(result.finish()))
}

fn formatlist(call: &Call<'_>) -> Returned {
    let mut columns = Vec::new();
    for position in call.positions().skip(1) {
        let value = call.value(position);
        columns.push(if value.ty().is_primitive() { None } else { call.present(position)?.items() });
    }
    let length = columns.iter().flatten().next().map_or(1, Vec::len);
    if let Some(uneven) =
        columns.iter().position(|column| column.as_ref().is_some_and(|items| items.len() != length))
    {
        return Err(call.fail(
            uneven + 1,
            format!("needs lists of one length, and an earlier one has {length} members"),
        ));
    }
    let (mut rows, mut weight) = (Vec::new(), 0);
    for row in 0..length {
        let cell = |(column, whole): (&Option<Vec<Value>>, &Value)| {
            column.as_ref().map_or(whole, |items| &items[row]).clone()
        };
        let row = formatted(call, &columns.iter().zip(call.values().skip(1)).map(cell).collect::<Vec<_>>())?;
        weight += row.summary().weight;
        check_weight(weight, call.site.span)?;
        rows.push(row);
    }
    Ok(call.list(Type::String, rows))
}
