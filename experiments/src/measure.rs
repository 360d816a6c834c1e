//! Running a miner: its time, its memory, and a digest of its results to hold others to.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use basketry::miners::Effort;
use basketry::model::{Dataset, Flow, Progress, Row, Sink};
use basketry::{Algorithm, Kind, MaxResults, Options, Query, TimeModel};
use peak_alloc::PeakAlloc;

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

/// Short work is repeated and its best time kept, until this many runs or this much time.
const MOST_RUNS: usize = 5;
const ENOUGH: Duration = Duration::from_millis(150);

/// What some work gave, and what it cost.
pub(crate) struct Measured<T> {
    pub(crate) value: T,
    pub(crate) milliseconds: f64,
    /// The peak of the heap, above what it held before.
    pub(crate) megabytes: f64,
}

pub(crate) fn measure<T>(mut work: impl FnMut() -> Result<T>) -> Result<Measured<T>> {
    let (begun, mut best) = (Instant::now(), Duration::MAX);
    let mut runs = 0;
    loop {
        HEAP.reset_peak_usage();
        let (held, started) = (HEAP.current_usage(), Instant::now());
        let value = work()?;
        best = best.min(started.elapsed());
        runs += 1;
        if runs == MOST_RUNS || begun.elapsed() > ENOUGH {
            let megabytes = HEAP.peak_usage().saturating_sub(held) as f64 / 1e6;
            return Ok(Measured { value, milliseconds: best.as_secs_f64() * 1e3, megabytes });
        }
    }
}

/// One search for itemsets.
pub(crate) struct Run {
    pub(crate) digest: Digest,
    pub(crate) milliseconds: f64,
    pub(crate) megabytes: f64,
    /// Not a number for the default engine, like `candidates`.
    pub(crate) passes: f64,
    pub(crate) candidates: f64,
}

/// Options for a support given as a percentage, with no limit on the results.
pub(crate) fn at_support(percent: f64) -> Result<Options> {
    let min_support = Some(format!("{percent}%").parse()?);
    Ok(Options { min_support, max_results: Some(MaxResults::NONE), ..Options::default() })
}

pub(crate) fn mine(data: &Dataset, algorithm: Algorithm, options: &Options) -> Result<Run> {
    let (options, progress) =
        (Options { algorithm: Some(algorithm), ..options.clone() }, Progress::default());
    let job = Query::new(Kind::Itemsets, options)?.prepare(data, &progress)?;
    let Measured { value: (effort, digest), milliseconds, megabytes } = measure(|| {
        let mut digest = Digest::default();
        Ok((job.stream(&mut digest)?.effort(), digest))
    })?;
    let (passes, candidates) = effort
        .map_or((f64::NAN, f64::NAN), |Effort { passes, candidates }| (passes, candidates as f64));
    Ok(Run { digest, milliseconds, megabytes, passes, candidates })
}

/// Runs each algorithm, and fails unless it finds what the first does.
///
/// TDIC has no classic mode. It answers a classic question as one about lifespans with the classic
/// least count, which has the same itemsets and counts.
pub(crate) fn compare<const N: usize>(
    data: &Dataset,
    algorithms: [Algorithm; N],
    options: &Options,
) -> Result<[Run; N]> {
    let mut runs: Vec<Run> = Vec::new();
    for algorithm in algorithms {
        let run = if algorithm.supports(options.when.is_some()) {
            mine(data, algorithm, options)?
        } else {
            let total = data.transactions().len() as u64;
            let by_lifespan = Options {
                when: Some(TimeModel::Lifespan),
                min_count: options.min_support.map(|share| share.least_count(total)),
                min_span: Some(1),
                ..options.clone()
            };
            let mut run = mine(data, algorithm, &by_lifespan)?;
            run.digest.periods = 0;
            run
        };
        if let Some(first) = runs.first() {
            run.digest.must_equal(first.digest, &format!("{algorithm} and {}", algorithms[0]))?;
        }
        runs.push(run);
    }
    Ok(runs.try_into().ok().expect("each algorithm has a run"))
}

/// Sums of hashes of results, which do not depend on their order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Digest {
    results: u64,
    counts: u64,
    periods: u64,
}

impl Digest {
    pub(crate) fn results(self) -> f64 {
        self.results as f64
    }

    pub(crate) fn must_equal(self, other: Self, who: &str) -> Result<()> {
        ensure!(self == other, "{who} disagree: {self:?} and {other:?}");
        Ok(())
    }
}

impl Sink for Digest {
    fn fork(&self) -> Self {
        Self::default()
    }

    fn push(&mut self, row: &Row<'_>) -> Flow {
        let mut hasher = DefaultHasher::new();
        let sides = row.sides.map(|sides| [sides.left.to_bits(), sides.right.to_bits()]);
        (row.left, row.right, row.count.to_bits(), sides).hash(&mut hasher);
        let counts = hasher.finish();
        let periods = row.period.map_or(0, |period| {
            (period.interval.start.0, period.interval.end.0).hash(&mut hasher);
            hasher.finish()
        });
        self.merge(Self { results: 1, counts, periods });
        Flow::Continue(())
    }

    fn merge(&mut self, other: Self) {
        self.results += other.results;
        self.counts = self.counts.wrapping_add(other.counts);
        self.periods = self.periods.wrapping_add(other.periods);
    }
}

#[cfg(test)]
mod tests {
    use basketry::model::{Interval, ItemId, Period};

    use super::*;

    /// The digest of rows of one item, each with its count and the end of its period.
    fn digest(rows: [(usize, f64, u32); 2]) -> Digest {
        let mut digest = Digest::default();
        for (item, count, end) in rows {
            let interval = Interval::new(0, end);
            let period = Some(Period { interval, transactions: 9, overall_count: count });
            assert!(digest.push(&Row::itemset(&[ItemId::new(item)], count, period)).is_continue());
        }
        digest
    }

    #[test]
    fn a_digest_ignores_order_and_nothing_else() {
        let agrees = |rows| digest([(0, 3.0, 1), (1, 4.0, 2)]).must_equal(digest(rows), "").is_ok();
        assert!(agrees([(1, 4.0, 2), (0, 3.0, 1)]));
        assert!(!agrees([(0, 3.0, 1), (2, 4.0, 2)]));
        assert!(!agrees([(0, 4.0, 1), (1, 3.0, 2)]));
        assert!(!agrees([(0, 3.0, 2), (1, 4.0, 1)]));
    }
}
