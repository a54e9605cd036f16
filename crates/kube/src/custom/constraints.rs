//! The OpenAPI keywords that the server holds a stored custom resource to. CEL rules are not run.

use tfvalues_data::{Node, Value, json, re2};
use tfvalues_source::{Text, text};

use super::prune::EMBEDDED;
use super::{flag, list, schema_of, string_at};
use crate::expect::distinct;
use crate::field::Field;
use crate::{Expected, ProblemKind, formats, shape};

pub(super) fn check(field: &Field<'_>, schema: &Node) {
    let Some(node) = field.node().filter(|_| !field.is_hidden()) else { return };
    if node.is_null() && flag(schema, "nullable") {
        return;
    }
    if let Some(expected) = expected(schema).filter(|expected| !has_type(node, *expected)) {
        return field.wrong_type(expected);
    }
    match &node.value {
        Value::String(_) => string(field, schema),
        Value::Number(number) => bounds(field, schema, number.to_f64()),
        Value::List(items) => {
            count(field, schema, items.len(), ["minItems", "maxItems"], "items");
            field.each(|item| schema.get("items").into_iter().for_each(|own| check(item, own)));
            unique_items(field, schema);
        }
        Value::Map(_) => members(field, schema),
        _ => {}
    }
    list(schema, "allOf").iter().for_each(|part| check(field, part));
    let has_choice = ["enum", "anyOf", "oneOf", "not"].iter().any(|keyword| schema.get(keyword).is_some());
    if has_choice && node.is_certain() {
        enumeration(field, node, schema);
        alternatives(field, schema);
    }
}

fn expected(schema: &Node) -> Option<Expected> {
    if flag(schema, "x-kubernetes-int-or-string") {
        return Some(Expected::IntegerOrString);
    }
    Some(match string_at(schema, &["type"])? {
        "string" => Expected::String,
        "integer" => Expected::Integer,
        "number" => Expected::Number,
        "boolean" => Expected::Boolean,
        "array" => Expected::List,
        "object" => Expected::Map,
        _ => return None,
    })
}

fn has_type(node: &Node, expected: Expected) -> bool {
    match (&node.value, expected) {
        (Value::Number(number), Expected::Integer | Expected::IntegerOrString) => number.to_i64().is_some(),
        (Value::String(_), Expected::String | Expected::IntegerOrString)
        | (Value::Number(_), Expected::Number)
        | (Value::Bool(_), Expected::Boolean)
        | (Value::List(_), Expected::List)
        | (Value::Map(_), Expected::Map) => true,
        _ => false,
    }
}

fn number_at(schema: &Node, keyword: &str) -> Option<f64> {
    if let Value::Number(number) = &schema.get(keyword)?.value { Some(number.to_f64()) } else { None }
}

fn string(field: &Field<'_>, schema: &Node) {
    let Some(value) = field.str() else { return };
    count(field, schema, value.chars().count(), ["minLength", "maxLength"], "characters");
    if let Some(pattern) = string_at(schema, &["pattern"])
        && re2::compile(pattern).is_ok_and(|regex| !regex.is_match(value))
    {
        field
            .invalid(text![field.name(), " is `", field.quoted(), "`, which its CRD does not allow"])
            .detail(format!("it must match `{pattern}`"))
            .refuse();
    }
    match string_at(schema, &["format"]) {
        Some("byte") => shape::base64(&field.required()),
        Some("date-time") => _ = field.required().is(&formats::TIME),
        Some("ipv4" | "ipv6") => _ = field.required().is(&formats::IP),
        Some("cidr") => _ = field.required().is(&formats::CIDR),
        _ => {}
    }
}

fn bounds(field: &Field<'_>, schema: &Node, value: f64) {
    let sides = [
        ("minimum", "exclusiveMinimum", -1.0, ["at least", "above"]),
        ("maximum", "exclusiveMaximum", 1.0, ["at most", "below"]),
    ];
    for (keyword, exclusive, outward, words) in sides {
        let Some(bound) = number_at(schema, keyword) else { continue };
        let is_exclusive = flag(schema, exclusive);
        if (value - bound) * outward > 0.0 || (is_exclusive && value == bound) {
            let requirement = format!(" must be {} {bound}, but is ", words[usize::from(is_exclusive)]);
            field.invalid(text![field.name(), requirement, field.quoted()]).refuse();
        }
    }
}

fn count(field: &Field<'_>, schema: &Node, count: usize, [least, most]: [&str; 2], unit: &str) {
    let message = |words: &str, bound: f64| {
        text![field.name(), format!(" has too {words} {unit}: its CRD sets the limit at {bound}")]
    };
    if let Some(least) = number_at(schema, least).filter(|least| (count as f64) < *least) {
        field.invalid(message("few", least)).by_absence().refuse();
    }
    if let Some(most) = number_at(schema, most).filter(|most| (count as f64) > *most) {
        field.invalid(message("many", most)).refuse();
    }
}

fn members(field: &Field<'_>, schema: &Node) {
    if flag(schema, EMBEDDED) {
        field.get("apiVersion").required();
        field.get("kind").required();
    }
    if let Some(map) = field.map().filter(|map| map.open.is_none()) {
        count(field, schema, map.entries.len(), ["minProperties", "maxProperties"], "entries");
        let absent =
            list(schema, "required").iter().filter_map(Node::as_str).filter(|key| map.get(key).is_none());
        absent.for_each(|key| field.get(key).missing());
    }
    for (key, member) in field.entries() {
        if let Some(own) = schema_of(schema, key) {
            check(&member, own);
        }
    }
}

fn unique_items(field: &Field<'_>, schema: &Node) {
    let keys = list(schema, "x-kubernetes-list-map-keys");
    let print = |node: &Node| node.is_certain().then(|| json::encode(node, json::Style::Raw));
    let identity = |item: &Field<'_>| -> Option<Vec<Text>> {
        match string_at(schema, &["x-kubernetes-list-type"])? {
            "set" => Some(vec![print(item.node()?)?]),
            "map" => keys.iter().map(|key| print(item.node()?.get(key.as_str()?)?)).collect(),
            _ => None,
        }
    };
    distinct(field.items().filter_map(|item| Some((identity(&item)?, item))));
}

fn enumeration(field: &Field<'_>, node: &Node, schema: &Node) {
    let allowed = list(schema, "enum");
    if !allowed.is_empty() && !allowed.contains(node) {
        let print =
            |value: &Node| value.as_text().cloned().unwrap_or_else(|| json::encode(value, json::Style::Raw));
        let printed: Vec<Text> = allowed.iter().map(print).collect();
        field.not_among(&printed.iter().map(Text::as_str).collect::<Vec<_>>()).refuse();
    }
}

fn alternatives(field: &Field<'_>, schema: &Node) {
    let fits = |form: &Node| !field.report().would_fail(|| check(field, form));
    let fitting = |keyword| {
        Some(list(schema, keyword))
            .filter(|forms| !forms.is_empty())
            .map(|forms| forms.iter().filter(|form| fits(form)).count())
    };
    let (any, one) = (fitting("anyOf"), fitting("oneOf"));
    if any == Some(0) || one == Some(0) {
        field
            .invalid(text![field.name(), " has none of the forms that its CRD allows"])
            .by_absence()
            .refuse();
    } else if (one.is_some_and(|count| count > 1) && list(schema, "oneOf").iter().all(is_plain))
        || schema.get("not").is_some_and(|form| is_plain(form) && fits(form))
    {
        field
            .problem(ProblemKind::Conflict, text![field.name(), " combines what its CRD allows only apart"])
            .by_absence()
            .refuse();
    }
}

/// Whether fitting this form proves anything, which it does not if we skip a keyword in it.
fn is_plain(form: &Node) -> bool {
    !form.any(&|node| node.get("format").is_some() || node.get("multipleOf").is_some())
}
