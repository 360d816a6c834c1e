//! What the tests of rules and of indirect associations share.

use basketry_model::{Flow, Period, Row, Rows, Sink};
use basketry_oracle::Finding;

/// The oracle's itemsets, as a miner would give them.
pub(crate) fn rows(itemsets: &[Finding]) -> Rows {
    let mut rows = Rows::default();
    for found in itemsets {
        let period = found.interval.map(|interval| Period {
            interval,
            transactions: found.transactions.unwrap(),
            overall_count: found.overall_count.unwrap(),
        });
        assert!(rows.push(&Row::itemset(&found.left, found.count, period)).is_continue());
    }
    rows
}

/// Stops the run at its first rule.
pub(crate) struct Refusal;

impl Sink for Refusal {
    fn fork(&self) -> Self {
        Self
    }

    fn push(&mut self, _: &Row<'_>) -> Flow {
        Flow::Break(())
    }

    fn merge(&mut self, _: Self) {}
}
