//! Go's `time` package, as far as templates reach it.

mod duration;
mod layout;
mod parse;

pub use duration::{Duration, HOUR, MINUTE, SECOND};
use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Span, Timestamp};
use layout::{MONTHS, WEEKDAYS};

use crate::limits::refusal;
use crate::{Error, Object, Param, Result, Value};

pub const TIME: Param = Param::Named("time.Time");

#[derive(Clone)]
pub struct Time {
    pub instant: Timestamp,
    pub zone: TimeZone,
    /// The zone's name as it was parsed, if the zone is only an offset.
    zone_name: Option<String>,
}

fn out_of_range(_: jiff::Error) -> Box<Error> {
    refusal("the date is not between 2 January -9999 and 30 December 9999")
}

impl Time {
    pub fn new(instant: Timestamp, zone: TimeZone) -> Time {
        Time { instant, zone, zone_name: None }
    }

    /// The start of the year 1.
    pub fn zero() -> Time {
        Time::new(Timestamp::constant(-62_135_596_800, 0), TimeZone::UTC)
    }

    pub fn of_seconds(seconds: i64) -> Result<Time> {
        Ok(Time::new(Timestamp::from_second(seconds).map_err(out_of_range)?, TimeZone::UTC))
    }

    fn civil(&self) -> DateTime {
        self.zone.to_datetime(self.instant)
    }

    /// Whole units since 1970, rounded down.
    pub fn unix(&self, unit: i64) -> i64 {
        self.instant.as_nanosecond().div_euclid(unit.into()) as i64
    }

    pub fn plus(&self, duration: Duration) -> Result<Time> {
        let instant =
            self.instant.checked_add(SignedDuration::from_nanos(duration.0)).map_err(out_of_range)?;
        Ok(Time { instant, ..self.clone() })
    }

    pub fn since(&self, earlier: &Time) -> Duration {
        Duration(
            self.instant.duration_since(earlier.instant).as_nanos().clamp(i64::MIN.into(), i64::MAX.into())
                as i64,
        )
    }

    /// A day past the end of its month runs on into the next, as in Go.
    fn plus_date(&self, years: i64, months: i64, days: i64) -> std::result::Result<Time, jiff::Error> {
        let civil = self.civil();
        let month = civil
            .first_of_month()
            .checked_add(Span::new().try_months(years.saturating_mul(12).saturating_add(months))?)?;
        let moved =
            month.checked_add(Span::new().try_days(days.saturating_add(i64::from(civil.day()) - 1))?)?;
        Ok(Time { instant: self.zone.to_timestamp(moved)?, ..self.clone() })
    }

    /// Go rounds the time since the year 1, down or else to the nearest.
    fn rounded(&self, unit: i64, to_nearest: bool) -> Result<Time> {
        let elapsed = self.instant.duration_since(Time::zero().instant).as_nanos();
        let past = if unit > 0 { elapsed.rem_euclid(unit.into()) as i64 } else { 0 };
        self.plus(Duration(if to_nearest && past > 0 && past >= unit - past { unit - past } else { -past }))
    }

    fn part(&self, name: &str) -> Option<Value> {
        let civil = self.civil();
        let int = |int: i32| Value::int(int.into());
        let named =
            |type_name, number: i8, name: &'static str| Value::object(Named { type_name, number, name });
        let weekday = civil.weekday().to_sunday_zero_offset();
        Some(match name {
            "Year" => int(civil.year().into()),
            "Month" => named("time.Month", civil.month(), MONTHS[civil.month() as usize - 1]),
            "Day" => int(civil.day().into()),
            "YearDay" => int(civil.day_of_year().into()),
            "Weekday" => named("time.Weekday", weekday, WEEKDAYS[weekday as usize]),
            "Hour" => int(civil.hour().into()),
            "Minute" => int(civil.minute().into()),
            "Second" => int(civil.second().into()),
            "Nanosecond" => int(civil.subsec_nanosecond()),
            "Unix" => Value::int64(self.unix(SECOND)),
            "UnixMilli" => Value::int64(self.unix(1_000_000)),
            "UnixMicro" => Value::int64(self.unix(1_000)),
            "UnixNano" => Value::int64(self.unix(1)),
            "IsZero" => (self.instant == Time::zero().instant).into(),
            "UTC" => Value::object(Time::new(self.instant, TimeZone::UTC)),
            "Local" => Value::object(Time::new(self.instant, TimeZone::system())),
            "String" => self.display()?.into(),
            _ => return None,
        })
    }
}

impl Object for Time {
    fn type_name(&self) -> &'static str {
        TIME.name()
    }

    fn method(&self, name: &str) -> Option<&'static [Param]> {
        match name {
            "Format" => Some(&[Param::String]),
            "Add" | "Round" | "Truncate" => Some(&[Param::Named("time.Duration")]),
            "AddDate" => Some(&[Param::Int; 3]),
            "Sub" | "Before" | "After" | "Equal" | "Compare" => Some(&[TIME]),
            _ => self.part(name).map(|_| &[] as _),
        }
    }

    fn unsupported_methods(&self) -> &'static [&'static str] {
        &["GoString", "In", "IsDST", "Location", "MarshalBinary", "MarshalJSON", "MarshalText"]
    }

    fn call(&self, name: &str, arguments: &[Value]) -> Result<Value> {
        let int = |position: usize| {
            arguments.get(position).and_then(|value| value.underlying().as_int()).unwrap_or(0)
        };
        let other = arguments.first().and_then(Value::as_object::<Time>).unwrap_or(self);
        Ok(match name {
            "Format" => self
                .format(arguments.first().and_then(Value::as_text).map_or("", |layout| layout.as_str()))
                .into(),
            "Add" => Value::object(self.plus(Duration(int(0)))?),
            "Round" | "Truncate" => Value::object(self.rounded(int(0), name == "Round")?),
            "AddDate" => Value::object(self.plus_date(int(0), int(1), int(2)).map_err(out_of_range)?),
            "Sub" => Value::object(self.since(other)),
            "Before" => (self.instant < other.instant).into(),
            "After" => (self.instant > other.instant).into(),
            "Equal" => (self.instant == other.instant).into(),
            "Compare" => Value::int(self.instant.cmp(&other.instant) as i64),
            _ => self.part(name).unwrap_or_default(),
        })
    }

    fn display(&self) -> Option<String> {
        Some(self.format("2006-01-02 15:04:05.999999999 -0700 MST"))
    }

    fn encoded(&self) -> Option<Value> {
        Some(self.format("2006-01-02T15:04:05.999999999Z07:00").into())
    }
}

/// A month or a weekday.
struct Named {
    type_name: &'static str,
    number: i8,
    name: &'static str,
}

impl Object for Named {
    fn type_name(&self) -> &'static str {
        self.type_name
    }

    fn method(&self, name: &str) -> Option<&'static [Param]> {
        (name == "String").then_some(&[])
    }

    fn call(&self, _name: &str, _arguments: &[Value]) -> Result<Value> {
        Ok(self.name.into())
    }

    fn underlying(&self) -> Option<Value> {
        Some(Value::int(self.number.into()))
    }

    fn display(&self) -> Option<String> {
        Some(self.name.into())
    }
}
