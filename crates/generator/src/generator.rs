//! The stream of transactions: the queue gives each a time, and the market gives it items.

use basketry_model::{Catalog, Clock, Dataset, ItemId, Time, Times, Transactions};
use basketry_queue::{Random, Report};

use crate::baskets::Filler;
use crate::checkout::Checkout;
use crate::market::{Habit, Market};
use crate::options::within;
use crate::weighted::Weighted;
use crate::{Error, Options, Planted, quest};

/// A stream of transactions, in time order if they have times.
#[derive(Clone, Debug)]
pub struct Generator {
    pub(crate) market: Market,
    pub(crate) options: Options,
    transactions_left: u64,
    sizes: Weighted,
    size_random: Random,
    checkout: Option<Checkout>,
    filler: Filler,
    /// A stream of its own, so that asking for quantities changes no basket.
    quantity_random: Random,
    quantities: Vec<u32>,
}

/// One transaction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Basket<'a> {
    /// The end of its service, on the [civil clock](Clock::Civil).
    pub time: Option<Time>,
    /// Its items, ascending and never none, as positions in [`Generator::names`].
    pub items: &'a [u32],
    /// The quantity of each item, if quantities were asked for. Otherwise empty.
    pub quantities: &'a [u32],
}

impl Generator {
    /// Draws the patterns, and gets ready to draw baskets from them.
    ///
    /// # Errors
    ///
    /// If a setting is out of range, the baskets could not be filled, or the queue is overloaded.
    pub fn new(options: &Options) -> Result<Self, Error> {
        options.check()?;
        let mut random = Random::new(options.seed);
        let market = quest::market(options, &mut random)?;
        Self::with_market(market, options, random)
    }

    pub(crate) fn with_market(
        market: Market,
        options: &Options,
        mut random: Random,
    ) -> Result<Self, Error> {
        let queue_seed = random.seed();
        Ok(Self {
            options: options.clone(),
            transactions_left: options.shape.transactions,
            sizes: Weighted::sizes(options.shape.basket_size),
            size_random: Random::new(random.seed()),
            checkout: options.is_timed().then(|| Checkout::new(options, queue_seed)).transpose()?,
            filler: Filler::new(&market, random.seed()),
            quantity_random: Random::new(random.seed()),
            quantities: Vec::new(),
            market,
        })
    }

    /// The next transaction, until all have been made.
    pub fn next_basket(&mut self) -> Option<Basket<'_>> {
        self.transactions_left = self.transactions_left.checked_sub(1)?;
        let mut size = || self.sizes.draw(&mut self.size_random);
        // The items are chosen last, for the very time on the receipt, so that the truth is exact.
        let (time, size) = match &mut self.checkout {
            Some(checkout) => checkout.next(size).map(|(time, size)| (Some(time), size))?,
            None => (None, size()),
        };
        let items = self.filler.fill(&self.market, size, time);
        if self.options.quantities {
            // Some customers stock up on everything, so large quantities go together.
            let appetite = 2.0 * self.quantity_random.uniform();
            self.quantities.clear();
            self.quantities.extend(items.iter().map(|&item| {
                let bulk = self.market.products[item as usize].bulk;
                1 + (appetite * bulk * self.quantity_random.exponential()) as u32
            }));
        }
        Some(Basket { time, items, quantities: &self.quantities })
    }

    /// The remaining transactions with their times, just as if they had been written and read.
    /// Items that were never sold are not in the catalog. With [`Options::quantities`], each item
    /// is a numeric attribute instead, as in [`Dataset::from_quantities`].
    ///
    /// # Errors
    ///
    /// If there are more than a data set can hold.
    pub fn into_dataset(mut self) -> Result<Dataset, Error> {
        within("D", self.transactions_left, 0..=Transactions::MAX_LEN as u64)?;
        let (mut bounds, mut items, mut times) = (vec![0], Vec::new(), Vec::new());
        let mut quantities = Vec::new();
        while let Some(basket) = self.next_basket() {
            quantities.extend(basket.quantities.iter().copied().map(f64::from));
            items.extend(basket.items.iter().map(|&item| ItemId::new(item as usize)));
            bounds.push(items.len());
            times.extend(basket.time);
        }

        let mut ids = vec![None; self.market.products.len()];
        items.iter().for_each(|&item| ids[item.index()] = Some(item));
        let sold = ids.iter().flatten().map(|item| &self.market.products[item.index()].name);
        let (catalog, sold_ids) = Catalog::new(&Vec::from_iter(sold));
        ids.iter_mut().flatten().zip(sold_ids).for_each(|(slot, id)| *slot = id);
        items.iter_mut().for_each(|item| *item = ids[item.index()].unwrap_or_default());

        let data = if self.options.quantities {
            Dataset::from_quantities(&catalog, &bounds, &items, &quantities)
        } else {
            let transactions = Transactions::from_parts(bounds, items, catalog.len());
            Dataset::new(catalog, transactions)
        };
        Ok(match self.checkout {
            Some(_) => data.with_times(Times { clock: Clock::Civil, values: times }),
            None => data,
        })
    }

    /// The name of each item.
    pub fn names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.market.products.iter().map(|product| product.name.as_str())
    }

    /// What is planted.
    pub fn truth(&self) -> Vec<Planted> {
        let name = |&item: &u32| self.market.products[item as usize].name.clone();
        let planted = |Habit { items, when, share }: &Habit| Planted {
            items: items.iter().map(name).collect(),
            when: *when,
            share: *share,
        };
        self.market.habits.iter().map(planted).collect()
    }

    /// How the checkouts have coped so far, if transactions have times.
    pub fn queue_report(&self) -> Option<Report> {
        self.checkout.as_ref().map(Checkout::report)
    }
}
