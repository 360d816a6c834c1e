//! Counts and thresholds, with a membership for every item in every transaction.
//!
//! The memberships and weights of [`strategies`](crate::strategies) are multiples of a quarter, so
//! floating point holds every sum and product here exactly.

use std::ops::Range;

use basketry_model::{Dataset, Fraction, Interval, ItemId, TNorm, Timeline};

/// The transactions in which an itemset has a membership above 0, by number, with that membership.
pub(crate) type Cover = Vec<(usize, f64)>;

/// The cover of the empty itemset among these transactions.
pub(crate) fn whole(numbers: Range<usize>) -> Cover {
    numbers.map(|number| (number, 1.0)).collect()
}

/// The cover of an itemset once `item` has joined it.
pub(crate) fn joined(data: &Dataset, cover: &[(usize, f64)], item: ItemId) -> Cover {
    let is_min = data.memberships().is_some_and(|terms| terms.t_norm() == TNorm::Min);
    let join = |&(number, so_far): &(usize, f64)| {
        let own = membership(data, item, number);
        (own > 0.0).then(|| (number, if is_min { so_far.min(own) } else { so_far * own }))
    };
    cover.iter().filter_map(join).collect()
}

pub(crate) fn sum(cover: &[(usize, f64)]) -> f64 {
    cover.iter().fold(0.0, |sum, &(_, membership)| sum + membership)
}

/// The count of `items` among these transactions.
pub(crate) fn count(data: &Dataset, items: &[ItemId], numbers: Range<usize>) -> f64 {
    sum(&items.iter().fold(whole(numbers), |cover, &item| joined(data, &cover, item)))
}

/// The count of `items` in an interval, or else over all the data.
pub(crate) fn count_within(
    data: &Dataset,
    items: &[ItemId],
    within: Option<(&Timeline, Interval)>,
) -> f64 {
    let all = [0..data.transactions().len(), 0..0];
    let runs = within.map_or(all, |(timeline, interval)| timeline.runs(interval));
    runs.into_iter().map(|run| count(data, items, run)).sum()
}

pub(crate) fn membership(data: &Dataset, item: ItemId, number: usize) -> f64 {
    let Some(series) = data.memberships().and_then(|terms| terms.of(item)) else {
        return data.transactions().get(number).contains(&item).into();
    };
    let place = match series.transactions() {
        Some(numbers) => numbers.binary_search(&(number as u32)).ok(),
        None => Some(number),
    };
    place.map_or(0.0, |place| series.values()[place].into())
}

/// `count − share · total`, times the share's denominator.
pub(crate) fn excess(count: f64, share: Fraction, total: f64) -> f64 {
    count * share.denominator() as f64 - share.numerator() as f64 * total
}
