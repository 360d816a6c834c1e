//! The time axis: granules, intervals of them, and which transactions fall in each.

use std::ops::Range;

use crate::{Clock, Granularity, Moment, Ring, Time, Times};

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

    /// Where `granule` begins: its first day, second or integer time, or its slot's number.
    pub fn start_of(&self, granule: Granule) -> Moment {
        self.granularity.moment(self.bounds(granule)[0])
    }

    /// Where `granule` ends: its last day, second or integer time, or its slot's number.
    pub fn end_of(&self, granule: Granule) -> Moment {
        self.granularity.moment(self.bounds(granule)[1])
    }

    fn bounds(&self, granule: Granule) -> [Time; 2] {
        self.granularity.bounds(self.granularity.number(self.first) + i128::from(granule.0))
    }
}

/// Transactions in time order, placed on an [`Axis`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Timeline {
    axis: Axis,
    granules: Vec<Granule>,
    before: Vec<u32>,
}

impl Timeline {
    /// Places ascending `times` in granules of the given size. For a ring they must come from
    /// [`Dataset::folded`](crate::Dataset::folded).
    pub fn new(times: &Times, granularity: Granularity) -> Result<Self, AxisError> {
        if times.clock != granularity.clock() {
            return Err(AxisError::WrongClock(times.clock));
        }
        let first = times.values.first().copied().unwrap_or_default();
        let last = times.values.last().copied().unwrap_or_default();
        let axis = Axis::spanning(first, last, granularity)?;
        let is_unfolded =
            |ring: Ring| times.values.chunk_by(Time::eq).any(|same| ring.fold(same[0]) != same[0]);
        if axis.ring().is_some_and(is_unfolded) {
            return Err(AxisError::NotFolded);
        }

        let mut granules = Vec::with_capacity(times.values.len());
        let mut before = Vec::with_capacity(axis.len as usize + 1);
        while let Some(&time) = times.values.get(granules.len()) {
            let granule = axis.granule(time);
            let last_instant = axis.bounds(granule)[1];
            before.resize(granule.0 as usize + 1, granules.len() as u32);
            let inside =
                times.values[granules.len()..].iter().take_while(|&&time| time <= last_instant);
            granules.resize(granules.len() + inside.count().max(1), granule);
        }
        before.resize(axis.len as usize + 1, granules.len() as u32);
        Ok(Self { axis, granules, before })
    }

    /// The axis.
    pub fn axis(&self) -> &Axis {
        &self.axis
    }

    /// The granule of each transaction.
    #[inline]
    pub fn granules(&self) -> &[Granule] {
        &self.granules
    }

    /// The number of transactions before `granule`, which may be one past the last.
    #[inline]
    pub fn before(&self, granule: Granule) -> u32 {
        self.before[granule.0 as usize]
    }

    /// The numbers of the transactions in any interval. The second run is empty unless it wraps.
    #[inline]
    pub fn runs(&self, interval: Interval) -> [Range<usize>; 2] {
        let Range { start, end } = self.transactions(interval);
        if interval.start <= interval.end {
            [start..end, 0..0]
        } else {
            [start..self.granules.len(), 0..end]
        }
    }

    /// The number of transactions in any interval.
    #[inline]
    pub fn total(&self, interval: Interval) -> u64 {
        self.runs(interval).iter().map(|run| run.len() as u64).sum()
    }

    /// The numbers of the transactions in `interval`, which does not wrap.
    #[inline]
    pub fn transactions(&self, interval: Interval) -> Range<usize> {
        self.before(interval.start) as usize..self.before(Granule(interval.end.0 + 1)) as usize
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
    /// The times were not folded onto the ring.
    #[error("times must be folded before they are put on a ring")]
    NotFolded,
}

#[cfg(test)]
mod tests {
    use super::*;

    fn timeline(moments: &[&str], granularity: &str) -> Result<Timeline, AxisError> {
        let moments: Vec<Moment> = moments.iter().map(|text| text.parse().unwrap()).collect();
        let values = moments.iter().map(|moment| moment.time()).collect();
        Timeline::new(&Times { clock: moments[0].clock(), values }, granularity.parse().unwrap())
    }

    #[test]
    fn granules_begin_and_end_where_the_calendar_says() {
        let times = ["1969-12-31T23:59:30", "1970-02-01T00:00"];
        for (granularity, span, start, end) in [
            ("minute", 44_642, "1969-12-31T23:59:00", "1970-02-01T00:00:59"),
            ("hour", 746, "1969-12-31T23:00:00", "1970-02-01T00:59:59"),
            ("day", 33, "1969-12-31", "1970-02-01"),
            ("week", 5, "1969-12-29", "1970-02-01"),
            ("month", 3, "1969-12-01", "1970-02-28"),
        ] {
            let axis = *timeline(&times, granularity).unwrap().axis();
            assert_eq!(axis.whole().span(), span, "{granularity}");
            assert_eq!(axis.start_of(axis.whole().start).to_string(), start);
            assert_eq!(axis.end_of(axis.whole().end).to_string(), end);
        }
    }

    #[test]
    fn integer_times_round_down_and_empty_granules_stay() {
        let timeline = timeline(&["-1", "0", "9", "35"], "10").unwrap();
        assert_eq!(timeline.granules(), [0, 1, 1, 4].map(Granule));
        assert_eq!(timeline.transactions(Interval::new(1, 3)), 1..3);
        assert_eq!(timeline.transactions(Interval::new(2, 3)), 3..3);
        assert_eq!(timeline.axis().start_of(Granule(0)), Moment::Integer(-10));
        assert_eq!(timeline.axis().end_of(Granule(4)), Moment::Integer(39));
    }

    #[test]
    fn an_overlong_axis_or_the_wrong_granule_is_refused() {
        let extremes = [i64::MIN.to_string(), i64::MAX.to_string()];
        assert_eq!(
            timeline(&[&extremes[0], &extremes[1]], "1"),
            Err(AxisError::TooLong { granules: 1 << 64 })
        );
        assert_eq!(timeline(&["1"], "day"), Err(AxisError::WrongClock(Clock::Integer)));
    }
}
