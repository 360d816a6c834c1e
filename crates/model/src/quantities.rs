//! Baskets with quantities, as a numeric attribute for each item.

use crate::{Catalog, Dataset, ItemId, Numeric, Series, Transactions};

impl Dataset {
    /// A data set with no ordinary items, and a numeric attribute for each item of `catalog`.
    /// Transaction `t` is `items[bounds[t]..bounds[t + 1]]`, where `quantities` has a value for
    /// each of `items`. The quantities of an item that a transaction repeats are summed.
    pub fn from_quantities(
        catalog: &Catalog,
        bounds: &[usize],
        items: &[ItemId],
        quantities: &[f64],
    ) -> Self {
        let mut rows = vec![0; catalog.len()];
        items.iter().for_each(|item| rows[item.index()] += 1);
        let mut sales: Vec<(Vec<u32>, Vec<f64>)> =
            rows.iter().map(|&rows| (Vec::with_capacity(rows), Vec::with_capacity(rows))).collect();
        for (transaction, ends) in (0..).zip(bounds.windows(2)) {
            for row in ends[0]..ends[1] {
                let (buyers, sums) = &mut sales[items[row].index()];
                match sums.last_mut().filter(|_| buyers.last() == Some(&transaction)) {
                    Some(sum) => *sum = (*sum + quantities[row]).min(f64::MAX),
                    None => {
                        buyers.push(transaction);
                        sums.push(quantities[row]);
                    }
                }
            }
        }
        let numbers = catalog.ids().zip(sales).map(|(item, (buyers, sums))| Numeric {
            name: catalog.name(item).to_owned(),
            values: Series::sparse(buyers, sums),
        });
        let empty = Transactions::from_parts(vec![0; bounds.len()], Vec::new(), 0);
        Self::new(Catalog::default(), empty).with_numbers(numbers.collect())
    }
}
