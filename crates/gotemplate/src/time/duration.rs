//! Go's `time.Duration`.

use std::fmt;
use std::str::FromStr;

use crate::format::quote;
use crate::{Object, Param, Result, Value};

pub const SECOND: i64 = 1_000_000_000;
pub const MINUTE: i64 = 60 * SECOND;
pub const HOUR: i64 = 60 * MINUTE;

/// In nanoseconds.
#[derive(Clone, Copy, Default)]
pub struct Duration(pub i64);

impl FromStr for Duration {
    type Err = String;

    fn from_str(text: &str) -> std::result::Result<Duration, String> {
        let fault = |what: &str| format!("time: {what} duration {}", quote(text));
        let is_numeric = |character: char| character.is_ascii_digit() || character == '.';
        let (mut rest, mut total) = (text.strip_prefix(['-', '+']).unwrap_or(text), 0i128);
        if rest == "0" {
            return Ok(Duration(0));
        }
        loop {
            let (number, after) = rest.split_at(rest.find(|c| !is_numeric(c)).unwrap_or(rest.len()));
            let (name, after) = after.split_at(after.find(is_numeric).unwrap_or(after.len()));
            let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
            let whole: i64 = format!("0{whole}")
                .parse()
                .ok()
                .filter(|_| !matches!(number, "" | "."))
                .ok_or_else(|| fault("invalid"))?;
            let fraction: f64 = format!("0.{fraction}").parse().map_err(|_| fault("missing unit in"))?;
            let unit = match name {
                "ns" => 1,
                "us" | "\u{b5}s" | "\u{3bc}s" => 1_000,
                "ms" => 1_000_000,
                "s" => SECOND,
                "m" => MINUTE,
                "h" => HOUR,
                "" => return Err(fault("missing unit in")),
                _ => return Err(fault(&format!("unknown unit {} in", quote(name)))),
            };
            total += i128::from(whole) * i128::from(unit) + (fraction * unit as f64).round() as i128;
            let signed = i64::try_from(if text.starts_with('-') { -total } else { total })
                .map_err(|_| fault("invalid"))?;
            if after.is_empty() {
                return Ok(Duration(signed));
            }
            rest = after;
        }
    }
}

impl fmt::Display for Duration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let total = self.0.unsigned_abs();
        let (places, unit) = match total {
            1..1_000 => (0, "ns"),
            1_000..1_000_000 => (3, "\u{b5}s"),
            1_000_000..1_000_000_000 => (6, "ms"),
            _ => (9, "s"),
        };
        f.write_str(if self.0 < 0 { "-" } else { "" })?;
        let (hours, minutes, rest) = (total / HOUR as u64, total / MINUTE as u64, total % MINUTE as u64);
        if hours > 0 {
            write!(f, "{hours}h")?;
        }
        if minutes > 0 {
            write!(f, "{}m", minutes % 60)?;
        }
        let scale = 10u64.pow(places as u32);
        let fraction = format!(".{:0places$}", rest % scale);
        write!(f, "{}{}{unit}", rest / scale, fraction.trim_end_matches('0').trim_end_matches('.'))
    }
}

impl Duration {
    fn part(self, name: &str) -> Option<Value> {
        let in_units = |unit: i64| Value::from((self.0 / unit) as f64 + (self.0 % unit) as f64 / unit as f64);
        Some(match name {
            "Hours" => in_units(HOUR),
            "Minutes" => in_units(MINUTE),
            "Seconds" => in_units(SECOND),
            "Milliseconds" => Value::int64(self.0 / 1_000_000),
            "Microseconds" => Value::int64(self.0 / 1_000),
            "Nanoseconds" => Value::int64(self.0),
            "Abs" => Value::object(Duration(self.0.saturating_abs())),
            "String" => self.to_string().into(),
            _ => return None,
        })
    }
}

impl Object for Duration {
    fn type_name(&self) -> &'static str {
        "time.Duration"
    }

    fn method(&self, name: &str) -> Option<&'static [Param]> {
        self.part(name).map(|_| &[] as _)
    }

    fn unsupported_methods(&self) -> &'static [&'static str] {
        &["Round", "Truncate"]
    }

    fn call(&self, name: &str, _arguments: &[Value]) -> Result<Value> {
        Ok(self.part(name).unwrap_or_default())
    }

    fn underlying(&self) -> Option<Value> {
        Some(Value::int64(self.0))
    }

    fn display(&self) -> Option<String> {
        Some(self.to_string())
    }
}
