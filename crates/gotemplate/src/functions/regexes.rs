//! Regular expressions. The `must` variants differ only in the wording of their errors.

use std::sync::Arc;

use regex::{Captures, Regex};
use tfvalues_data::re2;
use tfvalues_source::{Text, TextBuilder};

use crate::exec::Context;
use crate::limits::{check_items, check_text, refusal, unless_invalid};
use crate::traced::{cut, splice};
use crate::{Data, Error, List, ListType, Param, Result, Value};

/// A string with no holes, which keeps its ranges.
struct Subject<'a>(&'a Text);

arguments! {
    Subject<'a> = Param::String, Known, |value| value.as_text().map(Subject);
}

functions! {
    regexMatch[context](pattern: &str, text: &str) -> bool = {
        unless_invalid(compile(context, pattern))?.is_some_and(|regex| regex.is_match(text))
    };
    mustRegexMatch[context](pattern: &str, text: &str) -> bool = compile(context, pattern)?.is_match(text);
    regexFind | mustRegexFind[context](pattern: &str, text: Subject) -> Text = {
        text.0.slice(compile(context, pattern)?.find(text.0.as_str()).map_or(0..0, |found| found.range()))
    };
    regexFindAll | mustRegexFindAll[context](pattern: &str, text: Subject, count: i64) -> Value = {
        find_all(&*compile(context, pattern)?, text.0, count)?
    };
    regexReplaceAll | mustRegexReplaceAll[context](pattern: &str, text: Subject, replacement: &Text) -> Text = {
        replace_all(&*compile(context, pattern)?, text.0, replacement)?
    };
    regexReplaceAllLiteral | mustRegexReplaceAllLiteral[context](pattern: &str, text: Subject, replacement: &Text) -> Text = {
        let regex = compile(context, pattern)?;
        splice(text.0, regex.find_iter(text.0.as_str()).map(|found| found.range()), |out| out.push(replacement))?
    };
    regexSplit | mustRegexSplit[context](pattern: &str, text: Subject, count: i64) -> Value = split(&*compile(context, pattern)?, text.0, count)?;
    regexQuoteMeta(text: &str) -> String = {
        text.chars().flat_map(|c| r"\.+*?()|[]{}^$".contains(c).then_some('\\').into_iter().chain([c])).collect()
    };
}

fn compile(context: &mut Context, pattern: &str) -> Result<Arc<Regex>> {
    let mut work = 0;
    let compiled = re2::compile_counting(pattern, &mut work);
    context.charge(work)?;
    compiled.map_err(|error| match error {
        re2::Error::TooLarge => refusal(error),
        _ if context.function.starts_with("must") => Error::other(format!("{error}: `{pattern}`")),
        _ => Error::other(format!("regexp: Compile(`{pattern}`): {error}: `{pattern}`")),
    })
}

/// A negative count means all.
fn limit(count: i64) -> usize {
    count.try_into().unwrap_or(usize::MAX)
}

fn list_of(parts: Vec<Text>, whole: &Text) -> Value {
    let list = List::nil_if_empty(ListType::Strings, parts.into_iter().map(Value::from).collect());
    Value::new(Data::List(list), whole.mark())
}

fn find_all(regex: &Regex, text: &Text, count: i64) -> Result<Value> {
    let found = regex.find_iter(text.as_str()).take(limit(count)).enumerate();
    let parts = found.map(|(position, found)| check_items(position).map(|()| text.slice(found.range())));
    Ok(list_of(parts.collect::<Result<_>>()?, text))
}

fn split(regex: &Regex, text: &Text, count: i64) -> Result<Value> {
    if count == 0 {
        return Ok(list_of(Vec::new(), text));
    }
    if regex.as_str().is_empty() && text.is_empty() {
        return Ok(Value::strings::<Text>([]));
    }
    // An empty match at either end makes no empty part.
    let matches = regex.find_iter(text.as_str()).take(limit(count)).map(|found| found.range());
    let separators = matches.filter(|range| range.end > 0 && range.start < text.len());
    Ok(list_of(cut(text, separators.take(limit(count) - 1))?, text))
}

fn replace_all(regex: &Regex, text: &Text, replacement: &Text) -> Result<Text> {
    let (mut out, mut copied) = (TextBuilder::new(), 0);
    for captures in regex.captures_iter(text.as_str()) {
        let whole = captures.get_match();
        out.push_slice(text, copied..whole.start());
        expand(&mut out, replacement, regex, &captures, text)?;
        copied = whole.end();
    }
    out.push_slice(text, copied..text.len());
    Ok(out.finish())
}

/// Writes the replacement with `$1`, `${name}` and `$$` filled in.
fn expand(
    out: &mut TextBuilder,
    replacement: &Text,
    regex: &Regex,
    captures: &Captures<'_>,
    text: &Text,
) -> Result<()> {
    let (written, mut copied) = (replacement.as_str(), 0);
    while let Some(dollar) = written[copied..].find('$').map(|offset| copied + offset) {
        let after = &written[dollar + 1..];
        let Some((name, length)) = group_name(after) else {
            out.push_slice(replacement, copied..dollar + 1);
            copied = dollar + 1 + usize::from(after.starts_with('$'));
            continue;
        };
        out.push_slice(replacement, copied..dollar);
        if let Some(group) = re2::group(regex, captures, name) {
            out.push_slice(text, group.range());
            check_text(out.len())?;
        }
        copied = dollar + 1 + length;
    }
    out.push_slice(replacement, copied..written.len());
    check_text(out.len())
}

/// The name after a `$`, and how many bytes it takes with its braces.
fn group_name(text: &str) -> Option<(&str, usize)> {
    let inside = text.strip_prefix('{');
    let rest = inside.unwrap_or(text);
    let (name, after) =
        rest.split_at(rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len()));
    match inside {
        _ if name.is_empty() => None,
        Some(_) => after.starts_with('}').then_some((name, name.len() + 2)),
        None => Some((name, name.len())),
    }
}
