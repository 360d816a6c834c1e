//! The results of a search, within its limits: itemsets as they are mined, or what is made of them.

use basketry_miners::{Effort, Stopped};
use basketry_model::{AnySink, Flow, Lengths, Rows, Sink, Target};
use basketry_rules::{Counts, Index, Ledger, Recount, RuleTask};

use crate::data::{Data, Stored};
use crate::limits::{Held, Limited};
use crate::search::{Halt, Search};
use crate::{Kind, MaxResults, indirect, negative};

/// The most itemsets below `--min-length` that are worth mining to save counting sides again.
const MOST_SHORT_ITEMSETS: u64 = 1_000_000;

impl<'a> Search<'a> {
    /// Does all that comes before the first result.
    pub(crate) fn source(self) -> Result<Source<'a>, Halt> {
        let basis = match self.scope.kind {
            Kind::Itemsets => None,
            Kind::Rules | Kind::Indirect => Some(self.basis()?),
        };
        Source { search: self, basis }.with_significance()
    }

    fn basis(self) -> Result<Basis, Halt> {
        let has_sides = self.can_mine_sides();
        let lengths = self.basis_lengths();
        let min = if has_sides { 1 } else { lengths.min() };
        let basis = |(itemsets, effort)| self.with_sides(itemsets, has_sides, effort);

        let all = self.itemsets(min, lengths.max(), self.itemset_limit);
        if let Some(itemsets) = all.hold(all.search.trusting())? {
            return basis(itemsets);
        }
        // So many itemsets are likely to make too many rules. The short ones can prove that
        // without the memory for them all.
        if let Some(data) = self.scope.data.held().filter(|_| self.limit != MaxResults::NONE.0) {
            for max in lengths.min()..lengths.max() {
                let short = self.on_default_engine().itemsets(min, max, self.itemset_limit);
                let Some(short) = short.hold(self.wary(data))? else { break };
                Source { search: self, basis: Some(basis(short)?) }.count()?;
            }
        }
        basis(all.hold_all()?)
    }

    fn with_sides(self, itemsets: Rows, are_mined: bool, effort: Effort) -> Result<Basis, Halt> {
        let sides = match &self.scope.data {
            _ if are_mined => Sides::Mined,
            Data::Held(_) => Sides::Recounted,
            Data::Stored(stored) => Sides::Entered(self.count_sides(&itemsets, stored)?),
        };
        Ok(Basis { itemsets, sides, effort })
    }

    /// Makes the rules of `itemsets`, and counts in a pass what they asked for in vain, until that
    /// is nothing.
    fn count_sides(self, itemsets: &Rows, stored: &Stored<'_>) -> Result<Ledger, Halt> {
        let _span = tracing::info_span!("count sides").entered();
        let axis = self.scope.dating.as_ref().map(|dating| *dating.timeline.axis());
        let most = usize::try_from(self.most_bytes() / Ledger::ENTRY_BYTES).unwrap_or(usize::MAX);
        let mut ledger = Ledger::new(itemsets, self.total(), most);
        // Filters may admit a rule by a missing count, but its confidence never does.
        let limit = if self.filters().is_some() { MaxResults::NONE.0 } else { self.limit };
        loop {
            let mut rules = Limited::new(Held::new(0), limit);
            let flow = self.generate(itemsets, &ledger, &mut rules);
            if self.progress.is_cancelled() {
                return Err(Halt::Stopped(Stopped::Cancelled));
            } else if flow.is_break() {
                return Err(Halt::TooMany(self.scope.kind));
            } else if ledger.is_overfull() {
                return Err(Halt::TooManyToHold(Kind::Itemsets));
            }
            let missing = ledger.take_missing();
            if missing.is_empty() {
                return Ok(ledger);
            }
            let count = || stored.store.count(&missing, &stored.census, axis, self.progress);
            let counts = stored.pass(count).map_err(Halt::Stopped)?;
            ledger.enter(missing, &counts);
        }
    }

    /// The lengths of the itemsets that results are made from.
    fn basis_lengths(self) -> Lengths {
        let lengths = self.thresholds.lengths;
        if !self.adds_an_item() {
            return lengths;
        }
        let max = (lengths.max() < usize::MAX).then(|| lengths.max() - 1);
        Lengths::new(Some(lengths.min() - 1), max)
    }

    /// Whether every side of a rule can be mined along with the itemsets, at little cost. A
    /// side's count within a period is never mined, and with weights a side may not be frequent.
    fn can_mine_sides(self) -> bool {
        let shorter = self.basis_lengths().min() - 1;
        let few = MOST_SHORT_ITEMSETS.min(self.itemset_limit / 10);
        self.thresholds.target == Target::Frequent
            && self.required().is_empty()
            && !self.scope.options.negative
            && self.scope.dating.is_none()
            && self.scope.weights.is_none()
            && (shorter < 2 || self.on_default_engine().itemsets(1, shorter, few).count().is_ok())
    }

    /// The itemsets of these lengths, whatever the kind of the search.
    pub(crate) fn itemsets(self, min: usize, max: usize, limit: u64) -> Source<'a> {
        let search =
            Self { limit, ..self }.with(|it| it.lengths = Lengths::new(Some(min), Some(max)));
        Source { search, basis: None }
    }

    fn generate(self, itemsets: &Rows, counts: &impl Counts, sink: &mut impl Sink) -> Flow {
        let Some(filters) = self.filters() else {
            return self.derive(itemsets, counts, sink);
        };
        let derive = |sink: &mut AnySink<'_>| self.derive(itemsets, counts, sink);
        filters.apply(self, Some(counts), sink, derive).unwrap_or(Flow::Break(()))
    }

    /// The results that `itemsets` give, before any filter.
    fn derive(self, itemsets: &Rows, counts: &impl Counts, sink: &mut impl Sink) -> Flow {
        let Search { scope, thresholds, progress, .. } = self;
        if scope.options.negative {
            return negative::generate(self, itemsets, sink);
        }
        if scope.kind == Kind::Indirect {
            let task = indirect::task(self, itemsets);
            return scope.constraints.select(sink, |sink| task.generate(counts, sink));
        }
        let task = RuleTask {
            min_length: thresholds.lengths.min(),
            precision: scope.data.precision(),
            weights: scope.weights.as_ref(),
            sides: &scope.constraints.sides,
            progress: Some(progress),
            ..RuleTask::new(itemsets, thresholds.confidence)
        };
        task.generate(counts, sink).map_continue(drop)
    }
}

/// Produces a search's results, as often as it is asked.
pub(crate) struct Source<'a> {
    pub(crate) search: Search<'a>,
    /// Without it, the results are the miner's own.
    basis: Option<Basis>,
}

/// What rules and indirect associations are made from.
struct Basis {
    itemsets: Rows,
    sides: Sides,
    effort: Effort,
}

/// Where the counts of a rule's sides are.
enum Sides {
    /// Among the itemsets.
    Mined,
    /// In the data, which is in memory.
    Recounted,
    Entered(Ledger),
}

impl Source<'_> {
    /// Pushes every result into `sink`, however many there are, and says what the mining took.
    pub(crate) fn push_all<S: Sink>(&self, sink: &mut S) -> Result<Effort, Stopped> {
        let search @ Search { scope, progress, .. } = self.search;
        let Some(Basis { itemsets, sides, effort }) = &self.basis else {
            let _span = tracing::info_span!("mine").entered();
            let Some(filters) = search.filters().filter(|_| scope.kind == Kind::Itemsets) else {
                return search.mine(search.limit, sink);
            };
            let most = search.thresholds.filtering.most_examined;
            let mined = filters.apply(search, None, sink, |sink| search.mine(most, sink));
            return mined.unwrap_or(Err(Stopped::BySink));
        };
        let _span = tracing::info_span!("rules", itemsets = itemsets.len()).entered();
        let flow = match sides {
            Sides::Mined => search.generate(itemsets, &Index::new(itemsets), sink),
            Sides::Entered(ledger) => search.generate(itemsets, ledger, sink),
            Sides::Recounted => {
                let timeline = scope.dating.as_ref().map(|dating| &dating.timeline);
                let counts = Recount::new(scope.data.in_memory(), timeline, itemsets);
                search.generate(itemsets, &counts.around(itemsets, search.required()), sink)
            }
        };
        match flow.is_break() {
            true if progress.is_cancelled() => Err(Stopped::Cancelled),
            true => Err(Stopped::BySink),
            false => Ok(*effort),
        }
    }

    /// Pushes every result into `sink` unless they pass the limit, and says how many there were.
    pub(crate) fn push_limited<S: Sink>(&self, sink: &mut S) -> Result<(u64, Effort), Halt> {
        let mut limited = Limited::new(sink.fork(), self.search.limit);
        let outcome = self.push_all(&mut limited);
        let (fork, results) = limited.finish();
        sink.merge(fork);
        let is_too_many = outcome == Err(Stopped::TooManyResults);
        let results = results.filter(|_| !is_too_many).ok_or(Halt::TooMany(self.kind()))?;
        outcome.map(|effort| (results, effort)).map_err(Halt::Stopped)
    }

    fn kind(&self) -> Kind {
        if self.basis.is_some() { self.search.scope.kind } else { Kind::Itemsets }
    }

    /// The number of results, unless it passes the limit.
    pub(crate) fn count(&self) -> Result<u64, Halt> {
        self.push_limited(&mut Held::new(0)).map(|(results, _)| results)
    }

    /// Every result, unless they pass the limit.
    pub(crate) fn collect(&self) -> Result<(Rows, Effort), Halt> {
        self.hold(self.search.trusting())?.map_or_else(|| self.hold_all(), Ok)
    }

    /// Every result, or `None` if they are within the limit and `held` has let go of them.
    fn hold(&self, mut held: Held) -> Result<Option<(Rows, Effort)>, Halt> {
        let (_, effort) = self.push_limited(&mut held)?;
        Ok(held.into_rows().map(|rows| (rows, effort)))
    }

    /// Every result, once they have proved too many to be held on trust.
    pub(crate) fn hold_all(&self) -> Result<(Rows, Effort), Halt> {
        let is_hopeless = self.search.scope.data.store().is_some();
        let held = if is_hopeless { None } else { self.hold(Held::new(self.search.most_bytes()))? };
        held.ok_or(Halt::TooManyToHold(self.kind()))
    }
}

#[cfg(test)]
mod tests {
    use basketry_model::{Dataset, Fraction, MinSupport, Progress};
    use basketry_oracle::findings;

    use super::*;
    use crate::Options;
    use crate::algorithm::Method;
    use crate::constraints::Constraints;
    use crate::filters::Filtering;
    use crate::indirect::Pairing;
    use crate::search::{Scope, TRUSTED_BYTES, Thresholds};

    /// The results for one basket of ten items, which has 1,023 itemsets and 57,002 rules.
    fn collect(kind: Kind, limit: u64, trusted_bytes: u64) -> Result<Rows, Halt> {
        let data = Dataset::from_baskets([(0..10).map(|item| item.to_string())]);
        let thresholds = Thresholds {
            support: MinSupport::count(1),
            confidence: Fraction::ONE,
            pairing: Pairing::new(&Options::default()),
            filtering: Filtering::ON,
            target: Target::Frequent,
            lengths: Lengths::ANY,
            span: 1,
            surge: Fraction::ZERO,
        };
        let scope = &Scope {
            kind,
            filters: None,
            data: Data::Held(data.into()),
            terms: None,
            weights: None,
            excluded: Vec::new(),
            constraints: Constraints::default(),
            left_out: None,
            options: Options::default(),
            dating: None,
        };
        let progress = &Progress::default();
        let search = Search {
            scope,
            thresholds,
            method: Method::default(),
            limit,
            itemset_limit: limit,
            trusted_bytes,
            progress,
        };
        Ok(search.source()?.collect()?.0)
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
