//! Reading numbers as Go's `strconv` does, and converting values as spf13/cast 1.7 does for Sprig.

use crate::{Data, Value};

fn split_sign(text: &str) -> (bool, &str) {
    text.strip_prefix('-')
        .map_or_else(|| (false, text.strip_prefix('+').unwrap_or(text)), |rest| (true, rest))
}

/// The text without its underscores, each of which must stand between digits or after a base prefix.
fn without_underscores(text: &str, radix: u32, after_prefix: bool) -> Option<String> {
    let is_digit = |character: char| character.is_digit(radix);
    let separates = |(at, _): (usize, &str)| {
        let (before, after) = (&text[..at], &text[at + 1..]);
        (before.ends_with(is_digit) || (at == 0 && after_prefix)) && after.starts_with(is_digit)
    };
    text.match_indices('_').all(separates).then(|| text.replace('_', ""))
}

/// `strconv.ParseInt` with base 0, but wide enough for every `int64` and `uint64`.
pub fn parse_integer(text: &str) -> Option<i128> {
    let (negative, unsigned) = split_sign(text);
    let (radix, digits) = match unsigned.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &unsigned[2..]),
        [b'0', b'o' | b'O', ..] => (8, &unsigned[2..]),
        [b'0', b'b' | b'B', ..] => (2, &unsigned[2..]),
        [b'0', _, ..] => (8, &unsigned[1..]),
        _ => (10, unsigned),
    };
    let parse = |digits: &str| u64::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with('+'));
    let magnitude =
        i128::from(parse(digits).or_else(|| parse(&without_underscores(digits, radix, radix != 10)?))?);
    Some(if negative { -magnitude } else { magnitude })
}

/// `strconv.ParseFloat`, for which a number out of range is an error.
pub fn parse_float(text: &str) -> Option<f64> {
    let (negative, unsigned) = split_sign(text);
    if let Some(hex) = unsigned.strip_prefix("0x").or_else(|| unsigned.strip_prefix("0X")) {
        let magnitude = parse_hex_float(&without_underscores(hex, 16, true)?)?;
        return Some(if negative { -magnitude } else { magnitude });
    }
    let float: f64 = without_underscores(text, 10, false)?.parse().ok()?;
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
