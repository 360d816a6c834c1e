//! What a miner is given: transactions, the names of their items, and perhaps their times.

use std::borrow::Cow;
use std::sync::Arc;

use crate::transactions::sort_keys;
use crate::{
    Catalog, Memberships, Numeric, Precision, Ring, Times, Transactions, TransactionsBuilder,
};

/// Transactions with their catalog. When they have times they are in time order, so that an
/// interval is a range of transaction numbers.
#[derive(Clone, Debug, PartialEq)]
pub struct Dataset {
    catalog: Arc<Catalog>,
    transactions: Transactions,
    times: Option<Times>,
    numbers: Vec<Numeric>,
    memberships: Option<Memberships>,
}

impl Dataset {
    /// A data set without times.
    pub fn new(catalog: Catalog, transactions: Transactions) -> Self {
        assert_eq!(catalog.len(), transactions.distinct_items(), "the catalog names these items");
        Self {
            catalog: Arc::new(catalog),
            transactions,
            times: None,
            numbers: Vec::new(),
            memberships: None,
        }
    }

    /// A data set from baskets of names.
    pub fn from_baskets<B>(baskets: impl IntoIterator<Item = B>) -> Self
    where
        B: IntoIterator<Item: AsRef<str>>,
    {
        let (mut names, mut bounds) = (Vec::new(), vec![0]);
        for basket in baskets {
            names.extend(basket);
            bounds.push(names.len());
        }
        let (catalog, ids) = Catalog::new(&names);
        let mut builder = TransactionsBuilder::new(catalog.len());
        for ends in bounds.windows(2) {
            builder.push(ids[ends[0]..ends[1]].iter().copied());
        }
        Self::new(catalog, builder.finish())
    }

    /// Gives each transaction its time, and puts them in time order. Ties keep their order.
    pub fn with_times(mut self, mut times: Times) -> Self {
        assert_eq!(times.values.len(), self.transactions.len(), "one time for each transaction");
        if !times.values.is_sorted() {
            let order = sort_keys(&mut times.values);
            let mut new_numbers = vec![0; times.values.len()];
            (0..).zip(order.clone()).for_each(|(new, old)| new_numbers[old] = new);
            self.numbers
                .iter_mut()
                .for_each(|numeric| numeric.values = numeric.values.renumbered(&new_numbers));
            self.memberships = self.memberships.map(|terms| terms.renumbered(&new_numbers));
            self.transactions = self.transactions.select(order);
        }
        self.times = Some(times);
        self
    }

    /// Folds its wall-clock times, if it has any, so that transactions are in the order of their slots.
    pub fn folded(mut self, ring: Ring) -> Self {
        let Some(mut times) = self.times.take() else { return self };
        times.values.iter_mut().for_each(|time| *time = ring.fold(*time));
        self.with_times(times)
    }

    /// Adds numeric attributes, by the transactions' present numbers. They are no items, and
    /// miners do not see them, until they have been turned into terms.
    pub fn with_numbers(mut self, numbers: Vec<Numeric>) -> Self {
        self.numbers = numbers;
        self
    }

    /// Makes some of the catalog's items fuzzy terms, by the transactions' present numbers.
    pub fn with_memberships(mut self, memberships: Memberships) -> Self {
        self.memberships = Some(memberships);
        self
    }

    /// The numeric attributes that have not been turned into terms.
    pub fn numbers(&self) -> &[Numeric] {
        &self.numbers
    }

    /// Whether it has attributes, numeric or not, and not only items that stand by themselves.
    pub fn is_table(&self) -> bool {
        !self.numbers.is_empty() || !self.catalog.attributes().is_empty()
    }

    /// Takes the numeric attributes out.
    pub fn take_numbers(&mut self) -> Vec<Numeric> {
        std::mem::take(&mut self.numbers)
    }

    /// The transactions and their times, for another data set to be made from.
    pub fn into_transactions(self) -> (Transactions, Option<Times>) {
        (self.transactions, self.times)
    }

    /// The fuzzy terms, if there are any.
    pub fn memberships(&self) -> Option<&Memberships> {
        self.memberships.as_ref()
    }

    /// What kind of number its counts are.
    pub fn precision(&self) -> Precision {
        if self.memberships.is_some() { Precision::Fuzzy } else { Precision::Whole }
    }

    /// The names of the items.
    pub fn catalog(&self) -> &Arc<Catalog> {
        &self.catalog
    }

    /// The transactions.
    pub fn transactions(&self) -> &Transactions {
        &self.transactions
    }

    /// The transactions' times, ascending.
    pub fn times(&self) -> Option<&Times> {
        self.times.as_ref()
    }
}

impl<'a> From<&'a Dataset> for Cow<'a, Dataset> {
    fn from(data: &'a Dataset) -> Self {
        Self::Borrowed(data)
    }
}

impl From<Dataset> for Cow<'_, Dataset> {
    fn from(data: Dataset) -> Self {
        Self::Owned(data)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Clock, ItemId, Time};

    #[test]
    fn repeats_count_once_and_times_order_the_transactions() {
        let times = Times { clock: Clock::Integer, values: vec![Time(5), Time(-1), Time(5)] };
        let data =
            Dataset::from_baskets([vec!["b", "a", "b"], vec!["c"], vec![]]).with_times(times);
        let [a, b, c] = [0, 1, 2].map(ItemId::new);
        let baskets: Vec<_> = data.transactions().iter().collect();
        assert_eq!(baskets, [&[c][..], &[b, a], &[]]);
        assert_eq!(data.times().unwrap().values, [Time(-1), Time(5), Time(5)]);
    }
}
