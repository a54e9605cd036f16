//! Lists. Sprig's `must` variants differ only in how they fail, which a template cannot see.

use foldhash::HashMap;
use tfvalues_source::Mark;

use super::call::{ITEM_COST, Inputs};
use super::compare::{deep_equal, undecided};
use super::signature::{Container, Known};
use crate::exec::Context;
use crate::limits::{Walk, check_items};
use crate::numbers::to_int;
use crate::value::Truth;
use crate::{Data, Error, ErrorKind, List, ListType, Result, Value};

functions! {
    list | tuple(; items: &Value) -> Vec<Value> = items.iter().cloned().map(Value::stored).collect();
    append | push | mustAppend | mustPush(list: Container, item: &Value) -> Vec<Value> = {
        items(list, "Cannot push on type")?.iter().cloned().chain([item.clone().stored()]).collect()
    };
    prepend | mustPrepend(list: Container, item: &Value) -> Vec<Value> = {
        [item.clone().stored()].into_iter().chain(items(list, "Cannot prepend on type")?.iter().cloned()).collect()
    };
    first | mustFirst(list: Container) -> Value = items(list, "Cannot find first on type")?.first().cloned().unwrap_or_default();
    last | mustLast(list: Container) -> Value = items(list, "Cannot find last on type")?.last().cloned().unwrap_or_default();
    rest | mustRest(list: Container) -> Value = others(items(list, "Cannot find rest on type")?.split_first());
    initial | mustInitial(list: Container) -> Value = others(items(list, "Cannot find initial on type")?.split_last());
    reverse | mustReverse(list: Container) -> Vec<Value> = items(list, "Cannot find reverse on type")?.iter().rev().cloned().collect();
    compact | mustCompact(list: Container) -> Value = kept(&items(list, "Cannot compact on type")?, |item| Ok(item.truth()))?;
    uniq | mustUniq[context](list: Container) -> Value = unique(context, &items(list, "Cannot find uniq on type")?)?;
    without | mustWithout[context](list: Container; unwanted: Known) -> Value = {
        kept(&items(list, "Cannot find without on type")?, |item| is_absent(context, unwanted, item))?
    };
    has | mustHas[context](wanted: Known, list: Container) -> Value = has(context, wanted.0, list)?;
    slice | mustSlice(list: Container; bounds: Known) -> Value = slice(list, bounds)?;
    chunk | mustChunk(size: i64, list: Container) -> Value = chunks(size, &items(list, "Cannot chunk type")?)?;
    concat(; lists: &Value) -> Value = concat(lists)?;
}

const NIL_DEREFERENCE: &str = "runtime error: invalid memory address or nil pointer dereference";

fn items(Container(list): Container<'_>, complaint: &str) -> Result<List> {
    list.items()?.ok_or_else(|| type_fault(list, format!("{complaint} {}", list.kind_name())))
}

/// Sprig asks for the type without minding that nil has none.
pub fn type_fault(value: &Value, message: String) -> Box<Error> {
    let error = if value.is_nil() {
        Error::new(ErrorKind::NilPointer, NIL_DEREFERENCE)
    } else {
        Error::wrong_type(message)
    };
    error.blaming_type(value)
}

fn others(split: Option<(&Value, &[Value])>) -> Value {
    split.map_or_else(|| List::nil(ListType::Any).into(), |(_, others)| others.to_vec().into())
}

/// The items to keep. If the real run may choose otherwise for any, the list is a guess.
fn kept(items: &[Value], mut keep: impl FnMut(&Value) -> Result<Truth>) -> Result<Value> {
    let (mut kept, mut guess) = (Vec::new(), false);
    for item in items {
        let is_kept = keep(item)?;
        kept.extend(is_kept.holds.then(|| item.clone()));
        guess |= !is_kept.sure;
    }
    Ok(Value::new(Value::from(kept).data, Mark { guess, ..Mark::NONE }))
}

fn contains(context: &mut Context, items: &[Value], wanted: &Value) -> Result<bool> {
    context.charge(items.len() * ITEM_COST)?;
    let mut walk = Walk::default();
    items.iter().try_fold(false, |found, item| Ok(found || deep_equal(item, wanted, &mut walk)?))
}

fn is_absent(context: &mut Context, items: &[Value], item: &Value) -> Result<Truth> {
    if contains(context, items, item)? {
        return Ok(Truth { holds: false, sure: !item.whole_mark().guess });
    }
    let sure = item.truth().sure && items.iter().all(|other| undecided(item, other).is_none());
    Ok(Truth { holds: true, sure })
}

fn unique(context: &mut Context, items: &[Value]) -> Result<Value> {
    let mut seen: HashMap<(Vec<u8>, i64), Vec<Value>> = HashMap::default();
    kept(items, |item| {
        let alike = seen.entry((item.string_bytes().unwrap_or_default().to_vec(), to_int(item))).or_default();
        let mut is_new = is_absent(context, alike, item)?;
        // What is not known may turn out to equal any other item.
        is_new.sure &= items.len() == 1 || item.own_unknown().is_none();
        alike.extend(is_new.holds.then(|| item.clone()));
        Ok(is_new)
    })
}

fn has(context: &mut Context, wanted: &Value, list: Container<'_>) -> Result<Value> {
    if list.0.is_nil() {
        return Ok(false.into());
    }
    let items = items(list, "Cannot find has on type")?;
    let (found, inputs) = (contains(context, &items, wanted)?, Inputs::of(items.iter().chain([wanted]))?);
    let unknown = inputs.unknown.filter(|_| !found);
    Ok(Value::new(unknown.map_or(Data::Bool(found), |why| Data::Unknown { why, truthy: false }), inputs.mark))
}

fn slice(list: Container<'_>, bounds: &[Value]) -> Result<Value> {
    let items = items(list, "list should be type of slice or array but")?;
    if items.is_empty() {
        return Ok(Value::NIL);
    }
    let bound = |position: usize, default| {
        bounds.get(position).map_or(Some(default), |bound| to_int(bound).try_into().ok())
    };
    match bound(0, 0).zip(bound(1, items.len())).and_then(|(start, end)| items.get(start..end)) {
        Some(part) => Ok(List::typed(items.list_type(), part.to_vec()).into()),
        None => Err(Error::other("reflect.Value.Slice: slice index out of bounds")),
    }
}

fn chunks(size: i64, items: &[Value]) -> Result<Value> {
    let size = usize::try_from(size).ok().filter(|size| *size > 0);
    let size = size.ok_or_else(|| Error::other("runtime error: makeslice: len out of range"))?;
    let chunks = items.chunks(size).map(|chunk| chunk.to_vec().into()).collect();
    Ok(List::typed(ListType::Named("[][]interface {}"), chunks).into())
}

/// An unknown list counts as one unknown item, so that the known ones around it are still checked.
fn concat(lists: &[Value]) -> Result<Value> {
    let (mut all, mut guess) = (Vec::new(), false);
    for list in lists {
        match list.items()? {
            Some(items) => all.extend(items.iter().map(|item| item.clone().flagged(&list.mark))),
            None if matches!(list.data, Data::Unknown { .. }) => all.push(list.clone().guessed()),
            None => return Err(type_fault(list, format!("Cannot concat type {} as list", list.kind_name()))),
        }
        guess |= !list.truth().sure;
        check_items(all.len())?;
    }
    Ok(Value::new(Data::List(List::nil_if_empty(ListType::Any, all)), Mark { guess, ..Mark::NONE }))
}
