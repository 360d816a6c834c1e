//! Rule generation: the task, and how workers share its itemsets.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use basketry_model::{Fraction, Progress, Rows, Sink};
use rayon::prelude::*;

use crate::split::Splitter;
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
    /// How each itemset is split.
    pub procedure: Procedure,
    /// Where to report progress and look for a request to stop.
    pub progress: Option<&'a Progress>,
}

impl<'a> RuleTask<'a> {
    /// Every rule of `itemsets` with this confidence, by the fast procedure.
    pub fn new(itemsets: &'a Rows, min_confidence: Fraction) -> Self {
        Self { itemsets, min_length: 2, min_confidence, procedure: Procedure::Fast, progress: None }
    }

    /// Pushes every rule into `sink`, on the current rayon pool, and gives the number of rules
    /// that it tested. Breaks if the sink stopped the run or it was cancelled.
    pub fn generate<S: Sink>(&self, counts: &impl Counts, sink: &mut S) -> ControlFlow<(), u64> {
        let unwatched = Progress::default();
        let progress = self.progress.unwrap_or(&unwatched);
        let total = self.itemsets.len();
        progress.begin(total as u64);

        let next = AtomicUsize::new(0);
        let work = |sink: S| {
            let mut splitter = Splitter::new(*self, counts, sink);
            let mut starts = std::iter::repeat_with(|| next.fetch_add(BATCH, Relaxed))
                .take_while(|&start| start < total);
            let flow = starts.try_for_each(|start| {
                progress.advance(BATCH as u64);
                (start..total.min(start + BATCH))
                    .map(|index| self.itemsets.get(index))
                    .filter(|itemset| itemset.left.len() >= self.min_length)
                    .try_for_each(|itemset| splitter.split(&itemset))
            });
            // If this worker was stopped, the others find nothing more to take.
            next.fetch_max(total, Relaxed);
            (splitter.sink, flow.map_continue(|()| splitter.tested))
        };
        let workers = rayon::current_num_threads().min(total.div_ceil(BATCH));
        let forks: Vec<S> = (0..workers).map(|_| sink.fork()).collect();
        let finished: Vec<_> = forks.into_par_iter().map(work).collect();

        let tested: Option<u64> = finished.iter().map(|(_, flow)| flow.continue_value()).sum();
        finished.into_iter().for_each(|(fork, _)| sink.merge(fork));
        tested.map_or(ControlFlow::Break(()), ControlFlow::Continue)
    }
}
