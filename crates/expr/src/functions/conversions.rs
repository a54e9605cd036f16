//! Functions that change a value's type or its marks.

use tfvalues_source::{Mark, Text, text};

use super::Parameter::{Any, Bool, Nullable};
use super::{Call, Function, Marks, Returned, function};
use crate::convert::convert_at;
use crate::{Kind, Type, Value};

pub(super) const FUNCTIONS: &[Function] = &[
    function("ephemeralasnull", &[Nullable], Any, |call| Ok(without_ephemerals(call.value(0))))
        .marks(Marks::Own)
        .total(),
    function("issensitive", &[Nullable], Bool, issensitive).marks(Marks::Own).total(),
    function("nonsensitive", &[Nullable], Any, |call| Ok(nonsensitive(call.value(0))))
        .marks(Marks::Own)
        .total(),
    function("sensitive", &[Nullable], Any, |call| Ok(call.value(0).sensitive(call.site.host.sources)))
        .marks(Marks::Own)
        .total(),
    function("tobool", &[Nullable], Any, |call| to(call, &Type::Bool)).marks(Marks::Shallow),
    function("tolist", &[Nullable], Any, |call| to(call, &Type::list(Type::Any))).marks(Marks::Shallow),
    function("tomap", &[Nullable], Any, |call| to(call, &Type::map(Type::Any))).marks(Marks::Shallow),
    function("tonumber", &[Nullable], Any, |call| to(call, &Type::Number)).marks(Marks::Shallow),
    function("toset", &[Nullable], Any, |call| to(call, &Type::set(Type::Any))),
    // The evaluator runs `try` itself, except on a list that `...` has already evaluated.
    function("try", &[Nullable], Any, |call| Ok(call.value(0).clone())).variadic(Nullable).structural(),
    function("tostring", &[Nullable], Any, |call| to(call, &Type::String)).structural(),
];

fn to(call: &Call<'_>, ty: &Type) -> Returned {
    call.spend(call.value(0).summary().weight)?;
    convert_at(call.value(0), ty, call.site.span)
        .map_err(|mismatch| call.fail(0, text!["cannot take this: ", mismatch.message()]))
}

fn issensitive(call: &Call<'_>) -> Returned {
    let marked = call.value(0).own_taint().sensitive;
    if !marked {
        call.present(0)?;
    }
    Ok(call.bool(marked))
}

/// The same container with other keys and members.
fn rebuilt(value: &Value, key: impl Fn(&Text) -> Text, member: impl Fn(&Value) -> Value) -> Value {
    let mark = value.mark.clone();
    match &value.kind {
        Kind::Sequence(sequence) => {
            Value::sequence(sequence.kind.clone(), value.stored().map(member).collect(), mark)
        }
        Kind::Mapping(mapping) => {
            let entries = mapping.entries.iter().map(|(name, value)| (key(name), member(value))).collect();
            Value::mapping(mapping.element.clone(), entries, mapping.open.clone(), mark)
        }
        _ => value.clone(),
    }
    .tainted(value.taint)
}

/// Removes the mark from the value itself. Members keep theirs, unless we put them there in its place.
fn nonsensitive(value: &Value) -> Value {
    if value.taint.sensitive { revealed(value) } else { unmarked(value.clone()) }
}

fn revealed(value: &Value) -> Value {
    unmarked(rebuilt(value, |key| key.with_secret(false), revealed))
}

fn unmarked(mut value: Value) -> Value {
    if let Kind::String(text) = &mut value.kind {
        *text = text.with_secret(false);
    }
    value.mark.secret = false;
    value.taint.sensitive = false;
    value
}

fn without_ephemerals(value: &Value) -> Value {
    match (value.taint.ephemeral, value.summary().taint.ephemeral) {
        (true, _) => {
            Value::null_of(value.ty(), Mark { secret: value.mark.secret, ..Mark::at(value.mark.span()) })
        }
        (_, true) => rebuilt(value, Text::clone, without_ephemerals),
        _ => value.clone(),
    }
}
