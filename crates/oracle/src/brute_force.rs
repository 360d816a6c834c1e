//! The definitions, applied to every itemset, every interval and every way to split a rule.

use std::cmp::Reverse;

use basketry_model::{Dataset, Fraction, Interval, ItemId, Timeline};

use crate::{Finding, Mode, Question};

/// Every itemset that `question` asks for, sorted.
///
/// Each itemset that reaches the minimum count is visited, so the data may have many items as
/// long as no transaction has more than about 16.
pub fn itemsets(data: &Dataset, question: &Question) -> Vec<Finding> {
    let oracle = Oracle { data, question, timeline: question.timeline(data) };
    let mut found = Vec::new();
    oracle.extend(&[], &Vec::from_iter(0..data.transactions().len()), &mut found);
    found.sort();
    found
}

/// Every rule of those itemsets that reaches `min_confidence`, sorted.
pub fn rules(data: &Dataset, question: &Question, min_confidence: Fraction) -> Vec<Finding> {
    let timeline = question.timeline(data);
    let mut found = Vec::new();
    for itemset in itemsets(data, question) {
        let range = match timeline.as_ref().zip(itemset.interval) {
            Some((timeline, interval)) => timeline.transactions(interval),
            None => 0..data.transactions().len(),
        };
        let count = |side: &[ItemId]| {
            let baskets = data.transactions().range(range.clone());
            baskets.filter(|basket| side.iter().all(|item| basket.contains(item))).count() as u64
        };
        for split in 1..(1u64 << itemset.left.len()) - 1 {
            let [left, right] = [0, 1].map(|bit| {
                let items = itemset.left.iter().enumerate();
                let side = items.filter(|(place, _)| split >> place & 1 == bit);
                side.map(|(_, &item)| item).collect::<Vec<_>>()
            });
            if excess(itemset.count, min_confidence, count(&left)) >= 0 {
                let sides = Some([count(&left), count(&right)]);
                found.push(Finding { left, right, sides, ..itemset });
            }
        }
    }
    found.sort();
    found
}

/// `count − share · total`, times the share's denominator.
fn excess(count: u64, share: Fraction, total: u64) -> i128 {
    i128::from(count) * share.denominator() as i128 - share.numerator() as i128 * i128::from(total)
}

struct Oracle<'a> {
    data: &'a Dataset,
    question: &'a Question,
    timeline: Option<Timeline>,
}

impl Oracle<'_> {
    /// Judges every itemset that begins with `prefix`, which the transactions in `cover` hold.
    fn extend(&self, prefix: &[ItemId], cover: &[usize], found: &mut Vec<Finding>) {
        for item in self.data.catalog().ids().filter(|item| Some(item) > prefix.last()) {
            let holds = |&number: &usize| self.data.transactions().get(number).contains(&item);
            let cover: Vec<usize> = cover.iter().copied().filter(holds).collect();
            let items = [prefix, &[item]].concat();
            if cover.len() as u64 >= self.question.support.count.max(1)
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

    fn judge(&self, items: &[ItemId], cover: &[usize], found: &mut Vec<Finding>) {
        let overall = Finding {
            left: items.to_vec(),
            right: Vec::new(),
            interval: None,
            count: cover.len() as u64,
            sides: None,
            transactions: None,
            overall_count: None,
        };
        let Some(timeline) = &self.timeline else {
            let total = self.data.transactions().len() as u64;
            if excess(overall.count, self.question.support.share, total) >= 0 {
                found.push(overall);
            }
            return;
        };
        let history = History { question: self.question, timeline, cover };
        let lifespan = (items.iter().map(|&item| self.lifespan(item, timeline)))
            .reduce(|a, b| a.intersect(b).expect("items that meet are alive together"))
            .expect("an itemset has an item");
        let intervals = match self.question.mode {
            Mode::Periods => history.periods(lifespan.start.0, lifespan.end.0 + 1),
            _ => Vec::from_iter(history.is_frequent(lifespan).then_some(lifespan)),
        };
        for interval in intervals {
            if interval.end >= self.question.active_since {
                found.push(Finding {
                    interval: Some(interval),
                    count: history.count(interval),
                    transactions: Some(history.total(interval)),
                    overall_count: Some(overall.count),
                    ..overall.clone()
                });
            }
        }
    }

    /// From the granule of the item's first transaction to that of its last.
    fn lifespan(&self, item: ItemId, timeline: &Timeline) -> Interval {
        let transactions = self.data.transactions();
        let holds = |&number: &usize| transactions.get(number).contains(&item);
        let mut numbers = 0..transactions.len();
        let first = numbers.find(holds).expect("the item occurs");
        let last = numbers.rfind(holds).unwrap_or(first);
        Interval { start: timeline.granules()[first], end: timeline.granules()[last] }
    }
}

/// One itemset's transactions along the time axis.
struct History<'a> {
    question: &'a Question,
    timeline: &'a Timeline,
    cover: &'a [usize],
}

impl History<'_> {
    /// The periods among the granules from `from` up to, and without, `to`.
    fn periods(&self, from: u32, to: u32) -> Vec<Interval> {
        let best = (from..to)
            .flat_map(|start| (start..to).map(move |end| Interval::new(start, end)))
            .filter(|&interval| self.is_frequent(interval))
            .min_by_key(|&interval| (Reverse(self.excess(interval)), interval.span(), interval));
        best.map_or_else(Vec::new, |best| {
            [self.periods(from, best.start.0), vec![best], self.periods(best.end.0 + 1, to)]
                .concat()
        })
    }

    fn is_frequent(&self, interval: Interval) -> bool {
        interval.span() >= self.question.min_span
            && self.count(interval) >= self.question.support.count.max(1)
            && self.excess(interval) >= 0
    }

    fn excess(&self, interval: Interval) -> i128 {
        excess(self.count(interval), self.question.support.share, self.total(interval))
    }

    fn count(&self, interval: Interval) -> u64 {
        let range = self.timeline.transactions(interval);
        let before = |number: usize| self.cover.partition_point(|&other| other < number);
        (before(range.end) - before(range.start)) as u64
    }

    fn total(&self, interval: Interval) -> u64 {
        self.timeline.transactions(interval).len() as u64
    }
}
