//! Functions on sets.

use std::collections::HashSet;

use super::Parameter::{Any, Set};
use super::{Call, Function, Marks, Returned, WHOLE_CALL, function};
use crate::compare::identity;
use crate::unify::unify;
use crate::{SequenceKind, Type, Value};

pub(super) const FUNCTIONS: &[Function] = &[
    function("setintersection", &[Set], Set, |call| filtered(call, true)).variadic(Set),
    function("setproduct", &[Any, Any], Any, setproduct).variadic(Any).marks(Marks::Shallow),
    function("setsubtract", &[Set, Set], Set, |call| filtered(call, false)),
    function("setunion", &[Set], Set, setunion).variadic(Set),
];

/// The element type that the sets share, and the members of each, converted to it.
fn unified(call: &Call<'_>) -> Returned<(Type, Vec<Vec<Value>>)> {
    let types: Vec<Type> =
        call.values().filter_map(|set| set.ty().element().cloned()).filter(|ty| *ty != Type::Any).collect();
    let element = unify(&types)
        .ok_or_else(|| call.fail(WHOLE_CALL, "needs sets whose members have a type in common"))?;
    let members =
        |position| call.items(position)?.iter().map(|item| call.matched(position, item, &element)).collect();
    let sets = call.positions().map(members).collect::<Returned<_>>()?;
    Ok((element, sets))
}

fn setunion(call: &Call<'_>) -> Returned {
    let (element, sets) = unified(call)?;
    Ok(call.collection(SequenceKind::Set(element), sets.into_iter().flatten()))
}

/// The members of the first set that are in every other, or for `false` in none.
fn filtered(call: &Call<'_>, wanted: bool) -> Returned {
    call.positions().try_for_each(|position| call.whole(position).map(drop))?;
    let (element, mut sets) = unified(call)?;
    let mut kept = sets.remove(0);
    for set in sets {
        let members: HashSet<String> = set.iter().map(identity).collect();
        kept.retain(|item| members.contains(&identity(item)) == wanted);
    }
    Ok(call.collection(SequenceKind::Set(element), kept))
}

/// The element type and members of one of the factors of a product.
fn factor(call: &Call<'_>, position: usize) -> Returned<(Type, Vec<Value>)> {
    let (kind, items) = call.sequence(position)?;
    let element = match kind {
        SequenceKind::List(element) | SequenceKind::Set(element) => return Ok((element, items)),
        SequenceKind::Tuple => unify(&items.iter().map(Value::ty).collect::<Vec<_>>()),
    };
    let element = element.ok_or_else(|| call.fail(position, "needs members that have a type in common"))?;
    let items = items.iter().map(|item| call.matched(position, item, &element)).collect::<Returned<_>>()?;
    Ok((element, items))
}

fn setproduct(call: &Call<'_>) -> Returned {
    let factors = call.positions().map(|position| factor(call, position)).collect::<Returned<Vec<_>>>()?;
    let count = factors.iter().fold(1, |count: usize, (_, items)| count.saturating_mul(items.len()));
    call.reserve(count.saturating_mul((factors.len() + 1) * size_of::<Value>()))?;
    let combination = |number: usize| {
        let mut stride = count;
        let pick = |(_, items): &(Type, Vec<Value>)| {
            stride /= items.len();
            items[number / stride % items.len()].clone()
        };
        Value::tuple(factors.iter().map(pick), call.mark())
    };
    let element = Type::Tuple(factors.iter().map(|(element, _)| element.clone()).collect());
    let kind = if call.values().any(Value::is_set) {
        SequenceKind::Set(element)
    } else {
        SequenceKind::List(element)
    };
    let product = Value::tuple((0..count).map(combination), call.mark());
    call.reserve(product.summary().weight)?;
    Ok(call.collection(kind, product.stored().cloned()))
}
