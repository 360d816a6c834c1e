//! Ladders of round thresholds, and the capped trial runs that find a rung on them.

use basketry_model::Fraction;

use crate::Kind;
use crate::search::{Halt, Search};

/// A chosen support gives at most this many results, unless it would then give very few.
const USEFUL_MOST: u64 = 3000;
const USEFUL_LEAST: u64 = 100;
/// Fewer transactions than this back a rule so thinly that chance alone can give it a great lift.
const FIRM_COUNT: u64 = 30;
/// A chosen support rises towards that count for as long as it leaves this many rules.
const ENOUGH_RULES: u64 = 200;
/// However few rules a trial allows, they may come from this many itemsets.
const TRIAL_ITEMSETS: u64 = 300_000;

/// Round numbers in one decade, in tenths.
const DECADE: [u64; 10] = [10, 12, 15, 20, 25, 30, 40, 50, 60, 80];
/// Percentages from 10. Dense data needs fine steps near the top.
const PERCENTAGES: [u64; 25] = [
    10, 12, 15, 20, 25, 30, 35, 40, 45, 50, 55, 60, 65, 70, 75, 80, 85, 90, 92, 95, 96, 97, 98, 99,
    100,
];

/// The round support that gives hundreds to a few thousand results under the search's other
/// thresholds, or as near to that as the data allows.
pub(crate) fn useful_support(search: Search<'_>) -> Fraction {
    let _span = tracing::info_span!("choose support").entered();
    // What two or three baskets share is chance, unless there are hardly more than that.
    let fewest = (search.total() / 10).clamp(2, 5).max(search.thresholds.support.count);
    let mut rungs = search.supports();
    if search.scope.weights.is_none() {
        rungs.retain(|&it| it == Fraction::ONE || it.least_count(search.total()) >= fewest);
    }
    let trial = |share, cap| search.with(|it| it.support.share = share).trial(cap).ok();

    let useful = |share| trial(share, USEFUL_MOST);
    let found = match search.scope.kind {
        Kind::Indirect => fullest(&rungs, useful),
        Kind::Itemsets | Kind::Rules => lowest(&rungs, useful),
    };
    let Some((rung, results)) = found else {
        return rungs[rungs.len() - 1];
    };
    if search.scope.kind == Kind::Rules && search.scope.weights.is_none() && results >= ENOUGH_RULES
    {
        return firmest(&rungs[rung..], search.total(), useful);
    }
    // The next rung down has too many. It is the nearer if it is over by a smaller factor.
    let nearer = USEFUL_MOST * USEFUL_LEAST / results.max(1);
    match rungs[..rung].last() {
        Some(&lower) if results < USEFUL_LEAST && trial(lower, nearer) > Some(results) => lower,
        _ => rungs[rung],
    }
}

/// The highest rung that has enough rules, as the first does, and is no higher than a firm count
/// needs. Rules come by lift, so the rarest would otherwise be the first that anyone sees.
fn firmest(rungs: &[Fraction], total: u64, test: impl Fn(Fraction) -> Option<u64>) -> Fraction {
    let thin = rungs.partition_point(|share| share.least_count(total) < FIRM_COUNT);
    let higher = &rungs[1..rungs.len().min(thin + 1)];
    rungs[higher.partition_point(|&share| test(share) >= Some(ENOUGH_RULES))]
}

/// The rung with the most results, going down until there are plenty or `test` fails. Bisection
/// would not do for indirect associations: a lower support also leaves fewer pairs that miss it.
fn fullest(rungs: &[Fraction], test: impl Fn(Fraction) -> Option<u64>) -> Option<(usize, u64)> {
    let mut found: Option<(usize, u64)> = None;
    for (rung, &share) in rungs.iter().enumerate().rev() {
        let Some(results) = test(share) else { break };
        if found.is_none_or(|(_, most)| results > most || most == 0) {
            found = Some((rung, results));
        }
        if results >= USEFUL_MOST / 3 {
            break;
        }
    }
    found
}

impl Search<'_> {
    /// The same search as a trial: on the default engine, and stopping soon after `cap` results
    /// if that is below its limit.
    pub(crate) fn capped(self, cap: u64) -> Self {
        let itemset_limit = self.itemset_limit.min(cap.max(TRIAL_ITEMSETS));
        let search = self.on_default_engine().with(|it| it.filtering = it.filtering.capped(cap));
        Self { limit: self.limit.min(cap), itemset_limit, ..search }
    }

    /// Round supports, ascending, over all the range that this search's itemsets can have.
    pub(crate) fn supports(self) -> Vec<Fraction> {
        let Some(weights) = &self.scope.weights else { return supports(self.total()) };
        let each = self.scope.data.catalog().ids().map(|item| weights.of(&[item]));
        let lightest = each.clone().filter(|&weight| weight > 0.0).reduce(f64::min).unwrap_or(1.0);
        let (least, greatest) = (lightest / self.total() as f64, each.sum::<f64>().max(lightest));
        // The bounds are those of a `Fraction`.
        let decade = |support: f64| support.log10().floor().clamp(-24.0, 16.0) as i32 - 1;
        let rung = |tenths: u64, power: i32| match u32::try_from(power) {
            Ok(power) => Fraction::decimal(tenths * 10u64.pow(power), 0),
            Err(_) => Fraction::decimal(tenths, power.unsigned_abs()),
        };
        let powers = decade(least.min(greatest))..=decade(greatest);
        // Long itemsets pass all at once, so the steps are as fine as two digits allow.
        powers.flat_map(|power| (10..100).map(move |tenths| rung(tenths, power))).collect()
    }

    /// The number of results, unless it passes `cap` or the search's own limits.
    pub(crate) fn trial(self, cap: u64) -> Result<u64, Halt> {
        self.capped(cap).source()?.count()
    }
}

/// Round supports, ascending, from about one transaction in `total` up to all of them.
fn supports(total: u64) -> Vec<Fraction> {
    let decades = (3..=total.max(1).ilog10() + 2).rev();
    let small = decades.flat_map(|places| DECADE.map(|tenths| Fraction::decimal(tenths, places)));
    small.chain(PERCENTAGES.map(|percent| Fraction::decimal(percent, 2))).collect()
}

/// Round counts, ascending, from 1 up to `total`: the same supports, cut to two digits.
pub(crate) fn counts(total: u64) -> Vec<u64> {
    let round = |count: u64| count - count % 10u64.pow(count.ilog10().saturating_sub(1));
    let shares = supports(total).into_iter();
    let mut counts: Vec<_> = shares.map(|share| round(share.least_count(total).max(1))).collect();
    counts.dedup();
    counts
}

/// The first rung that passes `test`, by bisection, with what the test gave. The rungs after one
/// that passes are taken to pass too.
pub(crate) fn lowest<T: Copy, R>(
    rungs: &[T],
    mut test: impl FnMut(T) -> Option<R>,
) -> Option<(usize, R)> {
    let (mut low, mut high, mut found) = (0, rungs.len(), None);
    while low < high {
        let middle = low.midpoint(high);
        match test(rungs[middle]) {
            Some(outcome) => (high, found) = (middle, Some((middle, outcome))),
            None => low = middle + 1,
        }
    }
    found
}
