//! Exact arithmetic on `mantissa × 2^exponent`, with the rounding of Go's `big.Float`.

use std::cmp::Ordering;

use dashu_int::ops::{BitTest, DivRem, UnsignedAbs};
use dashu_int::{IBig, UBig};

use super::{MAX_EXPONENT, NumberError};

/// The mantissa is odd, or zero.
#[derive(Clone, Debug)]
pub(super) struct Binary {
    mantissa: IBig,
    exponent: i64,
}

impl From<IBig> for Binary {
    fn from(integer: IBig) -> Binary {
        Binary::new(integer, 0)
    }
}

impl Binary {
    fn new(mantissa: IBig, exponent: i64) -> Binary {
        match mantissa.trailing_zeros() {
            Some(zeros) => Binary { mantissa: mantissa >> zeros, exponent: exponent + zeros as i64 },
            None => Binary { mantissa, exponent: 0 },
        }
    }

    /// Reads unsigned decimal digits with an optional point and an `e` or `p` exponent.
    pub fn parse(text: &str, precision: usize) -> Result<Binary, NumberError> {
        let (digits, exponent) = text.split_once(['e', 'E', 'p', 'P']).unwrap_or((text, "0"));
        let exponent: i64 = exponent.parse().map_err(|_| NumberError::Malformed)?;
        let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
        let digits = [whole, fraction].concat();
        if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
            return Err(NumberError::Malformed);
        }
        if digits.bytes().all(|digit| digit == b'0') {
            return Ok(IBig::ZERO.into());
        }
        if exponent.unsigned_abs().max(digits.len() as u64) > 2 * MAX_EXPONENT as u64 {
            return Err(NumberError::OutOfRange);
        }
        let (twos, tens) = if text.contains(['p', 'P']) { (exponent, 0) } else { (0, exponent) };
        let tens = tens - fraction.len() as i64;
        let mantissa = Binary::new(digits.parse().map_err(|_| NumberError::Malformed)?, twos);
        let scale = Binary::from(IBig::from(10).pow(tens.unsigned_abs() as usize));
        Ok(if tens < 0 { mantissa.divide(&scale, precision) } else { mantissa.multiply(&scale) })
    }

    pub fn from_f64(float: f64) -> Binary {
        let (fraction, biased) = (float.to_bits() & ((1 << 52) - 1), (float.to_bits() >> 52 & 0x7ff) as i64);
        let mantissa = IBig::from(fraction | u64::from(biased != 0) << 52);
        Binary::new(if float < 0.0 { -mantissa } else { mantissa }, biased.max(1) - 1075)
    }

    fn unsigned(&self) -> UBig {
        (&self.mantissa).unsigned_abs()
    }

    pub fn bits(&self) -> usize {
        self.unsigned().bit_len()
    }

    /// The power of two just above it.
    pub fn magnitude(&self) -> i64 {
        self.bits() as i64 + self.exponent
    }

    pub fn is_negative(&self) -> bool {
        self.mantissa < IBig::ZERO
    }

    pub fn is_integer(&self) -> bool {
        self.exponent >= 0
    }

    pub fn to_i64(&self) -> Option<i64> {
        (self.is_integer() && self.magnitude() <= 64).then(|| self.floor().try_into().ok())?
    }

    pub fn floor(&self) -> IBig {
        let shift = self.exponent.unsigned_abs() as usize;
        if self.is_integer() { &self.mantissa << shift } else { &self.mantissa >> shift }
    }

    pub fn truncated(&self) -> IBig {
        if self.is_negative() { -self.negated().floor() } else { self.floor() }
    }

    pub fn negated(&self) -> Binary {
        Binary { mantissa: -&self.mantissa, exponent: self.exponent }
    }

    /// To the nearest with so many bits, and to the even one on a tie.
    pub fn rounded(self, precision: usize) -> Binary {
        let excess = self.bits().saturating_sub(precision);
        if excess == 0 {
            return self;
        }
        let unsigned = self.unsigned();
        // The mantissa is odd, so only a single excess bit can make a tie.
        let up = unsigned.bit(excess - 1) && (excess > 1 || unsigned.bit(excess));
        let kept = IBig::from((unsigned >> excess) + u8::from(up));
        Binary::new(if self.is_negative() { -kept } else { kept }, self.exponent + excess as i64)
    }

    pub fn add(&self, other: &Binary) -> Binary {
        let exponent = self.exponent.min(other.exponent);
        let aligned = |term: &Binary| &term.mantissa << (term.exponent - exponent) as usize;
        Binary::new(aligned(self) + aligned(other), exponent)
    }

    pub fn multiply(&self, other: &Binary) -> Binary {
        Binary::new(&self.mantissa * &other.mantissa, self.exponent + other.exponent)
    }

    /// A quotient that rounds to `precision` bits as the exact one would. `other` is not zero.
    pub fn divide(&self, other: &Binary, precision: usize) -> Binary {
        let shift = precision + other.bits() + 2;
        let (quotient, rest) = (&self.mantissa << shift).div_rem(&other.mantissa);
        let inexact = if rest == IBig::ZERO { IBig::ZERO } else { quotient.signum() };
        Binary::new((quotient << 1) + inexact, self.exponent - other.exponent - shift as i64 - 1)
    }

    pub fn compare(&self, other: &Binary) -> Ordering {
        self.add(&other.negated()).mantissa.cmp(&IBig::ZERO)
    }

    pub fn exact_digits(&self) -> (String, i64) {
        significant(&decimal(self.unsigned(), self.exponent), self.exponent.min(0))
    }

    /// The fewest digits that lie within half a unit in the last of `precision` bits.
    pub fn shortest_digits(&self, precision: usize) -> (String, i64) {
        let shift = (precision + 1).saturating_sub(self.bits());
        let exponent = self.exponent - shift as i64;
        let exact = decimal(self.unsigned() << shift, exponent);
        let half_unit = decimal(UBig::ONE, exponent);
        let is_near = |distance: &UBig| *distance < half_unit || (*distance == half_unit && shift > 1);
        let rounded_at = |place: usize| {
            let unit = UBig::from(10u8).pow(place);
            let below = &exact % &unit;
            let above = &unit - &below;
            let down = below < above || (below == above && !(&exact / &unit).bit(0));
            is_near(if down { &below } else { &above })
                .then(|| if down { &exact - &below } else { &exact + &above })
        };
        let places: Vec<usize> = (0..exact.to_string().len()).collect();
        let coarsest = places.partition_point(|&place| rounded_at(place).is_some()).saturating_sub(1);
        significant(&rounded_at(coarsest).unwrap_or_else(|| exact.clone()), exponent.min(0))
    }
}

/// `mantissa × 2^exponent` as a whole number, with the point moved right by `-exponent` if that is needed.
fn decimal(mantissa: UBig, exponent: i64) -> UBig {
    let shift = exponent.unsigned_abs() as usize;
    if exponent < 0 { mantissa * UBig::from(5u8).pow(shift) } else { mantissa << shift }
}

fn significant(integer: &UBig, tens: i64) -> (String, i64) {
    let digits = integer.to_string();
    (digits.trim_end_matches('0').to_owned(), digits.len() as i64 + tens)
}
