//! Questions about a type, and values that have the wrong shape for theirs.

use tfvalues_data::json;
use tfvalues_expr::{Kind, Type, Value};
use tfvalues_source::{Change, Text};

use super::{Cause, Doubt, Outcome, Reading, Repairer};

static ANY: Type = Type::Any;

pub(super) fn is_mapping(ty: &Type) -> bool {
    matches!(ty, Type::Map(_) | Type::Object(_))
}

pub(super) fn is_sequence(ty: &Type) -> bool {
    matches!(ty, Type::List(_) | Type::Set(_) | Type::Tuple(_))
}

pub(super) fn declares(ty: &Type, key: &str) -> bool {
    matches!(ty, Type::Object(attributes) if attributes.contains_key(key))
}

pub(super) fn member_type<'a>(ty: &'a Type, key: &str) -> &'a Type {
    match ty {
        Type::Object(attributes) => attributes.get(key).map_or(&ANY, |attribute| &attribute.ty),
        Type::Map(element) => element,
        _ => &ANY,
    }
}

pub(super) fn item_type(ty: &Type, position: usize) -> &Type {
    match ty {
        Type::Tuple(items) => items.get(position).unwrap_or(&ANY),
        Type::List(element) | Type::Set(element) => element,
        _ => &ANY,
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

impl Repairer<'_> {
    /// What a value that does not convert to `ty` was meant to be.
    pub(super) fn reshape(&self, value: &Value, ty: &Type, is_whole: bool) -> Outcome {
        if let Some(text) = value.as_str() {
            let cause = if ty.is_primitive() { Cause::Spelling } else { Cause::Quoted };
            return Ok(self.read(text, ty)?.after(&[cause]));
        }
        let hcl = value.to_hcl_line();
        let reshaped = match (&value.kind, hcl.as_str(), value.items().as_deref()) {
            (_, "1", _) if *ty == Type::Bool => "true".to_owned(),
            (_, "0", _) if *ty == Type::Bool => "false".to_owned(),
            (_, "{}", _) if is_sequence(ty) => "[]".to_owned(),
            (_, "[]", _) if is_mapping(ty) => "{}".to_owned(),
            (_, _, None) if is_sequence(ty) => format!("[{}]", hcl.as_str()),
            (_, _, Some([only])) if !is_sequence(ty) => only.to_hcl_line().as_str().to_owned(),
            (Kind::Mapping(_), ..) if is_whole && *ty == Type::String => {
                let encoded = json::encode(&value.to_node(), json::Style::Compact);
                return Ok(Reading::of(Value::string(encoded), Cause::Shape));
            }
            _ => return Err(Doubt::Unreadable),
        };
        Ok(self.read(&reshaped, ty)?.after(&[Cause::Shape]))
    }
}
