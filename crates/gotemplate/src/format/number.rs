//! Integers and floats under each verb. `None` means that the verb does not suit them.

use tfvalues_data::go_float;

use super::Spec;
use super::quote::{code_point, escape};

fn sign(negative: bool, spec: Spec) -> &'static str {
    match (negative, spec.plus, spec.space) {
        (true, ..) => "-",
        (_, true, _) => "+",
        (_, _, true) => " ",
        _ => "",
    }
}

fn zeros(count: usize, digits: &str) -> String {
    "0".repeat(count.saturating_sub(digits.len())) + digits
}

/// How many digits the `0` flag asks for after `sign`.
fn zero_width(spec: Spec, sign: &str) -> usize {
    spec.width.filter(|_| spec.zero && !spec.minus).map_or(0, |width| width.saturating_sub(sign.len()))
}

pub fn integer(int: i64, spec: Spec) -> Option<String> {
    let magnitude = int.unsigned_abs();
    let character =
        || u32::try_from(int).ok().and_then(char::from_u32).unwrap_or(char::REPLACEMENT_CHARACTER);
    let (prefix, digits) = match spec.verb {
        'd' | 'v' => ("", magnitude.to_string()),
        'b' => ("0b", format!("{magnitude:b}")),
        'o' | 'O' => ("0", format!("{magnitude:o}")),
        'x' => ("0x", format!("{magnitude:x}")),
        'X' => ("0X", format!("{magnitude:X}")),
        'c' => return Some(character().into()),
        'U' if spec.sharp => return Some(code_point(character())),
        'U' => return Some(format!("U+{}", zeros(spec.precision.unwrap_or(0).max(4), &format!("{int:X}")))),
        'q' => {
            let mut quoted = String::from('\'');
            escape(&character().to_string(), '\'', spec.plus, &mut quoted);
            return Some(quoted + "'");
        }
        _ => return None,
    };
    if spec.precision == Some(0) && int == 0 {
        return Some(String::new());
    }
    let sign = sign(int < 0, spec);
    let digits = zeros(spec.precision.unwrap_or_else(|| zero_width(spec, sign)), &digits);
    let prefix = if spec.sharp && !(prefix == "0" && digits.starts_with('0')) { prefix } else { "" };
    Some([sign, if spec.verb == 'O' { "0o" } else { "" }, prefix, &digits].concat())
}

pub fn float(float: f64, spec: Spec) -> Option<String> {
    if !"vbeEfFgGxX".contains(spec.verb) {
        return None;
    }
    if float.is_nan() {
        return Some(format!("{}NaN", sign(false, spec)));
    }
    if float.is_infinite() {
        return Some(format!("{}Inf", sign(float < 0.0, Spec { plus: spec.plus || !spec.space, ..spec })));
    }
    let magnitude = float.abs();
    let mut digits = match (spec.verb.to_ascii_lowercase(), spec.precision) {
        ('e', precision) => scientific(magnitude, precision.unwrap_or(6)),
        ('f', precision) => fixed(magnitude, precision.unwrap_or(6)),
        ('b', _) => binary(magnitude),
        ('x', precision) => hexadecimal(magnitude, precision),
        (_, Some(precision)) => general(magnitude, precision.max(1)),
        (_, None) => go_float(magnitude),
    };
    if spec.sharp && !"bxX".contains(spec.verb) {
        digits = with_point(&digits, if "vgG".contains(spec.verb) { spec.precision.unwrap_or(6) } else { 0 });
    }
    if spec.verb.is_ascii_uppercase() {
        digits.make_ascii_uppercase();
    }
    let sign = sign(float.is_sign_negative(), spec);
    Some(format!("{sign}{}", zeros(zero_width(spec, sign), &digits)))
}

/// No float has more digits than this, and Rust refuses a precision that is far greater.
const EXACT_DIGITS: usize = 1100;

fn fixed(float: f64, precision: usize) -> String {
    format!("{float:.*}", precision.min(EXACT_DIGITS)) + &zeros(precision.saturating_sub(EXACT_DIGITS), "")
}

fn mantissa_and_exponent(float: f64, precision: usize) -> (String, i64) {
    let written = format!("{float:.*e}", precision.min(EXACT_DIGITS));
    let (mantissa, exponent) = written.split_once('e').unwrap_or_default();
    (mantissa.to_owned() + &zeros(precision.saturating_sub(EXACT_DIGITS), ""), exponent.parse().unwrap_or(0))
}

fn scientific(float: f64, precision: usize) -> String {
    let (mantissa, exponent) = mantissa_and_exponent(float, precision);
    format!("{mantissa}e{exponent:+03}")
}

fn general(float: f64, precision: usize) -> String {
    fn without_zeros(digits: &str) -> &str {
        if digits.contains('.') { digits.trim_end_matches('0').trim_end_matches('.') } else { digits }
    }
    let (mantissa, exponent) = mantissa_and_exponent(float, precision - 1);
    if exponent < -4 || exponent >= precision as i64 {
        return format!("{}e{exponent:+03}", without_zeros(&mantissa));
    }
    without_zeros(&fixed(float, (precision as i64 - 1 - exponent) as usize)).to_owned()
}

/// The `#` flag keeps the point, and pads with zeros to `significant` digits.
fn with_point(written: &str, significant: usize) -> String {
    let (mantissa, exponent) = written.split_at(written.find('e').unwrap_or(written.len()));
    let present = mantissa.trim_start_matches(['0', '.']).bytes().filter(u8::is_ascii_digit).count().max(1);
    let point = if mantissa.contains('.') { "" } else { "." };
    [mantissa, point, &zeros(significant.saturating_sub(present), ""), exponent].concat()
}

/// The integer and the power of two whose product is `float`.
fn decompose(float: f64) -> (u64, i64) {
    let (fraction, exponent) = (float.to_bits() & ((1 << 52) - 1), (float.to_bits() >> 52) as i64);
    if exponent == 0 { (fraction, -1074) } else { (fraction | 1 << 52, exponent - 1075) }
}

fn binary(float: f64) -> String {
    let (mantissa, exponent) = decompose(float);
    format!("{mantissa}p{exponent:+}")
}

fn hexadecimal(float: f64, precision: Option<usize>) -> String {
    let (mut mantissa, exponent) = decompose(float);
    if let Some(kept @ ..13) = precision {
        let unit = (1u64 << (52 - 4 * kept)) as f64;
        mantissa = ((mantissa as f64 / unit).round_ties_even() * unit) as u64;
    }
    let Some(top) = mantissa.checked_ilog2() else { return hex_parts(0, "", 0, precision) };
    let fraction = format!("{:016x}", mantissa << (63 - top) << 1);
    hex_parts(1, fraction.trim_end_matches('0'), exponent + i64::from(top), precision)
}

fn hex_parts(first: u8, fraction: &str, exponent: i64, precision: Option<usize>) -> String {
    let fraction = fraction.to_owned() + &zeros(precision.unwrap_or(0).saturating_sub(fraction.len()), "");
    format!("0x{first}{}{fraction}p{exponent:+03}", if fraction.is_empty() { "" } else { "." })
}
