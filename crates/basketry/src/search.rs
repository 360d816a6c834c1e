//! One run of the miner, and of rule generation after it, within limits.

use basketry_miners::{Engine, Miner, Stopped, Task, Temporal, When};
use basketry_model::{
    Dataset, Fraction, Granule, ItemId, Lengths, MinSupport, Moment, Progress, Rows, Sink, Timeline,
};
use basketry_rules::{Index, Recount, RuleTask};

use crate::limits::{Held, Limited};
use crate::{Kind, MaxResults, TimeModel};

/// The bytes of rows that are held on trust. More are held only once they have been counted and
/// found to be within the limit, so that an explosion costs little memory.
pub(crate) const TRUSTED_BYTES: u64 = 128 << 20;

/// What a job looks for and where: the part that trial runs leave as it is.
#[derive(Debug)]
pub(crate) struct Scope<'a> {
    pub(crate) kind: Kind,
    pub(crate) data: &'a Dataset,
    pub(crate) excluded: Vec<ItemId>,
    pub(crate) dating: Option<Dating>,
}

/// How results are tied to time.
#[derive(Debug)]
pub(crate) struct Dating {
    pub(crate) model: TimeModel,
    pub(crate) timeline: Timeline,
    /// `--active-since`, as it was given.
    pub(crate) since: Option<Moment>,
    /// The earliest granule in which an interval may end.
    pub(crate) first_end: Granule,
}

/// What a result must reach: the part that trial runs vary.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Thresholds {
    pub(crate) support: MinSupport,
    /// For rules only.
    pub(crate) confidence: Fraction,
    pub(crate) lengths: Lengths,
    /// For temporal results only.
    pub(crate) span: u32,
}

/// Why a search ended early.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Halt {
    /// The limit was passed by the results, or by the itemsets on the way to rules.
    TooMany(Kind),
    Stopped(Stopped),
}

/// All that one run needs.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Search<'a> {
    pub(crate) scope: &'a Scope<'a>,
    pub(crate) thresholds: Thresholds,
    /// The most results.
    pub(crate) limit: u64,
    /// The most itemsets that rules may be made from.
    pub(crate) itemset_limit: u64,
    /// See [`TRUSTED_BYTES`].
    pub(crate) trusted_bytes: u64,
    pub(crate) progress: &'a Progress,
}

impl<'a> Search<'a> {
    /// Does all that comes before the first result.
    pub(crate) fn source(self) -> Result<Source<'a>, Halt> {
        let itemsets = match self.scope.kind {
            Kind::Itemsets => None,
            Kind::Rules => Some(self.itemsets_for_rules()?),
        };
        Ok(Source { search: self, itemsets })
    }

    /// The same search with other thresholds.
    pub(crate) fn with(mut self, change: impl FnOnce(&mut Thresholds)) -> Self {
        change(&mut self.thresholds);
        self
    }

    /// The same search for results of at most this many items.
    pub(crate) fn up_to_length(self, max: usize) -> Self {
        self.with(|it| it.lengths = Lengths::new(Some(it.lengths.min()), Some(max)))
    }

    /// The number of transactions.
    pub(crate) fn total(self) -> u64 {
        self.scope.data.transactions().len() as u64
    }

    /// Whether the itemsets behind the rules include every side of a rule, with its count.
    fn sides_are_mined(self) -> bool {
        self.scope.dating.is_none() && self.thresholds.lengths.min() <= 2
    }

    fn itemsets_for_rules(self) -> Result<Rows, Halt> {
        let miner = self.miner_for_rules();
        if let Some(itemsets) = miner.hold(miner.trusted_bytes())? {
            return Ok(itemsets);
        }
        // So many itemsets are likely to make too many rules. The short ones can prove that
        // without the memory for them all.
        let lengths = self.thresholds.lengths;
        for max in (lengths.min()..lengths.max()).filter(|_| self.limit < u64::MAX) {
            let search = self.up_to_length(max);
            match search.miner_for_rules().hold(self.trusted_bytes)? {
                None => break,
                itemsets => Source { search, itemsets }.count()?,
            };
        }
        miner.hold_all()
    }

    fn miner_for_rules(self) -> Source<'a> {
        let mut search = Self { limit: self.itemset_limit, ..self };
        if self.sides_are_mined() {
            search.thresholds.lengths = Lengths::new(None, Some(self.thresholds.lengths.max()));
        }
        Source { search, itemsets: None }
    }

    fn task(self) -> Task<'a> {
        let when = self.scope.dating.as_ref().map_or(When::Always, |dating| {
            let temporal = Temporal {
                timeline: &dating.timeline,
                min_span: self.thresholds.span,
                active_since: dating.first_end,
            };
            match dating.model {
                TimeModel::Lifespan => When::Lifespan(temporal),
                TimeModel::Periods => When::Periods(temporal),
            }
        });
        Task {
            lengths: self.thresholds.lengths,
            excluded: &self.scope.excluded,
            when,
            progress: Some(self.progress),
            ..Task::new(self.scope.data.transactions(), self.thresholds.support)
        }
    }
}

/// Produces a search's results, as often as it is asked.
pub(crate) struct Source<'a> {
    search: Search<'a>,
    /// What rules are made from. Without them, the results are the miner's own.
    itemsets: Option<Rows>,
}

impl Source<'_> {
    /// Pushes every result into `sink`, however many there are.
    pub(crate) fn push_all<S: Sink>(&self, sink: &mut S) -> Result<(), Stopped> {
        let Search { scope, thresholds, progress, .. } = self.search;
        let Some(itemsets) = &self.itemsets else {
            let _span = tracing::info_span!("mine").entered();
            return Engine::default().mine(&self.search.task(), sink);
        };
        let _span = tracing::info_span!("rules", itemsets = itemsets.len()).entered();
        let task =
            RuleTask { itemsets, min_confidence: thresholds.confidence, progress: Some(progress) };
        let flow = if self.search.sides_are_mined() {
            task.generate(&Index::new(itemsets), sink)
        } else {
            let timeline = scope.dating.as_ref().map(|dating| &dating.timeline);
            task.generate(&Recount::new(scope.data.transactions(), timeline, itemsets), sink)
        };
        match flow.is_break() {
            true if progress.is_cancelled() => Err(Stopped::Cancelled),
            true => Err(Stopped::BySink),
            false => Ok(()),
        }
    }

    /// Pushes every result into `sink` unless they pass the limit, and says how many there were.
    pub(crate) fn push_limited<S: Sink>(&self, sink: &mut S) -> Result<u64, Halt> {
        let mut limited = Limited::new(sink.fork(), self.search.limit);
        let outcome = self.push_all(&mut limited);
        let (fork, results) = limited.finish();
        sink.merge(fork);
        let kind = if self.itemsets.is_some() { Kind::Rules } else { Kind::Itemsets };
        let results = results.ok_or(Halt::TooMany(kind))?;
        outcome.map(|()| results).map_err(Halt::Stopped)
    }

    /// The number of results, unless it passes the limit.
    pub(crate) fn count(&self) -> Result<u64, Halt> {
        self.push_limited(&mut Held::new(0))
    }

    /// Every result, unless they pass the limit.
    pub(crate) fn collect(&self) -> Result<Rows, Halt> {
        self.hold(self.trusted_bytes())?.map_or_else(|| self.hold_all(), Ok)
    }

    /// With no limit there is nothing to find out by counting first.
    fn trusted_bytes(&self) -> u64 {
        if self.search.limit == MaxResults::NONE.0 { u64::MAX } else { self.search.trusted_bytes }
    }

    /// Every result, or `None` if they are within the limit and take more than `bytes`.
    fn hold(&self, bytes: u64) -> Result<Option<Rows>, Halt> {
        let mut held = Held::new(bytes);
        self.push_limited(&mut held)?;
        Ok(held.into_rows())
    }

    fn hold_all(&self) -> Result<Rows, Halt> {
        Ok(self.hold(u64::MAX)?.expect("no total passes the greatest number"))
    }
}

#[cfg(test)]
mod tests {
    use basketry_oracle::findings;

    use super::*;

    /// The results for one basket of ten items, which has 1,023 itemsets and 57,002 rules.
    fn collect(kind: Kind, limit: u64, trusted_bytes: u64) -> Result<Rows, Halt> {
        let data = Dataset::from_baskets([(0..10).map(|item| item.to_string())]);
        let thresholds = Thresholds {
            support: MinSupport::count(1),
            confidence: Fraction::ONE,
            lengths: Lengths::ANY,
            span: 1,
        };
        let scope = &Scope { kind, data: &data, excluded: Vec::new(), dating: None };
        let progress = &Progress::default();
        let search =
            Search { scope, thresholds, limit, itemset_limit: limit, trusted_bytes, progress };
        search.source()?.collect()
    }

    #[test]
    fn results_past_the_trusted_memory_are_complete_and_the_limit_is_exact() {
        for (kind, results) in [(Kind::Itemsets, 1023), (Kind::Rules, 57_002)] {
            let all = findings(collect(kind, u64::MAX, 0).unwrap().iter());
            assert_eq!(all.len() as u64, results);
            for bytes in [0, 20_000, TRUSTED_BYTES] {
                assert_eq!(findings(collect(kind, results, bytes).unwrap().iter()), all);
                assert_eq!(collect(kind, results - 1, bytes), Err(Halt::TooMany(kind)));
            }
        }
        assert_eq!(collect(Kind::Rules, 1023, 20_000), Err(Halt::TooMany(Kind::Rules)));
        assert_eq!(collect(Kind::Rules, 1022, 20_000), Err(Halt::TooMany(Kind::Itemsets)));
    }
}
