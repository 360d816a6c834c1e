//! Points in time, and the sizes of granule that time is cut into.

use std::fmt;
use std::num::NonZeroU64;
use std::str::FromStr;

use jiff::SignedDuration;
use jiff::civil::{self, DateTime};

use crate::Ring;

const EPOCH: DateTime = civil::datetime(1970, 1, 1, 0, 0, 0, 0);
const MINUTE: i64 = 60;
const HOUR: i64 = 60 * MINUTE;
const DAY: i64 = 24 * HOUR;
const WEEK: i64 = 7 * DAY;
/// 1970 began on a Thursday, three days into its ISO week.
const MONDAY_BEFORE_EPOCH: i64 = -3 * DAY;

/// What the number in a [`Time`] means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Clock {
    /// A number of the user's own, with no calendar.
    Integer,
    /// Seconds on the wall clock since 1970-01-01 00:00, in no time zone.
    Civil,
}

/// A point in time, on some [`Clock`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Time(pub i64);

impl Time {
    /// A wall-clock time, to the second.
    pub fn from_civil(moment: DateTime) -> Self {
        let whole_seconds = moment.with().subsec_nanosecond(0).build().unwrap_or(moment);
        Self(whole_seconds.duration_since(EPOCH).as_secs())
    }

    /// The wall-clock time that this stands for on [`Clock::Civil`].
    pub fn to_civil(self) -> DateTime {
        EPOCH.saturating_add(SignedDuration::from_secs(self.0))
    }
}

/// A time for each transaction.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Times {
    /// What the values mean.
    pub clock: Clock,
    /// One value for each transaction.
    pub values: Vec<Time>,
}

/// A time as users type it and results show it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Moment {
    /// An integer time.
    Integer(i64),
    /// A day.
    Date(civil::Date),
    /// A day and a time of day.
    DateTime(DateTime),
}

impl Moment {
    /// The clock that this moment is on.
    pub fn clock(self) -> Clock {
        match self {
            Self::Integer(_) => Clock::Integer,
            Self::Date(_) | Self::DateTime(_) => Clock::Civil,
        }
    }

    /// For people, who need no seconds.
    pub fn label(self) -> String {
        match self {
            Self::DateTime(moment) => moment.strftime("%F %R").to_string(),
            Self::Date(_) | Self::Integer(_) => self.to_string(),
        }
    }

    /// Its first instant.
    pub fn time(self) -> Time {
        match self {
            Self::Integer(value) => Time(value),
            Self::Date(date) => Time::from_civil(date.into()),
            Self::DateTime(moment) => Time::from_civil(moment),
        }
    }
}

impl fmt::Display for Moment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Integer(value) => value.fmt(f),
            Self::Date(date) => date.fmt(f),
            Self::DateTime(moment) => moment.fmt(f),
        }
    }
}

impl FromStr for Moment {
    type Err = TimeError;

    fn from_str(text: &str) -> Result<Self, TimeError> {
        let text = text.trim();
        if let Ok(value) = text.parse() {
            return Ok(Self::Integer(value));
        }
        // A time is wall-clock time as written, so `Z` says no more than any other offset.
        let moment: DateTime =
            text.trim_end_matches('Z').parse().map_err(|_| TimeError::Moment(text.to_owned()))?;
        Ok(if text.contains([':', 'T']) {
            Self::DateTime(moment)
        } else {
            Self::Date(moment.date())
        })
    }
}

/// The size of a granule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Granularity {
    /// A minute.
    Minute,
    /// An hour.
    Hour,
    /// A day.
    Day,
    /// A week from Monday.
    Week,
    /// A calendar month.
    Month,
    /// This many steps of an integer time.
    Width(NonZeroU64),
    /// A slot of a ring.
    Ring(Ring),
}

impl Granularity {
    const NAMED: [(&str, Self); 5] = [
        ("minute", Self::Minute),
        ("hour", Self::Hour),
        ("day", Self::Day),
        ("week", Self::Week),
        ("month", Self::Month),
    ];

    /// The clock that this size belongs to.
    pub fn clock(self) -> Clock {
        if matches!(self, Self::Width(_)) { Clock::Integer } else { Clock::Civil }
    }

    /// The length of a granule and the start of granule 0, unless lengths vary.
    fn stride(self) -> Option<(i128, i128)> {
        let (length, origin) = match self {
            Self::Minute => (MINUTE, 0),
            Self::Hour => (HOUR, 0),
            Self::Day => (DAY, 0),
            Self::Week => (WEEK, MONDAY_BEFORE_EPOCH),
            Self::Month | Self::Ring(_) => return None,
            Self::Width(width) => return Some((width.get().into(), 0)),
        };
        Some((length.into(), origin.into()))
    }

    /// The number of the granule that holds `time`, counted from a fixed origin.
    pub(crate) fn number(self, time: Time) -> i128 {
        if let Self::Ring(ring) = self {
            return ring.slot(time).into();
        }
        match self.stride() {
            Some((length, origin)) => (i128::from(time.0) - origin).div_euclid(length),
            None => {
                let date = time.to_civil();
                i128::from(date.year()) * 12 + i128::from(date.month()) - 1
            }
        }
    }

    /// The number of each of `times`. Neighbours mostly share theirs, and it is then not worked out.
    pub(crate) fn numbers(self, times: &[Time]) -> impl Iterator<Item = i128> {
        let (mut number, mut first, mut last) = (0, Time(0), Time(-1));
        times.iter().map(move |&time| {
            if time < first || time > last {
                number = self.number(time);
                [first, last] =
                    if matches!(self, Self::Ring(_)) { [time; 2] } else { self.bounds(number) };
            }
            number
        })
    }

    /// The first and last instants of a granule, held within what a [`Time`] can express.
    pub(crate) fn bounds(self, number: i128) -> [Time; 2] {
        if let Self::Ring(ring) = self {
            return ring.bounds(number as u32);
        }
        let (first, length) = match self.stride() {
            Some((length, origin)) => (number * length + origin, length),
            None => {
                let month =
                    civil::date(number.div_euclid(12) as i16, number.rem_euclid(12) as i8 + 1, 1);
                let first = Time::from_civil(month.into()).0;
                (first.into(), (i64::from(month.days_in_month()) * DAY).into())
            }
        };
        [first, first + length - 1]
            .map(|time| Time(time.clamp(i64::MIN.into(), i64::MAX.into()) as i64))
    }

    /// Shows `time` as finely as this size needs.
    pub(crate) fn moment(self, time: Time) -> Moment {
        match self {
            Self::Minute | Self::Hour => Moment::DateTime(time.to_civil()),
            Self::Day | Self::Week | Self::Month => Moment::Date(time.to_civil().date()),
            Self::Width(_) => Moment::Integer(time.0),
            Self::Ring(ring) => Moment::Integer(ring.number(ring.slot(time))),
        }
    }
}

impl fmt::Display for Granularity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Width(width) => width.fmt(f),
            Self::Ring(ring) => ring.fmt(f),
            _ => Self::NAMED
                .iter()
                .filter(|(_, size)| size == self)
                .try_for_each(|(name, _)| name.fmt(f)),
        }
    }
}

impl FromStr for Granularity {
    type Err = TimeError;

    fn from_str(text: &str) -> Result<Self, TimeError> {
        if let Some(ring) = Ring::named(text) {
            return Ok(Self::Ring(ring));
        }
        let singular = text.trim().trim_end_matches(['s', 'S']);
        match Self::NAMED.iter().find(|(name, _)| name.eq_ignore_ascii_case(singular)) {
            Some(&(_, size)) => Ok(size),
            None => text
                .trim()
                .parse()
                .map(Self::Width)
                .map_err(|_| TimeError::Granularity(text.to_owned())),
        }
    }
}

/// Text that does not spell the time or size that it should.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TimeError {
    /// Not a [`Moment`].
    #[error(
        "{0:?} is neither an ISO 8601 time, such as 2024-03-01 or 2024-03-01T14:30, nor an integer"
    )]
    Moment(String),
    /// Not a [`Granularity`].
    #[error("{0:?} is not minute, hour, day, week, month or a whole number above 0")]
    Granularity(String),
}
