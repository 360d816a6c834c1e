//! The data of the experiments: a generated year of baskets, always from the same seed.

use std::fmt;

use anyhow::Result;
use basketry::model::Dataset;
use basketry_generator::{Generator, Options, Planted};
use basketry_queue::Random;

use crate::Scale;

const SEED: u64 = 1;
/// The patterns with a season, and as many again with an item that is on sale for a limited time.
const PLANTED: usize = 50;

/// The sizes of a data set.
#[derive(Clone, Copy)]
pub(crate) struct Shape {
    /// The mean size of a transaction.
    pub(crate) size: u32,
    /// The mean size of a pattern.
    pub(crate) pattern: u32,
    pub(crate) transactions: u64,
    pub(crate) items: u32,
}

impl Shape {
    /// `T10.I4.D100K`, from which each experiment varies something.
    pub(crate) fn usual(scale: Scale) -> Self {
        Self { size: 10, pattern: 4, transactions: scale.transactions(100_000), items: 1000 }
    }

    /// Baskets with times, in which every pattern holds all year.
    pub(crate) fn steady(self) -> Result<Dataset> {
        Ok(Generator::new(&self.options()?)?.into_dataset()?)
    }

    /// The same with seasons and lifespans planted, and what they are.
    pub(crate) fn seasonal(self) -> Result<(Dataset, Vec<Planted>)> {
        let options = Options { seasons: PLANTED, lifespans: PLANTED, ..self.options()? };
        let generator = Generator::new(&options)?;
        let truth = generator.truth();
        Ok((generator.into_dataset()?, truth))
    }

    /// Baskets without times, in which each item is a numeric attribute: its quantity.
    pub(crate) fn quantities(self) -> Result<Dataset> {
        let options = Options { quantities: true, timed: false, ..self.options()? };
        Ok(Generator::new(&options)?.into_dataset()?)
    }

    fn options(self) -> Result<Options> {
        let usual = Options::new(self.to_string().parse()?);
        Ok(Options { seed: SEED, items: self.items as usize, timed: true, ..usual })
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "T{}.I{}.D{}K", self.size, self.pattern, self.transactions as f64 / 1e3)
    }
}

/// The same transactions in a random order, without their times.
pub(crate) fn shuffled(data: &Dataset) -> Dataset {
    let mut random = Random::new(SEED);
    let mut order = Vec::from_iter(0..data.transactions().len());
    order.sort_by_cached_key(|_| random.seed());
    Dataset::new((**data.catalog()).clone(), data.transactions().select(order))
}
