//! The time axis: granules, and intervals of them.

use crate::{Clock, Granularity, Moment, Ring, Time, Transactions};

/// A granule's position on its [`Axis`], from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Granule(pub u32);

/// A run of granules, both ends included. On a ring it may wrap, and then ends before it starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Interval {
    /// The first granule.
    pub start: Granule,
    /// The last granule.
    pub end: Granule,
}

impl Interval {
    /// The granules from `start` to `end`.
    #[inline]
    pub const fn new(start: u32, end: u32) -> Self {
        Self { start: Granule(start), end: Granule(end) }
    }

    /// Whether `granule` is in it, wrapped or not.
    #[inline]
    pub fn holds(self, granule: Granule) -> bool {
        if self.start <= self.end {
            self.start <= granule && granule <= self.end
        } else {
            self.start <= granule || granule <= self.end
        }
    }

    /// The number of granules, if it does not wrap; [`Axis::span`] serves for any interval.
    #[inline]
    pub fn span(self) -> u32 {
        self.end.0 - self.start.0 + 1
    }

    /// The granules in both, if there are any.
    #[inline]
    pub fn intersect(self, other: Self) -> Option<Self> {
        let (start, end) = (self.start.max(other.start), self.end.min(other.end));
        (start <= end).then_some(Self { start, end })
    }

    /// Whether every granule of `other` is in this interval.
    #[inline]
    pub fn contains(self, other: Self) -> bool {
        self.start <= other.start && other.end <= self.end
    }
}

/// Every granule from the first transaction's to the last's, empty ones too; or a whole ring.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Axis {
    granularity: Granularity,
    first: Time,
    len: u32,
}

impl Axis {
    /// The most granules that an axis can have.
    pub const MAX_LEN: u32 = 1_000_000;

    /// The axis that reaches from `first` to `last`.
    pub fn spanning(first: Time, last: Time, granularity: Granularity) -> Result<Self, AxisError> {
        if let Granularity::Ring(ring) = granularity {
            return Ok(Self { granularity, first: ring.bounds(0)[0], len: ring.slots() });
        }
        let granules = (granularity.number(last) - granularity.number(first)).unsigned_abs() + 1;
        match u32::try_from(granules) {
            Ok(len) if len <= Self::MAX_LEN => {
                Ok(Self { granularity, first: first.min(last), len })
            }
            _ => Err(AxisError::TooLong { granules }),
        }
    }

    /// The size of its granules.
    pub fn granularity(&self) -> Granularity {
        self.granularity
    }

    /// The ring that it is, if it is one.
    pub fn ring(&self) -> Option<Ring> {
        match self.granularity {
            Granularity::Ring(ring) => Some(ring),
            _ => None,
        }
    }

    /// The number of granules in `interval`.
    pub fn span(&self, interval: Interval) -> u32 {
        (interval.end.0 + self.len - interval.start.0) % self.len + 1
    }

    /// Whether `time` falls in `interval`.
    pub fn holds(&self, interval: Interval, time: Time) -> bool {
        let offset = self.granularity.number(time) - self.granularity.number(self.first);
        u32::try_from(offset).is_ok_and(|granule| interval.holds(Granule(granule)))
    }

    /// Where `granule` begins, for people: `07:00`, `Mon`, or a date.
    pub fn label(&self, granule: Granule) -> String {
        self.spell(self.bounds(granule)[0])
    }

    /// Where it ends, in the same manner.
    pub fn end_label(&self, granule: Granule) -> String {
        self.spell(self.bounds(granule)[1])
    }

    fn spell(&self, time: Time) -> String {
        match (self.ring(), self.granularity.moment(time)) {
            (Some(ring), _) => ring.label(time),
            (None, moment) => moment.label(),
        }
    }

    /// All of its granules.
    pub fn whole(&self) -> Interval {
        Interval::new(0, self.len - 1)
    }

    /// The granule that holds `time`: the first for an earlier time, and one past the last for
    /// a later one.
    pub fn granule(&self, time: Time) -> Granule {
        let offset = self.granularity.number(time) - self.granularity.number(self.first);
        Granule(offset.clamp(0, self.len.into()) as u32)
    }

    /// The granule of each of `times`, which lie on the axis.
    pub fn granules<'a>(&self, times: &'a [Time]) -> impl Iterator<Item = Granule> + use<'a> {
        let first = self.granularity.number(self.first);
        self.granularity.numbers(times).map(move |number| Granule((number - first) as u32))
    }

    /// Where `granule` begins: its first day, second or integer time, or its slot's number.
    pub fn start_of(&self, granule: Granule) -> Moment {
        self.granularity.moment(self.bounds(granule)[0])
    }

    /// Where `granule` ends: its last day, second or integer time, or its slot's number.
    pub fn end_of(&self, granule: Granule) -> Moment {
        self.granularity.moment(self.bounds(granule)[1])
    }

    pub(crate) fn bounds(&self, granule: Granule) -> [Time; 2] {
        self.granularity.bounds(self.granularity.number(self.first) + i128::from(granule.0))
    }
}

/// Times that cannot be put on an axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum AxisError {
    /// The axis would be longer than [`Axis::MAX_LEN`].
    #[error("the time axis would have {granules} granules, and at most {} fit", Axis::MAX_LEN)]
    TooLong {
        /// The length that it would have.
        granules: u128,
    },
    /// The granule does not suit times on this clock.
    #[error("dates take a granule such as day, and integer times take a width")]
    WrongClock(Clock),
    /// There are more transactions than [`Transactions::MAX_LEN`].
    #[error("at most {} transactions fit on a time axis", Transactions::MAX_LEN)]
    TooManyTransactions,
    /// The times were not folded onto the ring.
    #[error("times must be folded before they are put on a ring")]
    NotFolded,
}
