//! Numbers as Go's `math/big` formats them.

use dashu_int::IBig;
use dashu_int::ops::UnsignedAbs;

use super::Verb;
use crate::Number;

/// Significant digits, and how many of them stand before the point.
struct Decimal {
    digits: Vec<u8>,
    point: i64,
}

impl Decimal {
    fn of(number: &Number, exact: bool) -> Decimal {
        let (digits, point) = number.digits(exact);
        Decimal { digits: digits.into_bytes(), point }
    }

    /// Keeps so many digits, and rounds a tie to the even one.
    fn rounded(mut self, kept: i64) -> Decimal {
        let Some(kept) = usize::try_from(kept).ok().filter(|kept| *kept < self.digits.len()) else {
            return self;
        };
        let dropped = self.digits.split_off(kept);
        let up = if dropped == b"5" {
            self.digits.last().is_some_and(|digit| digit % 2 == 1)
        } else {
            dropped[0] >= b'5'
        };
        while self.digits.pop_if(|digit| *digit == if up { b'9' } else { b'0' }).is_some() {}
        match self.digits.last_mut() {
            Some(last) => *last += u8::from(up),
            None if up => (self.digits, self.point) = (vec![b'1'], self.point + 1),
            None => self.point = 0,
        }
        self
    }

    fn span(&self, positions: std::ops::Range<i64>) -> String {
        let digit = |at: i64| {
            usize::try_from(at)
                .ok()
                .and_then(|at| self.digits.get(at))
                .map_or('0', |digit| char::from(*digit))
        };
        positions.map(digit).collect()
    }

    fn with_point_after(&self, whole: i64, decimals: i64) -> String {
        let point = if decimals > 0 { "." } else { "" };
        let before = if whole > 0 { self.span(0..whole) } else { "0".to_owned() };
        format!("{before}{point}{}", self.span(whole..whole + decimals))
    }

    fn scientific(&self, decimals: i64) -> String {
        format!(
            "{}e{:+03}",
            self.with_point_after(1, decimals),
            if self.digits.is_empty() { 0 } else { self.point - 1 }
        )
    }
}

/// `%g`, with its sign.
pub(crate) fn general(number: &Number, precision: Option<usize>) -> String {
    if number.is_infinite() {
        return number.to_string();
    }
    let precision = precision.map(|precision| precision.max(1) as i64);
    let decimal = Decimal::of(number, precision.is_some()).rounded(precision.unwrap_or(i64::MAX));
    let count = decimal.digits.len() as i64;
    let threshold = precision
        .map_or(6, |precision| if precision > count && count >= decimal.point { count } else { precision });
    let sign = if number.has_minus() { "-" } else { "" };
    match (-4..threshold).contains(&(decimal.point - 1)) {
        true => format!("{sign}{}", decimal.with_point_after(decimal.point, count - decimal.point)),
        false => format!("{sign}{}", decimal.scientific(count - 1)),
    }
}

pub(super) fn float(verb: &Verb<'_>, number: &Number) -> String {
    let decimals = verb.precision.unwrap_or(6) as i64;
    let exact = Decimal::of(number, true);
    let digits = match verb.letter {
        _ if number.is_infinite() => {
            return justified(verb, if number.has_minus() { "-" } else { "+" }, "Inf", false);
        }
        'f' => {
            let kept = exact.point + decimals;
            let rounded = exact.rounded(kept);
            rounded.with_point_after(rounded.point, decimals)
        }
        'e' | 'E' => exact.rounded(1 + decimals).scientific(decimals),
        _ => general(&number.abs(), verb.precision),
    };
    justified(verb, sign(verb, number.has_minus()), &in_case_of(verb, digits), verb.has('0'))
}

pub(super) fn integer(verb: &Verb<'_>, integer: &IBig) -> String {
    let (radix, prefix) = match verb.letter {
        'b' => (2, "0b"),
        'o' => (8, "0"),
        'd' => (10, ""),
        _ => (16, "0x"),
    };
    let digits = integer.unsigned_abs().in_radix(radix).to_string();
    if verb.precision == Some(0) && digits == "0" {
        return String::new();
    }
    let zeros = "0".repeat(verb.precision.unwrap_or(0).saturating_sub(digits.len()));
    let head = [sign(verb, *integer < IBig::ZERO), if verb.has('#') { prefix } else { "" }].concat();
    let fills_with_zeros = verb.has('0') && !verb.has('-') && verb.precision.is_none();
    in_case_of(verb, justified(verb, &head, &(zeros + &digits), fills_with_zeros))
}

fn in_case_of(verb: &Verb<'_>, text: String) -> String {
    if verb.letter.is_ascii_uppercase() { text.to_ascii_uppercase() } else { text }
}

fn sign(verb: &Verb<'_>, negative: bool) -> &'static str {
    match negative {
        true => "-",
        false if verb.has('+') => "+",
        false if verb.has(' ') => " ",
        false => "",
    }
}

fn justified(verb: &Verb<'_>, head: &str, digits: &str, fills_with_zeros: bool) -> String {
    let missing = verb.width.unwrap_or(0).saturating_sub(head.len() + digits.len());
    match fills_with_zeros {
        true => [head, &"0".repeat(missing), digits].concat(),
        false if verb.has('-') => [head, digits, &" ".repeat(missing)].concat(),
        false => [&" ".repeat(missing), head, digits].concat(),
    }
}
