//! Where results go. A miner knows nothing of what becomes of them.

use std::ops::ControlFlow;

use num_bigint::BigUint;

use crate::family::additions;
use crate::{Family, Lengths, Row, SubsetTable};

/// A sink's answer: go on, or stop the whole run.
pub type Flow = ControlFlow<()>;

/// Takes results as they are found. Each worker pushes into a fork of its own, and the forks are
/// merged at the end, so a sink needs no locks. Results arrive in no particular order.
pub trait Sink: Send + Sized {
    /// An empty sink like this one, for another worker.
    fn fork(&self) -> Self;

    /// Takes one result.
    fn push(&mut self, row: &Row<'_>) -> Flow;

    /// Takes every itemset of a family.
    #[inline]
    fn push_family(&mut self, family: &Family<'_>) -> Flow {
        family.for_each_row(|row| self.push(row))
    }

    /// Takes every family of a table.
    fn push_table(&mut self, table: &SubsetTable<'_>) -> Flow {
        table.for_each_family(|family| self.push_family(family))
    }

    /// Absorbs a fork whose worker has finished.
    fn merge(&mut self, other: Self);
}

/// Counts results exactly, however many there are: one basket of 200 items has 2^200 − 1.
#[derive(Clone, Debug, Default)]
pub struct Counter {
    ordinary: u128,
    /// The sum of the families that are too large for 64 bits.
    huge: BigUint,
}

impl Counter {
    /// The number of results so far.
    pub fn total(&self) -> BigUint {
        &self.huge + self.ordinary
    }

    #[cold]
    fn add_huge(&mut self, families: u64, core: usize, optional: usize, lengths: Lengths) {
        let wanted = additions(core, optional, lengths);
        if wanted == (0..optional + 1) {
            self.huge += BigUint::from(families) << optional;
            return;
        }
        let mut ways = BigUint::from(families);
        for added in 0..wanted.end {
            if added >= wanted.start {
                self.huge += &ways;
            }
            ways = ways * (optional - added) / (added + 1);
        }
    }
}

impl Sink for Counter {
    fn fork(&self) -> Self {
        Self::default()
    }

    #[inline]
    fn push(&mut self, _: &Row<'_>) -> Flow {
        self.ordinary += 1;
        Flow::Continue(())
    }

    #[inline]
    fn push_family(&mut self, family: &Family<'_>) -> Flow {
        match family.size() {
            u64::MAX => self.add_huge(1, family.core.len(), family.optional.len(), family.lengths),
            size => self.ordinary += u128::from(size),
        }
        Flow::Continue(())
    }

    fn push_table(&mut self, table: &SubsetTable<'_>) -> Flow {
        match table.size() {
            u64::MAX => table.families_by_length().for_each(|(core, families)| {
                self.add_huge(families, core, table.base.optional.len(), table.base.lengths);
            }),
            size => self.ordinary += u128::from(size),
        }
        Flow::Continue(())
    }

    fn merge(&mut self, other: Self) {
        self.ordinary += other.ordinary;
        self.huge += other.huge;
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::{ItemId, Rows};

    fn family<'a>(core: &'a [ItemId], optional: &'a [ItemId], lengths: Lengths) -> Family<'a> {
        Family { core, optional, lengths, count: 1.0, period: None }
    }

    #[test]
    fn counting_a_table_agrees_with_listing_it() {
        let ids: Vec<_> = (0..12).rev().map(ItemId::new).collect();
        for (core, min, max) in
            [(0, 1, 99), (2, 1, 99), (2, 4, 6), (0, 3, 3), (2, 1, 1), (1, 12, 99)]
        {
            let lengths = Lengths::new(Some(min), Some(max));
            let base = family(&ids[..core], &ids[2..5], lengths);
            let chosen = [0xf0f0_1234_5678_9abd, 0x8000_0000_0000_0101];
            let table = SubsetTable { base, items: &ids[5..], chosen: &chosen, counts: &[1; 128] };
            let (mut counter, mut rows) = (Counter::default(), Rows::default());
            assert!(
                counter.push_table(&table).is_continue() && rows.push_table(&table).is_continue()
            );

            let distinct: BTreeSet<_> = rows.iter().map(|row| row.left).collect();
            assert!(distinct.iter().all(|items| items.is_sorted() && lengths.admits(items.len())));
            assert_eq!((distinct.len(), counter.total()), (rows.len(), rows.len().into()));
        }
    }

    #[test]
    fn counts_beyond_any_machine_integer_are_exact() {
        let ids: Vec<_> = (0..200).map(ItemId::new).collect();
        let total = |lengths| {
            let mut counter = Counter::default();
            assert!(counter.push_family(&family(&[], &ids, lengths)).is_continue());
            counter.total()
        };
        assert_eq!(total(Lengths::ANY), (BigUint::from(1u8) << 200) - 1u8);
        assert_eq!(total(Lengths::new(Some(199), None)), BigUint::from(201u8));
        let middle = "90548514656103281165404177077484163874504589675413336841320";
        assert_eq!(total(Lengths::new(Some(100), Some(100))).to_string(), middle);
    }
}
