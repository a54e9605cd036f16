//! Functions on maps and objects.

use std::collections::BTreeMap;

use tfvalues_source::{Change, Step, Text, Unknown};

use super::Parameter::{Any, Nullable, Str, Strings, StringsByKey};
use super::{Call, Function, Marks, Returned, Stop, function};
use crate::eval::perhaps_replaced;
use crate::near_miss::NearMiss;
use crate::value::Entries;
use crate::{Kind, SequenceKind, Type, Value};

pub(super) const FUNCTIONS: &[Function] = &[
    function("keys", &[Any], Any, keys).structural(),
    function("lookup", &[Any, Str], Any, lookup).optional(Nullable, 1).marks(Marks::Own).total(),
    function("merge", &[], Any, merge).variadic(Nullable).structural(),
    function("transpose", &[StringsByKey], StringsByKey, transpose),
    function("values", &[Any], Any, values).structural(),
    function("zipmap", &[Strings, Any], Any, zipmap).marks(Marks::Shallow),
];

type Entry = (Text, Value);

/// The element type of the first argument, if it is a map, and all its entries.
fn all_entries(call: &Call<'_>) -> Returned<(Option<Type>, Vec<Entry>)> {
    let element = call.mapping(0)?.element.clone();
    if let Some(open) = call.value(0).own_unknown() {
        return Err(Stop::Unknown(open));
    }
    let entries = call.value(0).entries().unwrap_or_default();
    call.spend(entries.len() * size_of::<Value>())?;
    Ok((element, entries))
}

fn keys(call: &Call<'_>) -> Returned {
    let (element, entries) = all_entries(call)?;
    let kind = element.map_or(SequenceKind::Tuple, |_| SequenceKind::List(Type::String));
    Ok(call.collection(kind, entries.into_iter().map(|(key, _)| Value::string(key))))
}

fn values(call: &Call<'_>) -> Returned {
    let (element, entries) = all_entries(call)?;
    Ok(call.collection(
        element.map_or(SequenceKind::Tuple, SequenceKind::List),
        entries.into_iter().map(|(_, value)| value),
    ))
}

fn lookup(call: &Call<'_>) -> Returned {
    let (mapping, key) = (call.mapping(0)?, call.str(1)?);
    let default = match (call.values().nth(2), &mapping.element) {
        (Some(default), Some(element)) => Some(call.matched(2, default, element)?),
        (default, _) => default.cloned(),
    };
    let noted = |default| match NearMiss::of(call.value(0), call.value(1)) {
        Some(miss) => miss.noted_on(default),
        None => default,
    };
    let found = call
        .value(0)
        .get(key)
        .or_else(|| default.map(noted))
        .ok_or_else(|| call.malformed(1, "a default, or a key that is there"))?;
    Ok(found.tainted(call.value(0).own_taint()))
}

fn merge(call: &Call<'_>) -> Returned {
    let (mut merged, mut open, mut checks_types) = (Entries::new(), None::<Unknown>, true);
    for (position, value) in call.values().enumerate() {
        // go-cty stops checking types at the first argument that has none, and skips an empty list there.
        let fits = match &value.kind {
            Kind::Null(ty) | Kind::Unknown(_, ty) => {
                checks_types &= !ty.is_any();
                ty.is_mapping() || !checks_types
            }
            Kind::Sequence(sequence) => !checks_types && sequence.items.is_empty(),
            kind => matches!(kind, Kind::Mapping(_)),
        };
        if !fits {
            return Err(call.needs(position, "maps or objects"));
        }
        call.guess_if(value.mark.guess);
        if let Some(unknown) = value.own_unknown() {
            let is_listed =
                |key: &Text| value.as_mapping().is_some_and(|mapping| mapping.entries.contains_key(key));
            for (_, earlier) in merged.iter_mut().filter(|(key, _)| !is_listed(key)) {
                *earlier = perhaps_replaced(earlier, &unknown).flagged(&value.mark);
            }
            open = Unknown::merged(open.iter().chain([&unknown]));
        }
        for (key, member) in value.entries().into_iter().flatten() {
            call.spend(size_of::<Value>())?;
            let loser = merged.remove(&key);
            merged.insert(key, loser.iter().fold(member, |winner, loser| overriding(call, winner, loser)));
        }
    }
    Ok(match open {
        Some(unknown) if merged.is_empty() => call.unknown_result(Type::Any, &unknown),
        open => Value::mapping(shared_map_element(call), merged, open, call.mark()),
    })
}

/// The result of `merge` is a map only if all its arguments are maps of one type.
fn shared_map_element(call: &Call<'_>) -> Option<Type> {
    let mut elements = call.values().map(|value| match &value.kind {
        Kind::Mapping(mapping) => mapping.element.clone(),
        _ => value.ty().element().cloned(),
    });
    let first = elements.next()??;
    elements.all(|element| element.as_ref() == Some(&first)).then_some(first)
}

/// Records on the winner the keys that it cost, which a deep merge would have kept.
fn overriding(call: &Call<'_>, winner: Value, loser: &Value) -> Value {
    let keys = loser.entries().into_iter().flatten().map(|(key, _)| key);
    let lost: Vec<Text> = keys.filter(|key| winner.get(key.as_str()).is_none()).collect();
    if lost.is_empty() || winner.as_mapping().is_none() {
        return winner;
    }
    winner.through(Step::changed(Change::MergedShallowly { loser: loser.mark.span(), lost }, call.site.span))
}

fn transpose(call: &Call<'_>) -> Returned {
    call.whole(0)?;
    let mut transposed: BTreeMap<Text, Vec<Value>> = BTreeMap::new();
    let refuse_null = || call.fail(0, "cannot transpose null");
    for (key, list) in all_entries(call)?.1 {
        for item in list.items().ok_or_else(refuse_null)? {
            transposed.entry(item.to_text().ok_or_else(refuse_null)?).or_default().push(Value::string(&key));
        }
    }
    let entries = transposed.into_iter().map(|(key, items)| (key, call.list(Type::String, items)));
    Ok(Value::map(Type::list(Type::String), entries, call.mark()))
}

fn zipmap(call: &Call<'_>) -> Returned {
    let (keys, (kind, values)) = (call.items(0)?, call.ordered(1)?);
    if let Some(unknown) = call.value(0).any_unknown() {
        return Err(Stop::Unknown(unknown));
    }
    if keys.len() != values.len() {
        return Err(
            call.fail(1, format!("needs as many values as keys: {}, not {}", keys.len(), values.len()))
        );
    }
    let keys: Option<Vec<Text>> = keys.iter().map(Value::to_text).collect();
    let entries = keys.ok_or_else(|| call.fail(0, "cannot take null for a key"))?.into_iter().zip(values);
    let zipped = match kind {
        SequenceKind::List(element) => Value::map(element, entries, call.mark()),
        _ => Value::object(entries, call.mark()),
    };
    Ok(zipped.tainted(call.value(0).summary().taint))
}
