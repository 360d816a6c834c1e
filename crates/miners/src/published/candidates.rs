//! `apriori-gen` (thesis 2.2.4.2.2): the next level's candidates, by a join and a prune.

use basketry_kernels::Joins;
use hashbrown::HashSet;

/// Itemsets of one length, each of ascending ranks, in lexicographic order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Level {
    pub(super) length: usize,
    ranks: Vec<u32>,
}

impl Level {
    pub(super) fn new<'a>(length: usize, itemsets: impl IntoIterator<Item = &'a [u32]>) -> Self {
        Self { length, ranks: itemsets.into_iter().flatten().copied().collect() }
    }

    pub(super) fn len(&self) -> usize {
        self.ranks.len() / self.length
    }

    pub(super) fn get(&self, number: usize) -> &[u32] {
        &self.ranks[number * self.length..][..self.length]
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &[u32]> {
        self.ranks.chunks_exact(self.length)
    }
}

/// The candidates that are one item longer than `frequent`, unless there are more than `most`.
pub(super) fn apriori_gen(frequent: &Level, most: u64) -> Option<(Level, Joins)> {
    let known: HashSet<&[u32]> = frequent.iter().collect();
    let (mut candidates, mut joins) = (Level::new(frequent.length + 1, []), Joins::default());
    let mut subset = Vec::new();
    for first in 0..frequent.len() {
        let start = joins.partners.len() as u32;
        for (second, item) in join(frequent, first) {
            if !prune(frequent.get(first), item, &known, &mut subset) {
                candidates.ranks.extend(frequent.get(first).iter().chain([&item]));
                joins.partners.push(second as u32);
            }
        }
        if joins.partners.len() as u64 > most.min(i32::MAX as u64) {
            return None;
        }
        joins.extensions.push(start..joins.partners.len() as u32);
    }
    Some((candidates, joins))
}

/// The later itemsets that share all but their last item with `first`, each with that item.
fn join(frequent: &Level, first: usize) -> impl Iterator<Item = (usize, u32)> {
    let last = frequent.length - 1;
    (first + 1..frequent.len())
        .take_while(move |&second| frequent.get(second)[..last] == frequent.get(first)[..last])
        .map(move |second| (second, frequent.get(second)[last]))
}

/// Whether `itemset` with `item` has a subset that is not `frequent`. The two that were joined
/// need no test.
fn prune(itemset: &[u32], item: u32, frequent: &HashSet<&[u32]>, subset: &mut Vec<u32>) -> bool {
    (0..itemset.len() - 1).any(|left_out| {
        subset.clear();
        subset.extend(itemset[..left_out].iter().chain(&itemset[left_out + 1..]).chain([&item]));
        !frequent.contains(&subset[..])
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_join_gives_1234_and_1345_and_the_prune_leaves_1234() {
        let itemsets = [[1, 2, 3], [1, 2, 4], [1, 3, 4], [1, 3, 5], [2, 3, 4]];
        let frequent = Level::new(3, itemsets.iter().map(|itemset| &itemset[..]));
        let joined = (0..5)
            .flat_map(|first| join(&frequent, first).map(move |(_, item)| (itemsets[first], item)));
        assert_eq!(joined.collect::<Vec<_>>(), [([1, 2, 3], 4), ([1, 3, 4], 5)]);
        assert_eq!(apriori_gen(&frequent, 1).unwrap().0, Level::new(4, [&[1, 2, 3, 4][..]]));
        assert!(apriori_gen(&frequent, 0).is_none());
    }
}
