//! What every miner is asked, and how it answers.

use basketry_kernels::lifespans;
use basketry_model::{
    AnySink, Dataset, Fraction, Granule, Interval, ItemId, Lengths, MinSupport, Period, Precision,
    Progress, Sink, StorageError, Target, Timeline, Transactions, Weights,
};

use crate::filter;

/// A search for itemsets. All miners give the same results for the same task.
pub trait Miner {
    /// Pushes every itemset that `task` asks for into `sink`, on the current rayon pool.
    fn mine<S: Sink>(&self, task: &Task<'_>, sink: &mut S) -> Result<Effort, Stopped> {
        task.check_target()?;
        AnySink::wrap(sink, |sink| match task.target {
            Target::Frequent if task.required.is_empty() => self.search(task, sink),
            _ if self.searches_targets() => self.search(task, sink),
            _ => {
                let total = task.transactions().len() as u64;
                filter::mine(task, total, u64::MAX, sink, |all, rows| self.search(all, rows))
            }
        })
    }

    /// Whether [`search`](Self::search) heeds [`Task::target`] and [`Task::required`]. If not,
    /// [`mine`](Self::mine) holds all the frequent itemsets and filters them.
    fn searches_targets(&self) -> bool {
        false
    }

    /// What [`mine`](Self::mine) does, for one type of sink.
    fn search(&self, task: &Task<'_>, sink: &mut AnySink<'_>) -> Result<Effort, Stopped>;
}

/// The work that a run took.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Effort {
    /// The transactions read, as a multiple of all of them.
    pub passes: f64,
    /// The itemsets that were counted.
    pub candidates: u64,
}

/// Which itemsets are wanted, from which transactions: a [`Dataset`], or those that a
/// [`Census`](basketry_model::Census) was taken of.
#[derive(Debug)]
pub struct Task<'a, D = Dataset> {
    /// The data: ordinary items, fuzzy terms or both.
    pub data: &'a D,
    /// What an itemset must reach, over all the data or within an interval.
    pub support: MinSupport,
    /// With these, the share in `support` applies to support times the sum of an itemset's
    /// weights. Only for [`When::Always`].
    pub weights: Option<&'a Weights>,
    /// Which of the frequent itemsets to report. Terms and weights allow no other than the default,
    /// and time only [`Target::Closed`] besides.
    pub target: Target,
    /// The lengths to report.
    pub lengths: Lengths,
    /// Items to take out of the transactions. A transaction that this empties still counts.
    pub excluded: &'a [ItemId],
    /// Only the itemsets that hold all of these items are reported.
    pub required: &'a [ItemId],
    /// What part time plays.
    pub when: When<'a>,
    /// The most candidates that a miner may hold at once. The default engine holds none.
    pub max_candidates: u64,
    /// Where to report progress and look for a request to stop.
    pub progress: Option<&'a Progress>,
}

impl<D> Clone for Task<'_, D> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<D> Copy for Task<'_, D> {}

impl<'a, D> Task<'a, D> {
    /// Every frequent itemset, with time ignored.
    pub fn new(data: &'a D, support: MinSupport) -> Self {
        Self {
            data,
            support,
            weights: None,
            target: Target::Frequent,
            lengths: Lengths::ANY,
            excluded: &[],
            required: &[],
            when: When::Always,
            max_candidates: u64::MAX,
            progress: None,
        }
    }

    /// The same question, of other data.
    pub fn on<'b, E>(&self, data: &'b E) -> Task<'b, E>
    where
        'a: 'b,
    {
        let Self { support, weights, target, lengths, excluded, required, when, .. } = *self;
        let Self { max_candidates, progress, .. } = *self;
        Task {
            data,
            support,
            weights,
            target,
            lengths,
            excluded,
            required,
            when,
            max_candidates,
            progress,
        }
    }

    pub(crate) fn check_cancelled(&self) -> Result<(), Stopped> {
        check_cancelled(self.progress)
    }
}

impl<'a> Task<'a> {
    pub(crate) fn transactions(&self) -> &'a Transactions {
        self.data.transactions()
    }

    /// Refuses fuzzy terms and weights, for the miners that know neither.
    pub(crate) fn check_plain(&self) -> Result<(), Stopped> {
        let is_plain = self.data.memberships().is_none() && self.weights.is_none();
        if is_plain { Ok(()) } else { Err(Stopped::Unsupported) }
    }

    fn check_target(&self) -> Result<(), Stopped> {
        match (self.target, self.when) {
            (Target::Frequent, _) => Ok(()),
            (Target::Closed, _) | (_, When::Always) => self.check_plain(),
            _ => Err(Stopped::Unsupported),
        }
    }
}

pub(crate) fn check_cancelled(progress: Option<&Progress>) -> Result<(), Stopped> {
    if progress.is_some_and(Progress::is_cancelled) { Err(Stopped::Cancelled) } else { Ok(()) }
}

/// The transactions that an itemset's count is measured against.
#[derive(Clone, Copy, Debug)]
pub enum When<'a> {
    /// All of them.
    Always,
    /// Those from when all of its items had appeared until the first of them was last seen.
    Lifespan(Temporal<'a>),
    /// Those of each stretch of its lifespan in which it is frequent; on a ring, of each such arc.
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
    /// In a period, an itemset's support must also reach this many times its overall support.
    pub min_surge: Fraction,
}

impl Temporal<'_> {
    /// Each item's lifespan. On a ring they play no part, so each is the whole of it.
    pub(crate) fn lifespans(&self, data: &Dataset) -> Vec<Interval> {
        match (self.timeline.lifespans(), self.timeline.axis().ring()) {
            (Some(known), _) => known.to_vec(),
            (None, Some(_)) => vec![self.timeline.axis().whole(); data.catalog().len()],
            (None, None) => lifespans(data, self.timeline),
        }
    }

    /// The count to reach in `interval`.
    #[inline]
    pub(crate) fn floor(
        &self,
        support: MinSupport,
        precision: Precision,
        interval: Interval,
    ) -> f64 {
        support.floor(self.timeline.total(interval), precision)
    }

    /// `interval`, as the period of an itemset with this count over all the data.
    #[inline]
    pub(crate) fn period(&self, interval: Interval, overall_count: f64) -> Period {
        Period { interval, transactions: self.timeline.total(interval), overall_count }
    }

    /// What two lifespans share, if an interval in that could still be reported.
    #[inline]
    pub(crate) fn narrow(&self, lifespan: Interval, other: Interval) -> Option<Interval> {
        lifespan
            .intersect(other)
            .filter(|both| both.span() >= self.min_span && both.end >= self.active_since)
    }
}

/// Why a run ended before it was complete.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Stopped {
    /// The sink wanted no more.
    #[error("the sink stopped the run")]
    BySink,
    /// [`Progress::cancel`] was called.
    #[error("the run was cancelled")]
    Cancelled,
    /// The miner would hold more than [`Task::max_candidates`].
    #[error("there are too many candidates")]
    TooManyCandidates,
    /// The candidates and their counters do not fit in [`Stored::memory`](crate::Stored::memory).
    #[error("the candidates do not fit in memory")]
    TooLittleMemory,
    /// The miner is not made for the task's [`When`], target, terms or weights.
    #[error("this miner does not do that kind of task")]
    Unsupported,
    /// The results are known to be more than the caller would take, and were not fetched.
    #[error("there are too many results")]
    TooManyResults,
    /// Data outside memory could not be read or written.
    #[error(transparent)]
    Storage(#[from] StorageError),
}
