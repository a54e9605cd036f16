//! Equality around unknowns, and the order of sets.

use std::cmp::Ordering;
use std::fmt::Write;

use tfvalues_source::{Mark, Text};

use crate::functions::general;
use crate::{Kind, Number, SequenceKind, Value};

impl Value {
    /// Terraform's `==`, or `None` if the answer depends on something unknown.
    pub fn equals(&self, other: &Value) -> Option<bool> {
        match (&self.kind, &other.kind) {
            (Kind::Null(_), Kind::Null(_)) => Some(true),
            (Kind::Unknown(..), Kind::Null(_) | Kind::Unknown(..)) | (Kind::Null(_), Kind::Unknown(..)) => {
                None
            }
            (Kind::Null(_), _) | (_, Kind::Null(_)) => Some(false),
            _ if self.summary().untyped || other.summary().untyped || self.ty() == other.ty() => {
                same_content(self, other)
            }
            _ => Some(false),
        }
    }
}

fn same_content(a: &Value, b: &Value) -> Option<bool> {
    match (&a.kind, &b.kind) {
        (Kind::Unknown(..), _) | (_, Kind::Unknown(..)) => None,
        (Kind::Null(_), Kind::Null(_)) => Some(true),
        (Kind::Bool(a), Kind::Bool(b)) => Some(a == b),
        (Kind::Number(a), Kind::Number(b)) => Some(a == b),
        (Kind::String(a), Kind::String(b)) => same_text(a, b),
        (Kind::Sequence(x), Kind::Sequence(y)) if a.is_set() && (x.summary.unknown || y.summary.unknown) => {
            None
        }
        (Kind::Sequence(x), Kind::Sequence(y)) if x.items.len() == y.items.len() => same_members(a, b),
        (Kind::Mapping(x), Kind::Mapping(y)) if x.open.is_some() || y.open.is_some() => None,
        (Kind::Mapping(x), Kind::Mapping(y)) if x.entries.keys().eq(y.entries.keys()) => same_members(a, b),
        _ => Some(false),
    }
}

fn same_members(a: &Value, b: &Value) -> Option<bool> {
    let mut verdict = Some(true);
    for (a, b) in a.stored().zip(b.stored()) {
        match same_content(a, b) {
            Some(false) => return Some(false),
            same => verdict = verdict.and(same),
        }
    }
    verdict
}

fn same_text(a: &Text, b: &Text) -> Option<bool> {
    if !a.has_holes() && !b.has_holes() {
        return Some(a == b);
    }
    let may_continue_to = |short: &Text, long: &Text| {
        short.has_holes() && long.known_prefix().starts_with(short.known_prefix())
    };
    (!may_continue_to(a, b) && !may_continue_to(b, a)).then_some(false)
}

/// Sorts the members of a set and drops repeats. Of two equal members, a secret one stays secret.
/// While a member is unknown, so is the order, and they stay as they were written.
pub(crate) fn into_set(items: Vec<Value>) -> Vec<Value> {
    if !items.iter().all(Value::is_known) {
        return items;
    }
    let mut keyed: Vec<_> = items.into_iter().map(|item| (sort_key(&item), item)).collect();
    keyed.sort_by(|(a_key, a), (b_key, b)| {
        a.is_null().cmp(&b.is_null()).then(order(a, b)).then(a_key.cmp(b_key))
    });
    keyed.dedup_by(|(_, later), (_, kept)| {
        let repeated = same_content(later, kept) == Some(true);
        if repeated && later.has_secret() {
            *kept = kept.inheriting(&Mark { secret: true, ..Mark::NONE });
        }
        repeated
    });
    keyed.into_iter().map(|(_, item)| item).collect()
}

fn order(a: &Value, b: &Value) -> Ordering {
    match (&a.kind, &b.kind) {
        (Kind::Bool(a), Kind::Bool(b)) => a.cmp(b),
        (Kind::Number(a), Kind::Number(b)) => a.compare(b),
        (Kind::String(a), Kind::String(b)) => a.cmp(b),
        _ => rank(a).cmp(&rank(b)),
    }
}

/// Keeps the order total even where members differ in type, as they may beside an open object.
fn rank(value: &Value) -> u8 {
    match value.kind {
        Kind::Bool(_) => 0,
        Kind::Number(_) => 1,
        Kind::String(_) => 2,
        _ => 3,
    }
}

/// go-cty orders a set of collections by the text that it hashes them with, which has ten digits of a number.
fn sort_key(value: &Value) -> String {
    let mut key = String::new();
    if rank(value) == 3 {
        write_hash_text(value, |number| general(number, Some(10)), &mut key);
        key.push_str(&identity(value));
    }
    key
}

/// A text that two known values of one type share only if they are equal.
pub(crate) fn identity(value: &Value) -> String {
    let mut identity = String::new();
    write_hash_text(
        value,
        |number| if number.is_zero() { "0".to_owned() } else { number.to_string() },
        &mut identity,
    );
    identity
}

fn write_hash_text(value: &Value, spell: fn(&Number) -> String, out: &mut String) {
    let brackets = match &value.kind {
        Kind::Null(_) => return out.push('~'),
        Kind::Unknown(..) => return out.push('?'),
        Kind::Bool(bool) => return out.push(if *bool { 'T' } else { 'F' }),
        Kind::Number(number) => return out.push_str(&spell(number)),
        Kind::String(text) => return write_quoted(text, out),
        Kind::Mapping(mapping) if mapping.element.is_some() => ['{', '}'],
        Kind::Sequence(sequence) if sequence.kind != SequenceKind::Tuple => ['[', ']'],
        _ => ['<', '>'],
    };
    let mut keys = value
        .as_mapping()
        .filter(|mapping| mapping.element.is_some())
        .into_iter()
        .flat_map(|map| map.entries.keys());
    out.push(brackets[0]);
    for member in value.stored() {
        if let Some(key) = keys.next() {
            write_quoted(key, out);
            out.push(':');
        }
        write_hash_text(member, spell, out);
        out.push(';');
    }
    out.push(brackets[1]);
}

fn write_quoted(text: &Text, out: &mut String) {
    _ = write!(out, "{:?}", text.as_str());
}
