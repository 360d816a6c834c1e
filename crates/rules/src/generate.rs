//! Rule generation by Agrawal and Srikant's fast procedure.
//!
//! Moving an item from the antecedent to the consequent never raises the confidence. So larger
//! consequents are made only by joining two that hold and differ in their first item, and one that
//! fails is pruned with all that would grow from it. The joins go depth first, which needs no
//! memory for a level of consequents and sets no bound on an itemset's length.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use basketry_model::{Flow, Fraction, ItemId, Progress, Row, Rows, SideCounts, Sink};
use rayon::prelude::*;

use crate::Counts;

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
    /// Where to report progress and look for a request to stop.
    pub progress: Option<&'a Progress>,
}

impl RuleTask<'_> {
    /// Pushes every rule into `sink`, on the current rayon pool. Breaks if the sink stopped the
    /// run or it was cancelled.
    pub fn generate<S: Sink>(&self, counts: &impl Counts, sink: &mut S) -> Flow {
        let unwatched = Progress::default();
        let progress = self.progress.unwrap_or(&unwatched);
        let total = self.itemsets.len();
        progress.begin(total as u64);

        let next = AtomicUsize::new(0);
        let work = |sink: S| {
            let mut splitter = Splitter::new(counts, self.min_confidence, progress, sink);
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
            (splitter.sink, flow)
        };
        let workers = rayon::current_num_threads().min(total.div_ceil(BATCH));
        let forks: Vec<S> = (0..workers).map(|_| sink.fork()).collect();
        let finished: Vec<(S, Flow)> = forks.into_par_iter().map(work).collect();

        let stopped = finished.iter().any(|(_, flow)| flow.is_break());
        finished.into_iter().for_each(|(fork, _)| sink.merge(fork));
        if stopped { Flow::Break(()) } else { Flow::Continue(()) }
    }
}

/// One worker's state while it splits an itemset into rules.
struct Splitter<'a, C, S> {
    counts: &'a C,
    min_confidence: Fraction,
    progress: &'a Progress,
    sink: S,
    /// The greatest count that an antecedent of this itemset may have.
    greatest_left: f64,
    /// The itemset: the antecedent, then the consequent, each sorted.
    items: Vec<ItemId>,
    /// For each depth of the search, the items that may join its consequent.
    candidates: Vec<ItemId>,
}

impl<'a, C: Counts, S: Sink> Splitter<'a, C, S> {
    fn new(counts: &'a C, min_confidence: Fraction, progress: &'a Progress, sink: S) -> Self {
        let (items, candidates) = Default::default();
        Self { counts, min_confidence, progress, sink, greatest_left: 0.0, items, candidates }
    }

    fn split(&mut self, itemset: &Row<'_>) -> Flow {
        // count / left ≥ p / q exactly when left ≤ ⌊count · q / p⌋.
        let scaled = u128::from(itemset.count as u64) * self.min_confidence.denominator();
        self.greatest_left = scaled
            .checked_div(self.min_confidence.numerator())
            .map_or(f64::INFINITY, |count| count as f64);
        itemset.left.clone_into(&mut self.items);
        itemset.left.clone_into(&mut self.candidates);
        self.grow(itemset, itemset.left.len(), 0..itemset.left.len())
    }

    /// Tries each of `candidates` as the new first item of the consequent, which begins at
    /// `items[boundary]`. They ascend, and come before every item that it has.
    fn grow(&mut self, itemset: &Row<'_>, boundary: usize, candidates: Range<usize>) -> Flow {
        if self.progress.is_cancelled() {
            return Flow::Break(());
        }
        if boundary < 2 {
            return Flow::Continue(());
        }
        let interval = itemset.period.map(|period| period.interval);
        let held_from = self.candidates.len();
        for candidate in candidates {
            let item = self.candidates[candidate];
            let place = move_to_end(&mut self.items[..boundary], item);
            let (left, right) = self.items.split_at(boundary - 1);
            let left_count = self.counts.count(left, interval);
            if left_count <= self.greatest_left {
                let sides =
                    SideCounts { left: left_count, right: self.counts.count(right, interval) };
                self.sink.push(&Row { left, right, sides: Some(sides), ..*itemset })?;
                // The join: only an item that held in this one's place can hold beside it.
                if self.candidates.len() > held_from {
                    self.grow(itemset, boundary - 1, held_from..self.candidates.len())?;
                }
                self.candidates.push(item);
            }
            move_back(&mut self.items[place..boundary], item);
        }
        self.candidates.truncate(held_from);
        Flow::Continue(())
    }
}

/// Moves `item` to the end of `items`, and says where it was. For so few items, carrying them
/// one by one is quicker than a rotation.
#[inline]
fn move_to_end(items: &mut [ItemId], item: ItemId) -> usize {
    let mut carried = item;
    let found = items.iter_mut().rposition(|slot| {
        carried = std::mem::replace(slot, carried);
        carried == item
    });
    found.expect("a candidate is in the antecedent")
}

/// Moves `item` from the end of `items` to their start.
#[inline]
fn move_back(items: &mut [ItemId], item: ItemId) {
    items.iter_mut().fold(item, |carried, slot| std::mem::replace(slot, carried));
}
