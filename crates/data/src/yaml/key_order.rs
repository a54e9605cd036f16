//! The order in which each writer puts a map's keys.

use std::cmp::Ordering;

use tfvalues_source::Text;

use super::Style;
use crate::{Map, Node};

pub(super) fn sorted(map: &Map, style: Style) -> Vec<(&Text, &Node)> {
    let by_bytes = map.sorted();
    if style == Style::Terraform {
        return by_bytes;
    }
    // go-yaml's order is not transitive, and the standard sort may panic on such an order.
    let mut entries: Vec<(&Text, &Node)> = Vec::with_capacity(by_bytes.len());
    for entry in by_bytes {
        let at = entries.partition_point(|held| natural(held.0.as_str(), entry.0.as_str(), style).is_lt());
        entries.insert(at, entry);
    }
    entries
}

/// Runs of digits compare as numbers, and other signs come before letters.
fn natural(a: &str, b: &str, style: Style) -> Ordering {
    let Some(((at, x), y)) = a.char_indices().zip(b.chars()).find(|((_, x), y)| x != y) else {
        return a.len().cmp(&b.len());
    };
    let mut shared_digits = a[..at].bytes().rev().take_while(u8::is_ascii_digit).peekable();
    match (x.is_alphabetic(), y.is_alphabetic()) {
        (true, true) => x.cmp(&y),
        (false, false) => {
            let continues_number = (x == '0' || y == '0') && shared_digits.any(|digit| digit != b'0');
            let number = |key: &str| leading_number(&key[at..], i64::from(continues_number));
            number(a).cmp(&number(b)).then(x.cmp(&y))
        }
        // go-yaml v3 puts letters first when they follow a digit.
        (first, second) if style == Style::HelmPretty && shared_digits.peek().is_some() => second.cmp(&first),
        (first, second) => first.cmp(&second),
    }
}

/// The value and the length of the digits that `text` starts with.
fn leading_number(text: &str, start: i64) -> (i64, usize) {
    text.bytes().take_while(u8::is_ascii_digit).fold((start, 0), |(value, length), digit| {
        (value.wrapping_mul(10).wrapping_add(i64::from(digit - b'0')), length + 1)
    })
}
