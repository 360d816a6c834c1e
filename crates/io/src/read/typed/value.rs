//! Typed cells, and the one spelling of each that the layouts read without doubt.

use std::io::Write;

use jiff::civil::{self, DateTime};
use jiff::tz::{Offset, TimeZone};
use jiff::{SignedDuration, Timestamp};

// Units of time, in nanoseconds.
pub(in crate::read) const MICROSECOND: i128 = 1000;
pub(in crate::read) const MILLISECOND: i128 = 1000 * MICROSECOND;
pub(in crate::read) const DAY: i128 = 86_400_000 * MILLISECOND;

/// What a cell of a typed table, or an element of a list, holds.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::read) enum Value<'a> {
    Null,
    Text(&'a [u8]),
    /// An identifier that is no text, such as a UUID.
    Binary(&'a [u8]),
    Boolean(bool),
    Integer(i64),
    Float(f64),
    /// Widening would make 0.1 into 0.10000000149.
    ShortFloat(f32),
    /// `digits`, of which the last `scale` are decimals.
    Decimal {
        digits: i128,
        scale: u8,
    },
    /// A wall-clock time, with its offset if it has one. A date is its midnight.
    Moment(DateTime, Option<Offset>),
    TimeOfDay(civil::Time),
}

impl Value<'_> {
    /// The time so many nanoseconds after the start of 1970, as the clocks of `zone` show it.
    pub(in crate::read) fn moment(nanoseconds: i128, zone: Option<&TimeZone>) -> Self {
        let Ok(instant) = Timestamp::from_nanosecond(nanoseconds) else {
            return Self::Text(b"a date out of range");
        };
        let offset = zone.map(|zone| zone.to_offset(instant));
        Self::Moment(offset.unwrap_or(Offset::UTC).to_datetime(instant), offset)
    }

    /// The time so many nanoseconds after midnight.
    pub(in crate::read) fn time_of_day(nanoseconds: i128) -> Self {
        let since = SignedDuration::from_nanos((nanoseconds % DAY) as i64);
        Self::TimeOfDay(civil::Time::midnight().wrapping_add(since))
    }

    /// Appends the value as text. Whole numbers have no point, and dates have the year first.
    #[inline]
    pub(super) fn spell(self, text: &mut Vec<u8>) {
        let mut push = |word: &str| text.extend_from_slice(word.as_bytes());
        match self {
            Self::Null => {}
            Self::Text(bytes) => text.extend_from_slice(bytes),
            Self::Boolean(is_true) => push(if is_true { "true" } else { "false" }),
            Self::Integer(number) => push(itoa::Buffer::new().format(number)),
            Self::Float(number) if number.is_nan() => {}
            Self::Float(number) if number == number as i64 as f64 && number < i64::MAX as f64 => {
                push(itoa::Buffer::new().format(number as i64));
            }
            Self::Float(number) => push(zmij::Buffer::new().format(number)),
            Self::ShortFloat(number) if number.is_nan() || number.fract() == 0.0 => {
                Self::Float(number.into()).spell(text);
            }
            Self::ShortFloat(number) => push(zmij::Buffer::new().format(number)),
            _ => self.format(text).expect("a Vec takes all that is written"),
        }
    }

    /// The rarer types, which go through `std::fmt`.
    fn format(self, text: &mut Vec<u8>) -> std::io::Result<()> {
        match self {
            Self::Binary(bytes) => bytes.iter().try_for_each(|byte| write!(text, "{byte:02x}")),
            Self::Decimal { digits, scale } => {
                let sign = if digits < 0 { "-" } else { "" };
                let padded = format!("{:01$}", digits.unsigned_abs(), usize::from(scale) + 1);
                let (whole, decimals) = padded.split_at(padded.len() - usize::from(scale));
                match decimals.trim_end_matches('0') {
                    "" => write!(text, "{sign}{whole}"),
                    decimals => write!(text, "{sign}{whole}.{decimals}"),
                }
            }
            Self::Moment(moment, None) if moment.time() == civil::Time::midnight() => {
                write!(text, "{}", moment.date())
            }
            Self::Moment(moment, None) => write!(text, "{moment}"),
            Self::Moment(moment, Some(offset)) => {
                let sign = if offset.is_negative() { '-' } else { '+' };
                let minutes = offset.seconds().abs() / 60;
                write!(text, "{moment}{sign}{:02}:{:02}", minutes / 60, minutes % 60)
            }
            Self::TimeOfDay(time) => write!(text, "{time}"),
            _ => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_type_has_one_plain_spelling() {
        let day = civil::date(2024, 3, 4);
        let cases = [
            (Value::Float(536_365.0), "536365"),
            (Value::Float(-0.0), "0"),
            (Value::Float(2.55), "2.55"),
            (Value::Float(f64::NAN), ""),
            (Value::ShortFloat(0.1), "0.1"),
            (Value::ShortFloat(f32::NAN), ""),
            (Value::Decimal { digits: -50, scale: 3 }, "-0.05"),
            (Value::Decimal { digits: 1000, scale: 2 }, "10"),
            (Value::Binary(b"\x00\xFF"), "00ff"),
            (Value::Moment(day.into(), None), "2024-03-04"),
            (Value::Moment(day.at(9, 5, 0, 0), None), "2024-03-04T09:05:00"),
            (Value::Moment(day.into(), Some(Offset::constant(-3))), "2024-03-04T00:00:00-03:00"),
        ];
        for (value, expected) in cases {
            let mut text = Vec::new();
            value.spell(&mut text);
            assert_eq!(str::from_utf8(&text), Ok(expected));
        }
    }
}
