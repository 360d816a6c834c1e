//! Negative rules: the items that an itemset keeps away.

use basketry_kernels::Covers;
use basketry_model::{Dataset, Flow, ItemId, Progress, Row, SideCounts, Sink};

use crate::counts::reaches;
use crate::workers::share_out;

/// How many antecedents a worker takes at a time.
const BATCH: usize = 4;

/// Every rule from one of some itemsets to one of some items whose interest is below 0.
#[derive(Clone, Copy, Debug)]
pub struct NegativeTask<'a> {
    /// The data in which the two sides are counted together.
    pub data: &'a Dataset,
    /// The antecedents, each sorted and with its count.
    pub antecedents: &'a [(&'a [ItemId], f64)],
    /// The consequents, each with its count.
    pub consequents: &'a [(ItemId, f64)],
    /// Where to report progress and look for a request to stop.
    pub progress: Option<&'a Progress>,
}

impl NegativeTask<'_> {
    /// Pushes every rule into `sink`, on the current rayon pool. Breaks if the sink stopped the
    /// run or it was cancelled.
    pub fn generate<S: Sink>(&self, sink: &mut S) -> Flow {
        let Self { data, antecedents, consequents, progress } = *self;
        let (catalog, total) = (data.catalog(), data.transactions().len() as f64);
        let items = Vec::from_iter(consequents.iter().map(|&(item, _)| item));
        let all = antecedents.iter().flat_map(|&(left, _)| left).chain(&items);
        let covers = Covers::new(data, all.copied());

        let report = |counts: &mut Vec<f64>, index, sink: &mut S| {
            if progress.is_some_and(Progress::is_cancelled) {
                return Flow::Break(());
            }
            let (left, left_count) = antecedents[index];
            covers.count_with(left, &items, counts);
            for &(item, right_count) in consequents {
                let count = counts[item.index()];
                let bars = |&other: &ItemId| other == item || catalog.are_rivals(item, other);
                if !reaches(data.precision(), [count, total], [left_count, right_count])
                    && !left.iter().any(bars)
                {
                    let sides = Some(SideCounts { left: left_count, right: right_count });
                    sink.push(&Row { left, right: &[item], count, sides, period: None })?;
                }
            }
            Flow::Continue(())
        };
        let counts = || vec![0.0; catalog.len()];
        share_out(antecedents.len(), BATCH, progress, sink, counts, report).map_continue(drop)
    }
}
