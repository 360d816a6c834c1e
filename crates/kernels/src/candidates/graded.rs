//! Counts a trie's itemsets in rows whose items have memberships.

use basketry_model::{Granule, TNorm};
use rayon::prelude::*;

use super::{NodeId, RankedRows, Trie};
use crate::count_partitioned;
use crate::partition::shares;

/// Sums are kept as integers of this many parts, so that their order does not matter.
const UNITS: f32 = (1u64 << 32) as f32;

impl Trie {
    /// The fuzzy count of each counted node, in one parallel pass.
    pub fn sum_memberships(&self, rows: &RankedRows, t_norm: TNorm) -> Vec<f64> {
        let (sums, _) = count_partitioned(
            rows.all(),
            || (vec![0i64; self.nodes()], vec![0; rows.width()]),
            |(sums, after), numbers| {
                for number in numbers {
                    self.graded_subset(rows, number, t_norm, after, |node, share| {
                        sums[node.index()] += (share * UNITS) as i64
                    });
                }
            },
            |(sums, _), (others, _)| {
                sums.iter_mut().zip(others).for_each(|(sum, other)| *sum += other)
            },
        );
        sums.into_iter().map(|sum| sum as f64 / f64::from(UNITS)).collect()
    }

    /// For each counted node, the granule and the membership of each transaction that holds it.
    pub fn list_memberships(
        &self,
        rows: &RankedRows,
        t_norm: TNorm,
        granules: &[Granule],
    ) -> Vec<Vec<(Granule, f32)>> {
        let list = |numbers: std::ops::Range<usize>| {
            let (mut lists, mut after) = (vec![Vec::new(); self.nodes()], vec![0; rows.width()]);
            for number in numbers {
                self.graded_subset(rows, number, t_norm, &mut after, |node, share| {
                    lists[node.index()].push((granules[number], share))
                });
            }
            lists
        };
        let append = |mut lists: Vec<Vec<_>>, later: Vec<Vec<_>>| {
            lists.iter_mut().zip(later).for_each(|(list, later)| list.extend(later));
            lists
        };
        shares(rows.all()).into_par_iter().map(list).reduce_with(append).unwrap_or_default()
    }

    fn graded_subset(
        &self,
        rows: &RankedRows,
        number: usize,
        t_norm: TNorm,
        after: &mut [u32],
        mut visit: impl FnMut(NodeId, f32),
    ) {
        let memberships = rows.memberships(number);
        let join = |share: f32, place: usize| {
            memberships.get(place).map_or(share, |&membership| t_norm.of(share, membership))
        };
        self.fold_subsets(rows.get(number), after, 1.0, &join, &mut visit);
    }
}
