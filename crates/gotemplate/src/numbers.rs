//! Reading numbers as Go's `strconv` does, and converting values as spf13/cast 1.7 does for Sprig.

use tfvalues_data::go_integer;

use crate::{Data, Value};

fn split_sign(text: &str) -> (bool, &str) {
    text.strip_prefix('-')
        .map_or_else(|| (false, text.strip_prefix('+').unwrap_or(text)), |rest| (true, rest))
}

/// The text without its underscores, each of which must stand between digits or after a base prefix.
fn without_underscores(text: &str) -> Option<String> {
    let unsigned = split_sign(text).1;
    let (radix, has_prefix) = match unsigned.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, true),
        [b'0', b'o' | b'O' | b'b' | b'B', ..] => (10, true),
        _ => (10, false),
    };
    let is_digit = |character: char| character.is_digit(radix);
    let separates = |(at, _): (usize, &str)| {
        let (before, after) = (&unsigned[..at], &unsigned[at + 1..]);
        (before.ends_with(is_digit) || (at == 2 && has_prefix)) && after.starts_with(is_digit)
    };
    unsigned.match_indices('_').all(separates).then(|| text.replace('_', ""))
}

/// `strconv.ParseInt` with base 0, but wide enough for every `int64` and `uint64`.
pub fn parse_integer(text: &str) -> Option<i128> {
    go_integer(text).or_else(|| go_integer(&without_underscores(text)?))
}

/// `strconv.ParseFloat`, for which a number out of range is an error.
pub fn parse_float(text: &str) -> Option<f64> {
    let text = without_underscores(text)?;
    let (negative, unsigned) = split_sign(&text);
    if let Some(hex) = unsigned.strip_prefix("0x").or_else(|| unsigned.strip_prefix("0X")) {
        let magnitude = parse_hex_float(hex)?;
        return Some(if negative { -magnitude } else { magnitude });
    }
    let float: f64 = text.parse().ok()?;
    (float.is_finite() || unsigned.starts_with(char::is_alphabetic)).then_some(float)
}

fn parse_hex_float(text: &str) -> Option<f64> {
    let (mantissa, exponent) = text.split_once(['p', 'P'])?;
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = u128::from_str_radix(&format!("{whole}{fraction}"), 16).ok()?;
    let exponent = exponent.parse::<i32>().ok()?.checked_sub(i32::try_from(fraction.len() * 4).ok()?)?;
    Some(digits as f64 * 2f64.powi(exponent)).filter(|float| float.is_finite())
}

/// Anything that is not a number, a bool or the text of an integer is 0.
pub fn to_int(value: &Value) -> i64 {
    match &value.data {
        Data::Int(int, _) => *int,
        // Go's conversion gives the least integer on overflow, where Rust's saturates.
        Data::Float(float) if float.is_nan() || *float >= i64::MAX as f64 => i64::MIN,
        Data::Float(float) => *float as i64,
        Data::Bool(bool) => (*bool).into(),
        Data::String(text) => {
            let has_zero_fraction =
                |(_, zeros): &(&str, &str)| !zeros.is_empty() && zeros.bytes().all(|b| b == b'0');
            let whole = text
                .as_str()
                .rsplit_once('.')
                .filter(has_zero_fraction)
                .map_or(text.as_str(), |(whole, _)| whole);
            parse_integer(whole).and_then(|int| int.try_into().ok()).unwrap_or(0)
        }
        Data::Object(object) if matches!(object.type_name(), "time.Month" | "time.Weekday") => {
            value.underlying().as_int().unwrap_or(0)
        }
        _ => 0,
    }
}

pub fn to_float(value: &Value) -> f64 {
    match &value.data {
        Data::Float(float) => *float,
        Data::String(text) => parse_float(text.as_str()).unwrap_or(0.0),
        _ => to_int(value) as f64,
    }
}
