//! Which transactions fall in each granule of an axis.

use std::ops::Range;
use std::sync::Arc;

use crate::{
    Axis, AxisError, Census, Granularity, Granule, Interval, Ring, Time, Times, Transactions,
};

/// Transactions in time order, placed on an [`Axis`].
///
/// Its totals are always those of all the data, though it may place only a part of that.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Timeline {
    axis: Axis,
    granules: Vec<Granule>,
    before: Arc<[u32]>,
    lifespans: Option<Vec<Interval>>,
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
        let mut before = Vec::with_capacity(axis.whole().span() as usize + 1);
        while let Some(&time) = times.values.get(granules.len()) {
            let granule = axis.granule(time);
            let last_instant = axis.bounds(granule)[1];
            before.resize(granule.0 as usize + 1, granules.len() as u32);
            let inside =
                times.values[granules.len()..].iter().take_while(|&&time| time <= last_instant);
            granules.resize(granules.len() + inside.count().max(1), granule);
        }
        before.resize(axis.whole().span() as usize + 1, granules.len() as u32);
        Ok(Self { axis, granules, before: before.into(), lifespans: None })
    }

    /// The totals and the lifespans of `census`, in granules of the size that it was taken with.
    /// It places no transaction.
    pub fn of_census(census: &Census, granularity: Granularity) -> Result<Self, AxisError> {
        let mut starts = census.totals.keys().copied();
        let first = starts.next().unwrap_or_default();
        let axis = Axis::spanning(first, starts.next_back().unwrap_or(first), granularity)?;
        if census.transactions() > Transactions::MAX_LEN as u64 {
            return Err(AxisError::TooManyTransactions);
        }
        let mut before = vec![0; axis.whole().span() as usize + 1];
        for (&start, &total) in &census.totals {
            before[axis.granule(start).0 as usize + 1] += total as u32;
        }
        (1..before.len()).for_each(|granule| before[granule] += before[granule - 1]);
        let lifespan = |&[first, last]: &[Time; 2]| match axis.ring() {
            Some(_) => axis.whole(),
            None if first > last => Interval::new(0, 0),
            None => Interval { start: axis.granule(first), end: axis.granule(last) },
        };
        let lifespans = Some(census.seen.iter().map(lifespan).collect());
        Ok(Self { axis, granules: Vec::new(), before: before.into(), lifespans })
    }

    /// The same totals, for some transactions in these ascending `granules`, whose items have
    /// these `lifespans`.
    pub fn for_part(&self, granules: Vec<Granule>, lifespans: Vec<Interval>) -> Self {
        Self { axis: self.axis, granules, before: self.before.clone(), lifespans: Some(lifespans) }
    }

    /// Each item's lifespan, where the transactions that it places cannot tell.
    pub fn lifespans(&self) -> Option<&[Interval]> {
        self.lifespans.as_deref()
    }

    /// The number of transactions in all the data.
    #[inline]
    pub fn grand_total(&self) -> u64 {
        self.before.last().map_or(0, |&total| total.into())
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
            [start..self.grand_total() as usize, 0..end]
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Clock, Moment};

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
