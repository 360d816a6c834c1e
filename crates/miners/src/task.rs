//! What every miner is asked, and how it answers.

use basketry_model::{
    Granule, Interval, ItemId, Lengths, MinSupport, Progress, Sink, Timeline, Transactions,
};

/// A search for itemsets. All miners give the same results for the same task.
pub trait Miner {
    /// Pushes every itemset that `task` asks for into `sink`, on the current rayon pool.
    fn mine<S: Sink>(&self, task: &Task<'_>, sink: &mut S) -> Result<(), Stopped>;
}

/// Which itemsets are wanted, from which transactions.
#[derive(Clone, Copy, Debug)]
pub struct Task<'a> {
    /// The data.
    pub transactions: &'a Transactions,
    /// What an itemset must reach, over all the data or within an interval.
    pub support: MinSupport,
    /// The lengths to report.
    pub lengths: Lengths,
    /// Items to take out of the transactions. A transaction that this empties still counts.
    pub excluded: &'a [ItemId],
    /// What part time plays.
    pub when: When<'a>,
    /// Where to report progress and look for a request to stop.
    pub progress: Option<&'a Progress>,
}

impl<'a> Task<'a> {
    /// Every frequent itemset, with time ignored.
    pub fn new(transactions: &'a Transactions, support: MinSupport) -> Self {
        Self {
            transactions,
            support,
            lengths: Lengths::ANY,
            excluded: &[],
            when: When::Always,
            progress: None,
        }
    }
}

/// The transactions that an itemset's count is measured against.
#[derive(Clone, Copy, Debug)]
pub enum When<'a> {
    /// All of them.
    Always,
    /// Those from when all of its items had appeared until the first of them was last seen.
    Lifespan(Temporal<'a>),
    /// Those of each stretch of its lifespan in which it is frequent.
    Periods(Temporal<'a>),
}

/// The settings that temporal mining adds.
#[derive(Clone, Copy, Debug)]
pub struct Temporal<'a> {
    /// The granule of each transaction.
    pub timeline: &'a Timeline,
    /// The fewest granules that an interval may have.
    pub min_span: u32,
    /// Rows whose interval ends before this granule are dropped.
    pub active_since: Granule,
}

impl Temporal<'_> {
    /// What two lifespans share, if an interval in that could still be reported.
    #[inline]
    pub(crate) fn narrow(&self, lifespan: Interval, other: Interval) -> Option<Interval> {
        lifespan
            .intersect(other)
            .filter(|both| both.span() >= self.min_span && both.end >= self.active_since)
    }
}

/// Why a run ended before it was complete.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Stopped {
    /// The sink wanted no more.
    #[error("the sink stopped the run")]
    BySink,
    /// [`Progress::cancel`] was called.
    #[error("the run was cancelled")]
    Cancelled,
}
