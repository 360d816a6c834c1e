//! The usual ways to write a date and a time of day.

use basketry_model::Time;
use jiff::civil::Date;

use super::{Stamp, Style};

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];

/// Reads an integer, or a date with or without a time of day.
pub(super) fn stamp(text: &str) -> Option<Stamp> {
    if let Ok(number) = text.parse() {
        return Some(Stamp { style: Style::Digits, readings: [compact(text), Some(Time(number))] });
    }
    if let Some(time) = compact(text) {
        return Some(Stamp { style: Style::Digits, readings: [Some(time), None] });
    }
    let mut rest = Cursor(text);
    let parts = [rest.part()?, rest.gap()?.part()?, rest.gap()?.part()?];
    let seconds = seconds_after_date(rest.0)?;
    let at = |year, month, day| time(year, month, day, seconds);
    use Part::{Month, Short, Year};
    let year_of = |part| match part {
        Year(year) => Some(year),
        // The century that POSIX gives a year of two digits.
        Short(year) => Some(year + if year < 69 { 2000 } else { 1900 }),
        Month(_) => None,
    };
    Some(match parts {
        [Year(year), Short(month), Short(day)] => {
            Stamp::certain(Style::YearFirst, at(year, month, day)?)
        }
        [Short(first), Short(second), year] => {
            let year = year_of(year)?;
            let readings = [at(year, second, first), at(year, first, second)];
            Stamp { style: Style::YearLast, readings }
        }
        [year @ Year(_), Month(month), Short(day)]
        | [Short(day), Month(month), year]
        | [Month(month), Short(day), year] => {
            Stamp::certain(Style::NamedMonth, at(year_of(year)?, month, day)?)
        }
        _ => return None,
    })
}

/// Whether `text` can be a day of the calendar, with or without a time.
pub(in crate::read) fn is_date(text: &str) -> bool {
    stamp(text).is_some_and(|Stamp { style, readings: [one, other] }| {
        one.is_some() || (style != Style::Digits && other.is_some())
    })
}

/// Whether `text` is a time of day alone.
pub(in crate::read) fn is_time_of_day(text: &str) -> bool {
    Cursor(text).time_of_day().is_some()
}

/// The time of day in what follows a date: midnight if nothing does.
pub(super) fn seconds_after_date(rest: &str) -> Option<i64> {
    match rest.trim_start_matches([' ', ',', 'T', 't']) {
        "" => Some(0),
        time => Cursor(time).time_of_day(),
    }
}

/// A date such as 20240131, in years near enough to ours not to be some other number.
fn compact(text: &str) -> Option<Time> {
    let (digits, rest) = text.split_at_checked(8)?;
    let number: u32 = digits.parse().ok().filter(|date| (1900_0000..2100_0000).contains(date))?;
    if rest.starts_with(|next: char| next.is_ascii_digit()) {
        return None;
    }
    time(number / 10_000, number / 100 % 100, number % 100, seconds_after_date(rest)?)
}

fn time(year: u32, month: u32, day: u32, seconds: i64) -> Option<Time> {
    let date = Date::new(year as i16, month as i8, day as i8).ok()?;
    Some(Time(Time::from_civil(date.into()).0 + seconds))
}

/// One of the three parts of a date.
#[derive(Clone, Copy)]
enum Part {
    Year(u32),
    Short(u32),
    Month(u32),
}

/// Text that is yet to be read.
struct Cursor<'a>(&'a str);

impl<'a> Cursor<'a> {
    fn take(&mut self, wanted: impl Fn(&u8) -> bool) -> &'a str {
        let taken;
        (taken, self.0) = self.0.split_at(self.0.bytes().take_while(wanted).count());
        taken
    }

    fn skip(&mut self, mark: char) -> bool {
        self.0.strip_prefix(mark).map(|rest| self.0 = rest).is_some()
    }

    fn gap(&mut self) -> Option<&mut Self> {
        (!self.take(|byte| b"-/., ".contains(byte)).is_empty()).then_some(self)
    }

    fn part(&mut self) -> Option<Part> {
        let digits = self.take(u8::is_ascii_digit);
        match digits.len() {
            0 => {
                let word = self.take(u8::is_ascii_alphabetic);
                let begins = |month: &&str| {
                    month.get(..word.len().max(3)).is_some_and(|own| own.eq_ignore_ascii_case(word))
                };
                MONTHS.iter().position(begins).map(|month| Part::Month(month as u32 + 1))
            }
            1 | 2 => digits.parse().ok().map(Part::Short),
            4 => digits.parse().ok().map(Part::Year),
            _ => None,
        }
    }

    fn number_below(&mut self, limit: i64) -> Option<i64> {
        self.take(u8::is_ascii_digit).parse().ok().filter(|&number| number < limit)
    }

    /// The seconds since midnight. Times are taken as written, so an offset is passed over.
    fn time_of_day(mut self) -> Option<i64> {
        let mut hour = self.number_below(24)?;
        let minute = if self.skip(':') { self.number_below(60)? } else { return None };
        // A leap second stays in its minute.
        let second = if self.skip(':') { self.number_below(61)?.min(59) } else { 0 };
        if self.skip('.') || self.skip(',') {
            self.take(u8::is_ascii_digit);
        }
        self.0 = self.0.trim_start();
        let mut word = self.take(u8::is_ascii_alphabetic);
        if let Some(half) = ["am", "pm"].iter().position(|half| half.eq_ignore_ascii_case(word)) {
            hour = Some(hour).filter(|&hour| hour <= 12)? % 12 + 12 * half as i64;
            self.0 = self.0.trim_start();
            word = self.take(u8::is_ascii_alphabetic);
        }
        if self.skip('+') || self.skip('-') {
            self.take(|&byte| byte.is_ascii_digit() || byte == b':');
        }
        let is_zone = ["", "z", "utc", "gmt"].iter().any(|zone| zone.eq_ignore_ascii_case(word));
        (is_zone && self.0.is_empty()).then_some((hour * 60 + minute) * 60 + second)
    }
}
