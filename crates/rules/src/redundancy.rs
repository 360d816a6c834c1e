//! Whether a more general rule is at least as confident.
//!
//! The antecedent loses one item at a time. All the nearest subsets are tried before any further
//! one, since nearly every redundant rule is given away by one of them. The search turns back where
//! an antecedent is so common that the whole of the consequent's count would be too little.

use std::ops::Range;

use basketry_model::{ItemId, Precision, Row, SideCounts};

use crate::Counts;
use crate::counts::reaches;

/// One worker's test of rules for redundancy.
#[derive(Clone)]
pub struct Redundancy<'a> {
    counts: &'a dyn Counts,
    precision: Precision,
    /// The items that the antecedent has lost.
    dropped: Vec<ItemId>,
    /// For each depth of the search, the items that are worth dropping.
    candidates: Vec<ItemId>,
    /// Both sides of the rule, sorted.
    whole: Vec<ItemId>,
    subset: Vec<ItemId>,
}

impl<'a> Redundancy<'a> {
    /// A test of rules whose subsets `counts` knows.
    pub fn new(counts: &'a dyn Counts, precision: Precision) -> Self {
        let (dropped, candidates, whole, subset) = Default::default();
        Self { counts, precision, dropped, candidates, whole, subset }
    }

    /// Whether a rule with the same consequent and a proper, non-empty subset of the antecedent
    /// has at least the confidence of `rule`, within its period.
    pub fn is_redundant(&mut self, rule: &Row<'_>) -> bool {
        let Some(sides) = rule.sides.filter(|_| rule.left.len() > 1) else { return false };
        rule.left.clone_into(&mut self.candidates);
        rule.left.clone_into(&mut self.whole);
        self.whole.extend_from_slice(rule.right);
        self.whole.sort_unstable();
        self.dropped.clear();
        self.can_drop(rule, sides, 0..rule.left.len())
    }

    /// Whether dropping some of `candidates` as well leaves a rule that is as confident.
    fn can_drop(&mut self, rule: &Row<'_>, sides: SideCounts, candidates: Range<usize>) -> bool {
        if self.dropped.len() + 1 >= rule.left.len() {
            return false;
        }
        let (precision, interval) = (self.precision, rule.period.map(|period| period.interval));
        let start = self.candidates.len();
        for candidate in candidates {
            let item = self.candidates[candidate];
            let mut count = |items: &[ItemId]| {
                self.subset.clear();
                self.subset
                    .extend(items.iter().filter(|&&it| it != item && !self.dropped.contains(&it)));
                self.counts.count(&self.subset, interval)
            };
            let left = count(rule.left);
            let is_enough = |both| reaches(precision, [both, sides.left], [rule.count, left]);
            if is_enough(sides.right) {
                if is_enough(rule.count) || is_enough(count(&self.whole)) {
                    return true;
                }
                self.candidates.push(item);
            }
        }
        let end = self.candidates.len();
        let is_found = (start..end).any(|candidate| {
            self.dropped.push(self.candidates[candidate]);
            let is_found = self.can_drop(rule, sides, candidate + 1..end);
            self.dropped.pop();
            is_found
        });
        self.candidates.truncate(start);
        is_found
    }
}
