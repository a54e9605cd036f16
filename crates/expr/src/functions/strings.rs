//! String functions. Most keep ranges, and so work around holes.

use std::collections::HashSet;
use std::ops::Range;

use tfvalues_source::{Mark, Text, TextBuilder};

use super::Parameter::{Bool, Num, Str, Strings};
use super::characters::{characters, lower, title_case, upper};
use super::patterns::replace_literally;
use super::{Call, Function, Returned, function};
use crate::summary::text_weight;
use crate::{Type, Value};

pub(super) const FUNCTIONS: &[Function] = &[
    function("chomp", &[Str], Str, chomp).total(),
    function("endswith", &[Str, Str], Bool, |call| decided(call, ends_with(&call.text(0)?, call.str(1)?))),
    function("indent", &[Num, Str], Str, indent).total(),
    function("join", &[Str, Strings], Str, join).variadic(Strings),
    function("lower", &[Str], Str, |call| recased(call, lower)).total(),
    function("split", &[Str, Str], Strings, split),
    function("startswith", &[Str, Str], Bool, |call| {
        decided(call, starts_with(&call.text(0)?, call.str(1)?))
    }),
    function("strcontains", &[Str, Str], Bool, strcontains),
    function("strrev", &[Str], Str, strrev),
    function("substr", &[Str, Num, Num], Str, substr),
    function("title", &[Str], Str, title),
    function("trim", &[Str, Str], Str, trim).total(),
    function("trimprefix", &[Str, Str], Str, trimprefix).total(),
    function("trimspace", &[Str], Str, |call| {
        Ok(trimmed(&call.text(0)?, char::is_whitespace, char::is_whitespace))
    })
    .total(),
    function("trimsuffix", &[Str, Str], Str, trimsuffix).total(),
    function("upper", &[Str], Str, |call| recased(call, upper)).total(),
];

/// The stretches of a text between its holes. There is one more of them than there are holes.
pub(super) fn known_ranges(text: &Text) -> Vec<Range<usize>> {
    let (mut ranges, mut start) = (Vec::new(), 0);
    for hole in text.pieces().filter(|piece| piece.hole.is_some()) {
        ranges.push(start..hole.range.start);
        start = hole.range.end;
    }
    ranges.push(start..text.len());
    ranges
}

fn starts_with(text: &Text, prefix: &str) -> Option<bool> {
    let known = text.known_prefix();
    let depends_on_hole = text.has_holes() && known.len() < prefix.len() && prefix.starts_with(known);
    (!depends_on_hole).then(|| known.starts_with(prefix))
}

fn ends_with(text: &Text, suffix: &str) -> Option<bool> {
    let known = &text.as_str()[known_ranges(text).pop()?];
    let depends_on_hole = text.has_holes() && known.len() < suffix.len() && suffix.ends_with(known);
    (!depends_on_hole).then(|| known.ends_with(suffix))
}

/// The answer to a question about the first argument, if its holes allow one.
fn decided(call: &Call<'_>, answer: Option<bool>) -> Returned {
    call.absorb(&call.value(0).mark);
    answer.map(|answer| call.bool(answer)).ok_or_else(|| call.undecided(call.value(0)))
}

fn strcontains(call: &Call<'_>) -> Returned {
    let (text, part) = (call.text(0)?, call.str(1)?);
    let found = known_ranges(&text).into_iter().any(|range| text.as_str()[range].contains(part));
    decided(call, (found || !text.has_holes()).then_some(found))
}

fn trimprefix(call: &Call<'_>) -> Returned {
    let (text, prefix) = (call.text(0)?, call.str(1)?);
    let found = starts_with(&text, prefix).ok_or_else(|| call.undecided(call.value(0)))?;
    Ok(Value::string(if found { text.slice(prefix.len()..text.len()) } else { text }))
}

fn trimsuffix(call: &Call<'_>) -> Returned {
    let (text, suffix) = (call.text(0)?, call.str(1)?);
    let found = ends_with(&text, suffix).ok_or_else(|| call.undecided(call.value(0)))?;
    Ok(Value::string(if found { text.slice(0..text.len() - suffix.len()) } else { text }))
}

fn trim(call: &Call<'_>) -> Returned {
    let cut: HashSet<char> = call.str(1)?.chars().collect();
    Ok(trimmed(&call.text(0)?, |c| cut.contains(&c), |c| cut.contains(&c)))
}

fn chomp(call: &Call<'_>) -> Returned {
    Ok(trimmed(&call.text(0)?, |_| false, |c| matches!(c, '\r' | '\n')))
}

/// Trims both ends. What would go too if a hole at an end were empty is kept, as a guess.
fn trimmed(text: &Text, leading: impl Fn(char) -> bool, trailing: impl Fn(char) -> bool) -> Value {
    let ranges = known_ranges(text);
    let first_kept =
        |range: &Range<usize>| range.end - text.as_str()[range.clone()].trim_start_matches(&leading).len();
    let last_kept =
        |range: &Range<usize>| range.start + text.as_str()[range.clone()].trim_end_matches(&trailing).len();
    let start = ranges.first().map_or(0, first_kept);
    let end = ranges.last().map_or(0, last_kept).max(start);
    let sure_start = ranges.iter().find(|range| first_kept(range) < range.end).map_or(end, first_kept);
    let sure_end = ranges.iter().rfind(|range| last_kept(range) > range.start).map_or(start, last_kept);
    let (sure_start, mut result) = (sure_start.clamp(start, end), TextBuilder::new());
    let sure_end = sure_end.clamp(sure_start, end);
    for (range, guess) in [(start..sure_start, true), (sure_start..sure_end, false), (sure_end..end, true)] {
        for piece in text.pieces_in(range) {
            match guess && piece.hole.is_none() && !piece.text.is_empty() {
                true => result.push_str(piece.text, &Mark { guess, ..piece.mark() }),
                false => result.push_piece(&piece),
            }
        }
    }
    Value::string(result.finish())
}

fn indent(call: &Call<'_>) -> Returned {
    let width = call.count(0)?;
    call.reserve(width)?;
    replace_literally(call, &call.text(1)?, "\n", &Text::new(format!("\n{}", " ".repeat(width)), call.mark()))
}

fn join(call: &Call<'_>) -> Returned {
    let (separator, mut parts) = (call.text(0)?, Vec::new());
    for position in call.positions().skip(1) {
        for item in call.items(position)? {
            parts
                .push(item.to_text().ok_or_else(|| call.failure(position, "cannot join null").about(&item))?);
        }
    }
    call.reserve(
        parts.iter().fold(0, |sum: usize, part| sum.saturating_add(part.len() + text_weight(&separator))),
    )?;
    let mut joined = TextBuilder::new();
    for (position, part) in parts.iter().enumerate() {
        if position > 0 {
            joined.push(&separator);
        }
        joined.push(part);
    }
    joined.push_str("", &call.mark());
    Ok(Value::string(joined.finish()))
}

fn split(call: &Call<'_>) -> Returned {
    let (separator, text) = (call.str(0)?, call.text(1)?);
    let string = text.known().ok_or_else(|| call.undecided(call.value(1)))?;
    call.reserve(string.matches(separator).count() * size_of::<Value>())?;
    let parts = string.split(separator).filter(|part| !separator.is_empty() || !part.is_empty());
    Ok(call.list(
        Type::String,
        parts.map(|part| {
            let start = part.as_ptr().addr() - string.as_ptr().addr();
            Value::string(text.slice(start..start + part.len()))
        }),
    ))
}

fn substr(call: &Call<'_>) -> Returned {
    let (text, offset, length) = (call.text(0)?, call.integer(1)?, call.integer(2)?);
    let string = text.known().ok_or_else(|| call.undecided(call.value(0)))?;
    let skipped =
        if offset < 0 { offset.saturating_add(characters(string).count() as i64).max(0) } else { offset };
    let boundary = |index: i64| characters(string).take(index as usize).map(str::len).sum::<usize>();
    // After a negative offset, go-cty takes a length of 0 to mean all the rest.
    let to_the_end = length < 0 || (length == 0 && offset < 0);
    let end = if to_the_end { string.len() } else { boundary(skipped.saturating_add(length)) };
    Ok(Value::string(text.slice(boundary(skipped)..end)))
}

fn strrev(call: &Call<'_>) -> Returned {
    let mut reversed: Vec<&str> = characters(call.str(0)?).collect();
    reversed.reverse();
    Ok(call.string(reversed.concat()))
}

fn recased(call: &Call<'_>, recase: fn(char) -> char) -> Returned {
    let mut result = TextBuilder::new();
    for piece in call.text(0)?.pieces() {
        match piece.hole {
            Some(_) => result.push_piece(&piece),
            None => result.push_str(&piece.text.chars().map(recase).collect::<String>(), &piece.mark()),
        }
    }
    Ok(Value::string(result.finish()))
}

fn title(call: &Call<'_>) -> Returned {
    let string = call.str(0)?;
    let separates = |c: char| if c.is_ascii() { !c.is_alphanumeric() && c != '_' } else { c.is_whitespace() };
    let pairs = std::iter::once(' ').chain(string.chars()).zip(string.chars());
    Ok(call.string(
        pairs.map(|(before, c)| if separates(before) { title_case(c) } else { c }).collect::<String>(),
    ))
}
