//! Numeric functions.

use std::cmp::Ordering;

use dashu_int::IBig;

use super::Parameter::{Any, List, Num};
use super::{Call, Function, Returned, WHOLE_CALL, function};
use crate::{Number, Type, Value};

pub(super) const FUNCTIONS: &[Function] = &[
    function("abs", &[Num], Num, |call| call.numeric(Ok(call.number(0)?.abs()))),
    function("ceil", &[Num], Num, |call| call.numeric(Ok(call.number(0)?.ceil()))),
    function("floor", &[Num], Num, |call| call.numeric(Ok(call.number(0)?.floor()))),
    function("log", &[Num, Num], Num, |call| {
        in_doubles(call, |number, base| logarithm(number) / logarithm(base))
    }),
    function("max", &[Num], Num, |call| extreme(call, Ordering::Greater)).variadic(Num),
    function("min", &[Num], Num, |call| extreme(call, Ordering::Less)).variadic(Num),
    function("parseint", &[Any, Num], Num, parseint),
    function("pow", &[Num, Num], Num, |call| in_doubles(call, power)),
    function("range", &[Num], List, range).optional(Num, 2),
    function("signum", &[Num], Num, |call| call.numeric(Ok(call.integer(0)?.signum().into()))),
    function("sum", &[Any], Num, sum),
];

/// Terraform's own limit.
const MAX_RANGE: usize = 1024;

fn in_doubles(call: &Call<'_>, operate: fn(f64, f64) -> f64) -> Returned {
    let double = |position| {
        let number = call.number(position)?;
        let double = number.to_f64();
        (double.is_finite() || number.is_infinite())
            .then_some(double)
            .ok_or_else(|| call.fail(position, "needs a smaller number"))
    };
    call.numeric(Number::from_f64(operate(double(0)?, double(1)?)))
}

/// The natural logarithm by fdlibm's series, which Go uses. The system's may differ in the last digit.
fn logarithm(number: f64) -> f64 {
    const ODD: [f64; 4] = [0.6666666666666735, 0.2857142874366239, 0.1818357216161805, 0.14798198605116586];
    const EVEN: [f64; 3] = [0.3999999999940942, 0.22222198432149784, 0.15313837699209373];
    const LN_2: [f64; 2] = [0.6931471803691238, 1.9082149292705877e-10];
    if !number.is_normal() || number < 0.0 {
        return number.ln();
    }
    let twos = number.log2().round().min(1023.0);
    let excess = number / twos.exp2() - 1.0;
    let ratio = excess / (2.0 + excess);
    let (square, half) = (ratio * ratio, 0.5 * excess * excess);
    let series = |terms: &[f64]| terms.iter().rfold(0.0, |sum, term| term + square * square * sum);
    let rest = square * series(&ODD) + square * square * series(&EVEN);
    twos * LN_2[0] - ((half - (ratio * (half + rest) + twos * LN_2[1])) - excess)
}

/// Squares and multiplies as Go's `math.Pow` does, since that decides the last digit.
fn power(base: f64, exponent: f64) -> f64 {
    if exponent.abs() == 0.5 {
        return if exponent < 0.0 { base.sqrt().recip() } else { base.sqrt() };
    }
    let whole = (exponent.abs() - 0.5).ceil();
    let fraction = exponent.abs() - whole;
    let mut result = if fraction == 0.0 { 1.0 } else { (fraction * logarithm(base)).exp() };
    let (mut square, mut bits) = (base, whole as u64);
    while bits != 0 {
        result *= if bits & 1 == 1 { square } else { 1.0 };
        (square, bits) = (square * square, bits >> 1);
    }
    match result.is_normal() {
        true if exponent < 0.0 => result.recip(),
        true => result,
        false => base.powf(exponent),
    }
}

fn extreme(call: &Call<'_>, wanted: Ordering) -> Returned {
    let mut best = 0;
    for position in call.positions() {
        if call.number(position)?.compare(call.number(best)?) == wanted {
            best = position;
        }
    }
    Ok(call.value(best).clone())
}

fn parseint(call: &Call<'_>) -> Returned {
    let (text, base) = (call.str(0)?, call.integer(1)?);
    if !(2..=62).contains(&base) {
        return Err(call.fail(1, "needs a base from 2 to 62"));
    }
    let digit = |c: char| {
        let value = c.to_digit(36)? + if base > 36 && c.is_ascii_uppercase() { 26 } else { 0 };
        (i64::from(value) < base).then_some(value)
    };
    let digits = text.strip_prefix(['-', '+']).unwrap_or(text);
    call.spend(digits.len().saturating_mul(digits.len()))?;
    let magnitude = digits.chars().try_fold(IBig::ZERO, |sum, c| Some(sum * base + digit(c)?));
    let magnitude = magnitude.filter(|_| !digits.is_empty());
    let magnitude = magnitude.ok_or_else(|| call.malformed(0, "a whole number in that base"))?;
    call.numeric(Number::from_integer(if text.starts_with('-') { -magnitude } else { magnitude }))
}

fn range(call: &Call<'_>) -> Returned {
    let numbers = call.positions().map(|position| call.number(position)).collect::<Returned<Vec<_>>>()?;
    let (mut next, end) = match numbers[..] {
        [start, end, ..] => (start.clone(), end),
        _ => (Number::from(0_i64), call.number(0)?),
    };
    let default_step = Number::from(if end.compare(&next).is_lt() { -1_i64 } else { 1 });
    let step = numbers.get(2).copied().unwrap_or(&default_step);
    let onward = if step.has_minus() && !step.is_zero() { Ordering::Less } else { Ordering::Greater };
    if end.compare(&next) == onward.reverse() {
        return Err(call.fail(2, "needs a step that leads from the start to the end"));
    }
    let mut items = Vec::new();
    while end.compare(&next) == onward && next != *end {
        if items.len() == MAX_RANGE {
            return Err(call.fail(WHOLE_CALL, format!("gives at most {MAX_RANGE} numbers")));
        }
        let following = next.add(step).map_err(|error| call.fail(2, error.to_string()))?;
        items.push(Value::number(std::mem::replace(&mut next, following), call.mark()));
    }
    call.reserve(items.len() * size_of::<Value>())?;
    Ok(call.list(Type::Number, items))
}

fn sum(call: &Call<'_>) -> Returned {
    call.whole(0)?;
    let mut total: Option<Number> = None;
    for item in call.items(0)? {
        let item = call.matched(0, &item, &Type::Number)?;
        let number = item.as_number().ok_or_else(|| call.fail(0, "cannot add null"))?;
        match total.map_or_else(|| Ok(number.clone()), |total| total.add(number)) {
            Ok(sum) => total = Some(sum),
            failed => return call.numeric(failed),
        }
    }
    call.numeric(Ok(total.ok_or_else(|| call.fail(0, "needs at least one number"))?))
}
