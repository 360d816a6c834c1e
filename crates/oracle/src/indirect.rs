//! Indirect associations: every two frequent itemsets that differ in one item, tried in turn.

use basketry_model::{Dataset, Fraction, ItemId, Lengths};

use crate::counting::{count, excess};
use crate::{Question, itemsets};

/// The thresholds that indirect associations add to a [`Question`].
#[derive(Clone, Copy, Debug)]
pub struct Indirectness {
    /// What the pair's support stays below. `None` is the greater of the minimum support and the
    /// minimum count's share.
    pub max_pair_support: Option<Fraction>,
    /// What the pair's lift stays below, if anything.
    pub max_pair_lift: Option<Fraction>,
    /// What each item's dependence on the mediator reaches.
    pub min_dependence: Fraction,
}

/// Two items that rarely meet, and an itemset that both depend on.
#[derive(Clone, Debug, PartialEq)]
pub struct Indirect {
    /// The two items, in order.
    pub pair: [ItemId; 2],
    /// The itemset.
    pub mediator: Vec<ItemId>,
    /// The count of the two items together.
    pub pair_count: f64,
    /// The dependence of each on the mediator.
    pub dependence: [f64; 2],
}

/// Every indirect association, by pair and then mediator. The question's lengths are ignored.
pub fn indirect(data: &Dataset, question: &Question, limits: Indirectness) -> Vec<Indirect> {
    let total = data.transactions().len();
    let count = |items: &[ItemId]| count(data, items, 0..total);
    let mut links = Vec::new();
    let question = &Question { lengths: Lengths::new(Some(2), None), ..question.clone() };
    for itemset in itemsets(data, question) {
        for &item in &itemset.left {
            let mediator = Vec::from_iter(itemset.left.iter().copied().filter(|&it| it != item));
            let apart = count(&[item]) * count(&mediator);
            // Squared, so that no root is rounded.
            let least = limits.min_dependence;
            let scaled = itemset.count * least.denominator() as f64;
            if scaled.powi(2) >= (least.numerator() as f64).powi(2) * apart {
                links.push((item, mediator, itemset.count / apart.sqrt()));
            }
        }
    }

    let mut found = Vec::new();
    for (x, mediator, first) in &links {
        for (y, _, second) in links.iter().filter(|(y, other, _)| x < y && other == mediator) {
            let pair = [*x, *y];
            let pair_count = count(&pair);
            let weighted = pair_count * question.weight(&pair);
            let is_below = |share| excess(weighted, share, total as f64) < 0.0;
            let is_rare = limits.max_pair_support.map_or_else(
                || is_below(question.support.share) || weighted < question.min_count(),
                is_below,
            );
            let repels = limits.max_pair_lift.is_none_or(|lift| {
                excess(pair_count * total as f64, lift, count(&[*x]) * count(&[*y])) < 0.0
            });
            if is_rare && repels && !data.catalog().are_rivals(*x, *y) {
                let (mediator, dependence) = (mediator.clone(), [*first, *second]);
                found.push(Indirect { pair, mediator, pair_count, dependence });
            }
        }
    }
    found.sort_by(|a, b| (a.pair, &a.mediator).cmp(&(b.pair, &b.mediator)));
    found
}
