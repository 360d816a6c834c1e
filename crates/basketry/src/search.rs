//! What one run looks for, and its run of the miner.

use basketry_miners::{Effort, Miner, Stopped, Task, Temporal, When};
use basketry_model::{
    AnySink, Dataset, Fraction, ItemId, Lengths, MinSupport, Progress, Rows, Sink, Target, Weights,
};

use crate::algorithm::Method;
use crate::constraints::Constraints;
use crate::data::Data;
use crate::dating::Dating;
use crate::filters::{Filtering, Filters};
use crate::indirect::Pairing;
use crate::limits::Held;
use crate::{Kind, MaxResults, Options, TimeModel};

/// The bytes of rows that are held on trust. More are held only once they have been counted and
/// found to be within the limit, so that an explosion costs little memory.
pub(crate) const TRUSTED_BYTES: u64 = 128 << 20;

/// However little the memory, this much may be held, so that trial runs choose as they always do.
const LEAST_HELD_BYTES: u64 = 16 << 20;

/// What a job looks for and where: the part that trial runs leave as it is.
#[derive(Debug)]
pub(crate) struct Scope<'a> {
    pub(crate) kind: Kind,
    pub(crate) filters: Option<Filters>,
    pub(crate) data: Data<'a>,
    /// How its terms were made, in words.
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
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Halt {
    /// The limit was passed by the results, or by the itemsets on the way to rules.
    TooMany(Kind),
    /// The same, by the memory that they would take.
    TooManyToHold(Kind),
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
    pub(crate) fn required(self) -> &'a [ItemId] {
        if self.adds_an_item() { &[] } else { &self.scope.constraints.required }
    }

    /// Whether a result has one item more than its itemset: the other of an indirect association's
    /// pair, or a negative rule's consequent.
    pub(crate) fn adds_an_item(self) -> bool {
        self.scope.kind == Kind::Indirect || self.scope.options.negative
    }

    /// The number of transactions.
    pub(crate) fn total(self) -> u64 {
        self.scope.data.transactions()
    }

    /// Each item that reaches the support and is not excluded, unless the run is cancelled or the
    /// data is stored.
    pub(crate) fn frequent_items(self) -> Option<Rows> {
        let task = Task {
            target: Target::Frequent,
            lengths: Lengths::new(Some(1), Some(1)),
            excluded: &self.scope.excluded,
            required: &[],
            ..self.task(self.scope.data.held()?)
        };
        let mut items = Rows::default();
        Method::default().mine(&task, &mut items).ok().map(|_| items)
    }

    /// The most bytes of rows that may be held. A store's miner needs room beside them.
    pub(crate) fn most_bytes(self) -> u64 {
        let share = if self.scope.data.store().is_some() { 4 } else { 2 };
        (self.scope.options.memory.bytes() / share).max(LEAST_HELD_BYTES)
    }

    /// A sink that holds rows on trust. With no limit there is nothing to find out by counting
    /// first, and a store takes too long for it.
    pub(crate) fn trusting(self) -> Held {
        match self.scope.data.held().filter(|_| self.limit != MaxResults::NONE.0) {
            Some(data) => self.wary(data),
            None => Held::new(self.most_bytes()),
        }
    }

    /// The same for rows that are worth counting first in any case.
    pub(crate) fn wary(self, data: &Dataset) -> Held {
        let most = self.scope.options.memory.given().map_or(u64::MAX, |_| self.most_bytes());
        Held::new(self.trusted_bytes.min(most))
            .wary_of_bulk(data.transactions().occurrences() as u64)
    }

    /// Pushes the itemsets into `sink`, which takes no more than `most`.
    pub(crate) fn mine(self, most: u64, sink: &mut impl Sink) -> Result<Effort, Stopped> {
        match &self.scope.data {
            Data::Held(data) => self.method.mine(&self.task(data), sink),
            Data::Stored(stored) => stored.pass(|| {
                let task = self.task(&stored.census);
                AnySink::wrap(sink, |sink| {
                    self.method.mine_store(&task, &*stored.store, most, sink)
                })
            }),
        }
    }

    fn task<D>(self, data: &'a D) -> Task<'a, D> {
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
            ..Task::new(data, self.thresholds.support)
        }
    }
}
