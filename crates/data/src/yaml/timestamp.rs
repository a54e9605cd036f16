//! The dates and times that go-yaml recognises in a plain scalar.

use std::sync::LazyLock;

use jiff::civil::Date;
use regex::Regex;

static TIME: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new(r"(?-u)^([Tt]| +)(\d\d?):(\d\d?):(\d\d?)(?:[.,]\d+)?(Z|[-+][0-2]\d:[0-6]\d)?$").ok()
});

/// The timestamp that `plain` spells, in RFC 3339 and without fractions of a second.
pub(super) fn parse(plain: &str) -> Option<String> {
    let (date, time) = plain.split_at(plain.find(['T', 't', ' ']).unwrap_or(plain.len()));
    let mut fields = date.splitn(3, '-');
    let year = field(fields.next().filter(|year| year.len() == 4)?, 9999)?;
    let month = field(fields.next().filter(|month| month.len() <= 2)?, 12)?;
    let day = field(fields.next().filter(|day| day.len() <= 2)?, 31)?;
    let date = Date::new(year as i16, month as i8, day as i8).ok()?;
    let time = if time.is_empty() { "00:00:00Z".to_owned() } else { time_of_day(time)? };
    Some(format!("{date}T{time}"))
}

fn time_of_day(written: &str) -> Option<String> {
    let parts = TIME.as_ref()?.captures(written)?;
    let (hour, minute, second) = (field(&parts[2], 23)?, field(&parts[3], 59)?, field(&parts[4], 59)?);
    // A `T` needs a zone, and a space allows none.
    let zone = match (parts[1].starts_with(' '), parts.get(5).map(|zone| zone.as_str())) {
        (true, None) | (false, Some("+00:00" | "-00:00")) => "Z",
        (false, Some(zone)) => zone,
        _ => return None,
    };
    Some(format!("{hour:02}:{minute:02}:{second:02}{zone}"))
}

fn field(digits: &str, most: u32) -> Option<u32> {
    digits.parse().ok().filter(|number| *number <= most && !digits.starts_with('+'))
}
