//! A CronJob's schedule.

use crate::formats::Format;

pub(super) const SCHEDULE: Format = Format {
    name: "a valid schedule",
    rule: "write five fields, like `30 2 * * 1-5`, or a word such as `@daily`; the zone goes in `timeZone`",
    accepts: is_schedule,
};

/// Which zones exist depends on the server's machine, so only the form is checked.
pub(super) const TIME_ZONE: Format = Format {
    name: "a time zone",
    rule: "write it like `Europe/Berlin` or `Etc/UTC`",
    accepts: |zone| {
        let is_part = |part: &str| {
            (1..=14).contains(&part.len())
                && part.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._+-".contains(&byte))
        };
        zone.split('/').all(is_part) && !zone.eq_ignore_ascii_case("local")
    },
};

const MONTHS: &[&str] = &["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const DAYS: &[&str] = &["sun", "mon", "tue", "wed", "thu", "fri", "sat"];
/// The least and the greatest value of each field, and the names of its values.
const FIELDS: [(u32, u32, &[&str]); 5] =
    [(0, 59, &[]), (0, 23, &[]), (1, 31, &[]), (1, 12, MONTHS), (0, 6, DAYS)];

fn is_schedule(schedule: &str) -> bool {
    if let Some(word) = schedule.strip_prefix('@') {
        return ["yearly", "annually", "monthly", "weekly", "daily", "midnight", "hourly"].contains(&word)
            || word.strip_prefix("every ").is_some_and(is_duration);
    }
    let fields: Vec<&str> = schedule.split_whitespace().collect();
    fields.len() == FIELDS.len()
        && fields
            .iter()
            .zip(FIELDS)
            .all(|(field, bounds)| field.split(',').all(|range| range.is_empty() || is_range(range, bounds)))
}

fn is_range(written: &str, (least, most, names): (u32, u32, &[&str])) -> bool {
    let (range, step) = written.split_once('/').unwrap_or((written, "1"));
    let (low, high) = range.split_once('-').unwrap_or((range, range));
    let value = |word: &str| {
        let named = (least..).zip(names).find(|(_, name)| name.eq_ignore_ascii_case(word));
        named.map(|(value, _)| value).or_else(|| word.parse().ok())
    };
    let is_ordered =
        value(low).zip(value(high)).is_some_and(|(low, high)| least <= low && low <= high && high <= most);
    step.parse::<u64>().is_ok_and(|step| step > 0) && (matches!(low, "*" | "?") || is_ordered)
}

/// Go's way to write one, such as `1h30m`.
fn is_duration(written: &str) -> bool {
    let unsigned = written.trim_start_matches(['+', '-']);
    let is_numeral = |c: char| c.is_ascii_digit() || c == '.';
    let mut units = unsigned.split(is_numeral).filter(|unit| !unit.is_empty());
    unsigned == "0"
        || (unsigned.starts_with(is_numeral)
            && !unsigned.ends_with(is_numeral)
            && units.all(|unit| ["ns", "us", "µs", "μs", "ms", "s", "m", "h"].contains(&unit)))
}
