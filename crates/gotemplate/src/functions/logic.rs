//! Functions that choose by whether a value is empty.

use tfvalues_source::{Change, Mark, Step};

use crate::exec::Context;
use crate::{Data, Param, Value};

/// A bool that may be unknown.
struct Condition<'a>(&'a Value);

arguments! {
    Condition<'a> = Param::Bool, Traced, |value| Some(Condition(value));
}

functions! {
    not | empty(value: &Value) -> Value = negated(value);
    all(; values: &Value) -> Value = negated(&any_is(false, values));
    any(; values: &Value) -> Value = any_is(true, values);
    default[context](fallback: &Value; given: &Value) -> Value =
        given.first().and_then(|zero| in_place_of(zero, fallback))
            .unwrap_or_else(|| first_filled(context, given.iter().take(1), fallback));
    coalesce[context](; values: &Value) -> Value = first_filled(context, values.iter(), &Value::NIL);
    ternary[context](if_true: &Value, if_false: &Value, condition: Condition) -> Value = {
        let truth = condition.0.truth();
        let chosen = if truth.holds { if_true } else { if_false };
        chosen_by(context, chosen, Some(condition.0).filter(|_| !truth.sure))
    };
}

pub fn negated(value: &Value) -> Value {
    let truth = value.truth();
    match value.own_unknown().filter(|_| !truth.sure) {
        Some(why) => Value::new(Data::Unknown { why, truthy: !truth.holds }, value.whole_mark()),
        None => Value::new(
            Data::Bool(!truth.holds),
            Mark { guess: !truth.sure, secret: false, ..value.whole_mark() },
        ),
    }
}

/// Whether the truth of any value is `wanted`.
fn any_is(wanted: bool, values: &[Value]) -> Value {
    let matching = || values.iter().filter(|value| value.truth().holds == wanted);
    let is_sure = matching().any(|value| value.truth().sure) || values.iter().all(|value| value.truth().sure);
    let marks: Vec<_> = values.iter().map(Value::whole_mark).collect();
    Value::new(Data::Bool(matching().next().is_some()), Mark { guess: !is_sure, ..Mark::merged(&marks) })
}

/// The fallback with the origin of a zero or `false` that the user gave, which `default` takes for nothing.
fn in_place_of(zero: &Value, fallback: &Value) -> Option<Value> {
    let is_number = |value: &Value| matches!(value.data, Data::Int(..) | Data::Float(_));
    let are_alike = matches!((&zero.data, &fallback.data), (Data::Bool(_), Data::Bool(_)))
        || (is_number(zero) && is_number(fallback));
    let is_lost = are_alike && zero.truth().sure && !zero.truth().holds && fallback.truth().holds;
    (is_lost && zero.mark.span().is_supplied()).then(|| {
        let mark = zero.mark.through(Step::changed(Change::Defaulted, fallback.mark.span()));
        Value::new(fallback.data.clone(), mark).flagged(&fallback.mark)
    })
}

fn first_filled<'a>(
    context: &mut Context,
    values: impl Iterator<Item = &'a Value>,
    fallback: &Value,
) -> Value {
    let mut doubted = None;
    for value in values {
        let truth = value.truth();
        // An unknown stands for whatever the real run would choose.
        if truth.holds || matches!(value.data, Data::Unknown { .. }) && !fallback.truth().holds {
            return chosen_by(context, value, doubted);
        }
        doubted = doubted.or(Some(value).filter(|_| !truth.sure));
    }
    chosen_by(context, fallback, doubted)
}

fn chosen_by(context: &mut Context, chosen: &Value, doubted: Option<&Value>) -> Value {
    let Some(doubted) = doubted else { return chosen.clone() };
    context.guess(context.call, doubted);
    chosen.clone().guessed()
}
