//! The best items to offer with a basket, each with the rule behind it.
//!
//! Rules are ranked once. Each is then filed under the rarest item of its antecedent, in a
//! [`Trie`] that knows the best rank below each node, so a basket visits only the rules that it
//! nearly meets and that could still make its list.

mod trie;

use basketry_model::{ItemId, Results, Row};
use rayon::prelude::*;

use self::trie::{NO_RANK, Trie};
use crate::measures::{INTEREST, LIFT};

/// Whether a rule's antecedent makes its consequent less likely.
pub fn is_negative(rule: &Row<'_>, rules: &Results) -> bool {
    (INTEREST.value)(rule, rules.schema()) < 0.0
}

/// An index of rules by their antecedents.
#[derive(Debug)]
pub struct RuleIndex<'a> {
    rules: &'a Results,
    /// The positions of the rules that take part, best first. A rule's rank is its place here.
    ranked: Vec<u32>,
    /// For each item, the number of those rules that have it in their antecedent.
    uses: Vec<u32>,
    /// For each item, the rules in whose antecedent it is the rarest.
    tries: Vec<Trie>,
}

/// An item to offer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Recommendation {
    /// The item.
    pub item: ItemId,
    /// The position of the best rule that offers it.
    pub rule: u32,
}

impl<'a> RuleIndex<'a> {
    /// Indexes the rules that have a `score` and are not [negative](is_negative). The greatest
    /// score is the best, and NaN the worst. Ties go by lift, by count, and then by the names in
    /// the consequent and in the antecedent.
    pub fn new(rules: &'a Results, score: impl Fn(&Row<'_>) -> Option<f64> + Sync) -> Self {
        let ranked = rank(rules, score);
        let mut uses = vec![0; rules.schema().catalog.len()];
        let antecedent = |&position: &u32| rules.get(position as usize).left;
        ranked.iter().flat_map(antecedent).for_each(|item| uses[item.index()] += 1);

        let rarity = |item: &ItemId| (uses[item.index()], *item);
        let rarest = |rule| antecedent(rule).iter().copied().min_by_key(rarity);
        let mut filed = vec![Vec::new(); uses.len()];
        for (rank, item) in (0..).zip(ranked.par_iter().map(rarest).collect::<Vec<_>>()) {
            item.into_iter().for_each(|item| filed[item.index()].push(rank));
        }
        let trie = |ranks: Vec<u32>| {
            let rule = |rank: u32| (rank, rules.get(ranked[rank as usize] as usize));
            Trie::new(&Vec::from_iter(ranks.into_iter().map(rule)), rarity)
        };
        let tries = filed.into_par_iter().with_max_len(1).map(trie).collect();
        Self { rules, ranked, uses, tries }
    }

    /// The number of rules that take part.
    pub fn rules_in_use(&self) -> usize {
        self.ranked.len()
    }

    /// Whether `item` is in the antecedent of any of them.
    pub fn has_rules_for(&self, item: ItemId) -> bool {
        self.uses[item.index()] > 0
    }

    /// Working space for one thread's baskets, each of which gets at most `top` items.
    pub fn finder(&self, top: usize) -> Finder<'_> {
        let catalog = &self.rules.schema().catalog;
        Finder {
            index: self,
            is_held: vec![false; catalog.len()],
            is_settled: vec![false; catalog.attributes().len()],
            shortlist: Shortlist { top, entries: Vec::new(), ranks: vec![NO_RANK; catalog.len()] },
        }
    }
}

fn rank(rules: &Results, score: impl Fn(&Row<'_>) -> Option<f64> + Sync) -> Vec<u32> {
    let key = |position: u32| {
        let rule = rules.get(position as usize);
        let score = score(&rule).filter(|_| !is_negative(&rule, rules))?;
        Some(([score, (LIFT.value)(&rule, rules.schema()), rule.count].map(descending), position))
    };
    let names = |&(_, position): &([u64; 3], u32)| {
        let rule = rules.get(position as usize);
        (rule.right, rule.left, rule.period.map(|period| period.interval))
    };
    let mut keys: Vec<_> = (0..rules.len() as u32).into_par_iter().filter_map(key).collect();
    keys.par_sort_unstable_by_key(|key| key.0);
    keys.par_chunk_by_mut(|a, b| a.0 == b.0).for_each(|ties| ties.sort_unstable_by_key(names));
    keys.into_iter().map(|(_, position)| position).collect()
}

/// An integer that is less for a greater `value`, and greatest for NaN.
fn descending(value: f64) -> u64 {
    match (value + 0.0).to_bits() {
        _ if value.is_nan() => u64::MAX,
        bits if bits >> 63 == 0 => !bits ^ 1 << 63,
        bits => bits,
    }
}

/// Answers baskets from a [`RuleIndex`], one at a time.
#[derive(Debug)]
pub struct Finder<'a> {
    index: &'a RuleIndex<'a>,
    is_held: Vec<bool>,
    /// For each attribute, whether the basket has a value of it.
    is_settled: Vec<bool>,
    shortlist: Shortlist,
}

impl Finder<'_> {
    /// The best items for `basket`, best first and each once. None is in the basket or a rival of
    /// an item in it, and none belongs to the `settled` attributes, which are those for which the
    /// basket has a value that is no item.
    pub fn best(&mut self, basket: &[ItemId], settled: &[usize]) -> Vec<Recommendation> {
        let index = self.index;
        let catalog = &index.rules.schema().catalog;
        self.mark(basket, settled, true);
        let is_new = |item: ItemId| {
            !self.is_held[item.index()]
                && catalog.attribute_of(item).is_none_or(|it| !self.is_settled[it])
        };
        for item in basket {
            index.tries[item.index()].search(&self.is_held, is_new, &mut self.shortlist);
        }
        self.mark(basket, settled, false);

        let Shortlist { entries, ranks, .. } = &mut self.shortlist;
        let take = |(rank, item): (u32, ItemId)| {
            ranks[item.index()] = NO_RANK;
            Recommendation { item, rule: index.ranked[rank as usize] }
        };
        entries.drain(..).map(take).collect()
    }

    fn mark(&mut self, basket: &[ItemId], settled: &[usize], is_there: bool) {
        let catalog = &self.index.rules.schema().catalog;
        basket.iter().for_each(|item| self.is_held[item.index()] = is_there);
        let attributes = basket.iter().filter_map(|&item| catalog.attribute_of(item));
        attributes.chain(settled.iter().copied()).for_each(|it| self.is_settled[it] = is_there);
    }
}

/// The best items so far.
#[derive(Debug)]
struct Shortlist {
    top: usize,
    /// Each item after the rank of its rule, in order.
    entries: Vec<(u32, ItemId)>,
    /// The same ranks, by item.
    ranks: Vec<u32>,
}

impl Shortlist {
    /// No rule of this rank or a later one can change the list. The last entry's own rule still
    /// can, with another item of its consequent.
    #[inline]
    fn bar(&self) -> u32 {
        self.entries
            .last()
            .filter(|_| self.entries.len() == self.top)
            .map_or(NO_RANK, |it| it.0 + 1)
    }

    /// The same for the rules that offer `item`.
    #[inline]
    fn bar_for(&self, item: ItemId) -> u32 {
        self.bar().min(self.ranks[item.index()])
    }

    fn enter(&mut self, rank: u32, item: ItemId) {
        let earlier = std::mem::replace(&mut self.ranks[item.index()], rank);
        if let Ok(place) = self.entries.binary_search(&(earlier, item)) {
            self.entries.remove(place);
        }
        self.entries.insert(self.entries.partition_point(|&it| it < (rank, item)), (rank, item));
        if self.entries.len() > self.top
            && let Some((_, dropped)) = self.entries.pop()
        {
            self.ranks[dropped.index()] = NO_RANK;
        }
    }
}
