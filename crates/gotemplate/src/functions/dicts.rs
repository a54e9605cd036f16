//! Maps, which these functions change in place.

use std::collections::BTreeMap;

use tfvalues_source::{Mark, Text};

use super::call::ITEM_COST;
use super::signature::{Argument, Dict};
use crate::exec::Context;
use crate::format::to_text;
use crate::limits::Walk;
use crate::value::flagged_text;
use crate::{Data, Error, ErrorKind, List, ListType, Map, MapType, Result, Value};

functions! {
    dict[context](; pairs: &Value) -> Value = Value::new(Data::Map(dict(pairs)?), Mark::at(context.call));
    get(dict: Dict, key: &str) -> Value = dict.find(key, |absent| Text::new("", absent.mark).into());
    hasKey(dict: Dict, key: &str) -> Value = has_key(dict, key);
    set[context](dict: Dict, key: &Text, value: &Value) -> Value = set(context, dict, key, value)?;
    unset[context](dict: Dict, key: &Text) -> Value = unset(context, dict, key);
    pluck(key: &str; dicts: Dict) -> Value = pluck(key, dicts);
    pick(dict: Dict; keys: &str) -> Value = pick(dict, keys);
    omit[context](dict: Dict; keys: &str) -> Value = omit(context, dict, keys)?;
    keys(; dicts: Dict) -> Value = listed(dicts, ListType::Strings, |key, _| key.clone().into());
    values(dict: Dict) -> Value = listed(&[dict.value()], ListType::Any, |_, value| value.clone());
    dig(; arguments: &Value) -> Value = dig(arguments)?;
    deepCopy | mustDeepCopy[context](value: &Value) -> Value = match value.is_nil() {
        true => Err(Error::wrong_type("reflect: call of reflect.Value.Type on zero Value"))?,
        false => deep_copy(context, value, &mut Walk::default())?,
    };
}

impl Dict<'_> {
    pub fn value(self) -> Value {
        Value::new(Data::Map(self.map.clone()), self.mark.clone())
    }

    /// An entry, or what `fallback` makes of the nil that stands for a missing one.
    fn find(self, key: &str, fallback: impl FnOnce(Value) -> Value) -> Value {
        let missing = |absent: Value| if absent.is_nil() { fallback(absent) } else { absent };
        self.map.read(key).unwrap_or_else(missing).flagged(self.mark)
    }
}

/// Sets an entry. One with an unknown key only leaves the map open.
fn put(map: &Map, key: Text, value: Value) {
    match key.unknown() {
        Some(why) => map.leave_open(&why),
        None => map.insert(key, value),
    }
}

fn dict(pairs: &[Value]) -> Result<Map> {
    let map = Map::new();
    for pair in pairs.chunks(2) {
        put(&map, to_text(&pair[0])?, pair.get(1).cloned().unwrap_or_else(|| "".into()));
    }
    Ok(map)
}

fn has_key(dict: Dict<'_>, key: &str) -> Value {
    let answer = match dict.map.read(key) {
        Ok(_) => Value::new(Data::Bool(true), dict.map.key(key).map(|key| key.mark()).unwrap_or_default()),
        Err(absent) if absent.is_nil() => Value::new(Data::Bool(false), absent.mark),
        Err(unknown) => unknown,
    };
    answer.flagged(dict.mark)
}

/// Sets an entry of a map that others may hold too, as a guess if `is_guess`.
pub fn store(map: &Map, key: &Text, value: Value, is_guess: bool) {
    if !is_guess {
        return put(map, key.clone(), value);
    }
    if map.is_empty() {
        map.guess_keys();
    }
    put(map, flagged_text(key, &Mark { guess: true, ..Mark::NONE }), value.guessed());
}

fn set(context: &mut Context, dict: Dict<'_>, key: &Text, value: &Value) -> Result<Value> {
    if dict.map.is_nil() {
        return Err(
            Error::new(ErrorKind::NilPointer, "assignment to entry in nil map").blaming(&dict.value())
        );
    }
    context.charge(ITEM_COST * 8)?;
    store(dict.map, key, value.clone(), context.guessing || key.mark().guess);
    Ok(dict.value())
}

fn unset(context: &Context, dict: Dict<'_>, key: &Text) -> Value {
    if context.guessing || key.mark().guess || key.has_holes() {
        dict.map.guess_keys();
    }
    if let Some(key) = key.known() {
        drop(dict.map.read(key));
        dict.map.remove(key);
    }
    dict.value()
}

fn pluck(key: &str, dicts: &[Value]) -> Value {
    let (mut found, mut guess) = (Vec::new(), false);
    for dict in dicts.iter().filter_map(Dict::of) {
        match dict.map.read(key) {
            Ok(value) => found.push(value.flagged(dict.mark)),
            Err(absent) => guess |= dict.mark.guess || !absent.truth().sure,
        }
    }
    Value::new(Value::from(found).data, Mark { guess, ..Mark::NONE })
}

fn pick(dict: Dict<'_>, keys: &[Value]) -> Value {
    let picked = Map::new();
    for key in keys.iter().filter_map(Value::as_text) {
        match dict.map.read(key.as_str()) {
            Ok(value) => picked.insert(dict.map.key(key.as_str()).unwrap_or_default(), value),
            Err(_) => picked.take_doubts_of(dict.map),
        }
    }
    Value::new(Data::Map(picked), dict.mark.clone())
}

fn omit(context: &mut Context, dict: Dict<'_>, keys: &[Value]) -> Result<Value> {
    context.charge(dict.map.len() * ITEM_COST)?;
    let mut entries = dict.map.peek_entries().clone();
    for key in keys.iter().filter_map(Value::as_text) {
        drop(dict.map.read(key.as_str()));
        entries.remove(key);
    }
    Ok(Value::new(Data::Map(dict.map.copy_with(entries)), dict.mark.clone()))
}

/// Go's order is random. Ours is that of the keys.
fn listed(dicts: &[Value], list_type: ListType, item: fn(&Text, &Value) -> Value) -> Value {
    let (mut items, mut guess) = (Vec::new(), false);
    for dict in dicts.iter().filter_map(Dict::of) {
        items.extend(dict.map.entries().iter().map(|(key, value)| item(key, value).flagged(dict.mark)));
        guess |= dict.mark.guess || dict.map.has_guessed_keys() || dict.map.open().is_some();
    }
    Value::new(Data::List(List::typed(list_type, items)), Mark { guess, ..Mark::NONE })
}

/// The error of a Go type assertion.
fn not_of_type(value: &Value, wanted: &str) -> Box<Error> {
    let found = if value.is_nil() { "nil" } else { value.type_name() };
    Error::wrong_type(format!("interface conversion: interface {{}} is {found}, not {wanted}"))
        .blaming_type(value)
}

fn dig(arguments: &[Value]) -> Result<Value> {
    let (keys, fallback, root) = match arguments {
        [keys @ .., fallback, root] if !keys.is_empty() => (keys, fallback, root),
        _ => return Err(Error::other("dig needs at least three arguments")),
    };
    let mut reached = root.clone();
    for key in keys {
        let dict = match Dict::of(&reached).filter(|dict| dict.map.map_type() == MapType::Any) {
            Some(dict) => dict,
            None if matches!(reached.data, Data::Unknown { .. }) => break,
            None => return Err(not_of_type(&reached, MapType::Any.name())),
        };
        if let Some(why) = key.own_unknown() {
            return Ok(Value::unknown(why, key.whole_mark()));
        }
        let name = key.as_text().ok_or_else(|| not_of_type(key, "string"))?;
        let doubt = Mark { guess: name.mark().guess, ..Mark::NONE };
        reached = match dict.map.read(name.as_str()) {
            Err(absent) if absent.is_nil() => {
                return Ok(fallback.clone().flagged(&absent.mark).flagged(dict.mark).flagged(&doubt));
            }
            Ok(member) | Err(member) => member.flagged(dict.mark).flagged(&doubt),
        };
    }
    Ok(reached)
}

fn deep_copy(context: &mut Context, value: &Value, walk: &mut Walk) -> Result<Value> {
    context.charge(ITEM_COST * 2)?;
    let data = match &value.data {
        Data::List(list) if !list.is_empty() => {
            let items = walk.descend(list.len(), |walk| {
                list.iter().map(|item| deep_copy(context, item, walk)).collect()
            })?;
            Data::List(List::typed(list.list_type(), items))
        }
        Data::Map(map) if !map.is_nil() => {
            let mut entries: BTreeMap<_, _> = map.peek_entries().clone();
            walk.descend(map.len(), |walk| {
                entries
                    .values_mut()
                    .try_for_each(|member| deep_copy(context, member, walk).map(|copy| *member = copy))
            })?;
            Data::Map(map.copy_with(entries))
        }
        _ => return Ok(value.clone()),
    };
    Ok(Value::new(data, value.mark.clone()))
}
