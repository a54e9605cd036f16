//! `time.ParseInLocation`.

use jiff::civil::{Date, DateTime};
use jiff::tz::{Offset, TimeZone};

use super::layout::{Field, MONTHS, WEEKDAYS, fields};
use super::{Time, out_of_range};
use crate::Error;
use crate::format::quote;

enum Fault {
    Mismatch,
    OutOfRange(&'static str),
}

#[derive(Default)]
struct Reader<'a> {
    rest: &'a str,
    year: i32,
    month: Option<i32>,
    day: Option<i32>,
    year_day: Option<i32>,
    hour: i32,
    minute: i32,
    second: i32,
    nanosecond: i32,
    is_afternoon: Option<bool>,
    offset: Option<i32>,
    zone_name: Option<&'a str>,
}

impl Time {
    /// A time that names no zone is taken to be local.
    pub fn parse(layout: &str, text: &str) -> crate::Result<Time> {
        let complain = |complaint: String| Error::other(format!("parsing time {}{complaint}", quote(text)));
        let mut reader = Reader { rest: text, ..Reader::default() };
        let mut fields = fields(layout).peekable();
        while let Some((field, spelling)) = fields.next() {
            let (before, mut spelling) = (reader.rest, spelling.to_owned());
            while let Some((_, more)) = fields.next_if(|(next, _)| field == Field::Literal && *next == field)
            {
                spelling.push_str(more);
            }
            reader.field(field, &spelling).map_err(|fault| match fault {
                Fault::OutOfRange(what) => complain(format!(": {what} out of range")),
                Fault::Mismatch => {
                    let rest = if field == Field::Literal { reader.rest } else { before };
                    complain(format!(
                        " as {}: cannot parse {} as {}",
                        quote(layout),
                        quote(rest),
                        quote(&spelling)
                    ))
                }
            })?;
            // Seconds may have a fraction that the layout does not mention.
            if field == Field::Second && fields.peek().is_none_or(|(next, _)| *next != Field::Fraction) {
                reader.fraction();
            }
        }
        if !reader.rest.is_empty() {
            return Err(complain(format!(": extra text: {}", quote(reader.rest))));
        }
        let civil = reader.civil().map_err(|_| complain(": day out of range".into()))?;
        reader.in_its_zone(civil).map_err(out_of_range)
    }
}

impl<'a> Reader<'a> {
    fn take(&mut self, length: usize) -> Result<&'a str, Fault> {
        let (taken, rest) = self.rest.split_at_checked(length).ok_or(Fault::Mismatch)?;
        self.rest = rest;
        Ok(taken)
    }

    fn digits(&mut self, least: usize, most: usize) -> Result<i32, Fault> {
        let count = self.rest.bytes().take(most).take_while(u8::is_ascii_digit).count();
        self.take(count)?.parse().ok().filter(|_| count >= least).ok_or(Fault::Mismatch)
    }

    fn number(
        &mut self,
        spelling: &str,
        valid: std::ops::RangeInclusive<i32>,
        what: &'static str,
    ) -> Result<i32, Fault> {
        for _ in spelling.matches('_') {
            self.rest = self.rest.strip_prefix(' ').unwrap_or(self.rest);
        }
        let least = if spelling.starts_with('0') { spelling.len() } else { 1 };
        Some(self.digits(least, spelling.len().max(2))?)
            .filter(|number| valid.contains(number))
            .ok_or(Fault::OutOfRange(what))
    }

    fn name(&mut self, names: &[&str], spelling: &str) -> Result<i32, Fault> {
        let length = |name: &str| if spelling.len() == 3 { 3 } else { name.len() };
        let starts = |name: &&str| {
            self.rest
                .get(..length(name))
                .is_some_and(|start| start.eq_ignore_ascii_case(&name[..length(name)]))
        };
        let position = names.iter().position(starts).ok_or(Fault::Mismatch)?;
        self.take(length(names[position])).map(|_| position as i32)
    }

    fn field(&mut self, field: Field, spelling: &str) -> Result<(), Fault> {
        match field {
            Field::Year => self.year = self.digits(4, 4)?,
            Field::ShortYear => {
                self.year = self.digits(2, 2).map(|year| year + if year >= 69 { 1900 } else { 2000 })?
            }
            Field::Month => self.month = Some(self.number(spelling, 1..=12, "month")?),
            Field::MonthName => self.month = Some(self.name(&MONTHS, spelling)? + 1),
            Field::Day => self.day = Some(self.number(spelling, 0..=99, "day")?),
            Field::YearDay => self.year_day = Some(self.number(spelling, 1..=366, "day-of-year")?),
            Field::Weekday => drop(self.name(&WEEKDAYS, spelling)?),
            Field::Hour => self.hour = self.number(spelling, 0..=23, "hour")?,
            Field::Hour12 => self.hour = self.number(spelling, 0..=12, "hour")?,
            Field::Minute => self.minute = self.number(spelling, 0..=59, "minute")?,
            Field::Second => self.second = self.number(spelling, 0..=59, "second")?,
            Field::Fraction if self.fraction() != spelling.len() && spelling.ends_with('0') => {
                return Err(Fault::Mismatch);
            }
            Field::Fraction => {}
            Field::Meridiem => {
                let position = ["am", "pm", "AM", "PM"].iter().position(|name| self.rest.starts_with(name));
                let position = position
                    .filter(|position| (*position >= 2) == (spelling == "PM"))
                    .ok_or(Fault::Mismatch)?;
                self.is_afternoon = Some(self.take(2).map(|_| position % 2 == 1)?);
            }
            Field::ZoneName => self.zone_name = Some(self.zone_name()?),
            Field::Offset => self.offset(spelling)?,
            Field::Literal => self.literal(spelling)?,
        }
        Ok(())
    }

    /// Reads a fraction of a second, if there is one, and gives its length.
    fn fraction(&mut self) -> usize {
        let Some(rest) = self.rest.strip_prefix(['.', ',']) else { return 0 };
        let (digits, rest) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
        if digits.is_empty() {
            return 0;
        }
        (self.rest, self.nanosecond) = (rest, format!("{digits:0<9.9}").parse().unwrap_or(0));
        digits.len() + 1
    }

    /// A zone that has no abbreviation is named by its hours, such as `+04`.
    fn zone_name(&mut self) -> Result<&'a str, Fault> {
        let capitals = self.rest.bytes().take_while(u8::is_ascii_uppercase).count();
        let length = match (self.rest.as_bytes(), capitals) {
            ([b'+' | b'-', b'0' | b'1', b'0'..=b'9', ..] | [b'+' | b'-', b'2', b'0'..=b'3', ..], _) => 3,
            (
                [b'C', b'h', b'S', b'T', ..] | [b'M', b'e', b'S', b'T', ..] | [b'W', b'I', b'T', b'A', ..],
                _,
            ) => 4,
            (_, 3) | ([_, _, _, b'T', ..], 4) | ([_, _, _, _, b'T', ..], 5) => capitals,
            _ => return Err(Fault::Mismatch),
        };
        self.take(length)
    }

    fn offset(&mut self, spelling: &str) -> Result<(), Fault> {
        let sign = match self.take(1)? {
            "Z" if spelling.starts_with('Z') => {
                self.zone_name = Some("UTC");
                return Ok(());
            }
            "+" => 1,
            "-" => -1,
            _ => return Err(Fault::Mismatch),
        };
        let mut seconds = 0;
        for unit in [3600, 60, 1].into_iter().take(spelling.bytes().filter(u8::is_ascii_digit).count() / 2) {
            if unit < 3600 && spelling.contains(':') {
                self.literal(":")?;
            }
            seconds += unit * self.digits(2, 2)?;
        }
        self.offset = Some(sign * seconds);
        Ok(())
    }

    /// A run of spaces matches any other.
    fn literal(&mut self, spelling: &str) -> Result<(), Fault> {
        let mut previous = None;
        for character in spelling.chars() {
            self.rest = match character {
                ' ' if previous == Some(' ') || self.rest.is_empty() => self.rest,
                ' ' => self.rest.strip_prefix(' ').ok_or(Fault::Mismatch)?.trim_start_matches(' '),
                _ => self.rest.strip_prefix(character).ok_or(Fault::Mismatch)?,
            };
            previous = Some(character);
        }
        Ok(())
    }

    fn civil(&self) -> Result<DateTime, jiff::Error> {
        let date = Date::new(self.year as i16, self.month.unwrap_or(1) as i8, self.day.unwrap_or(1) as i8)?;
        let date = self.year_day.map_or(Ok(date), |day| date.with().day_of_year(day as i16).build())?;
        let hour = match self.is_afternoon {
            Some(true) if self.hour < 12 => self.hour + 12,
            Some(false) if self.hour == 12 => 0,
            _ => self.hour,
        };
        Ok(date.to_datetime(jiff::civil::Time::new(
            hour as i8,
            self.minute as i8,
            self.second as i8,
            self.nanosecond,
        )?))
    }

    /// An offset or a name that the local zone has at that time means the local zone.
    fn in_its_zone(&self, civil: DateTime) -> Result<Time, jiff::Error> {
        let local = TimeZone::system();
        let as_local = local.to_timestamp(civil)?;
        let info = local.to_offset_info(as_local);
        let is_local = self.offset.is_none_or(|offset| offset == info.offset().seconds())
            && self.zone_name.is_none_or(|name| name == info.abbreviation());
        if is_local {
            return Ok(Time::new(as_local, local.clone()));
        }
        let zone = TimeZone::fixed(Offset::from_seconds(self.offset.unwrap_or(0))?);
        Ok(Time {
            instant: zone.to_timestamp(civil)?,
            zone,
            zone_name: Some(self.zone_name.unwrap_or_default().into()),
        })
    }
}
