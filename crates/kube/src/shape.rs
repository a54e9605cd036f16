//! What the server's JSON decoder refuses or drops: wrong types and unknown fields.

use base64::Engine;
use base64::alphabet::STANDARD;
use base64::engine::general_purpose::{GeneralPurpose, PAD};
use tfvalues_data::Value;
use tfvalues_source::text;

use crate::field::Field;
use crate::table::Type;
use crate::{Availability, Expected, Unchecked, formats, quantity, unknown_field};

const GO_BASE64: GeneralPurpose = GeneralPurpose::new(&STANDARD, PAD.with_decode_allow_trailing_bits(true));

/// For a document that is no map.
pub(crate) fn check_document(document: &Field<'_>) -> Result<(), Unchecked> {
    check(document, Type::Map("any"));
    if document.is_hidden() { Err(Unchecked::UnknownText) } else { Ok(()) }
}

pub(crate) fn check(field: &Field<'_>, definition: Type) {
    let Some(node) = field.node() else { return };
    match (definition, &node.value) {
        (Type::Any, _)
        | (_, Value::Null | Value::Unknown(_))
        | (Type::String | Type::IntOrString, Value::String(_))
        | (Type::Boolean, Value::Bool(_))
        | (Type::Number | Type::Quantity, Value::Number(_)) => {}
        // Go also takes bytes as a list of numbers.
        (Type::Bytes, Value::List(_)) => {}
        (Type::Int32 | Type::IntOrString, Value::Number(number)) if number.to_i64().is_some() => {
            field.within(i32::MIN.into()..=i32::MAX.into());
        }
        (Type::Int64, Value::Number(number)) if number.to_i64().is_some() => {}
        (Type::Quantity, Value::String(_)) => quantity::check(field),
        (Type::Time, Value::String(_)) => _ = field.required().is(&formats::TIME),
        (Type::Bytes, Value::String(_)) => base64(field),
        (Type::List(item), Value::List(_)) => field.each(|field| check(field, Type::named(item))),
        (Type::Map(member), Value::Map(_)) => {
            field.entries().for_each(|(_, field)| check(&field, Type::named(member)))
        }
        (Type::Struct(_), Value::Map(_)) => members(field),
        _ => field.wrong_type(expected(definition)),
    }
}

fn expected(definition: Type) -> Expected {
    match definition {
        Type::String | Type::Bytes | Type::Time => Expected::String,
        Type::Boolean => Expected::Boolean,
        Type::Int32 | Type::Int64 => Expected::Integer,
        Type::Number => Expected::Number,
        Type::Quantity => Expected::Quantity,
        Type::IntOrString => Expected::IntegerOrString,
        Type::List(_) => Expected::List,
        Type::Any | Type::Map(_) | Type::Struct(_) => Expected::Map,
    }
}

fn members(parent: &Field<'_>) {
    for (_, field) in parent.entries() {
        match field.member().map(|member| member.minors.availability(field.target())) {
            Some(Availability::Always | Availability::Sometimes) => check(&field, field.definition()),
            Some(Availability::Never) | None => unknown_field::in_struct(&field, parent),
        }
    }
}

pub(crate) fn decode_base64(encoded: &str) -> Option<Vec<u8>> {
    GO_BASE64.decode(encoded.replace(['\n', '\r'], "")).ok()
}

/// The value is never quoted, since it is usually a Secret's.
pub(crate) fn base64(field: &Field<'_>) {
    if field.str().is_some_and(|encoded| decode_base64(encoded).is_none()) {
        field
            .invalid(text![field.name(), " is not valid base64"])
            .detail("encode it, as `b64enc` does")
            .refuse();
    }
}
