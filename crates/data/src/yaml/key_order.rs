//! The order in which each writer puts a map's keys.

use std::cmp::Ordering;

use tfvalues_source::Text;

use super::Style;
use crate::{Map, Node};

pub(super) fn sorted(map: &Map, style: Style) -> Vec<(&Text, &Node)> {
    let mut entries = map.sorted();
    if style != Style::Terraform {
        merge_sort(&mut entries, &|a, b| natural(a.0.as_str(), b.0.as_str(), style).is_lt());
    }
    entries
}

/// go-yaml's order is not transitive, and the standard sort may panic on such an order.
fn merge_sort<T: Copy>(items: &mut [T], is_less: &impl Fn(&T, &T) -> bool) {
    if items.is_sorted_by(|a, b| !is_less(b, a)) {
        return;
    }
    let mut halves = items.to_vec();
    let (mut left, mut right) = halves.split_at_mut(items.len() / 2);
    merge_sort(left, is_less);
    merge_sort(right, is_less);
    for item in items {
        let takes_right = left.first().is_none_or(|a| right.first().is_some_and(|b| is_less(b, a)));
        let half = if takes_right { &mut right } else { &mut left };
        *item = half.split_off_first_mut().map_or(*item, |first| *first);
    }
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
