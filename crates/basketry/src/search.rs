//! One run of the miner, and of rule generation after it, within limits.

use std::borrow::Cow;

use basketry_miners::{Effort, Miner, Stopped, Task, Temporal, When};
use basketry_model::{
    AnySink, Dataset, Flow, Fraction, ItemId, Lengths, MinSupport, Progress, Rows, Sink, Target,
    Weights,
};
use basketry_rules::{Counts, Index, Recount, RuleTask};

use crate::algorithm::Method;
use crate::constraints::Constraints;
use crate::dating::Dating;
use crate::filters::{Filtering, Filters};
use crate::indirect::{self, Pairing};
use crate::limits::{Held, Limited};

use crate::{Kind, MaxResults, Options, TimeModel, negative};

/// The bytes of rows that are held on trust. More are held only once they have been counted and
/// found to be within the limit, so that an explosion costs little memory.
pub(crate) const TRUSTED_BYTES: u64 = 128 << 20;

/// The most itemsets below `--min-length` that are worth mining to save counting sides again.
const MOST_SHORT_ITEMSETS: u64 = 1_000_000;

/// What a job looks for and where: the part that trial runs leave as it is.
#[derive(Debug)]
pub(crate) struct Scope<'a> {
    pub(crate) kind: Kind,
    pub(crate) filters: Option<Filters>,
    /// With terms in place of any numbers.
    pub(crate) data: Cow<'a, Dataset>,
    /// How those terms were made, in words.
    pub(crate) terms: Option<String>,
    pub(crate) weights: Option<Weights>,
    pub(crate) excluded: Vec<ItemId>,
    pub(crate) constraints: Constraints,
    /// Which transactions were left out for their size, in words.
    pub(crate) left_out: Option<String>,
    /// As they were given.
    pub(crate) options: Options,
    pub(crate) dating: Option<Dating>,
}

/// What a result must reach: the part that trial runs vary.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Thresholds {
    pub(crate) support: MinSupport,
    /// For rules only.
    pub(crate) confidence: Fraction,
    /// For indirect associations only.
    pub(crate) pairing: Pairing,
    pub(crate) filtering: Filtering,
    pub(crate) target: Target,
    pub(crate) lengths: Lengths,
    /// For temporal results only.
    pub(crate) span: u32,
    pub(crate) surge: Fraction,
}

/// Why a search ended early.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Halt {
    /// The limit was passed by the results, or by the itemsets on the way to rules.
    TooMany(Kind),
    /// The results are within the limit, and cannot be put in order.
    TooManyToHold,
    Stopped(Stopped),
}

/// All that one run needs.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Search<'a> {
    pub(crate) scope: &'a Scope<'a>,
    pub(crate) thresholds: Thresholds,
    pub(crate) method: Method,
    /// The most results.
    pub(crate) limit: u64,
    /// The most itemsets that rules may be made from, and the most candidates.
    pub(crate) itemset_limit: u64,
    /// See [`TRUSTED_BYTES`].
    pub(crate) trusted_bytes: u64,
    pub(crate) progress: &'a Progress,
}

impl<'a> Search<'a> {
    /// Does all that comes before the first result.
    pub(crate) fn source(self) -> Result<Source<'a>, Halt> {
        let basis = match self.scope.kind {
            Kind::Itemsets => None,
            Kind::Rules | Kind::Indirect => Some(self.basis()?),
        };
        Source { search: self, basis }.with_significance()
    }

    /// The same search with other thresholds.
    pub(crate) fn with(mut self, change: impl FnOnce(&mut Thresholds)) -> Self {
        change(&mut self.thresholds);
        self
    }

    /// The same search by the fastest means, for a run whose results the user will not see.
    pub(crate) fn on_default_engine(self) -> Self {
        Self { method: Method::default(), ..self }
    }

    /// The same search for results of at most this many items.
    pub(crate) fn up_to_length(self, max: usize) -> Self {
        self.with(|it| it.lengths = Lengths::new(Some(it.lengths.min()), Some(max)))
    }

    /// The fewest items that a result can have.
    pub(crate) fn shortest(self) -> usize {
        self.thresholds.lengths.min().max(self.scope.constraints.shortest)
    }

    /// The items that every mined itemset must hold. A result that is not one whole itemset may
    /// have them elsewhere.
    fn required(self) -> &'a [ItemId] {
        if self.adds_an_item() { &[] } else { &self.scope.constraints.required }
    }

    /// Whether a result has one item more than its itemset: the other of an indirect association's
    /// pair, or a negative rule's consequent.
    fn adds_an_item(self) -> bool {
        self.scope.kind == Kind::Indirect || self.scope.options.negative
    }

    /// The number of transactions.
    pub(crate) fn total(self) -> u64 {
        self.scope.data.transactions().len() as u64
    }

    fn basis(self) -> Result<Basis, Halt> {
        let has_sides = self.can_mine_sides();
        let lengths = self.basis_lengths();
        let min = if has_sides { 1 } else { lengths.min() };
        let basis = |(itemsets, effort)| Basis { itemsets, has_sides, effort };

        let all = self.itemsets(min, lengths.max(), self.itemset_limit);
        if let Some(itemsets) = all.hold(all.trusted_bytes())? {
            return Ok(basis(itemsets));
        }
        // So many itemsets are likely to make too many rules. The short ones can prove that
        // without the memory for them all.
        if self.limit != MaxResults::NONE.0 {
            for max in lengths.min()..lengths.max() {
                let short = self.on_default_engine().itemsets(min, max, self.itemset_limit);
                let Some(short) = short.hold(self.trusted_bytes)? else { break };
                Source { search: self, basis: Some(basis(short)) }.count()?;
            }
        }
        all.hold_all().map(basis)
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

    /// Each item that reaches the support and is not excluded, unless the run is cancelled.
    pub(crate) fn frequent_items(self) -> Option<Rows> {
        let task = Task {
            target: Target::Frequent,
            lengths: Lengths::new(Some(1), Some(1)),
            excluded: &self.scope.excluded,
            required: &[],
            ..self.task()
        };
        let mut items = Rows::default();
        Method::default().mine(&task, &mut items).ok().map(|_| items)
    }

    /// A sink that holds rows of up to this many bytes.
    pub(crate) fn holder(self, bytes: u64) -> Held {
        Held::new(bytes).wary_of_bulk(self.scope.data.transactions().occurrences() as u64)
    }

    fn task(self) -> Task<'a> {
        let when = self.scope.dating.as_ref().map_or(When::Always, |dating| {
            let temporal = Temporal {
                timeline: &dating.timeline,
                min_span: self.thresholds.span,
                active_since: dating.first_end,
                min_surge: self.thresholds.surge,
            };
            match dating.model {
                TimeModel::Lifespan => When::Lifespan(temporal),
                TimeModel::Periods | TimeModel::Ring(_) => When::Periods(temporal),
            }
        });
        Task {
            target: self.thresholds.target,
            lengths: self.thresholds.lengths,
            weights: self.scope.weights.as_ref(),
            excluded: &self.scope.constraints.unused,
            required: self.required(),
            when,
            max_candidates: self.itemset_limit,
            progress: Some(self.progress),
            ..Task::new(&self.scope.data, self.thresholds.support)
        }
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
    /// Whether the itemsets include every side of a rule, with its count.
    has_sides: bool,
    effort: Effort,
}

impl Source<'_> {
    /// Pushes every result into `sink`, however many there are, and says what the mining took.
    pub(crate) fn push_all<S: Sink>(&self, sink: &mut S) -> Result<Effort, Stopped> {
        let Search { scope, method, progress, .. } = self.search;
        let Some(Basis { itemsets, has_sides, effort }) = &self.basis else {
            let _span = tracing::info_span!("mine").entered();
            let task = &self.search.task();
            let Some(filters) = self.search.filters().filter(|_| scope.kind == Kind::Itemsets)
            else {
                return method.mine(task, sink);
            };
            let mined = filters.apply(self.search, None, sink, |sink| method.mine(task, sink));
            return mined.unwrap_or(Err(Stopped::BySink));
        };
        let _span = tracing::info_span!("rules", itemsets = itemsets.len()).entered();
        let flow = if *has_sides {
            self.generate(itemsets, &Index::new(itemsets), sink)
        } else {
            let timeline = scope.dating.as_ref().map(|dating| &dating.timeline);
            let counts = Recount::new(&scope.data, timeline, itemsets);
            self.generate(itemsets, &counts.around(itemsets, self.search.required()), sink)
        };
        match flow.is_break() {
            true if progress.is_cancelled() => Err(Stopped::Cancelled),
            true => Err(Stopped::BySink),
            false => Ok(*effort),
        }
    }

    fn generate(&self, itemsets: &Rows, counts: &impl Counts, sink: &mut impl Sink) -> Flow {
        let Some(filters) = self.search.filters() else {
            return self.derive(itemsets, counts, sink);
        };
        let derive = |sink: &mut AnySink<'_>| self.derive(itemsets, counts, sink);
        filters.apply(self.search, Some(counts), sink, derive).unwrap_or(Flow::Break(()))
    }

    /// The results that `itemsets` give, before any filter.
    fn derive(&self, itemsets: &Rows, counts: &impl Counts, sink: &mut impl Sink) -> Flow {
        let Search { scope, thresholds, progress, .. } = self.search;
        if scope.options.negative {
            return negative::generate(self.search, itemsets, sink);
        }
        if scope.kind == Kind::Indirect {
            let task = indirect::task(self.search, itemsets);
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

    /// Pushes every result into `sink` unless they pass the limit, and says how many there were.
    pub(crate) fn push_limited<S: Sink>(&self, sink: &mut S) -> Result<(u64, Effort), Halt> {
        let mut limited = Limited::new(sink.fork(), self.search.limit);
        let outcome = self.push_all(&mut limited);
        let (fork, results) = limited.finish();
        sink.merge(fork);
        let kind = if self.basis.is_some() { self.search.scope.kind } else { Kind::Itemsets };
        let results = results.ok_or(Halt::TooMany(kind))?;
        outcome.map(|effort| (results, effort)).map_err(Halt::Stopped)
    }

    /// The number of results, unless it passes the limit.
    pub(crate) fn count(&self) -> Result<u64, Halt> {
        self.push_limited(&mut Held::new(0)).map(|(results, _)| results)
    }

    /// Every result, unless they pass the limit.
    pub(crate) fn collect(&self) -> Result<(Rows, Effort), Halt> {
        self.hold(self.trusted_bytes())?.map_or_else(|| self.hold_all(), Ok)
    }

    /// With no limit there is nothing to find out by counting first.
    fn trusted_bytes(&self) -> u64 {
        if self.search.limit == MaxResults::NONE.0 { u64::MAX } else { self.search.trusted_bytes }
    }

    /// Every result, or `None` if they are within the limit and take more than `bytes`.
    fn hold(&self, bytes: u64) -> Result<Option<(Rows, Effort)>, Halt> {
        let mut held = self.search.holder(bytes);
        let (_, effort) = self.push_limited(&mut held)?;
        Ok(held.into_rows().map(|rows| (rows, effort)))
    }

    pub(crate) fn hold_all(&self) -> Result<(Rows, Effort), Halt> {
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
            data: data.into(),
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
