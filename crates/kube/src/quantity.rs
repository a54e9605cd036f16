//! Amounts such as `500m` and `2Gi`.

use tfvalues_data::Value;
use tfvalues_source::text;

use crate::field::Field;
use crate::{Outcome, Suggestion};

const DECIMAL: [(&str, i32); 10] =
    [("", 0), ("n", -9), ("u", -6), ("m", -3), ("k", 3), ("M", 6), ("G", 9), ("T", 12), ("P", 15), ("E", 18)];
const BINARY: [(&str, i32); 6] = [("Ki", 10), ("Mi", 20), ("Gi", 30), ("Ti", 40), ("Pi", 50), ("Ei", 60)];

fn split(written: &str) -> (&str, &str) {
    let is_digit = |c: char| c.is_ascii_digit();
    let after_whole = written.strip_prefix(['+', '-']).unwrap_or(written).trim_start_matches(is_digit);
    let suffix = after_whole.strip_prefix('.').map_or(after_whole, |rest| rest.trim_start_matches(is_digit));
    written.split_at(written.len() - suffix.len())
}

/// Rounded up, as the server rounds resources. As in `ParseQuantity`, a number with no digits is zero.
pub(crate) fn thousandths_in(written: &str) -> Option<f64> {
    let (number, suffix) = split(Some(written.trim_matches(' ')).filter(|trimmed| !trimmed.is_empty())?);
    let power =
        |table: &[(&str, i32)]| table.iter().find(|(name, _)| *name == suffix).map(|(_, power)| *power);
    let (of_two, of_ten) = match power(&BINARY) {
        Some(power) => (power, 0),
        None => (0, power(&DECIMAL).or_else(|| suffix.strip_prefix(['e', 'E'])?.parse().ok())?),
    };
    // Multiplying by a power of ten is not exact, and would put `8.3G` above `8300M`.
    let shifted = format!("{number}e{}", of_ten.saturating_add(3));
    let amount = shifted.parse().unwrap_or(0.0) * 2f64.powi(of_two);
    Some(amount.abs().ceil().copysign(amount))
}

pub(crate) fn thousandths(field: &Field<'_>) -> Option<f64> {
    match &field.node().filter(|_| field.is_set())?.value {
        Value::Number(number) => thousandths_in(&number.to_string()),
        _ => thousandths_in(field.str()?),
    }
}

pub(crate) fn check(field: &Field<'_>) {
    let Some(written) = field.str().filter(|written| thousandths_in(written).is_none()) else { return };
    field
        .invalid(text![field.name(), " is `", field.quoted(), "`, which is not a quantity"])
        .detail("write a number, with a suffix such as `m`, `k`, `M`, `G`, `Ki`, `Mi` or `Gi` if any")
        .suggest(respelt(written).map(Suggestion::Value))
        .refuse();
}

pub(crate) fn not_negative(field: &Field<'_>) {
    if thousandths(field).is_some_and(|amount| amount < 0.0) {
        field.invalid(text![field.name(), " must not be negative"]).refuse();
    }
}

pub(crate) fn positive(field: &Field<'_>) {
    if thousandths(field).is_some_and(|amount| amount <= 0.0) {
        field.invalid(text![field.name(), " must be more than zero"]).refuse();
    }
}

/// For an amount of bytes, where `512m` or `512` is meant as `512Mi`.
pub(crate) fn not_tiny(field: &Field<'_>) {
    let Some(amount) = thousandths(field) else { return };
    let (unit, suggestion) = match field.str().map(split) {
        // The server itself prints `1.2Gi` in thousandths.
        Some((number, "m")) if amount > 0.0 && amount < 1e6 => {
            ("thousandths of a byte", Some(Suggestion::Value(format!("{number}Mi"))))
        }
        // One byte is a known way to ask for next to nothing.
        Some((_, "")) | None if amount > 1e3 && amount < 1e8 => ("bytes", None),
        _ => return,
    };
    field
        .invalid(text![field.name(), " is `", field.quoted(), "`, which counts ", unit])
        .detail("mebibytes are written `Mi`")
        .suggest(suggestion)
        .report(Outcome::Misread);
}

/// `512Mi` for `512MiB`, `512 mi` or `512MB`. Memory is nearly always meant in powers of two.
fn respelt(written: &str) -> Option<String> {
    let (number, suffix) = split(written.trim());
    let unit = suffix.trim_start().to_ascii_lowercase();
    let letter = unit.trim_end_matches('b').trim_end_matches('i');
    let (binary, _) = BINARY.iter().find(|(name, _)| name[..1].eq_ignore_ascii_case(letter))?;
    let meant = if unit == "m" { suffix.trim_start() } else { binary };
    (!number.is_empty()).then(|| format!("{number}{meant}"))
}
