//! The usual ways to write a date and a time of day.

use basketry_model::Time;
use jiff::civil::Date;

use super::{Stamp, Style, Written};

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

const WEEKDAYS: [&str; 7] =
    ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];

#[derive(Clone, Copy, Default)]
pub(super) struct TimeOfDay {
    /// Since midnight.
    pub(super) seconds: i64,
    /// From UTC, in seconds.
    pub(super) offset: Option<i64>,
}

/// Reads an integer, or a date with or without a time of day.
pub(super) fn stamp(text: &str) -> Option<Written> {
    let (number, compact) = (text.parse().ok().map(Time), compact(text));
    if number.is_some() || compact.is_some() {
        let (time, offset) = compact.unzip();
        return Some((Stamp { style: Style::Digits, readings: [time, number] }, offset.flatten()));
    }
    let mut rest = Cursor(text);
    rest.skip_weekday();
    let parts = [rest.part()?, rest.gap().part()?, rest.gap().part()?];
    let TimeOfDay { seconds, offset } = time_after_date(rest.0)?;
    let at = |year, month, day| time(year, month, day, seconds);
    use Part::{Month, Short, Year};
    let year_of = |part| match part {
        Year(year) => Some(year),
        // The century that POSIX gives a year of two digits.
        Short(year) => Some(year + if year < 69 { 2000 } else { 1900 }),
        Month(_) => None,
    };
    let stamp = match parts {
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
    };
    Some((stamp, offset))
}

/// Whether `text` can be a day of the calendar, with or without a time.
pub(in crate::read) fn is_date(text: &str) -> bool {
    stamp(text).is_some_and(|(Stamp { style, readings: [one, other] }, _)| {
        one.is_some() || (style != Style::Digits && other.is_some())
    })
}

/// Whether `text` is a time of day alone.
pub(in crate::read) fn is_time_of_day(text: &str) -> bool {
    // Without a date before it, 1405 is just a number.
    text.contains([':', 'm', 'M']) && Cursor(text).time_of_day().is_some()
}

/// The time of day in what follows a date: midnight if nothing does.
pub(super) fn time_after_date(rest: &str) -> Option<TimeOfDay> {
    let rest = rest.strip_prefix(" at ").unwrap_or(rest);
    match rest.trim_start_matches([' ', ',', ':', 'T', 't']) {
        "" => Some(TimeOfDay::default()),
        time => Cursor(time).time_of_day(),
    }
}

/// The seconds in an offset such as `+02:00`, `-0530` or `+2`.
pub(super) fn offset(text: &str) -> Option<i64> {
    let mut rest = Cursor(text);
    let sign = if rest.skip('-') { -1 } else { rest.skip('+').then_some(1)? };
    let hours = rest.number_below(24)?;
    rest.skip(':');
    let minutes = if rest.0.is_empty() { 0 } else { rest.number_below(60)? };
    rest.0.is_empty().then_some(sign * (hours * 60 + minutes) * 60)
}

/// A date such as 20240131 or 20240131T1405, in years near enough to ours not to be some other
/// number, and its offset.
fn compact(text: &str) -> Option<(Time, Option<i64>)> {
    let (digits, rest) = text.split_at_checked(8)?;
    let number: u32 = digits.parse().ok().filter(|date| (1900_0000..2100_0000).contains(date))?;
    let TimeOfDay { seconds, offset } = time_after_date(rest)?;
    Some((time(number / 10_000, number / 100 % 100, number % 100, seconds)?, offset))
}

/// The place in `names` of the one that `word` spells, in full or by three letters or more.
fn place_of(word: &str, names: &[&str]) -> Option<usize> {
    let length = word.len().max(3);
    names
        .iter()
        .position(|name| name.get(..length).is_some_and(|own| own.eq_ignore_ascii_case(word)))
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

    /// Takes one of `words`, in any letter case, and gives its place.
    fn word(&mut self, words: &[&str]) -> Option<usize> {
        let is_next = |word: &&str| {
            self.0.get(..word.len()).is_some_and(|own| own.eq_ignore_ascii_case(word))
        };
        words.iter().position(is_next).inspect(|&place| self.0 = &self.0[words[place].len()..])
    }

    fn gap(&mut self) -> &mut Self {
        self.take(|byte| b"-/., ".contains(byte));
        self
    }

    fn skip_weekday(&mut self) {
        let mut after = Self(self.0);
        if place_of(after.take(u8::is_ascii_alphabetic), &WEEKDAYS).is_some() {
            self.0 = after.gap().0;
        }
    }

    fn part(&mut self) -> Option<Part> {
        let digits = self.take(u8::is_ascii_digit);
        match digits.len() {
            0 => {
                let month = place_of(self.take(u8::is_ascii_alphabetic), &MONTHS)?;
                Some(Part::Month(month as u32 + 1))
            }
            1 | 2 => {
                if self.0.starts_with(|next: char| next.is_ascii_alphabetic()) {
                    self.word(&["st", "nd", "rd", "th"]);
                }
                digits.parse().ok().map(Part::Short)
            }
            4 => digits.parse().ok().map(Part::Year),
            _ => None,
        }
    }

    /// A number of one or two digits.
    fn number_below(&mut self, limit: i64) -> Option<i64> {
        let digits;
        let length = self.0.bytes().take(2).take_while(u8::is_ascii_digit).count();
        (digits, self.0) = self.0.split_at(length);
        digits.parse().ok().filter(|&number| number < limit)
    }

    /// The likes of `14:05`, `140500`, `2:05:00.25 p.m.` and `2pm`, with or without an offset.
    fn time_of_day(mut self) -> Option<TimeOfDay> {
        let digits = Self(self.0).take(u8::is_ascii_digit).len();
        if !matches!(digits, 1 | 2 | 4 | 6) {
            return None;
        }
        let mut hour = self.number_below(24)?;
        let has_minutes = digits >= 4 || self.skip(':');
        let minute = if has_minutes { self.number_below(60)? } else { 0 };
        // A leap second stays in its minute.
        let second = if digits == 6 || self.skip(':') { self.number_below(61)?.min(59) } else { 0 };
        if (self.skip('.') || self.skip(',')) && self.take(u8::is_ascii_digit).is_empty() {
            return None;
        }
        self.0 = self.0.trim_start();
        match self.word(&["am", "pm", "a.m.", "p.m."]) {
            Some(half) if hour <= 12 => hour = hour % 12 + 12 * (half as i64 % 2),
            None if has_minutes => {}
            _ => return None,
        }
        self.0 = self.0.trim_start();
        let is_utc = self.word(&["z", "utc", "gmt"]).is_some();
        // The name of a zone in brackets says no more than the offset before it.
        let offset =
            match self.0.split('[').next().filter(|_| self.0.ends_with(']')).unwrap_or(self.0) {
                "" => is_utc.then_some(0),
                rest => Some(offset(rest)?),
            };
        Some(TimeOfDay { seconds: (hour * 60 + minute) * 60 + second, offset })
    }
}
