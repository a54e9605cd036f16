//! Numbers, and how Go prints them.

use std::fmt;
use std::sync::Arc;

/// Go's templates and printing tell an `int64` from a `float64`, so the tree does too.
#[derive(Clone, Debug)]
pub enum Number {
    Int(i64),
    Float(f64),
    /// A decimal that must keep every digit, as JSON writes it.
    Exact(Arc<str>),
}

/// Past this power of ten an exact number keeps its exponent, so that `1e999999999` stays small.
const MAX_WRITTEN_ZEROS: u64 = 1_000;

impl Number {
    /// A decimal literal such as `-1.50e3`, with every digit kept.
    pub(crate) fn exact(literal: &str) -> Number {
        let decimal = without_exponent(literal).unwrap_or_else(|| literal.to_owned());
        match decimal.parse() {
            Ok(int) if decimal != "-0" => Number::Int(int),
            _ => Number::Exact(decimal.into()),
        }
    }

    /// The number, if it is whole and fits.
    pub fn to_i64(&self) -> Option<i64> {
        match self {
            Number::Int(int) => Some(*int),
            other => other.to_string().parse().ok(),
        }
    }

    pub fn to_f64(&self) -> f64 {
        match self {
            Number::Int(int) => *int as f64,
            Number::Float(float) => *float,
            Number::Exact(digits) => digits.parse().unwrap_or(f64::NAN),
        }
    }
}

impl PartialEq for Number {
    fn eq(&self, other: &Number) -> bool {
        match (self, other) {
            (Number::Int(a), Number::Int(b)) => a == b,
            (Number::Exact(a), Number::Exact(b)) => a == b,
            _ => self.to_f64() == other.to_f64(),
        }
    }
}

/// As JSON writes it.
impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Number::Int(int) => int.fmt(f),
            Number::Float(float) => f.pad(&json_float(*float)),
            Number::Exact(digits) => f.pad(digits),
        }
    }
}

/// `strconv.ParseInt` with base 0, without its underscores, and wide enough for every `int64` and `uint64`.
pub fn go_integer(written: &str) -> Option<i128> {
    let unsigned = written.strip_prefix(['+', '-']).unwrap_or(written);
    let (radix, digits) = match unsigned.split_at_checked(2) {
        Some(("0x" | "0X", digits)) => (16, digits),
        Some(("0o" | "0O", digits)) => (8, digits),
        Some(("0b" | "0B", digits)) => (2, digits),
        _ if unsigned.starts_with('0') => (8, unsigned),
        _ => (10, unsigned),
    };
    let magnitude = i128::from(unsigned_integer(digits, radix)?);
    Some(if written.starts_with('-') { -magnitude } else { magnitude })
}

pub(crate) fn unsigned_integer(digits: &str, radix: u32) -> Option<u64> {
    u64::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with('+'))
}

/// A `float64` as a template or `%v` prints it: `0.25`, `2.62144e+07`, `+Inf`.
pub fn go_float(float: f64) -> String {
    match float {
        f64::INFINITY => "+Inf".to_owned(),
        f64::NEG_INFINITY => "-Inf".to_owned(),
        _ => with_exponent_outside(float, -4..6, 2),
    }
}

/// A `float64` as `encoding/json` writes it: `26214400`, `1e-7`, `1e+21`.
fn json_float(float: f64) -> String {
    with_exponent_outside(float, -6..21, 1)
}

fn with_exponent_outside(float: f64, plain: std::ops::Range<i32>, exponent_digits: usize) -> String {
    let scientific = format!("{float:e}");
    match scientific.split_once('e').and_then(|(digits, power)| Some((digits, power.parse().ok()?))) {
        Some((digits, power)) if !plain.contains(&power) => {
            format!("{digits}e{power:+0width$}", width = exponent_digits + 1)
        }
        _ => float.to_string(),
    }
}

/// The shortest plain decimal that equals `literal`.
fn without_exponent(literal: &str) -> Option<String> {
    let sign = if literal.starts_with('-') { "-" } else { "" };
    let unsigned = literal.trim_start_matches(['-', '+']);
    let (mantissa, power) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
    let power = power.parse::<i64>().ok().filter(|power| power.unsigned_abs() <= MAX_WRITTEN_ZEROS)?;
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let zeros = "0".repeat(power.unsigned_abs() as usize);
    let padded = format!("{zeros}{whole}{fraction}{zeros}");
    let point = (zeros.len() + whole.len()).checked_add_signed(power as isize)?;
    let (whole, fraction) = padded.split_at_checked(point)?;
    let whole = Some(whole.trim_start_matches('0')).filter(|digits| !digits.is_empty()).unwrap_or("0");
    Some(match fraction.trim_end_matches('0') {
        "" => format!("{sign}{whole}"),
        fraction => format!("{sign}{whole}.{fraction}"),
    })
}
