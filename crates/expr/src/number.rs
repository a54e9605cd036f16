//! Terraform's numbers: binary floats whose precision depends on where they came from.

mod binary;

use std::cmp::Ordering;
use std::fmt;
use std::sync::Arc;

use dashu_int::IBig;

use binary::Binary;

/// Bits in a number that was written down.
const WRITTEN: usize = 512;
/// Bits in a count, such as the result of `length`.
const COUNTED: usize = 64;
/// Bits in the result of `pow` or `log`.
const DOUBLE: usize = 53;

/// The largest power of ten in a number, either way. Terraform prints every digit.
pub(crate) const MAX_EXPONENT: i64 = 10_000;

#[derive(Clone, Debug)]
pub struct Number {
    repr: Repr,
    precision: u32,
}

#[derive(Clone, Debug)]
enum Repr {
    Int(i64),
    /// Never a value that fits `Int`.
    Big(Arc<Binary>),
    NegativeZero,
    Infinite {
        negative: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NumberError {
    #[error("this is not a number")]
    Malformed,
    #[error("the result is not a number, as with zero divided by zero")]
    Undefined,
    #[error("the number is beyond the limit of 1e{MAX_EXPONENT} (or 1e-{MAX_EXPONENT})")]
    OutOfRange,
}

type Outcome = Result<Number, NumberError>;

impl Number {
    fn new(repr: Repr, precision: usize) -> Number {
        Number { repr, precision: precision as u32 }
    }

    fn finite(binary: Binary, precision: usize) -> Number {
        let binary = binary.rounded(precision);
        Number::new(binary.to_i64().map_or_else(|| Repr::Big(Arc::new(binary)), Repr::Int), precision)
    }

    fn zero(negative: bool, precision: usize) -> Number {
        Number::new(if negative { Repr::NegativeZero } else { Repr::Int(0) }, precision)
    }

    fn infinite(negative: bool) -> Number {
        Number::new(Repr::Infinite { negative }, DOUBLE)
    }

    fn within_range(self) -> Outcome {
        match &self.repr {
            Repr::Big(big) if big.magnitude().abs() > MAX_EXPONENT * 10 / 3 => Err(NumberError::OutOfRange),
            _ => Ok(self),
        }
    }

    /// Reads a decimal as `tonumber` does.
    pub fn parse(text: &str) -> Outcome {
        let negative = text.starts_with('-');
        let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
        if matches!(unsigned, "Inf" | "inf") {
            return Ok(Number::infinite(negative));
        }
        let number = match text.parse() {
            Ok(int) => Number::new(Repr::Int(int), WRITTEN),
            Err(_) => {
                let binary = Binary::parse(unsigned, WRITTEN)?;
                Number::finite(if negative { binary.negated() } else { binary }, WRITTEN).within_range()?
            }
        };
        Ok(if number.is_zero() { Number::zero(negative, WRITTEN) } else { number })
    }

    pub(crate) fn from_f64(float: f64) -> Outcome {
        match float {
            _ if float.is_nan() => Err(NumberError::Undefined),
            _ if float.is_infinite() => Ok(Number::infinite(float < 0.0)),
            0.0 => Ok(Number::zero(float.is_sign_negative(), DOUBLE)),
            _ => Ok(Number::finite(Binary::from_f64(float), DOUBLE)),
        }
    }

    pub(crate) fn from_integer(integer: IBig) -> Outcome {
        let binary = Binary::from(integer);
        let precision = binary.magnitude().max(COUNTED as i64) as usize;
        Number::finite(binary, precision).within_range()
    }

    /// The number, if it is whole and fits.
    pub fn to_i64(&self) -> Option<i64> {
        match self.repr {
            Repr::Int(int) => Some(int),
            Repr::NegativeZero => Some(0),
            _ => None,
        }
    }

    pub(crate) fn to_f64(&self) -> f64 {
        self.to_string().parse().unwrap_or(f64::NAN)
    }

    /// The number, if it is whole.
    pub(crate) fn to_integer(&self) -> Option<IBig> {
        self.binary().filter(Binary::is_integer).map(|binary| binary.floor())
    }

    /// The exact value, unless it is infinite.
    fn binary(&self) -> Option<Binary> {
        match &self.repr {
            Repr::Big(big) => Some(Binary::clone(big)),
            _ => self.to_i64().map(|int| IBig::from(int).into()),
        }
    }

    pub(crate) fn is_zero(&self) -> bool {
        self.to_i64() == Some(0)
    }

    pub(crate) fn is_infinite(&self) -> bool {
        matches!(self.repr, Repr::Infinite { .. })
    }

    /// Whether it prints with a minus sign, as negative zero does.
    pub(crate) fn has_minus(&self) -> bool {
        match &self.repr {
            Repr::Int(int) => *int < 0,
            Repr::Big(big) => big.is_negative(),
            Repr::NegativeZero => true,
            Repr::Infinite { negative } => *negative,
        }
    }

    pub(crate) fn negated(&self) -> Number {
        let precision = self.precision as usize;
        match self.binary() {
            None => Number::infinite(!self.has_minus()),
            Some(_) if self.is_zero() => Number::zero(!self.has_minus(), precision),
            Some(binary) => Number::finite(binary.negated(), precision),
        }
    }

    pub(crate) fn abs(&self) -> Number {
        if self.has_minus() { self.negated() } else { self.clone() }
    }

    pub(crate) fn floor(&self) -> Number {
        let whole = |binary: Binary| Number::finite(binary.floor().into(), self.precision as usize);
        self.binary().map_or_else(|| self.clone(), whole)
    }

    pub(crate) fn ceil(&self) -> Number {
        let whole = self.negated().floor().negated();
        if whole.is_zero() { whole.abs() } else { whole }
    }

    fn precision_with(&self, other: &Number) -> usize {
        self.precision.max(other.precision) as usize
    }

    /// The result of `operate` on two small integers, if it needs no rounding and has no sign to lose.
    fn quickly(&self, other: &Number, operate: fn(i64, i64) -> Option<i64>) -> Option<Number> {
        let precision = self.precision_with(other);
        let int = operate(self.to_i64()?, other.to_i64()?)?;
        (int != 0 && precision >= COUNTED).then(|| Number::new(Repr::Int(int), precision))
    }

    pub(crate) fn add(&self, other: &Number) -> Outcome {
        if let Some(sum) = self.quickly(other, i64::checked_add) {
            return Ok(sum);
        }
        let precision = self.precision_with(other);
        match (self.binary(), other.binary()) {
            _ if self.is_zero() && other.is_zero() => {
                Ok(Number::zero(self.has_minus() && other.has_minus(), precision))
            }
            (Some(a), Some(b)) => Number::finite(a.add(&b), precision).within_range(),
            (None, None) if self.has_minus() != other.has_minus() => Err(NumberError::Undefined),
            (None, _) => Ok(self.clone()),
            (_, None) => Ok(other.clone()),
        }
    }

    pub(crate) fn subtract(&self, other: &Number) -> Outcome {
        self.add(&other.negated())
    }

    /// A product takes as many bits as it needs, up to those of a written number, as in go-cty.
    pub(crate) fn multiply(&self, other: &Number) -> Outcome {
        if let Some(product) = self.quickly(other, i64::checked_mul) {
            return Ok(product);
        }
        let negative = self.has_minus() != other.has_minus();
        match (self.binary(), other.binary(), self.is_zero() || other.is_zero()) {
            (Some(_), Some(_), true) => Ok(Number::zero(negative, self.precision_with(other))),
            (Some(a), Some(b), false) => {
                let product = a.multiply(&b).rounded(WRITTEN);
                let precision = product.bits().max(self.precision_with(other));
                Number::finite(product, precision).within_range()
            }
            (_, _, true) => Err(NumberError::Undefined),
            _ => Ok(Number::infinite(negative)),
        }
    }

    pub(crate) fn divide(&self, other: &Number) -> Outcome {
        let (negative, precision) = (self.has_minus() != other.has_minus(), self.precision_with(other));
        match (self.binary(), other.binary()) {
            (None, None) => Err(NumberError::Undefined),
            _ if self.is_zero() && other.is_zero() => Err(NumberError::Undefined),
            (Some(a), Some(b)) if !self.is_zero() && !other.is_zero() => {
                Number::finite(a.divide(&b, precision), precision).within_range()
            }
            _ if self.is_infinite() || other.is_zero() => Ok(Number::infinite(negative)),
            _ => Ok(Number::zero(negative, precision)),
        }
    }

    /// go-cty's `Modulo`: by zero gives the dividend, and each step rounds to the dividend's precision.
    pub(crate) fn remainder(&self, other: &Number) -> Outcome {
        let (Some(a), Some(b)) = (self.binary(), other.binary()) else {
            return Err(NumberError::Undefined);
        };
        if self.is_zero() || other.is_zero() {
            return Ok(self.clone());
        }
        let precision = self.precision as usize;
        let times = self.divide(other)?.binary().ok_or(NumberError::Undefined)?.truncated();
        let taken = Binary::from(times).rounded(precision).multiply(&b).rounded(precision);
        Ok(Number::finite(a.add(&taken.negated()), precision))
    }

    pub(crate) fn compare(&self, other: &Number) -> Ordering {
        if let (Some(a), Some(b)) = (self.to_i64(), other.to_i64()) {
            return a.cmp(&b);
        }
        let rank = |number: &Number| i8::from(number.is_infinite()) * if number.has_minus() { -1 } else { 1 };
        match (self.binary(), other.binary()) {
            (Some(a), Some(b)) => a.compare(&b),
            _ => rank(self).cmp(&rank(other)),
        }
    }

    /// The significant digits, and how many of them stand before the point. With `exact`, all of
    /// them; otherwise the fewest that read back as this number. Zero and infinity have none.
    pub(crate) fn digits(&self, exact: bool) -> (String, i64) {
        match self.binary().filter(|_| !self.is_zero()) {
            Some(binary) if exact => binary.exact_digits(),
            Some(binary) => binary.shortest_digits(self.precision as usize),
            None => (String::new(), 0),
        }
    }
}

impl From<i64> for Number {
    fn from(int: i64) -> Number {
        Number::new(Repr::Int(int), COUNTED)
    }
}

impl From<usize> for Number {
    fn from(count: usize) -> Number {
        Number::from(count as i64)
    }
}

/// Two fractions are equal if they print alike, whatever their precisions, as in go-cty.
impl PartialEq for Number {
    fn eq(&self, other: &Number) -> bool {
        match (&self.repr, &other.repr) {
            (Repr::Big(a), Repr::Big(b)) if !a.is_integer() && !b.is_integer() => {
                self.to_string() == other.to_string()
            }
            _ => self.compare(other).is_eq(),
        }
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.repr {
            Repr::Int(int) if self.precision as usize >= COUNTED || int == 0 => return write!(f, "{int}"),
            Repr::NegativeZero => return f.write_str("-0"),
            Repr::Infinite { negative } => return f.write_str(if negative { "-Inf" } else { "+Inf" }),
            _ => {}
        }
        let sign = if self.has_minus() { "-" } else { "" };
        let (digits, point) = self.digits(false);
        let zeros = |count: i64| "0".repeat(count as usize);
        match digits.split_at_checked(point.max(0) as usize) {
            Some(("", fraction)) => write!(f, "{sign}0.{}{fraction}", zeros(-point)),
            Some((whole, fraction)) if !fraction.is_empty() => write!(f, "{sign}{whole}.{fraction}"),
            _ => write!(f, "{sign}{digits}{}", zeros(point - digits.len() as i64)),
        }
    }
}
