//! `merge` and `mergeOverwrite`, with the quirks of mergo 1.0.1.

use tfvalues_source::{Mark, Text};

use super::call::ITEM_COST;
use super::dicts::store;
use super::signature::{Argument, Dict};
use crate::exec::Context;
use crate::limits::Walk;
use crate::value::flagged_text;
use crate::{Data, Error, Map, MapType, Result, Value};

functions! {
    merge | mustMerge[context](target: Dict; sources: Dict) -> Value = merge(context, target, sources, false)?;
    mergeOverwrite | mustMergeOverwrite[context](target: Dict; sources: Dict) -> Value = merge(context, target, sources, true)?;
}

fn merge(context: &mut Context, target: Dict<'_>, sources: &[Value], overwrites: bool) -> Result<Value> {
    let mut map = target.map.clone();
    let mut merger = Merger { context, overwrites };
    for source in sources.iter().filter_map(Dict::of) {
        if map.is_nil() && !source.map.is_nil() {
            map = Map::new();
        }
        merger.maps(Dict { map: &map, ..target }, source, &mut Walk::default())?;
    }
    Ok(Value::new(Data::Map(map), target.mark.clone()))
}

struct Merger<'a> {
    context: &'a mut Context,
    overwrites: bool,
}

impl Merger<'_> {
    fn maps(&mut self, target: Dict<'_>, source: Dict<'_>, walk: &mut Walk) -> Result<()> {
        if target.map.is_same(source.map) {
            return Ok(());
        }
        let entries = source.map.snapshot();
        self.context.charge(entries.len() * ITEM_COST * 2)?;
        if self.overwrites && source.map.open().is_some() {
            for (key, value) in target.map.snapshot() {
                target.map.insert(key, value.guessed());
            }
        }
        walk.descend(entries.len(), |walk| {
            entries.into_iter().try_for_each(|(key, value)| {
                self.entry(target, &flagged_text(&key, source.mark), value.flagged(source.mark), walk)
            })
        })?;
        target.map.take_doubts_of(source.map);
        if source.mark.guess {
            target.map.guess_keys();
        }
        Ok(())
    }

    fn entry(&mut self, target: Dict<'_>, key: &Text, new: Value, walk: &mut Walk) -> Result<()> {
        let old = target.map.peek(key.as_str());
        let mut is_guess = self.context.guessing;
        let replaces = match &old {
            _ if new.is_nil() => self.overwrites,
            None => {
                is_guess |=
                    !self.overwrites && (target.map.open().is_some() || target.map.has_guessed_keys());
                true
            }
            Some(old) => {
                is_guess |= !self.overwrites && !old.truth().sure;
                self.meet(&old.clone().flagged(&Mark { secret: false, ..target.mark.clone() }), &new, walk)?
            }
        };
        if replaces {
            // The key is blamed where the winning value was written, but one that was there is no guess.
            let held = key.mark().guess.then(|| target.map.key(key.as_str())).flatten();
            let key = held.unwrap_or_else(|| key.clone());
            target.map.remove(key.as_str());
            store(target.map, &key, new, is_guess);
        }
        Ok(())
    }

    /// Merges what can be merged, and says whether `new` then takes the place of `old`.
    fn meet(&mut self, old: &Value, new: &Value, walk: &mut Walk) -> Result<bool> {
        match (Dict::of(old), Dict::of(new), &new.data) {
            (Some(old), Some(new), _) if !old.map.is_nil() => {
                if old.map.map_type() == MapType::Strings
                    && new.map.map_type() != old.map.map_type()
                    && !new.map.is_empty()
                {
                    return Err(Error::wrong_type(
                        "reflect.Value.SetMapIndex: value of type interface {} is not assignable to type string",
                    ));
                }
                self.maps(old, new, walk)?;
                return Ok(old.map.is_empty());
            }
            (Some(old), None, Data::Unknown { why, .. }) if !self.overwrites => old.map.leave_open(why),
            _ => {}
        }
        Ok(self.overwrites || !old.truth().holds)
    }
}
