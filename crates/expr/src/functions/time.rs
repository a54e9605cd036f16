//! Dates and times.

use jiff::civil::DateTime;
use jiff::{SignedDuration, Timestamp};
use tfvalues_source::Reason;

use super::Parameter::{Num, Str};
use super::{Call, Function, Returned, function};

pub(super) const FUNCTIONS: &[Function] = &[
    function("formatdate", &[Str, Str], Str, formatdate),
    function("plantimestamp", &[], Str, |call| {
        call.site.host.plan_timestamp.map_or_else(|| now(call), |time| Ok(call.string(time)))
    }),
    function("timeadd", &[Str, Str], Str, timeadd),
    function("timecmp", &[Str, Str], Num, timecmp),
    function("timestamp", &[], Str, now),
];

/// A clock's reading, and how far that clock is ahead of UTC.
struct Time {
    local: DateTime,
    offset_minutes: i64,
}

impl Time {
    /// Reads RFC 3339 as strictly as Terraform does, which is more so than `jiff`. `most` bounds the hours
    /// and the minutes of the offset.
    fn parse(text: &str, most: (i64, i64)) -> Option<Time> {
        let has_shape = |text: &str, shape: &str| {
            let fits = |(c, wanted): (u8, u8)| if wanted == b'0' { c.is_ascii_digit() } else { c == wanted };
            text.len() == shape.len() && text.bytes().zip(shape.bytes()).all(fits)
        };
        let (clock, rest) = text
            .split_at_checked(19)
            .filter(|(clock, _)| has_shape(clock, "0000-00-00T00:00:00") && !clock.ends_with("60"))?;
        let (fraction, zone) = rest.split_at(rest.find(['Z', '+', '-'])?);
        let offset_minutes = match zone.split_at(1) {
            ("Z", "") => 0,
            (sign @ ("+" | "-"), offset) if has_shape(offset, "00:00") => {
                let (hours, minutes): (i64, i64) = (offset[..2].parse().ok()?, offset[3..].parse().ok()?);
                (hours <= most.0 && minutes <= most.1)
                    .then_some((hours * 60 + minutes) * if sign == "-" { -1 } else { 1 })?
            }
            _ => return None,
        };
        let is_fraction =
            fraction.strip_prefix('.').is_some_and(|digits| digits.bytes().all(|c| c.is_ascii_digit()));
        let nanoseconds =
            (fraction.is_empty() || is_fraction).then(|| fraction.get(..10).unwrap_or(fraction))?;
        Some(Time { local: format!("{clock}{nanoseconds}").parse().ok()?, offset_minutes })
    }

    fn of(call: &Call<'_>, position: usize) -> Returned<Time> {
        Time::parse(call.str(position)?, (23, 59))
            .ok_or_else(|| call.malformed(position, "a time such as \"2025-01-31T12:00:00Z\""))
    }

    fn offset(&self, separator: &str) -> String {
        let (sign, minutes) = (if self.offset_minutes < 0 { '-' } else { '+' }, self.offset_minutes.abs());
        format!("{sign}{:02}{separator}{:02}", minutes / 60, minutes % 60)
    }

    /// What a run of one letter stands for in `formatdate`.
    fn field(&self, letters: &str) -> Option<String> {
        let directive = match letters {
            "Z" if self.offset_minutes == 0 => "Z",
            "ZZZ" if self.offset_minutes == 0 => "UTC",
            "Z" | "ZZZZZ" => return Some(self.offset(":")),
            "ZZZ" | "ZZZZ" => return Some(self.offset("")),
            "YY" => return Some(format!("{:02}", self.local.year() % 100)),
            _ => DIRECTIVES.iter().find(|(known, _)| *known == letters)?.1,
        };
        Some(self.local.strftime(directive).to_string())
    }
}

const DIRECTIVES: [(&str, &str); 19] = [
    ("YYYY", "%Y"),
    ("M", "%-m"),
    ("MM", "%m"),
    ("MMM", "%b"),
    ("MMMM", "%B"),
    ("D", "%-d"),
    ("DD", "%d"),
    ("EEE", "%a"),
    ("EEEE", "%A"),
    ("h", "%-H"),
    ("hh", "%H"),
    ("H", "%-I"),
    ("HH", "%I"),
    ("AA", "%p"),
    ("aa", "%P"),
    ("m", "%-M"),
    ("mm", "%M"),
    ("s", "%-S"),
    ("ss", "%S"),
];

fn now(call: &Call<'_>) -> Returned {
    call.impure().map(|()| call.string(format!("{:.0}", Timestamp::now())))
}

fn formatdate(call: &Call<'_>) -> Returned {
    let (mut rest, time) = (call.str(0)?, Time::of(call, 1)?);
    let (mut result, mut quoted) = (String::new(), false);
    while let Some(first) = rest.chars().next() {
        let mut length = first.len_utf8();
        if rest.starts_with("''") {
            result.push('\'');
            length = 2;
        } else if first == '\'' {
            quoted = !quoted;
        } else if first.is_ascii_alphabetic() && !quoted {
            length = rest.len() - rest.trim_start_matches(first).len();
            result += &time
                .field(&rest[..length])
                .ok_or_else(|| call.malformed(0, "known fields, with other letters in single quotes"))?;
        } else {
            result.push(first);
        }
        rest = &rest[length..];
    }
    if quoted && !call.str(0)?.ends_with("''") {
        Err(call.malformed(0, "a closing single quote"))
    } else {
        Ok(call.string(result))
    }
}

/// Nanoseconds, from Go's spelling of a duration: `-1h30.5m`.
fn parse_duration(text: &str) -> Option<i64> {
    let mut rest = text.strip_prefix(['-', '+']).unwrap_or(text);
    if matches!(rest, "" | "0") {
        return (rest == "0").then_some(0);
    }
    let in_number = |c: char| c.is_ascii_digit() || c == '.';
    let mut total = 0_i64;
    while !rest.is_empty() {
        let (number, after) = rest.split_at(rest.find(|c| !in_number(c))?);
        let (unit, after) = after.split_at(after.find(in_number).unwrap_or(after.len()));
        let unit: i64 = match unit {
            "ns" => 1,
            "us" | "µs" | "μs" => 1_000,
            "ms" => 1_000_000,
            "s" => 1_000_000_000,
            "m" => 60_000_000_000,
            "h" => 3_600_000_000_000,
            _ => return None,
        };
        number.parse::<f64>().ok()?;
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        let part = (format!("0.{fraction}").parse::<f64>().ok()? * unit as f64).round() as i64;
        total = total
            .checked_add(format!("0{whole}").parse::<i64>().ok()?.checked_mul(unit)?)?
            .checked_add(part)?;
        rest = after;
    }
    Some(if text.starts_with('-') { -total } else { total })
}

fn timeadd(call: &Call<'_>) -> Returned {
    let mut time = Time::of(call, 0)?;
    let nanoseconds =
        parse_duration(call.str(1)?).ok_or_else(|| call.malformed(1, "a duration such as \"1h30m\""))?;
    time.local = time
        .local
        .checked_add(SignedDuration::from_nanos(nanoseconds))
        .map_err(|_| call.unknown_because(Reason::Unsupported))?;
    Ok(call.string(format!(
        "{}{}",
        time.local.strftime("%Y-%m-%dT%H:%M:%S"),
        time.field("Z").unwrap_or_default()
    )))
}

fn timecmp(call: &Call<'_>) -> Returned {
    // This function alone also takes a decimal comma, an hour of one digit, and an offset up to 24:60.
    let parse = |text: &str| Time::parse(text, (24, 60));
    let lenient = |position| {
        let text = call.str(position)?.replace(',', ".");
        parse(&text).or_else(|| parse(&text.replace('T', "T0"))).map_or_else(|| Time::of(call, position), Ok)
    };
    let (a, b) = (lenient(0)?, lenient(1)?);
    let order =
        a.local.duration_since(b.local).cmp(&SignedDuration::from_mins(a.offset_minutes - b.offset_minutes));
    call.numeric(Ok((order as i64).into()))
}
