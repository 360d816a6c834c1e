//! The sizes of transactions, and `--max-basket-size`, which leaves the large ones out.

use std::borrow::Cow;

use basketry_model::{Dataset, ItemId, Memberships, Numeric, Series, Times};

use crate::advice::{MOST_SUGGESTED, Remedy};
use crate::error::refuse;
use crate::ladder::lowest;
use crate::search::Search;
use crate::summary::counted;
use crate::{Error, Options, Query};

/// The sizes that advice tries.
const ROUND_SIZES: [usize; 14] = [1000, 500, 300, 200, 150, 100, 80, 60, 50, 40, 30, 25, 20, 15];
/// Advice leaves out no more than one transaction in this many.
const RARITY: usize = 5;

/// `data` without its transactions of more than `most` items and, with a bound, that in words.
pub(crate) fn up_to_size(
    data: Cow<'_, Dataset>,
    most: Option<usize>,
) -> Result<(Cow<'_, Dataset>, Option<String>), Error> {
    let Some(most) = most else { return Ok((data, None)) };
    let sizes = sizes(&data);
    let words = left_out(&by_size(&sizes), most)?;
    let kept = Vec::from_iter((0..sizes.len()).filter(|&number| sizes[number] <= most));
    Ok((if kept.len() == sizes.len() { data } else { select(&data, &kept).into() }, Some(words)))
}

/// What `--max-basket-size` leaves out, in words, given how many transactions have each size.
pub(crate) fn left_out(by_size: &[u64], most: usize) -> Result<String, Error> {
    if most == 0 {
        refuse!("--max-basket-size 0 leaves no item: the least is 1");
    }
    if let Some(smallest) = by_size.iter().position(|&count| count > 0).filter(|&it| it > most) {
        let smallest = counted(smallest, "item");
        refuse!("--max-basket-size {most} leaves no transaction: the smallest has {smallest}");
    }
    let dropped: u64 = by_size.iter().skip(most).skip(1).sum();
    Ok(format!(
        "without {} of more than {}",
        counted(dropped, "transaction"),
        counted(most, "item")
    ))
}

/// How many of `sizes` are 0, 1 and so on.
pub(crate) fn by_size(sizes: &[usize]) -> Vec<u64> {
    let mut counts = vec![0; sizes.iter().max().map_or(0, |largest| largest + 1)];
    sizes.iter().for_each(|&size| counts[size] += 1);
    counts
}

/// The most items that an itemset can have of each transaction: one term of each attribute.
pub(crate) fn sizes(data: &Dataset) -> Vec<usize> {
    let mut sizes: Vec<_> = data.transactions().iter().map(<[ItemId]>::len).collect();
    let numbers = data.numbers().iter().flat_map(|numeric| numeric.values.iter());
    numbers.for_each(|(row, _)| sizes[row as usize] += 1);
    let mut last_attribute = vec![usize::MAX; sizes.len()];
    for (place, attribute) in data.catalog().attributes().iter().enumerate() {
        let terms = attribute.items.iter().filter_map(|&item| data.memberships()?.of(item));
        for (row, _) in terms.flat_map(|term| term.iter()).filter(|&(_, grade)| grade > 0.0) {
            let last = std::mem::replace(&mut last_attribute[row as usize], place);
            sizes[row as usize] += usize::from(last != place);
        }
    }
    sizes
}

/// The greatest round size that ends an explosion by leaving out few transactions. Terms would
/// move with the transactions that are left, so data with terms gets no promise.
pub(crate) fn smaller(search: Search<'_>) -> Remedy {
    let Search { scope, thresholds, progress, .. } = search;
    let data = scope.data.held().filter(|data| data.memberships().is_none())?;
    let sizes = sizes(data);
    let larger = |most: usize| sizes.iter().filter(|&&size| size > most).count();
    let mut rungs = Vec::from(ROUND_SIZES);
    rungs.retain(|&most| (1..=sizes.len() / RARITY).contains(&larger(most)));
    let trial = |most| {
        let (max_basket_size, min_support) = (Some(most), Some(thresholds.support.share));
        let options = Options { max_basket_size, min_support, ..scope.options.clone() };
        let job = Query::new(scope.kind, options).ok()?.prepare(data, progress).ok()?;
        job.search().with(|it| *it = thresholds).trial(MOST_SUGGESTED).ok()
    };
    let (rung, results) = lowest(&rungs, trial).filter(|&(_, results)| results > 0)?;
    Some((format!("--max-basket-size {}", rungs[rung]), results))
}

/// The transactions with the ascending numbers `kept`, with all that belongs to them.
fn select(data: &Dataset, kept: &[usize]) -> Dataset {
    let mut new_numbers = vec![None; data.transactions().len()];
    (0..).zip(kept).for_each(|(new, &old)| new_numbers[old] = Some(new));
    let transactions = data.transactions().select(kept.iter().copied());
    let mut selected = Dataset::new((**data.catalog()).clone(), transactions);
    if let Some(Times { clock, values }) = data.times() {
        let values = kept.iter().map(|&number| values[number]).collect();
        selected = selected.with_times(Times { clock: *clock, values });
    }
    if let Some(all) = data.memberships() {
        let term = |item| all.of(item).map(|series| renumber(series, &new_numbers));
        let terms = data.catalog().ids().map(term).collect();
        selected = selected.with_memberships(Memberships::new(terms, all.t_norm()));
    }
    let numbers = data.numbers().iter().map(|Numeric { name, values }| Numeric {
        name: name.clone(),
        values: renumber(values, &new_numbers),
    });
    selected.with_numbers(numbers.collect())
}

fn renumber<T: Copy>(series: &Series<T>, new_numbers: &[Option<u32>]) -> Series<T> {
    let kept = series.iter().filter_map(|(old, value)| Some((new_numbers[old as usize]?, value)));
    let (numbers, values) = kept.unzip();
    match series.transactions() {
        Some(_) => Series::sparse(numbers, values),
        None => Series::dense(values),
    }
}
