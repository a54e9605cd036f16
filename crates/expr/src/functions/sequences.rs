//! Functions on lists and tuples.

use std::collections::HashSet;

use super::Parameter::{Any, Bool, Bools, List, Nullable, Num, Strings};
use super::characters::characters;
use super::{Call, Function, Marks, Returned, Stop, WHOLE_CALL, function};
use crate::compare::identity;
use crate::summary::Taint;
use crate::unify::unify;
use crate::{Dialect, Kind, SequenceKind, Type, Value};

pub(super) const FUNCTIONS: &[Function] = &[
    function("alltrue", &[Bools], Bool, |call| quantified(call, false)),
    function("anytrue", &[Bools], Bool, |call| quantified(call, true)),
    function("chunklist", &[List, Num], List, chunklist).marks(Marks::Shallow),
    function("coalesce", &[Nullable], Any, coalesce).variadic(Nullable).total(),
    function("coalescelist", &[Nullable], Any, coalescelist).variadic(Nullable).total(),
    function("compact", &[Strings], Strings, compact),
    function("concat", &[Any], Any, concat).variadic(Any).structural(),
    function("contains", &[Any, Nullable], Bool, contains).total(),
    function("distinct", &[List], List, distinct),
    function("element", &[Any, Num], Any, element).structural(),
    function("flatten", &[Any], Any, flatten).structural(),
    function("index", &[Any, Any], Num, index),
    function("length", &[Any], Num, length).structural(),
    function("matchkeys", &[List, List, List], List, matchkeys),
    function("one", &[Any], Any, one).total(),
    function("reverse", &[Any], Any, reverse).structural(),
    function("slice", &[Any, Num, Num], Any, slice).structural(),
    function("sort", &[Strings], Strings, sort),
];

/// Whether any member is `wanted`, or for `false` whether none is. Null counts as false.
fn quantified(call: &Call<'_>, wanted: bool) -> Returned {
    let items = call.items(0)?;
    let decisive = items.iter().find(|item| item.is_known() && (item.as_bool() == Some(true)) == wanted);
    call.read(decisive.unwrap_or(call.value(0)))?;
    Ok(call.bool(decisive.is_some() == wanted))
}

fn chunklist(call: &Call<'_>) -> Returned {
    let ((kind, items), size) = (call.sequence(0)?, call.count(1)?);
    let chunks = items.chunks(if size == 0 { usize::MAX } else { size });
    Ok(call
        .list(call.value(0).ty(), chunks.map(|chunk| call.collection(kind.clone(), chunk.iter().cloned()))))
}

/// Whether the value is null or an empty string.
fn is_blank(call: &Call<'_>, value: &Value) -> Returned<bool> {
    let blank = match &value.kind {
        Kind::Unknown(..) => return Err(call.undecided(value)),
        Kind::String(text) if text.is_hole() => return Err(call.undecided(value)),
        _ => value.is_null() || value.as_str() == Some(""),
    };
    call.guess_if(blank && value.mark.guess);
    Ok(blank)
}

fn coalesce(call: &Call<'_>) -> Returned {
    let ty = unify(&call.values().map(Value::ty).collect::<Vec<_>>());
    let ty = ty.ok_or_else(|| call.fail(WHOLE_CALL, "needs arguments that have a type in common"))?;
    for (position, value) in call.values().enumerate() {
        if !is_blank(call, value)? || (ty == Type::Any && !value.is_null()) {
            return call.matched(position, value, &ty);
        }
    }
    Err(call.fail(WHOLE_CALL, "needs an argument that is neither null nor empty"))
}

fn coalescelist(call: &Call<'_>) -> Returned {
    let is_unordered = |value: &Value| !matches!(value.ty(), Type::List(_) | Type::Tuple(_) | Type::Unknown);
    if let Some(position) = call.values().position(is_unordered) {
        return Err(call.needs(position, "a list or a tuple"));
    }
    for position in call.positions() {
        if call.present(position)?.stored().next().is_some() {
            return Ok(call.value(position).clone());
        }
    }
    Err(call.fail(WHOLE_CALL, "needs a list that is not empty"))
}

fn compact(call: &Call<'_>) -> Returned {
    let mut kept = Vec::new();
    for item in call.items(0)? {
        if !is_blank(call, &item)? {
            kept.push(item);
        }
    }
    Ok(call.list(Type::String, kept))
}

fn concat(call: &Call<'_>) -> Returned {
    let (mut elements, mut items) = (Some(Vec::new()), Vec::new());
    call.reserve(call.values().fold(0, |sum: usize, value| sum.saturating_add(value.summary().weight)))?;
    for position in call.positions() {
        let (kind, members) = call.ordered(position)?;
        match (kind, &mut elements) {
            (SequenceKind::List(element), Some(elements)) => elements.push(element),
            _ => elements = None,
        }
        items.extend(members);
    }
    match elements.and_then(|elements| unify(&elements)) {
        Some(element) => call.matched(WHOLE_CALL, &Value::tuple(items, call.mark()), &Type::list(element)),
        None => Ok(Value::tuple(items, call.mark())),
    }
}

/// The position of the first member that is sure to equal the second argument, and whether an earlier
/// one might.
fn find(call: &Call<'_>, items: &[Value]) -> (Option<usize>, bool) {
    call.values().for_each(|value| call.absorb(&value.whole_mark()));
    let found = items.iter().position(|item| item.equals(call.value(1)) == Some(true));
    (found, items.iter().take(found.unwrap_or(usize::MAX)).any(|item| item.equals(call.value(1)).is_none()))
}

fn undecided_search(call: &Call<'_>) -> Stop {
    call.undecided(call.value(usize::from(call.value(0).is_known())))
}

fn contains(call: &Call<'_>) -> Returned {
    // Later versions of go-cty accept it, so it is refused only when a tool is named.
    if call.value(1).is_null() && call.site.host.dialect != Dialect::Either {
        return Err(call.fail(1, "does not take null here"));
    }
    match find(call, &call.items(0)?) {
        (None, true) => Err(undecided_search(call)),
        (found, _) => Ok(call.bool(found.is_some())),
    }
}

fn index(call: &Call<'_>) -> Returned {
    match find(call, &call.ordered(0)?.1) {
        (_, true) => Err(undecided_search(call)),
        (Some(position), _) => call.numeric(Ok(position.into())),
        (None, _) => Err(call.malformed(1, "a member of the list")),
    }
}

fn distinct(call: &Call<'_>) -> Returned {
    let (kind, items) = call.sequence(0)?;
    for (position, item) in items.iter().enumerate().filter(|(_, item)| !item.is_known()) {
        call.spend(call.value(0).summary().weight)?;
        if items.iter().enumerate().any(|(at, other)| at != position && item.equals(other).is_none()) {
            return Err(call.undecided(item));
        }
    }
    let mut seen = HashSet::new();
    Ok(call
        .collection(kind, items.into_iter().filter(|item| !item.is_known() || seen.insert(identity(item)))))
}

fn element(call: &Call<'_>) -> Returned {
    let (mut items, index) = (call.ordered(0)?.1, call.integer(1)?);
    let position = index.checked_rem_euclid(items.len() as i64);
    Ok(items.swap_remove(position.ok_or_else(|| call.fail(0, "needs a list that is not empty"))? as usize))
}

fn flatten(call: &Call<'_>) -> Returned {
    call.reserve(call.value(0).summary().weight)?;
    let (mut pending, mut flat, mut taint) = (call.items(0)?, Vec::new(), Taint::default());
    while let Some(item) = pending.pop() {
        match (&item.kind, item.items()) {
            (Kind::Unknown(_, ty), _) if ty.is_any() || ty.is_sequence() => return Err(call.undecided(&item)),
            (_, Some(members)) => {
                call.guess_if(item.mark.guess || item.is_unsettled());
                taint = taint.or(item.own_taint());
                pending.extend(members);
            }
            _ => flat.push(item),
        }
    }
    Ok(Value::tuple(flat.into_iter().rev(), call.mark()).tainted(taint))
}

fn length(call: &Call<'_>) -> Returned {
    let value = call.present(0)?;
    call.absorb(&value.mark);
    let length = match &value.kind {
        Kind::String(_) => characters(call.str(0)?).count(),
        Kind::Sequence(sequence) if !sequence.is_unsettled() => sequence.items.len(),
        Kind::Mapping(mapping) if mapping.open.is_none() => mapping.entries.len(),
        Kind::Sequence(_) | Kind::Mapping(_) => return Err(call.undecided(value)),
        _ => return Err(call.needs(0, "a string or a collection")),
    };
    call.numeric(Ok(length.into()))
}

fn matchkeys(call: &Call<'_>) -> Returned {
    let (kind, values) = call.sequence(0)?;
    let ty = unify(&[call.whole(1)?.ty(), call.whole(2)?.ty()]);
    let ty = ty.ok_or_else(|| call.fail(2, "needs keys and a search set of the same type"))?;
    let identities = |position| {
        let keys = call.matched(position, call.value(position), &ty)?;
        Returned::Ok(keys.stored().map(identity).collect::<Vec<_>>())
    };
    let (keys, wanted) = (identities(1)?, HashSet::<String>::from_iter(identities(2)?));
    if keys.len() != values.len() {
        return Err(call.fail(1, "needs as many keys as values"));
    }
    Ok(call.collection(
        kind,
        values.into_iter().zip(keys).filter(|(_, key)| wanted.contains(key)).map(|(value, _)| value),
    ))
}

fn one(call: &Call<'_>) -> Returned {
    let (mut items, list) = (call.items(0)?, call.value(0));
    match items.len() {
        0 => Ok(Value::null_of(list.ty().element().cloned().unwrap_or_default(), call.mark())),
        1 => Ok(items.remove(0)),
        _ if list.is_unsettled() => Err(call.undecided(list)),
        count => Err(call.fail(0, format!("needs at most one member, not {count}"))),
    }
}

fn reverse(call: &Call<'_>) -> Returned {
    let (kind, items) = call.sequence(0)?;
    let kind = if let SequenceKind::Set(element) = kind { SequenceKind::List(element) } else { kind };
    Ok(call.collection(kind, items.into_iter().rev()))
}

fn slice(call: &Call<'_>) -> Returned {
    let ((kind, items), start, end) = (call.ordered(0)?, call.count(1)?, call.count(2)?);
    let outside =
        || call.fail(2, format!("needs a start and an end, in that order, from 0 to {}", items.len()));
    Ok(call.collection(kind, items.get(start..end).ok_or_else(outside)?.iter().cloned()))
}

fn sort(call: &Call<'_>) -> Returned {
    let mut items = call.items(0)?;
    if items.iter().any(Value::is_null) {
        return Err(call.fail(0, "cannot sort null"));
    }
    if items.len() > 1 && !call.value(0).is_known() {
        return Err(call.undecided(call.value(0)));
    }
    items.sort_by(|a, b| a.as_text().cmp(&b.as_text()));
    Ok(call.list(Type::String, items))
}
