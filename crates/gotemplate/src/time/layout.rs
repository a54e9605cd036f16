//! Go's layouts, which spell a format as the time `Mon Jan 2 15:04:05 MST 2006`.

use super::Time;

pub const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];
pub const WEEKDAYS: [&str; 7] =
    ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Field {
    Year,
    ShortYear,
    Month,
    MonthName,
    Day,
    YearDay,
    Weekday,
    Hour,
    Hour12,
    Minute,
    Second,
    Fraction,
    Meridiem,
    ZoneName,
    Offset,
    /// One character that stands for itself.
    Literal,
}

/// Where one spelling starts another, the longer comes first.
const SPELLINGS: &[(Field, &[&str])] = &[
    (Field::Year, &["2006"]),
    (Field::ShortYear, &["06"]),
    (Field::Hour, &["15"]),
    (Field::Month, &["01", "1"]),
    (Field::MonthName, &["January", "Jan"]),
    (Field::YearDay, &["002", "__2"]),
    (Field::Day, &["02", "_2", "2"]),
    (Field::Weekday, &["Monday", "Mon"]),
    (Field::Hour12, &["03", "3"]),
    (Field::Minute, &["04", "4"]),
    (Field::Second, &["05", "5"]),
    (Field::Meridiem, &["PM", "pm"]),
    (Field::ZoneName, &["MST"]),
    (Field::Offset, &["-070000", "-07:00:00", "-0700", "-07:00", "-07"]),
    (Field::Offset, &["Z070000", "Z07:00:00", "Z0700", "Z07:00", "Z07"]),
];

/// Each field of a layout with its spelling.
pub fn fields(mut layout: &str) -> impl Iterator<Item = (Field, &str)> {
    std::iter::from_fn(move || {
        let (field, length) =
            first_field(layout).unwrap_or((Field::Literal, layout.chars().next()?.len_utf8()));
        let (spelling, rest) = layout.split_at(length);
        layout = rest;
        Some((field, spelling))
    })
}

fn first_field(layout: &str) -> Option<(Field, usize)> {
    if let [b'.' | b',', digit @ (b'0' | b'9'), rest @ ..] = layout.as_bytes() {
        let more = rest.iter().take_while(|next| *next == digit).count();
        return (!rest.get(more).is_some_and(u8::is_ascii_digit)).then_some((Field::Fraction, more + 2));
    }
    let fits = |spelling: &&&str| {
        layout.strip_prefix(**spelling).is_some_and(|rest| match **spelling {
            "Jan" | "Mon" => !rest.starts_with(|next: char| next.is_ascii_lowercase()),
            "_2" => !rest.starts_with("006"),
            _ => true,
        })
    };
    SPELLINGS.iter().find_map(|(field, spellings)| Some((*field, spellings.iter().find(fits)?.len())))
}

impl Time {
    pub fn format(&self, layout: &str) -> String {
        let (civil, zone) = (self.civil(), self.zone.to_offset_info(self.instant));
        let write = |(field, spelling): (Field, &str)| {
            let width = spelling.len();
            let number = |number: i16| {
                if spelling.starts_with('_') {
                    format!("{number:width$}")
                } else {
                    format!("{number:0width$}")
                }
            };
            let name = |name: &str| if width == 3 { &name[..3] } else { name }.to_owned();
            match field {
                Field::Year => number(civil.year()),
                Field::ShortYear => number(civil.year().max(0) % 100),
                Field::Month => number(civil.month().into()),
                Field::MonthName => name(MONTHS[civil.month() as usize - 1]),
                Field::Day => number(civil.day().into()),
                Field::YearDay => number(civil.day_of_year()),
                Field::Weekday => name(WEEKDAYS[civil.weekday().to_sunday_zero_offset() as usize]),
                Field::Hour => number(civil.hour().into()),
                Field::Hour12 => number(((civil.hour() + 11) % 12 + 1).into()),
                Field::Minute => number(civil.minute().into()),
                Field::Second => number(civil.second().into()),
                Field::Fraction => fraction(civil.subsec_nanosecond(), spelling),
                Field::Meridiem if civil.hour() < 12 => spelling.replace('P', "A").replace('p', "a"),
                Field::ZoneName => match self.zone_name.as_deref().unwrap_or(zone.abbreviation()) {
                    "" => offset(zone.offset().seconds(), "-0700"),
                    name => name.to_owned(),
                },
                Field::Offset => offset(zone.offset().seconds(), spelling),
                Field::Meridiem | Field::Literal => spelling.to_owned(),
            }
        };
        fields(layout).map(write).collect()
    }
}

fn fraction(nanoseconds: i32, spelling: &str) -> String {
    let mut written = format!("{}{nanoseconds:09}", &spelling[..1]);
    written.truncate(spelling.len());
    if spelling.ends_with('9') {
        written.trim_end_matches('0').trim_end_matches(['.', ',']).to_owned()
    } else {
        written
    }
}

fn offset(seconds: i32, spelling: &str) -> String {
    if seconds == 0 && spelling.starts_with('Z') {
        return "Z".into();
    }
    let (sign, total) = (if seconds <= -60 { '-' } else { '+' }, seconds.abs());
    let colon = if spelling.contains(':') { ":" } else { "" };
    let mut written =
        format!("{sign}{:02}{colon}{:02}{colon}{:02}", total / 3600, total / 60 % 60, total % 60);
    written.truncate(spelling.len());
    written
}
