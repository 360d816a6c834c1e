//! What the oracle is asked, and what it answers.

use std::num::NonZeroU64;

use basketry_model::{
    Dataset, Fraction, Granularity, Granule, Interval, ItemId, Lengths, MinSupport, Row, Target,
    Timeline, Weights,
};

/// Which itemsets are wanted.
#[derive(Clone, Debug)]
pub struct Question {
    /// What an itemset must reach, over all the data or within an interval.
    pub support: MinSupport,
    /// With these, the share in `support` applies to weighted support.
    pub weights: Option<Weights>,
    /// Which of the frequent itemsets to report.
    pub target: Target,
    /// The lengths to report.
    pub lengths: Lengths,
    /// Items to take out of the transactions.
    pub excluded: Vec<ItemId>,
    /// What part time plays. [`Mode::Always`] ignores the fields below.
    pub mode: Mode,
    /// The size of a granule.
    pub granularity: Granularity,
    /// The fewest granules that an interval may have.
    pub min_span: u32,
    /// Rows whose interval ends before this granule are dropped.
    pub active_since: Granule,
    /// What a period's support must be at least, as a multiple of the overall support.
    pub min_surge: Fraction,
}

impl Question {
    /// Every frequent itemset, with time ignored.
    pub fn new(support: MinSupport) -> Self {
        Self {
            support,
            weights: None,
            target: Target::Frequent,
            lengths: Lengths::ANY,
            excluded: Vec::new(),
            mode: Mode::Always,
            granularity: Granularity::Width(NonZeroU64::MIN),
            min_span: 1,
            active_since: Granule(0),
            min_surge: Fraction::ZERO,
        }
    }

    /// What the support of `items` is multiplied by.
    pub(crate) fn weight(&self, items: &[ItemId]) -> f64 {
        self.weights.as_ref().map_or(1.0, |weights| weights.of(items))
    }

    pub(crate) fn min_count(&self) -> f64 {
        self.support.count.max(1) as f64
    }

    /// The transactions of `data` on this question's axis, unless time is ignored.
    pub fn timeline(&self, data: &Dataset) -> Option<Timeline> {
        (self.mode != Mode::Always).then(|| {
            let times = data.times().expect("a temporal question needs times");
            Timeline::new(times, self.granularity).expect("the granule suits the times")
        })
    }
}

/// The transactions that an itemset's count is measured against.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// All of them.
    Always,
    /// Those of its lifespan.
    Lifespan,
    /// Those of each of its periods.
    Periods,
}

/// A result that owns its items, and can be sorted and compared.
#[derive(Clone, Debug, PartialEq, PartialOrd)]
pub struct Finding {
    /// The itemset, or the rule's antecedent.
    pub left: Vec<ItemId>,
    /// The rule's consequent; empty for an itemset.
    pub right: Vec<ItemId>,
    /// When it holds.
    pub interval: Option<Interval>,
    /// The transactions that hold both sides, within the interval.
    pub count: f64,
    /// For a rule, the counts of its antecedent and its consequent within the interval.
    pub sides: Option<[f64; 2]>,
    /// The number of transactions in the interval.
    pub transactions: Option<u64>,
    /// The count over all the data, when there is an interval.
    pub overall_count: Option<f64>,
}

impl From<Row<'_>> for Finding {
    fn from(row: Row<'_>) -> Self {
        Self {
            left: row.left.to_vec(),
            right: row.right.to_vec(),
            interval: row.period.map(|period| period.interval),
            count: row.count,
            sides: row.sides.map(|sides| [sides.left, sides.right]),
            transactions: row.period.map(|period| period.transactions),
            overall_count: row.period.map(|period| period.overall_count),
        }
    }
}

/// A miner's rows, in the order in which the oracle gives its own.
pub fn findings<'a>(rows: impl IntoIterator<Item = Row<'a>>) -> Vec<Finding> {
    sorted(rows.into_iter().map(Finding::from).collect())
}

pub(crate) fn sorted(mut findings: Vec<Finding>) -> Vec<Finding> {
    findings.sort_by(|a, b| a.partial_cmp(b).expect("a count is a number"));
    findings
}
