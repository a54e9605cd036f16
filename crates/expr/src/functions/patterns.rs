//! `replace` and regular expressions.

use std::ops::Range;
use std::sync::Arc;

use regex::{Captures, Regex};
use tfvalues_data::re2;
use tfvalues_source::{Mark, Origin, Text, TextBuilder};

use super::Parameter::{Any, List, Str};
use super::strings::known_ranges;
use super::{Call, Function, Returned, function};
use crate::failure::Failure;
use crate::limits::check_weight;
use crate::summary::text_weight;
use crate::{Type, Value};

pub(super) const FUNCTIONS: &[Function] = &[
    function("regex", &[Str, Str], Any, regex),
    function("regexall", &[Str, Str], List, regexall),
    function("replace", &[Str, Str, Str], Str, replace).total(),
];

fn compile(call: &Call<'_>, position: usize, pattern: &str) -> Returned<Arc<Regex>> {
    re2::compile(pattern).map_err(|error| match error {
        re2::Error::TooLarge => Failure::limit(call.span_of(position), error.to_string()).into(),
        re2::Error::Syntax(_) => call.fail(position, format!("cannot use this pattern: {error}")),
    })
}

fn replace(call: &Call<'_>) -> Returned {
    let (text, search) = (call.text(0)?, call.str(1)?);
    let Some(pattern) = search.strip_prefix('/').and_then(|rest| rest.strip_suffix('/')) else {
        return replace_literally(call, &text, search, &call.text(2)?);
    };
    let (regex, template) = (compile(call, 1, pattern)?, call.str(2)?);
    let string = text.known().ok_or_else(|| call.undecided(call.value(0)))?;
    let mut edit = Edit::new(call, &text);
    for captures in regex.captures_iter(string) {
        call.reserve(captures.get_match().len().saturating_mul(template.matches('$').count()))?;
        let replacement = Text::new(expanded(template, &regex, &captures), call.value(2).mark.clone());
        edit.replace(captures.get_match().range(), &replacement)?;
    }
    Ok(edit.finish())
}

/// Fills in `$1` and `${name}` by Go's rules, which differ from the `regex` crate's on odd names.
fn expanded(mut template: &str, regex: &Regex, captures: &Captures<'_>) -> String {
    let mut result = String::new();
    while let Some((before, after)) = template.split_once('$') {
        result.push_str(before);
        let inner = after.strip_prefix('{').unwrap_or(after);
        let (name, rest) =
            inner.split_at(inner.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(inner.len()));
        let rest = if after.starts_with('{') { rest.strip_prefix('}') } else { Some(rest) };
        let Some(rest) = rest.filter(|_| !name.is_empty()) else {
            result.push('$');
            template = after.strip_prefix('$').unwrap_or(after);
            continue;
        };
        result.extend(re2::group(regex, captures, name).map(|group| group.as_str()));
        template = rest;
    }
    result + template
}

/// Replaces in the known parts, unless an occurrence could straddle the edge of a hole.
pub(super) fn replace_literally(call: &Call<'_>, text: &Text, search: &str, replacement: &Text) -> Returned {
    let cuts = || search.char_indices().skip(1).map(|(at, _)| search.split_at(at));
    let mut edit = Edit::new(call, text);
    for range in known_ranges(text) {
        let (known, mut rest) = (&text.as_str()[range.clone()], 0);
        for (at, _) in known.match_indices(search) {
            rest = at + search.len();
            edit.replace(range.start + at..range.start + rest, replacement)?;
        }
        let (after_hole, before_hole) = (range.start > 0, range.end < text.len());
        let straddles = |(head, tail): (&str, &str)| {
            (before_hole && known[rest..].ends_with(head))
                || (after_hole
                    && (known.starts_with(tail)
                        || (before_hole && !known.is_empty() && tail.starts_with(known))))
        };
        if (after_hole || before_hole) && (search.is_empty() || cuts().any(straddles)) {
            return Err(call.undecided(&Value::string(text)));
        }
    }
    Ok(edit.finish())
}

/// A text with ranges replaced from left to right.
struct Edit<'a> {
    call: &'a Call<'a>,
    text: &'a Text,
    result: TextBuilder,
    copied: usize,
    added: usize,
}

impl<'a> Edit<'a> {
    fn new(call: &'a Call<'a>, text: &'a Text) -> Edit<'a> {
        Edit { call, text, result: TextBuilder::new(), copied: 0, added: 0 }
    }

    fn replace(&mut self, range: Range<usize>, replacement: &Text) -> Returned<()> {
        self.added += text_weight(replacement);
        check_weight(self.added, self.call.site.span)?;
        self.result.push_slice(self.text, self.copied..range.start);
        self.copied = range.end;
        self.result.push(&replacement.within(&Mark { origin: Origin::NONE, ..self.text.mark_of(range) }));
        Ok(())
    }

    fn finish(mut self) -> Value {
        self.result.push_slice(self.text, self.copied..self.text.len());
        Value::string(self.result.finish())
    }
}

/// A pattern whose groups decide the type of each match: a string, a tuple or an object.
struct Matcher {
    regex: Arc<Regex>,
    names: Vec<Text>,
    text: Text,
}

impl Matcher {
    fn new(call: &Call<'_>) -> Returned<Matcher> {
        let regex = compile(call, 0, call.str(0)?)?;
        let names: Vec<Text> =
            re2::named_groups(&regex).map(|(_, name)| Text::new(name, call.value(0).mark.clone())).collect();
        if !names.is_empty() && names.len() + 1 < regex.captures_len() {
            return Err(call.fail(0, "cannot mix named and unnamed groups"));
        }
        call.str(1)?;
        Ok(Matcher { regex, names, text: call.text(1)? })
    }

    fn ty(&self) -> Type {
        match self.regex.captures_len() - 1 {
            0 => Type::String,
            groups if self.names.is_empty() => Type::Tuple(vec![Type::String; groups].into()),
            _ => Type::object(self.names.iter().map(|name| (name.clone(), Type::String))),
        }
    }

    fn value(&self, captures: &Captures<'_>, mark: Mark) -> Value {
        let group = |found: Option<regex::Match<'_>>| match found {
            Some(found) => Value::string(self.text.slice(found.range())),
            None => Value::null_of(Type::String, mark.clone()),
        };
        let groups = captures.iter().skip(1).map(group);
        match captures.len() - 1 {
            0 => group(captures.get(0)),
            _ if self.names.is_empty() => Value::tuple(groups, mark.clone()),
            _ => Value::object(self.names.iter().cloned().zip(groups), mark.clone()),
        }
    }
}

fn regex(call: &Call<'_>) -> Returned {
    let matcher = Matcher::new(call)?;
    let captures = matcher.regex.captures(matcher.text.as_str());
    Ok(matcher
        .value(&captures.ok_or_else(|| call.malformed(1, "a string that its pattern matches"))?, call.mark()))
}

fn regexall(call: &Call<'_>) -> Returned {
    let matcher = Matcher::new(call)?;
    let string = matcher.text.as_str();
    call.reserve(
        matcher.regex.find_iter(string).count() * matcher.regex.captures_len() * size_of::<Value>(),
    )?;
    Ok(call.list(
        matcher.ty(),
        matcher.regex.captures_iter(string).map(|captures| matcher.value(&captures, call.mark())),
    ))
}
