//! Agrawal and Srikant's two ways to split an itemset into rules.
//!
//! Both rest on one fact: moving an item from the antecedent to the consequent never raises the
//! confidence. It can raise the weighted confidence, so with weights the search follows a bound:
//! what a rule would have if its antecedent weighed no more than the itemset's lightest item.

use std::ops::{ControlFlow, Range};

use basketry_model::{Flow, Interval, ItemId, Precision, Progress, Row, SideCounts, Sink};

use crate::{Counts, RuleTask};

/// How the rules of an itemset are searched for. Both ways give the same rules.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Procedure {
    /// Shrinks the antecedent depth first: after a rule that holds, it tests every rule with one
    /// item less on the left. It is the yardstick for the fast one.
    Simple,
    /// Grows consequents by joining two that hold and differ only in their first item.
    ///
    /// The joins go depth first, which needs no memory for a level of consequents and sets no
    /// bound on an itemset's length. In return there is no prune step: a consequent of three or
    /// more items is tested even if a subset other than the two that were joined has failed.
    #[default]
    Fast,
}

/// One worker's state while it splits an itemset into rules.
pub(crate) struct Splitter<'a, C> {
    counts: &'a C,
    task: RuleTask<'a>,
    /// The rules whose confidence has been tested.
    pub(crate) tested: u64,
    /// The greatest count that an antecedent of this itemset may have.
    greatest_left: f64,
    /// With weights, the most that an antecedent's count times its weight may be.
    greatest_weighted: f64,
    /// The itemset: the antecedent, then the consequent, each sorted.
    items: Vec<ItemId>,
    /// For each depth of the search, the items that may join its consequent.
    candidates: Vec<ItemId>,
    /// The last items, from here on, may not be in the antecedent. They are sorted by themselves.
    pinned_from: usize,
    /// A consequent with pinned items, sorted as a whole.
    consequent: Vec<ItemId>,
}

impl<'a, C: Counts> Splitter<'a, C> {
    pub(crate) fn new(task: RuleTask<'a>, counts: &'a C) -> Self {
        let (tested, greatest_left, greatest_weighted, items, candidates) = Default::default();
        let (pinned_from, consequent) = Default::default();
        Self {
            counts,
            task,
            tested,
            greatest_left,
            greatest_weighted,
            items,
            candidates,
            pinned_from,
            consequent,
        }
    }

    pub(crate) fn split(&mut self, itemset: &Row<'_>, sink: &mut impl Sink) -> Flow {
        if !self.place(itemset.left) {
            return Flow::Continue(());
        }
        self.set_bounds(itemset);
        let boundary = self.pinned_from;
        if boundary < self.items.len() {
            self.can_give(boundary)?;
            let Some(left_count) = self.test(itemset, boundary) else { return Flow::Continue(()) };
            self.report(itemset, boundary, left_count, sink)?;
        }
        match self.task.procedure {
            Procedure::Simple => self.shrink(itemset, boundary, sink),
            Procedure::Fast => self.grow(itemset, boundary, 0..self.candidates.len(), sink),
        }
    }

    /// Starts with every item on the left that may be there. Says whether any rule is possible.
    #[inline]
    fn place(&mut self, itemset: &[ItemId]) -> bool {
        itemset.clone_into(&mut self.items);
        itemset.clone_into(&mut self.candidates);
        self.pinned_from = itemset.len();
        if self.task.sides.is_empty() {
            return true;
        }
        let sides = |item: &ItemId| self.task.sides[item.index()];
        self.items.sort_by_key(|item| !sides(item).left);
        self.candidates.retain(|item| sides(item).left && sides(item).right);
        self.pinned_from = self.items.partition_point(|item| sides(item).left);
        self.pinned_from > 0 && self.items[self.pinned_from..].iter().all(|item| sides(item).right)
    }

    fn set_bounds(&mut self, itemset: &Row<'_>) {
        let RuleTask { min_confidence, precision, weights, .. } = self.task;
        let over = |a: f64, b: f64| if b > 0.0 { a / b } else { f64::INFINITY };
        let eased = || precision.ease(min_confidence.to_f64());
        self.greatest_left = match (weights, precision) {
            (Some(weights), _) => {
                self.greatest_weighted = over(itemset.count * weights.of(itemset.left), eased());
                let each = itemset.left.iter().map(|&item| weights.of(&[item]));
                over(self.greatest_weighted, each.fold(f64::INFINITY, f64::min))
            }
            (None, Precision::Fuzzy) => over(itemset.count, eased()),
            // count / left ≥ p / q exactly when left ≤ ⌊count · q / p⌋.
            (None, Precision::Whole) => (u128::from(itemset.count as u64)
                * min_confidence.denominator())
            .checked_div(min_confidence.numerator())
            .map_or(f64::INFINITY, |count| count as f64),
        };
    }

    /// The simple procedure: tries the antecedent `items[..boundary]` without each of its items.
    fn shrink(&mut self, itemset: &Row<'_>, boundary: usize, sink: &mut impl Sink) -> Flow {
        if !self.can_give(boundary)? {
            return Flow::Continue(());
        }
        for place in 0..boundary {
            let item = self.items[place];
            if !self.candidates.contains(&item) {
                continue;
            }
            move_to_end(&mut self.items[..boundary], item);
            // A rule is reached once for each item of its consequent. As published it is reported
            // and followed every time; here, only when the item that moved is the first.
            let is_first = boundary == self.pinned_from || item < self.items[boundary];
            if let Some(left_count) = self.test(itemset, boundary - 1).filter(|_| is_first) {
                self.report(itemset, boundary - 1, left_count, sink)?;
                self.shrink(itemset, boundary - 1, sink)?;
            }
            move_back(&mut self.items[place..boundary], item);
        }
        Flow::Continue(())
    }

    /// The fast procedure: tries each of `candidates` as the new first item of the consequent,
    /// which begins at `items[boundary]`. They ascend, and come before every item that it has.
    fn grow(
        &mut self,
        itemset: &Row<'_>,
        boundary: usize,
        candidates: Range<usize>,
        sink: &mut impl Sink,
    ) -> Flow {
        if !self.can_give(boundary)? {
            return Flow::Continue(());
        }
        let held_from = self.candidates.len();
        for candidate in candidates {
            let item = self.candidates[candidate];
            let place = move_to_end(&mut self.items[..boundary], item);
            if let Some(left_count) = self.test(itemset, boundary - 1) {
                self.report(itemset, boundary - 1, left_count, sink)?;
                // The join: only an item that held in this one's place can hold beside it.
                if self.candidates.len() > held_from {
                    self.grow(itemset, boundary - 1, held_from..self.candidates.len(), sink)?;
                }
                self.candidates.push(item);
            }
            move_back(&mut self.items[place..boundary], item);
        }
        self.candidates.truncate(held_from);
        Flow::Continue(())
    }

    /// Whether an antecedent of this length has an item to spare. Breaks if the run is cancelled.
    #[inline]
    fn can_give(&self, length: usize) -> ControlFlow<(), bool> {
        if self.task.progress.is_some_and(Progress::is_cancelled) {
            return ControlFlow::Break(());
        }
        ControlFlow::Continue(length > 1)
    }

    /// The count of the antecedent `items[..boundary]`, if its rule has the confidence or,
    /// with weights, is within the bound.
    #[inline]
    fn test(&mut self, itemset: &Row<'_>, boundary: usize) -> Option<f64> {
        self.tested += 1;
        let count = self.counts.count(&self.items[..boundary], interval(itemset));
        (count <= self.greatest_left).then_some(count)
    }

    #[inline]
    fn report(
        &mut self,
        itemset: &Row<'_>,
        boundary: usize,
        left_count: f64,
        sink: &mut impl Sink,
    ) -> Flow {
        let (left, mut right) = self.items.split_at(boundary);
        if self.task.weights.is_some_and(|it| left_count * it.of(left) > self.greatest_weighted) {
            return Flow::Continue(());
        }
        if self.pinned_from < self.items.len() {
            right.clone_into(&mut self.consequent);
            self.consequent.sort_unstable();
            right = &self.consequent;
        }
        let right_count = self.counts.count(right, interval(itemset));
        // Fuzzy sums that were rounded differently must not make a confidence above 1.
        let [left_count, right_count] = [left_count, right_count].map(|it| it.max(itemset.count));
        let sides = Some(SideCounts { left: left_count, right: right_count });
        sink.push(&Row { left, right, sides, ..*itemset })
    }
}

#[inline]
fn interval(itemset: &Row<'_>) -> Option<Interval> {
    itemset.period.map(|period| period.interval)
}

/// Moves `item` to the end of `items`, and says where it was. For so few items, carrying them
/// one by one is quicker than a rotation.
#[inline]
fn move_to_end(items: &mut [ItemId], item: ItemId) -> usize {
    let mut carried = item;
    let found = items.iter_mut().rposition(|slot| {
        carried = std::mem::replace(slot, carried);
        carried == item
    });
    found.expect("a candidate is in the antecedent")
}

/// Moves `item` from the end of `items` to their start.
#[inline]
fn move_back(items: &mut [ItemId], item: ItemId) {
    items.iter_mut().fold(item, |carried, slot| std::mem::replace(slot, carried));
}
