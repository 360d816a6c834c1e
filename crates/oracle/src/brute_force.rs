//! The definitions, applied to every itemset, every interval and every way to split a rule.

use std::collections::{BTreeMap, BTreeSet};

use basketry_model::{Dataset, Fraction, Interval, ItemId, Lengths, Target, Timeline};

use crate::counting::{count_within, excess, joined, membership, sum, whole};
use crate::history::History;
use crate::question::sorted;
use crate::{Finding, Mode, Question};

/// Every itemset that `question` asks for, sorted.
///
/// Each itemset that reaches the minimum count is visited, so the data may have many items as
/// long as no transaction has more than about 16.
pub fn itemsets(data: &Dataset, question: &Question) -> Vec<Finding> {
    if question.target != Target::Frequent {
        return targeted(data, question);
    }
    let oracle = Oracle { data, question, timeline: question.timeline(data) };
    let mut found = Vec::new();
    oracle.extend(&[], &whole(0..data.transactions().len()), &mut found);
    sorted(found)
}

/// Holds each frequent itemset against every one of its proper subsets.
fn targeted(data: &Dataset, question: &Question) -> Vec<Finding> {
    let mut all = itemsets(
        data,
        &Question { target: Target::Frequent, lengths: Lengths::ANY, ..question.clone() },
    );
    let mut counts: BTreeMap<_, _> =
        all.iter().map(|it| ((it.left.clone(), it.interval), it.count)).collect();
    counts.insert((Vec::new(), None), data.transactions().len() as f64);
    let mut unwanted = BTreeSet::new();
    for larger in &all {
        for subset in 0..(1 << larger.left.len()) - 1 {
            let smaller = (pick(&larger.left, subset), larger.interval);
            let is_equal = counts.get(&smaller) == Some(&larger.count);
            unwanted.extend(match question.target {
                Target::Maximal => Some(smaller),
                Target::Closed if is_equal => Some(smaller),
                Target::Generators if is_equal => Some((larger.left.clone(), None)),
                _ => None,
            });
        }
    }
    all.retain(|it| {
        question.lengths.admits(it.left.len())
            && !unwanted.contains(&(it.left.clone(), it.interval))
    });
    all
}

/// The items whose bits are set in `subset`.
pub(crate) fn pick(items: &[ItemId], subset: u64) -> Vec<ItemId> {
    (0..).zip(items).filter(|(place, _)| subset >> place & 1 == 1).map(|(_, &item)| item).collect()
}

/// Every rule of those itemsets that reaches `min_confidence`, weighted if there are weights, sorted.
pub fn rules(data: &Dataset, question: &Question, min_confidence: Fraction) -> Vec<Finding> {
    let timeline = question.timeline(data);
    let mut found = Vec::new();
    for itemset in itemsets(data, question) {
        let within = timeline.as_ref().zip(itemset.interval);
        let count = |side: &[ItemId]| count_within(data, side, within);
        for split in 1..(1u64 << itemset.left.len()) - 1 {
            let [left, right] = [!split, split].map(|side| pick(&itemset.left, side));
            let weighted = itemset.count * question.weight(&itemset.left);
            if excess(weighted, min_confidence, count(&left) * question.weight(&left)) >= 0.0 {
                let sides = Some([count(&left), count(&right)]);
                found.push(Finding { left, right, sides, ..itemset });
            }
        }
    }
    sorted(found)
}

struct Oracle<'a> {
    data: &'a Dataset,
    question: &'a Question,
    timeline: Option<Timeline>,
}

impl Oracle<'_> {
    /// Judges every itemset that begins with `prefix`, which the transactions in `cover` hold.
    fn extend(&self, prefix: &[ItemId], cover: &[(usize, f64)], found: &mut Vec<Finding>) {
        for item in self.data.catalog().ids().filter(|item| Some(item) > prefix.last()) {
            let cover = joined(self.data, cover, item);
            let items = [prefix, &[item]].concat();
            if sum(&cover) >= self.question.min_count()
                && !prefix.iter().any(|&other| self.data.catalog().are_rivals(item, other))
                && items.len() <= self.question.lengths.max()
                && !self.question.excluded.contains(&item)
            {
                if items.len() >= self.question.lengths.min() {
                    self.judge(&items, &cover, found);
                }
                self.extend(&items, &cover, found);
            }
        }
    }

    fn judge(&self, items: &[ItemId], cover: &[(usize, f64)], found: &mut Vec<Finding>) {
        let overall = Finding {
            left: items.to_vec(),
            right: Vec::new(),
            interval: None,
            count: sum(cover),
            sides: None,
            transactions: None,
            overall_count: None,
        };
        let Some(timeline) = &self.timeline else {
            let (weighted, total) =
                (overall.count * self.question.weight(items), self.data.transactions().len());
            if excess(weighted, self.question.support.share, total as f64) >= 0.0 {
                found.push(overall);
            }
            return;
        };
        let history = History::new(self.question, timeline, cover);
        let lifespan = (items.iter().map(|&item| self.lifespan(item, timeline)))
            .reduce(|a, b| a.intersect(b).expect("items that meet are alive together"))
            .expect("an itemset has an item");
        let life = Vec::from_iter(lifespan.start.0..=lifespan.end.0);
        let intervals = match self.question.mode {
            Mode::Periods if timeline.axis().ring().is_some() => history.periods_on_ring(),
            Mode::Periods => history.periods(&life),
            _ => Vec::from_iter(history.is_frequent(&life).then_some(lifespan)),
        };
        for interval in intervals {
            if interval.end >= self.question.active_since {
                found.push(Finding {
                    interval: Some(interval),
                    count: history.count_in(interval),
                    transactions: Some(timeline.total(interval)),
                    overall_count: Some(overall.count),
                    ..overall.clone()
                });
            }
        }
    }

    /// From the granule of the item's first transaction to that of its last.
    fn lifespan(&self, item: ItemId, timeline: &Timeline) -> Interval {
        let holds = |&number: &usize| membership(self.data, item, number) > 0.0;
        let mut numbers = 0..self.data.transactions().len();
        let first = numbers.find(holds).expect("the item occurs");
        let last = numbers.rfind(holds).unwrap_or(first);
        Interval { start: timeline.granules()[first], end: timeline.granules()[last] }
    }
}
