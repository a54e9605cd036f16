//! `eq`, `lt` and their kin, and deep equality.

use std::cmp::Ordering;

use tfvalues_source::{Mark, Text, Unknown};

use super::logic::negated;
use super::signature::Known;
use crate::limits::Walk;
use crate::{Data, Error, ErrorKind, Result, Value, format};

functions! {
    eq(first: &Value; others: &Value) -> Value = equals_any(first, others)?;
    ne(first: &Value, second: &Value) -> Value = negated(&equals_any(first, std::slice::from_ref(second))?);
    lt(first: &Value, second: &Value) -> Value = ordered(first, second, |order| order == Some(Ordering::Less))?;
    le(first: &Value, second: &Value) -> Value = ordered(first, second, |order| order.is_some_and(Ordering::is_le))?;
    gt(first: &Value, second: &Value) -> Value = ordered(first, second, |order| !order.is_some_and(Ordering::is_le))?;
    ge(first: &Value, second: &Value) -> Value = ordered(first, second, |order| order != Some(Ordering::Less))?;
    deepEqual(first: Known, second: Known) -> bool = deep_equal(first.0, second.0, &mut Walk::default())?;
}

fn incomparable(message: impl Into<Text>) -> Box<Error> {
    Error::new(ErrorKind::Comparison, message)
}

const INCOMPATIBLE: &str = "incompatible types for comparison";

fn blaming_both(error: Box<Error>, first: &Value, second: &Value) -> Box<Error> {
    let mut error = error.blaming_type(first).blaming_type(second);
    error.operands.sort_by_key(|mark| mark.span().blame_rank());
    error
}

fn is_basic(value: &Value) -> bool {
    matches!(value.data, Data::Bool(_) | Data::Int(..) | Data::Float(_) | Data::String(_) | Data::Binary(_))
}

/// Why it cannot be told whether the two are equal.
pub fn undecided(first: &Value, second: &Value) -> Option<Unknown> {
    match (&first.data, &second.data) {
        (Data::Unknown { why, .. }, _) | (_, Data::Unknown { why, .. }) => Some(why.clone()),
        (Data::String(a), Data::String(b)) if a.has_holes() || b.has_holes() => {
            let could_start =
                |a: &Text, b: &Text| b.has_holes() && a.known_prefix().starts_with(b.known_prefix());
            Unknown::merged(a.unknown().iter().chain(&b.unknown()))
                .filter(|_| could_start(a, b) || could_start(b, a))
        }
        _ => None,
    }
}

fn equals_any(first: &Value, others: &[Value]) -> Result<Value> {
    if others.is_empty() {
        return Err(Error::other("missing argument for comparison"));
    }
    let (first, mut mark, mut unknown) = (first.underlying(), first.whole_mark(), None);
    for other in others {
        let other = other.underlying();
        mark = Mark::merged([&mark, &other.whole_mark()]);
        if let Some(why) = undecided(&first, &other) {
            unknown = Some(why);
        } else if equal(&first, &other).map_err(|error| blaming_both(error, &first, &other))? {
            return Ok(Value::new(Data::Bool(true), mark));
        }
    }
    Ok(Value::new(unknown.map_or(Data::Bool(false), |why| Data::Unknown { why, truthy: false }), mark))
}

fn equal(first: &Value, second: &Value) -> Result<bool> {
    let is_nil = |value: &Value| match &value.data {
        Data::List(list) => list.is_nil(),
        Data::Map(map) => map.is_nil(),
        _ => value.is_nil(),
    };
    match (&first.data, &second.data) {
        (Data::Bool(a), Data::Bool(b)) => Ok(a == b),
        (Data::String(a), Data::String(b)) => Ok(a == b && !a.has_holes() && !b.has_holes()),
        _ if first.is_nil() || second.is_nil() => Ok(is_nil(first) == is_nil(second)),
        _ if is_basic(first) || is_basic(second) => order(first, second)
            .map(|order| order == Some(Ordering::Equal))
            .ok_or_else(|| incomparable(INCOMPATIBLE)),
        _ if first.kind_name() != second.kind_name() => {
            let values = [first.clone(), first.type_name().into(), second.type_name().into(), second.clone()];
            Err(incomparable(format::printf(&"non-comparable types %s: %v, %s: %v".into(), &values)?))
        }
        _ if is_nil(first) || is_nil(second) => Ok(is_nil(first) == is_nil(second)),
        (Data::Object(a), Data::Object(b)) if a.type_name().starts_with('*') => Ok(std::rc::Rc::ptr_eq(a, b)),
        (Data::Object(_), _) => deep_equal(first, second, &mut Walk::default()),
        _ => {
            let values = [second.clone(), second.type_name().into()];
            Err(incomparable(format::printf(&"non-comparable type %s: %v".into(), &values)?))
        }
    }
}

/// `None` if the two are not of one ordered kind, and `Some(None)` for NaN.
fn order(first: &Value, second: &Value) -> Option<Option<Ordering>> {
    match (&first.data, &second.data) {
        (Data::Int(a, _), Data::Int(b, _)) => Some(a.partial_cmp(b)),
        (Data::Float(a), Data::Float(b)) => Some(a.partial_cmp(b)),
        _ => Some(first.string_bytes()?.partial_cmp(second.string_bytes()?)),
    }
}

fn ordered(first: &Value, second: &Value, holds: fn(Option<Ordering>) -> bool) -> Result<Value> {
    let (first, second) = (first.underlying(), second.underlying());
    let mark = Mark::merged([&first.whole_mark(), &second.whole_mark()]);
    if let Some(why) = Unknown::merged(first.own_unknown().iter().chain(&second.own_unknown())) {
        return Ok(Value::unknown(why, mark));
    }
    let Some(order) = order(&first, &second) else {
        let differ = is_basic(&first) && is_basic(&second) && first.kind_name() != second.kind_name();
        let message = if differ { INCOMPATIBLE } else { "invalid type for comparison" };
        return Err(blaming_both(incomparable(message), &first, &second));
    };
    Ok(Value::new(Data::Bool(holds(order)), mark))
}

/// `reflect.DeepEqual`, for which an `int` never equals an `int64`. What is unknown equals nothing.
pub fn deep_equal(first: &Value, second: &Value, walk: &mut Walk) -> Result<bool> {
    fn all_equal<'a>(pairs: impl Iterator<Item = (&'a Value, &'a Value)>, walk: &mut Walk) -> Result<bool> {
        for (a, b) in pairs {
            if !deep_equal(a, b, walk)? {
                return Ok(false);
            }
        }
        Ok(true)
    }
    if first.type_name() != second.type_name()
        || first.own_unknown().or_else(|| second.own_unknown()).is_some()
    {
        return Ok(false);
    }
    Ok(match (&first.data, &second.data) {
        (Data::List(a), Data::List(b)) => {
            (a.len(), a.is_nil()) == (b.len(), b.is_nil())
                && walk.descend(a.len(), |walk| all_equal(a.iter().zip(b.iter()), walk))?
        }
        (Data::Map(a), Data::Map(b)) => {
            let (ours, theirs) = (a.entries(), b.entries());
            a.is_same(b)
                || a.is_nil() == b.is_nil()
                    && ours.keys().eq(theirs.keys())
                    && walk.descend(a.len(), |walk| all_equal(ours.values().zip(theirs.values()), walk))?
        }
        (Data::Bytes(a), Data::Bytes(b)) => a == b,
        (Data::Object(_), _) | (_, Data::Object(_)) => first.export()?.node == second.export()?.node,
        _ => equal(first, second).unwrap_or(false),
    })
}
