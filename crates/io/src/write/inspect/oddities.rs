//! What in a data set would surprise someone who mines it, each with the flag that helps.

use basketry_model::{ItemId, Time};
use hashbrown::HashMap;

use super::{Census, DAY, whole};
use crate::write::cells::{counted, shell_word};

const PLACEHOLDERS: [&str; 13] = [
    "none",
    "null",
    "nil",
    "na",
    "n/a",
    "#n/a",
    "nan",
    "unknown",
    "missing",
    "undefined",
    "?",
    "-",
    "--",
];
/// A huge basket has more items than this, and more than ten times the median.
const LONGEST_USUAL: usize = 50;
/// In fewer transactions, any item may well be in nearly all.
const FEWEST_TO_JUDGE: usize = 20;
const MOST_NAMED: usize = 3;

pub(super) fn find(census: &Census<'_>) -> Vec<String> {
    let checks = [huge_baskets, short_baskets, placeholders, ubiquitous, case_twins, gaps];
    checks.iter().filter_map(|check| check(census)).collect()
}

fn huge_baskets(census: &Census<'_>) -> Option<String> {
    let limit = LONGEST_USUAL.max(10 * census.length_at(0.5));
    let huge = &census.lengths[census.lengths.partition_point(|&length| length <= limit)..];
    Some(format!(
        "Huge baskets: {} with more than {limit} items, up to {}. What a few of them share can \
         make countless long itemsets; --max-length 3 keeps those out, and --max-basket-size \
         {limit} the baskets.",
        whole(huge.len()),
        whole(*huge.last()?),
    ))
}

fn short_baskets(census: &Census<'_>) -> Option<String> {
    let up_to = |limit| census.lengths.partition_point(|&length| length <= limit);
    if census.data.is_table() {
        None
    } else if up_to(1) * 10 > census.lengths.len() * 9 {
        Some(format!(
            "Hardly any pairs: {} of the transactions have at most one item. If that is not so, \
             check --id or --delimiter.",
            census.share(up_to(1))
        ))
    } else {
        let empty = counted(up_to(0), "transaction");
        (up_to(0) > 0)
            .then(|| format!("No items in {empty}. Supports are shares of all, these too."))
    }
}

fn placeholders(census: &Census<'_>) -> Option<String> {
    let is_placeholder = |name: &str| PLACEHOLDERS.iter().any(|it| it.eq_ignore_ascii_case(name));
    let found = census.items.iter().filter(|it| is_placeholder(census.data.catalog().name(it.0)));
    to_exclude(census, found, "Perhaps no real item", "")
}

fn ubiquitous(census: &Census<'_>) -> Option<String> {
    let all = Some(census.lengths.len()).filter(|&all| all >= FEWEST_TO_JUDGE)?;
    let found = census.items.iter().take_while(|&&(_, count)| count * 10 >= all * 9);
    to_exclude(census, found, "In nearly every transaction", " Each doubles the results.")
}

fn to_exclude<'a>(
    census: &Census<'_>,
    items: impl Iterator<Item = &'a (ItemId, usize)>,
    heading: &str,
    effect: &str,
) -> Option<String> {
    let items: Vec<_> =
        items.map(|&(item, count)| (census.data.catalog().name(item), count)).collect();
    let first = shell_word(items.first()?.0);
    let flag = if first.starts_with('-') { "--exclude=" } else { "--exclude " };
    let shown = items.iter().map(|&(name, count)| format!("{name:?} ({})", census.share(count)));
    Some(format!("{heading}: {}.{effect} {flag}{first} takes it out.", some_of(shown)))
}

fn case_twins(census: &Census<'_>) -> Option<String> {
    let mut commonest = HashMap::new();
    let names = census.items.iter().map(|&(item, _)| census.data.catalog().name(item));
    let twins = names.filter_map(|name| {
        let first = *commonest.entry(name.to_lowercase()).or_insert(name);
        (first != name).then(|| format!("{first:?} and {name:?}"))
    });
    let twins = Some(twins.collect::<Vec<_>>()).filter(|twins| !twins.is_empty())?;
    Some(format!(
        "Names that differ only in case are different items: {}. If they are one, correct the \
         file, or give --item a column that spells them alike.",
        some_of(twins.into_iter())
    ))
}

/// Stretches without transactions that are far longer than the usual step, as a weekend is not.
fn gaps(census: &Census<'_>) -> Option<String> {
    let unit = if census.has_dates() { DAY } else { 1 };
    let busy = census.busy_steps();
    let step = |pair: &[Time]| (pair[1].0.abs_diff(pair[0].0) / unit as u64, pair[0], pair[1]);
    let mut steps: Vec<_> = busy.windows(2).map(step).collect();
    steps.sort_unstable();
    let usual = steps.get(steps.len().checked_sub(1)? / 2)?.0;
    let gaps = &steps[steps.partition_point(|step| step.0 <= usual.saturating_mul(7))..];
    let &(_, before, after) = gaps.last()?;
    let [from, to] = [before.0 + unit, after.0 - unit].map(|time| census.moment(Time(time)));
    Some(format!(
        "{} in time, the longest from {from} to {to}. With --when, a larger --granule bridges \
         short gaps, and --active-since {} drops what ended before that one.",
        counted(gaps.len(), "gap"),
        census.moment(after),
    ))
}

fn some_of(phrases: impl ExactSizeIterator<Item = String>) -> String {
    let more = phrases.len().saturating_sub(MOST_NAMED);
    let named = phrases.take(MOST_NAMED).collect::<Vec<_>>().join(", ");
    if more == 0 { named } else { format!("{named}, and {} more", whole(more)) }
}
