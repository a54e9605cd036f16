//! Conversions, sums and sequences.

use dashu_int::IBig;
use dashu_int::ops::Abs;

use super::signature::{Fresh, Int, Known};
use crate::limits::check_items;
use crate::numbers::{to_float, to_int};
use crate::{Error, List, ListType, Result, Value, format};

functions! {
    int(value: Known) -> Int = Int(to_int(value.0));
    int64(value: Known) -> i64 = to_int(value.0);
    float64(value: Known) -> f64 = to_float(value.0);
    atoi(text: &str) -> Int = Int(atoi(text));
    toDecimal(value: Known) -> i64 = i64::from_str_radix(format::display(value.0)?.as_str(), 8).unwrap_or(0);

    add1(value: Known) -> i64 = to_int(value.0).wrapping_add(1);
    add(; values: Known) -> i64 = ints(values).fold(0, i64::wrapping_add);
    sub(first: Known, second: Known) -> i64 = to_int(first.0).wrapping_sub(to_int(second.0));
    mul(first: Known; others: Known) -> i64 = ints(others).fold(to_int(first.0), i64::wrapping_mul);
    div(first: Known, second: Known) -> i64 = to_int(first.0).wrapping_div(divisor(second.0)?);
    mod(first: Known, second: Known) -> i64 = to_int(first.0).wrapping_rem(divisor(second.0)?);
    max | biggest(first: Known; others: Known) -> i64 = ints(others).fold(to_int(first.0), i64::max);
    min(first: Known; others: Known) -> i64 = ints(others).fold(to_int(first.0), i64::min);

    add1f(value: Known) -> f64 = in_decimal(value.0, &[Value::int(1)], Decimal::add)?;
    addf(; values: Known) -> f64 = in_decimal(&Value::NIL, values, Decimal::add)?;
    subf(first: Known; others: Known) -> f64 = in_decimal(first.0, others, Decimal::subtract)?;
    mulf(first: Known; others: Known) -> f64 = in_decimal(first.0, others, Decimal::multiply)?;
    divf(first: Known; others: Known) -> f64 = in_decimal(first.0, others, Decimal::divide)?;
    maxf(first: Known; others: Known) -> f64 = extreme(first.0, others, f64::max);
    minf(first: Known; others: Known) -> f64 = extreme(first.0, others, f64::min);
    floor(value: Known) -> f64 = to_float(value.0).floor();
    ceil(value: Known) -> f64 = to_float(value.0).ceil();
    round(value: Known, places: i64; threshold: f64) -> f64 = {
        let scale = 10f64.powf(places as f64);
        let scaled = to_float(value.0) * scale;
        (if scaled.fract() >= threshold.first().map_or(0.5, to_float) { scaled.ceil() } else { scaled.floor() }) / scale
    };

    until(count: i64) -> Fresh = int_list(steps(0, count, count.signum())?);
    untilStep(start: i64, stop: i64, step: i64) -> Fresh = int_list(steps(start, stop, step)?);
    seq(; bounds: i64) -> String = sequence(&ints(bounds).collect::<Vec<_>>())?;
}

fn ints(values: &[Value]) -> impl Iterator<Item = i64> {
    values.iter().map(to_int)
}

/// Sprig ignores the error, and Go gives the nearest bound along with one for overflow.
fn atoi(text: &str) -> i64 {
    text.parse().unwrap_or_else(|error: std::num::ParseIntError| match error.kind() {
        std::num::IntErrorKind::PosOverflow => i64::MAX,
        std::num::IntErrorKind::NegOverflow => i64::MIN,
        _ => 0,
    })
}

fn divisor(value: &Value) -> Result<i64> {
    match to_int(value) {
        0 => Err(Error::other("runtime error: integer divide by zero").blaming(value)),
        divisor => Ok(divisor),
    }
}

fn extreme(first: &Value, others: &[Value], choose: fn(f64, f64) -> f64) -> f64 {
    others
        .iter()
        .map(to_float)
        .fold(to_float(first), |a, b| if a.is_nan() || b.is_nan() { f64::NAN } else { choose(a, b) })
}

fn steps(start: i64, stop: i64, step: i64) -> Result<impl Iterator<Item = i64>> {
    let count = if step != 0 && (stop < start) == (step < 0) {
        start.abs_diff(stop).div_ceil(step.unsigned_abs())
    } else {
        0
    };
    check_items(count.try_into().unwrap_or(usize::MAX))?;
    Ok((0..count as i64).map(move |position| start.wrapping_add(position.wrapping_mul(step))))
}

fn int_list(ints: impl Iterator<Item = i64>) -> Fresh {
    Fresh(List::typed(ListType::Ints, ints.map(Value::int).collect()).into())
}

fn sequence(bounds: &[i64]) -> Result<String> {
    let (start, step, end) = match *bounds {
        [end] => (1, None, end),
        [start, end] => (start, None, end),
        [start, step, end] => (start, Some(step), end),
        _ => return Ok(String::new()),
    };
    let direction = if end < start { -1 } else { 1 };
    let numbers = steps(start, end.wrapping_add(direction), step.unwrap_or(direction))?;
    Ok(numbers.map(|number| number.to_string()).collect::<Vec<_>>().join(" "))
}

/// Sprig does float arithmetic on the shortest decimals, so `addf 0.1 0.2` is 0.3.
fn in_decimal(
    first: &Value,
    others: &[Value],
    apply: fn(Decimal, Decimal) -> Result<Decimal>,
) -> Result<f64> {
    let result = others.iter().try_fold(Decimal::of(first)?, |all, next| apply(all, Decimal::of(next)?))?;
    Ok(format!("{}e{}", result.digits, result.exponent).parse().unwrap_or(0.0))
}

struct Decimal {
    digits: IBig,
    exponent: i64,
}

impl Decimal {
    const DIVISION_PLACES: i64 = 16;

    fn of(value: &Value) -> Result<Decimal> {
        let float = to_float(value);
        let written = format!("{float:e}");
        let parsed = written.split_once('e').and_then(|(mantissa, exponent)| {
            let places = mantissa.split_once('.').map_or(0, |(_, fraction)| fraction.len() as i64);
            Some(Decimal {
                digits: mantissa.replace('.', "").parse().ok()?,
                exponent: exponent.parse::<i64>().ok()? - places,
            })
        });
        parsed.ok_or_else(|| {
            Error::other(format!("Cannot create a Decimal from {}", tfvalues_data::go_float(float)))
        })
    }

    /// Its digits for an exponent that is no greater than its own.
    fn digits_at(self, exponent: i64) -> IBig {
        self.digits * IBig::from(10).pow((self.exponent - exponent) as usize)
    }

    fn add(self, other: Decimal) -> Result<Decimal> {
        let exponent = self.exponent.min(other.exponent);
        Ok(Decimal { digits: self.digits_at(exponent) + other.digits_at(exponent), exponent })
    }

    fn subtract(self, other: Decimal) -> Result<Decimal> {
        self.add(Decimal { digits: -other.digits, ..other })
    }

    fn multiply(self, other: Decimal) -> Result<Decimal> {
        Ok(Decimal { digits: self.digits * other.digits, exponent: self.exponent + other.exponent })
    }

    /// Rounds halves away from zero.
    fn divide(mut self, other: Decimal) -> Result<Decimal> {
        if other.digits.is_zero() {
            return Err(Error::other("decimal division by 0"));
        }
        self.exponent += Decimal::DIVISION_PLACES;
        let (sign, exponent) =
            (self.digits.signum() * other.digits.signum(), self.exponent.min(other.exponent));
        let (dividend, divisor) = (self.digits_at(exponent).abs(), other.digits_at(exponent).abs());
        Ok(Decimal {
            digits: (dividend * 2 + &divisor) / (divisor * 2) * sign,
            exponent: -Decimal::DIVISION_PLACES,
        })
    }
}
