//! Constraints on items, and the best few: both select from a full result.

use basketry_model::ItemId;
use proptest::collection::vec;
use proptest::option::weighted;
use proptest::prelude::*;
use proptest::sample::{select, subsequence};

use crate::Finding;

/// What a result must hold, and on which side.
#[derive(Clone, Debug, Default)]
pub struct Constraints {
    /// Items that are on either side.
    pub include: Vec<ItemId>,
    /// Items that are on the left.
    pub antecedent: Vec<ItemId>,
    /// Items that are on the right.
    pub consequent: Vec<ItemId>,
    /// The only items that may be on the left.
    pub antecedent_from: Option<Vec<ItemId>>,
    /// The only items that may be on the right.
    pub consequent_from: Option<Vec<ItemId>>,
}

impl Constraints {
    /// Those of `findings` that meet every constraint.
    pub fn select(&self, mut findings: Vec<Finding>) -> Vec<Finding> {
        let within = |some: &[ItemId], all: &[ItemId]| some.iter().all(|item| all.contains(item));
        findings.retain(|Finding { left, right, .. }| {
            within(&self.include, &[&left[..], right].concat())
                && within(&self.antecedent, left)
                && within(&self.consequent, right)
                && self.antecedent_from.as_ref().is_none_or(|from| within(left, from))
                && self.consequent_from.as_ref().is_none_or(|from| within(right, from))
        });
        findings
    }

    /// Random constraints on the items of a catalog of this size, which is 1 or more. They may
    /// contradict each other.
    pub fn any(items: usize) -> impl Strategy<Value = Self> {
        let ids = Vec::from_iter((0..items).map(ItemId::new));
        let few = || prop_oneof![2 => Just(vec![]), 1 => vec(select(ids.clone()), 1..3)];
        let set = || weighted(0.35, subsequence(ids.clone(), 1..=items));
        (few(), few(), few(), set(), set()).prop_map(
            |(include, antecedent, consequent, antecedent_from, consequent_from)| Self {
                include,
                antecedent,
                consequent,
                antecedent_from,
                consequent_from,
            },
        )
    }
}

/// The `size` of the sorted `findings` that have the greatest `measure`, best first. Those that
/// tie keep their order.
pub fn top(
    mut findings: Vec<Finding>,
    size: usize,
    measure: impl Fn(&Finding) -> f64,
) -> Vec<Finding> {
    findings.sort_by(|a, b| measure(b).partial_cmp(&measure(a)).expect("a measure is a number"));
    findings.truncate(size);
    findings
}
