//! Rule generation: which rules are wanted.

use std::ops::ControlFlow;

use basketry_model::{Fraction, Precision, Progress, Rows, Sink, Weights};

use crate::split::Splitter;
use crate::workers::share_out;
use crate::{Counts, Procedure};

/// How many itemsets a worker takes at a time.
const BATCH: usize = 32;

/// Which rules are wanted, from which itemsets.
#[derive(Clone, Copy, Debug)]
pub struct RuleTask<'a> {
    /// The itemsets to split. A rule has the count and the period of its itemset.
    pub itemsets: &'a Rows,
    /// Shorter itemsets give no rules. An [`Index`](crate::Index) needs them all the same.
    pub min_length: usize,
    /// The confidence that a rule must reach.
    pub min_confidence: Fraction,
    /// What kind of number the counts are.
    pub precision: Precision,
    /// With these, `min_confidence` applies to the weighted confidence. A side of a rule then need
    /// not be among the itemsets, so take a [`Recount`](crate::Recount).
    pub weights: Option<&'a Weights>,
    /// For each item of the catalog, where it may stand. If this is empty, anywhere.
    pub sides: &'a [Sides],
    /// How each itemset is split.
    pub procedure: Procedure,
    /// Where to report progress and look for a request to stop.
    pub progress: Option<&'a Progress>,
}

/// The sides of a rule that an item may be on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sides {
    /// Whether it may be in the antecedent.
    pub left: bool,
    /// Whether it may be in the consequent.
    pub right: bool,
}

impl<'a> RuleTask<'a> {
    /// Every rule of `itemsets` with this confidence, from whole counts, by the fast procedure.
    pub fn new(itemsets: &'a Rows, min_confidence: Fraction) -> Self {
        Self {
            itemsets,
            min_length: 2,
            min_confidence,
            precision: Precision::Whole,
            weights: None,
            sides: &[],
            procedure: Procedure::Fast,
            progress: None,
        }
    }

    /// Pushes every rule into `sink`, on the current rayon pool, and gives the number of rules
    /// that it tested. Breaks if the sink stopped the run or it was cancelled.
    pub fn generate<S: Sink>(&self, counts: &impl Counts, sink: &mut S) -> ControlFlow<(), u64> {
        let splitter = || Splitter::new(*self, counts);
        let split = |splitter: &mut Splitter<'_, _>, index, sink: &mut S| {
            let itemset = self.itemsets.get(index);
            if itemset.left.len() < self.min_length {
                return ControlFlow::Continue(());
            }
            splitter.split(&itemset, sink)
        };
        let splitters =
            share_out(self.itemsets.len(), BATCH, self.progress, sink, splitter, split)?;
        ControlFlow::Continue(splitters.iter().map(|splitter| splitter.tested).sum())
    }
}
