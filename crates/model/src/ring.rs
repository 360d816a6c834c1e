//! Time folded onto a ring of slots, such as the hours of the day.

use std::fmt;

use jiff::civil;

use crate::{Granularity, Time};

/// A cycle of the calendar.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ring {
    /// The hours from 0 to 23.
    HourOfDay,
    /// The ISO weekdays, from 1 for Monday to 7.
    DayOfWeek,
    /// The ISO weeks from 1 to 52, which week 53 joins.
    WeekOfYear,
    /// The months from 1 to 12.
    MonthOfYear,
}

impl Ring {
    /// Every ring, the shortest cycle first.
    pub const ALL: [Self; 4] =
        [Self::HourOfDay, Self::DayOfWeek, Self::WeekOfYear, Self::MonthOfYear];

    /// The ring with this name, in any letter case and with `-` or `_`.
    pub fn named(text: &str) -> Option<Self> {
        let name = text.trim().replace('_', "-");
        Self::ALL.into_iter().find(|ring| ring.to_string().eq_ignore_ascii_case(&name))
    }

    /// The number of its slots.
    pub fn slots(self) -> u32 {
        match self {
            Self::HourOfDay => 24,
            Self::DayOfWeek => 7,
            Self::WeekOfYear => 52,
            Self::MonthOfYear => 12,
        }
    }

    /// The size of a slot.
    pub fn unit(self) -> Granularity {
        match self {
            Self::HourOfDay => Granularity::Hour,
            Self::DayOfWeek => Granularity::Day,
            Self::WeekOfYear => Granularity::Week,
            Self::MonthOfYear => Granularity::Month,
        }
    }

    /// The one time that stands for every time in the same slot. These are in the slots' order.
    pub fn fold(self, time: Time) -> Time {
        self.bounds(self.slot(time))[0]
    }

    /// The slot of a wall-clock time, from 0.
    pub(crate) fn slot(self, time: Time) -> u32 {
        let moment = time.to_civil();
        let slot = match self {
            Self::HourOfDay => moment.hour(),
            Self::DayOfWeek => moment.weekday().to_monday_zero_offset(),
            Self::WeekOfYear => moment.iso_week_date().week().min(52) - 1,
            Self::MonthOfYear => moment.month() - 1,
        };
        slot as u32
    }

    /// A slot's first and last instants in 1973, which began on a Monday.
    pub(crate) fn bounds(self, slot: u32) -> [Time; 2] {
        let origin = Time::from_civil(civil::datetime(1973, 1, 1, 0, 0, 0, 0));
        self.unit().bounds(self.unit().number(origin) + i128::from(slot))
    }

    /// What results call a slot.
    pub(crate) fn number(self, slot: u32) -> i64 {
        i64::from(slot) + i64::from(self != Self::HourOfDay)
    }

    /// What people call the slot's first or last instant.
    pub(crate) fn label(self, time: Time) -> String {
        let pattern = match self {
            Self::HourOfDay => "%R",
            Self::DayOfWeek => "%a",
            Self::WeekOfYear => "week %-V",
            Self::MonthOfYear => "%b",
        };
        time.to_civil().strftime(pattern).to_string()
    }
}

impl fmt::Display for Ring {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::HourOfDay => "hour-of-day",
            Self::DayOfWeek => "day-of-week",
            Self::WeekOfYear => "week-of-year",
            Self::MonthOfYear => "month-of-year",
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Axis, Interval, Moment};

    #[test]
    fn slots_are_numbered_and_named_as_the_calendar_has_them() {
        let time = |text: &str| text.parse::<Moment>().unwrap().time();
        // A Friday in week 53 of 2026.
        let friday = time("2027-01-01T23:30");
        let expected = [
            (23, "23:00", "23:59"),
            (5, "Fri", "Fri"),
            (52, "week 52", "week 52"),
            (1, "Jan", "Jan"),
        ];
        for (ring, (number, start, end)) in Ring::ALL.into_iter().zip(expected) {
            let axis = Axis::spanning(friday, friday, Granularity::Ring(ring)).unwrap();
            let slot = axis.granule(friday);
            assert_eq!(
                (axis.start_of(slot), axis.end_of(slot)),
                (Moment::Integer(number), Moment::Integer(number))
            );
            assert_eq!((axis.label(slot), axis.end_label(slot)), (start.into(), end.into()));
            assert_eq!(axis.granule(ring.fold(friday)), slot);
        }
        let week = Axis::spanning(friday, friday, Granularity::Ring(Ring::DayOfWeek)).unwrap();
        let long_weekend = Interval::new(4, 0);
        assert_eq!(week.span(long_weekend), 4);
        let days = ["1960-12-29", "2027-01-01", "2027-01-04", "2027-01-05"];
        assert_eq!(days.map(|day| week.holds(long_weekend, time(day))), [false, true, true, false]);
    }
}
