//! What to generate, its defaults, and the checks on it.

use std::fmt::Display;
use std::ops::RangeInclusive;

use basketry_queue::ShopError;
use jiff::civil::{self, Date};

use crate::Shape;

const MAX_ITEMS: usize = 10_000_000;
const MAX_MEAN_SIZE: f64 = 10_000.0;
/// The most items in all the patterns together, which bounds their memory.
const MAX_PATTERN_ITEMS: f64 = 20_000_000.0;
const MAX_TRANSACTIONS: u64 = 1_000_000_000_000;
const MAX_DAYS: u16 = 36_500;
pub(crate) const MAX_CHECKOUTS: u32 = 100_000;
const MAX_PLANTED: usize = 1000;

/// The settings of a [`Generator`](crate::Generator).
#[derive(Clone, Debug, PartialEq)]
pub struct Options {
    /// The sizes of baskets and patterns, and the number of baskets.
    pub shape: Shape,
    /// Picks one of the data sets that fit these settings.
    pub seed: u64,
    /// The size of the catalogue.
    pub items: usize,
    /// The number of patterns that baskets are made from.
    pub patterns: usize,
    /// The mean share of a pattern that comes from the one before it.
    pub correlation: f64,
    /// The mean chance that a pattern loses one more item on its way into a basket.
    pub corruption: f64,
    /// Whether transactions have times. Planting anything gives them times too.
    pub timed: bool,
    /// The first day of trading.
    pub start: Date,
    /// The number of days of trading.
    pub days: u16,
    /// The number of checkouts; `None` opens enough for the busiest hour.
    pub checkouts: Option<u32>,
    /// How many items to put on sale for a limited time, each with a pattern of its own.
    pub lifespans: usize,
    /// How many patterns to plant in a run of days.
    pub seasons: usize,
    /// How many patterns to plant in some hours of every day.
    pub hours: usize,
    /// Whether each item of a basket has a quantity.
    pub quantities: bool,
    /// Whether items have names like `smoked almonds`, and not numbers.
    pub names: bool,
}

/// Why nothing can be generated.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Error {
    /// Text that is no [`Shape`].
    #[error(
        "{0:?} is not a name like T10.I4.D100K (mean basket size, mean pattern size, transactions)"
    )]
    Name(String),
    /// Text that is no [`Format`](crate::Format).
    #[error("{0:?} is neither fimi nor csv")]
    Format(String),
    /// A setting that is out of range, alone or beside the others.
    #[error("{setting} {problem}")]
    Setting {
        /// A field of [`Options`], or a letter of the [`Shape`].
        setting: &'static str,
        /// Its value and what is wrong with it.
        problem: String,
    },
    /// The checkouts cannot cope.
    #[error("{0}: give it more checkouts or more days")]
    Queue(#[from] ShopError),
}

impl Options {
    /// The seed when none is given.
    pub const DEFAULT_SEED: u64 = 1;

    /// Agrawal and Srikant's settings, with no times and nothing planted.
    pub fn new(shape: Shape) -> Self {
        Self {
            shape,
            seed: Self::DEFAULT_SEED,
            items: 1000,
            patterns: 2000,
            correlation: 0.5,
            corruption: 0.5,
            timed: false,
            start: civil::date(2025, 1, 1),
            days: 365,
            checkouts: None,
            lifespans: 0,
            seasons: 0,
            hours: 0,
            quantities: false,
            names: false,
        }
    }

    /// Whether the transactions will have times.
    pub fn is_timed(&self) -> bool {
        self.timed || self.lifespans > 0 || self.seasons > 0 || self.hours > 0
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        let Shape { basket_size, pattern_size, transactions } = self.shape;
        within("T", basket_size, 1.0..=MAX_MEAN_SIZE)?;
        within("I", pattern_size, 1.0..=MAX_MEAN_SIZE)?;
        within("D", transactions, 1..=MAX_TRANSACTIONS)?;
        within("items", self.items, 1..=MAX_ITEMS)?;
        within("patterns", self.patterns, 1..=(MAX_PATTERN_ITEMS / pattern_size) as usize)?;
        within("correlation", self.correlation, 0.0..=1.0)?;
        within("corruption", self.corruption, 0.0..=1.0)?;
        within("start", self.start, civil::date(1000, 1, 1)..=civil::date(9000, 1, 1))?;
        within("days", self.days, 1..=MAX_DAYS)?;
        within("checkouts", self.checkouts.unwrap_or(1), 1..=MAX_CHECKOUTS)?;
        within("lifespans", self.lifespans, 0..=MAX_PLANTED)?;
        within("seasons", self.seasons, 0..=MAX_PLANTED)?;
        within("hours", self.hours, 0..=MAX_PLANTED)?;
        for (what, size) in [("patterns", pattern_size), ("baskets", basket_size)] {
            if size > self.items as f64 {
                return Err(self.too_few_items(format_args!("{what} of {size} items")));
            }
        }
        Ok(())
    }

    pub(crate) fn too_few_items(&self, purpose: impl Display) -> Error {
        let problem = format!("{} is too small a catalogue for {purpose}", self.items);
        Error::Setting { setting: "items", problem }
    }
}

pub(crate) fn within<T: PartialOrd + Display>(
    setting: &'static str,
    value: T,
    range: RangeInclusive<T>,
) -> Result<(), Error> {
    if range.contains(&value) {
        return Ok(());
    }
    let problem = format!("must be from {} to {}, not {value}", range.start(), range.end());
    Err(Error::Setting { setting, problem })
}
