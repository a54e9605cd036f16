//! Questions about a type, and values that have the wrong shape for theirs.

use std::collections::BTreeMap;

use tfvalues_data::json;
use tfvalues_expr::{Kind, Type, Value, constrain};
use tfvalues_source::{Change, KeyPath, Mark, Span, Text};

use super::{Cause, Doubt, Outcome, Reading, Repairer};

pub(crate) fn fits(value: &Value, ty: &Type) -> bool {
    constrain(value, ty, Span::NONE).mismatches.is_empty()
}

/// Whether `ty` is a map or an object that takes all of `object`'s attributes.
pub(crate) fn fits_whole(object: &Value, ty: &Type) -> bool {
    let entries = object.entries().unwrap_or_default();
    let is_kept = |(key, _): &(Text, Value)| matches!(ty, Type::Map(_)) || declares(ty, key.as_str());
    entries.iter().all(is_kept) && fits(object, ty)
}

pub(super) fn is_mapping(ty: &Type) -> bool {
    matches!(ty, Type::Map(_) | Type::Object(_))
}

pub(super) fn is_sequence(ty: &Type) -> bool {
    matches!(ty, Type::List(_) | Type::Set(_) | Type::Tuple(_))
}

pub(super) fn declares(ty: &Type, key: &str) -> bool {
    matches!(ty, Type::Object(attributes) if attributes.contains_key(key))
}

/// Whether the object type, or one directly in it, has an attribute of this very name.
pub(super) fn has_place_for(ty: &Type, key: &str) -> bool {
    let Type::Object(attributes) = ty else { return false };
    attributes.contains_key(key) || attributes.values().any(|attribute| declares(&attribute.ty, key))
}

pub(super) fn member_type<'a>(ty: &'a Type, key: &str) -> &'a Type {
    match ty {
        Type::Object(attributes) => attributes.get(key).map_or(&Type::Any, |attribute| &attribute.ty),
        Type::Map(element) => element,
        _ => &Type::Any,
    }
}

pub(super) fn item_type(ty: &Type, position: usize) -> &Type {
    match ty {
        Type::Tuple(items) => items.get(position).unwrap_or(&Type::Any),
        Type::List(element) | Type::Set(element) => element,
        _ => &Type::Any,
    }
}

/// Decoded YAML in which each scalar that is to be a string is spelt as it was written: `1.10`, `no`.
pub(crate) fn as_spelt(value: &Value, ty: &Type) -> Value {
    if let Some(entries) = value.entries() {
        let spelt =
            |(key, member): (Text, Value)| (key.clone(), as_spelt(&member, member_type(ty, key.as_str())));
        return Value::object(entries.into_iter().map(spelt), value.mark.clone());
    }
    if let Some(items) = value.items() {
        let spelt = items.iter().enumerate().map(|(position, item)| as_spelt(item, item_type(ty, position)));
        return Value::tuple(spelt, value.mark.clone());
    }
    let written = value.mark.origin.changes().find_map(|(change, _)| match change {
        Change::Respelt { written } if *ty == Type::String && !value.is_null() => {
            Some(Value::string(written))
        }
        _ => None,
    });
    written.unwrap_or_else(|| value.clone())
}

/// An object in which one attribute has been moved.
pub(super) struct Rehomed {
    pub object: Value,
    pub key: Text,
    pub to: KeyPath,
}

type Entries = BTreeMap<Text, Value>;

fn entries_of(object: &Value) -> Option<Entries> {
    object.entries().map(Entries::from_iter)
}

/// Moves an attribute that would be dropped to the one place, a level further in or out, that lacks it.
pub(super) fn rehomed(object: &Value, ty: &Type) -> Option<Rehomed> {
    let Type::Object(attributes) = ty else { return None };
    let mut outer = entries_of(object)?;
    let children = || attributes.iter().filter(|(_, child)| matches!(child.ty, Type::Object(_)));
    let has_one_home = |key: &str| children().filter(|(_, child)| declares(&child.ty, key)).count() == 1;
    for (name, child) in children() {
        let Some(mut inner) = outer.get(name).map_or(Some(Entries::new()), entries_of) else { continue };
        let (key, to) = match (stray(&outer, ty, &inner, &child.ty), stray(&inner, &child.ty, &outer, ty)) {
            (Some(key), _) if has_one_home(key.as_str()) => {
                inner.extend(outer.remove_entry(&key));
                (key.clone(), KeyPath::of_keys([name.as_str(), key.as_str()]))
            }
            (_, Some(key)) => {
                outer.extend(inner.remove_entry(&key));
                (key.clone(), KeyPath::of_keys([key.as_str()]))
            }
            _ => continue,
        };
        outer.insert(name.clone(), Value::object(inner, Mark::NONE));
        return Some(Rehomed { object: Value::object(outer, Mark::NONE), key, to });
    }
    None
}

/// A key that its own object's type drops, and whose value the other object lacks and would take.
fn stray(own: &Entries, own_type: &Type, other: &Entries, other_type: &Type) -> Option<Text> {
    let belongs = |key: &str, value: &Value| {
        declares(other_type, key) && !other.contains_key(key) && fits(value, member_type(other_type, key))
    };
    let found =
        own.iter().find(|(key, value)| !declares(own_type, key.as_str()) && belongs(key.as_str(), value));
    found.map(|(key, _)| key.clone())
}

/// The entries of all the objects, if no key is in two.
fn joined(objects: &[Value]) -> Option<Value> {
    let mut all = Entries::new();
    for object in objects {
        for (key, value) in object.entries()? {
            all.insert(key, value).is_none().then_some(())?;
        }
    }
    Some(Value::object(all, Mark::NONE))
}

impl Repairer<'_> {
    /// What a value that does not convert to `ty` was meant to be.
    pub(super) fn reshape(&self, value: &Value, ty: &Type, is_whole: bool) -> Outcome {
        if let Some(text) = value.as_str().filter(|text| !text.is_empty() || ty.is_primitive()) {
            let reading = self.read(text, ty)?;
            return Ok(match ty.is_primitive() {
                true => reading.after(&[Cause::Spelling]),
                false if reading.causes.contains(&Cause::Bracketless) => {
                    Reading { causes: vec![Cause::Shape], ..reading }
                }
                false => reading.after(&[Cause::Quoted]),
            });
        }
        let hcl = value.to_hcl_line();
        let reshaped = match (&value.kind, hcl.as_str(), value.items().as_deref()) {
            (_, "1", _) if *ty == Type::Bool => "true".to_owned(),
            (_, "0", _) if *ty == Type::Bool => "false".to_owned(),
            (_, "{}" | "\"\"", _) if is_sequence(ty) => "[]".to_owned(),
            (_, "[]" | "\"\"", _) if is_mapping(ty) => "{}".to_owned(),
            (_, _, None) if is_sequence(ty) => format!("[{}]", hcl.as_str()),
            (_, _, Some([only])) if !is_sequence(ty) || only.items().is_some() => {
                only.to_hcl_line().as_str().to_owned()
            }
            (_, _, Some(objects)) if is_mapping(ty) => {
                joined(objects).ok_or(Doubt::Unreadable)?.to_hcl_line().as_str().to_owned()
            }
            (Kind::Mapping(_), ..) if is_whole && *ty == Type::String => {
                let encoded = json::encode(&value.to_node(), json::Style::Compact);
                return Ok(Reading::of(Value::string(encoded), Cause::Shape));
            }
            _ => return Err(Doubt::Unreadable),
        };
        Ok(self.read(&reshaped, ty)?.after(&[Cause::Shape]))
    }
}
