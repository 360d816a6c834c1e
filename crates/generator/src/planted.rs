//! Patterns that hold only at certain times, planted so that a miner's findings can be marked.

use std::collections::HashSet;

use basketry_queue::Random;
use jiff::ToSpan;
use jiff::civil::{Date, DateTime, Weekday};

use crate::checkout::OPEN_HOURS;
use crate::market::Habit;
use crate::{Error, Options};

const MOST_ITEMS: usize = 4;
/// Shares are spread evenly on a logarithmic scale, from too weak to find to plain to see.
const SHARES: [f64; 2] = [0.005, 0.1];
/// The shortest and longest, as parts of all the days: two to nine weeks of a year.
const SEASON_LENGTHS: [f64; 2] = [0.04, 0.17];
const LIFESPAN_LENGTHS: [f64; 2] = [0.08, 0.33];

/// A pattern that was planted.
#[derive(Clone, Debug, PartialEq)]
pub struct Planted {
    /// The names of its items.
    pub items: Vec<String>,
    /// When it is bought.
    pub when: When,
    /// The chance that a basket of that time is given all its items. Other baskets may come to
    /// hold them too.
    pub share: f64,
}

/// The time of a planted pattern. Both ends are included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum When {
    /// The days on which its first item is on sale at all.
    Lifespan {
        /// The day of the launch.
        first: Date,
        /// The last day of sale.
        last: Date,
    },
    /// A run of days. Its items are sold on other days too.
    Season {
        /// The first day.
        first: Date,
        /// The last day.
        last: Date,
    },
    /// Some hours of every day.
    Hours {
        /// The first hour, from 0 to 23.
        first: i8,
        /// The last hour: 9 lasts until 09:59:59.
        last: i8,
    },
    /// Every Saturday and Sunday.
    Weekends,
}

impl When {
    /// Whether `moment` is within this time.
    pub fn contains(self, moment: DateTime) -> bool {
        match self {
            Self::Lifespan { first, last } | Self::Season { first, last } => {
                (first..=last).contains(&moment.date())
            }
            Self::Hours { first, last } => (first..=last).contains(&moment.hour()),
            Self::Weekends => matches!(moment.weekday(), Weekday::Saturday | Weekday::Sunday),
        }
    }
}

/// The habits that `options` ask for. No two share an item, so each can be marked alone.
pub(crate) fn habits(options: &Options, random: &mut Random) -> Result<Vec<Habit>, Error> {
    let count = options.lifespans + options.seasons + options.hours;
    if count * MOST_ITEMS > options.items {
        let purpose = format_args!("{count} planted patterns of up to {MOST_ITEMS} items each");
        return Err(options.too_few_items(purpose));
    }
    let mut used = HashSet::new();
    let habit = |number| {
        let when = if number < options.lifespans {
            let [first, last] = run_of_days(options, LIFESPAN_LENGTHS, random);
            When::Lifespan { first, last }
        } else if number < options.lifespans + options.seasons {
            let [first, last] = run_of_days(options, SEASON_LENGTHS, random);
            When::Season { first, last }
        } else {
            let length = 2 + random.below(3);
            let first = OPEN_HOURS.start + random.below(OPEN_HOURS.len() - length + 1);
            When::Hours { first: first as i8, last: (first + length - 1) as i8 }
        };
        let size = 2 + random.below(MOST_ITEMS - 1);
        let draws = std::iter::repeat_with(|| random.below(options.items) as u32);
        let items = draws.filter(|&item| used.insert(item)).take(size).collect();
        let share = SHARES[0] * libm::pow(SHARES[1] / SHARES[0], random.uniform());
        // Rounded, so that the truth file is both short and exact.
        Habit { items, when, share: libm::round(share * 1e4) / 1e4 }
    };
    Ok((0..count).map(habit).collect())
}

fn run_of_days(options: &Options, [least, most]: [f64; 2], random: &mut Random) -> [Date; 2] {
    let part = least + (most - least) * random.uniform();
    let length = ((part * f64::from(options.days)) as usize).max(1);
    let first = random.below(usize::from(options.days) - length + 1);
    [first, first + length - 1].map(|day| options.start.saturating_add((day as i64).days()))
}
