//! Ordinary items and fuzzy terms alike, as memberships by transaction.

use basketry_model::{Dataset, ItemId, Series};

use crate::vector::LANES;

pub(crate) fn term(data: &Dataset, item: ItemId) -> Option<&Series<f32>> {
    data.memberships()?.of(item)
}

/// The memberships of each of the distinct `items`. Those of an ordinary item are 1 wherever it
/// occurs.
pub(crate) fn series_of(
    data: &Dataset,
    items: impl Iterator<Item = ItemId> + Clone,
) -> Vec<Series<f32>> {
    let mut covers = vec![None; data.catalog().len()];
    items.clone().for_each(|item| covers[item.index()] = Some(Vec::new()));
    for (number, items) in (0..).zip(data.transactions().iter()) {
        items
            .iter()
            .for_each(|item| covers[item.index()].iter_mut().for_each(|cover| cover.push(number)));
    }
    let series = |item: ItemId| {
        term(data, item).cloned().unwrap_or_else(|| {
            let cover: Vec<u32> = covers[item.index()].take().unwrap_or_default();
            let ones = vec![1.0; cover.len()];
            Series::sparse(cover, ones)
        })
    };
    items.map(series).collect()
}

/// The sum of some memberships, in double precision.
#[inline(always)]
pub(crate) fn sum(values: &[f32]) -> f64 {
    let (blocks, rest) = values.as_chunks::<LANES>();
    let mut sums = [0.0; LANES];
    for block in blocks {
        sums.iter_mut().zip(block).for_each(|(sum, &value)| *sum += f64::from(value));
    }
    sums.into_iter().chain(rest.iter().map(|&value| f64::from(value))).sum()
}
