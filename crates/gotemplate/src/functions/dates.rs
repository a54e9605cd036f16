//! Dates and durations.

use jiff::Timestamp;
use jiff::tz::TimeZone;
use tfvalues_source::Text;

use super::signature::{Fresh, Known, StringValue};
use crate::exec::Context;
use crate::limits::unless_invalid;
use crate::time::{Duration, HOUR, MINUTE, SECOND, TIME, Time};
use crate::{Data, Error, IntType, Mode, Result, Value};

/// What stands in for the present: the start of 2026.
const STAND_IN: Timestamp = Timestamp::constant(1_767_225_600, 0);
const DAY: i64 = 24 * HOUR;

arguments! {
    &'a Time = TIME, Opaque, |value| value.as_object();
}

functions! {
    now[context]() -> Fresh = Fresh(context.impure(Value::object(now(context))));
    date[context](layout: &str, time: Known) -> StringValue = formatted(context, layout, time.0, "Local")?;
    dateInZone | date_in_zone[context](layout: &str, time: Known, zone: &str) -> StringValue = formatted(context, layout, time.0, zone)?;
    htmlDate[context](time: Known) -> StringValue = formatted(context, "2006-01-02", time.0, "Local")?;
    htmlDateInZone[context](time: Known, zone: &str) -> StringValue = formatted(context, "2006-01-02", time.0, zone)?;
    dateModify | date_modify(change: &str, time: &Time) -> Fresh = Fresh(Value::object(time.plus(change.parse().unwrap_or_default())?));
    mustDateModify | must_date_modify(change: &str, time: &Time) -> Fresh = {
        Fresh(Value::object(time.plus(change.parse().map_err(Error::other)?)?))
    };
    toDate(layout: &str, text: &str) -> Fresh = {
        Fresh(Value::object(unless_invalid(Time::parse(layout, text))?.unwrap_or_else(Time::zero)))
    };
    mustToDate(layout: &str, text: &str) -> Fresh = Fresh(Value::object(Time::parse(layout, text)?));
    unixEpoch(time: &Time) -> String = time.unix(SECOND).to_string();
    ago[context](time: Known) -> StringValue = {
        let elapsed = now(context).since(&time_of(time.0)?.unwrap_or_else(|| now(context))).0;
        let rounded = (elapsed.saturating_add(elapsed.signum() * SECOND / 2) / SECOND) * SECOND;
        StringValue(context.impure(text_for(time.0, Duration(rounded).to_string())))
    };
    duration(seconds: Known) -> String = Duration(whole_seconds(seconds.0).wrapping_mul(SECOND)).to_string();
    durationRound[context](duration: Known) -> StringValue = StringValue(rounded(context, duration.0));
}

fn now(context: &Context) -> Time {
    match context.mode {
        Mode::Real => Time::new(Timestamp::now(), TimeZone::system()),
        Mode::StandIn => Time::new(STAND_IN, TimeZone::UTC),
    }
}

/// Sprig takes anything else for the present, even the `float64` that a number in values is.
fn time_of(value: &Value) -> Result<Option<Time>> {
    match value.data {
        Data::Int(seconds, IntType::Int | IntType::Int64) => Time::of_seconds(seconds).map(Some),
        _ => Ok(value.as_object::<Time>().cloned()),
    }
}

fn whole_seconds(value: &Value) -> i64 {
    match &value.data {
        Data::String(text) => text.as_str().parse().unwrap_or(0),
        Data::Int(int, IntType::Int64) => *int,
        _ => 0,
    }
}

fn text_for(input: &Value, text: String) -> Value {
    Text::new(text, input.whole_mark()).into()
}

fn formatted(context: &Context, layout: &str, value: &Value, zone: &str) -> Result<StringValue> {
    let zone =
        if zone == "Local" { TimeZone::system() } else { TimeZone::get(zone).unwrap_or(TimeZone::UTC) };
    let write = |time: Time| text_for(value, Time::new(time.instant, zone.clone()).format(layout));
    Ok(StringValue(time_of(value)?.map_or_else(|| context.impure(write(now(context))), write)))
}

fn rounded(context: &Context, value: &Value) -> Value {
    let write = |duration: Duration| {
        let units =
            [(365 * DAY, "y"), (30 * DAY, "mo"), (DAY, "d"), (HOUR, "h"), (MINUTE, "m"), (SECOND, "s")];
        let length = duration.0.saturating_abs();
        let unit = units.into_iter().find(|(unit, _)| length > *unit);
        text_for(value, unit.map_or("0s".into(), |(unit, name)| format!("{}{name}", length / unit)))
    };
    match (&value.data, value.as_object::<Time>()) {
        (_, Some(time)) => context.impure(write(now(context).since(time))),
        (Data::String(text), _) => write(text.as_str().parse().unwrap_or_default()),
        (Data::Int(nanoseconds, IntType::Int64), _) => write(Duration(*nanoseconds)),
        _ => write(Duration(0)),
    }
}
