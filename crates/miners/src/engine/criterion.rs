//! What the search asks about "frequent", so that it need not know what the word means.

use std::cmp::Reverse;

use basketry_kernels::{Count, Cover, Tally};
use basketry_model::{Family, Flow, ItemId, Period, Sink};

/// A definition of which itemsets are reported, and which are worth extending.
pub(super) trait Criterion: Sync {
    /// What an itemset's items fix before any counting, such as the interval they all live in.
    type Scope: Copy + Send + Sync;
    /// One worker's working memory.
    type Scratch: Default + Send;

    /// Whether it matters which transactions hold an itemset, and not only how many. If not,
    /// the covers that this trait is given are empty.
    const NEEDS_COVERS: bool = false;

    /// The scope of the empty itemset.
    fn widest(&self) -> Self::Scope;

    /// The scope once `item` has joined, unless neither that itemset, which has this count, nor
    /// any that the search would reach from it can be reported.
    fn narrow(&self, scope: Self::Scope, item: ItemId, count: f64) -> Option<Self::Scope>;

    /// The same for a required item, which joins before all others and not in the order of
    /// [`arrange`](Self::arrange).
    fn require(&self, scope: Self::Scope, item: ItemId, count: f64) -> Option<Self::Scope> {
        self.narrow(scope, item, count)
    }

    /// A count that no reported extension falls below; above 0.
    fn floor(&self, scope: Self::Scope) -> f64;

    /// Whether adding `item` leaves the scope as it is. Only then can a perfect extension be
    /// taken out of the search.
    fn is_neutral(&self, scope: Self::Scope, item: ItemId) -> bool;

    /// Drops the extensions that lead nowhere and orders the rest. Each will be combined with
    /// those before it. `items` names their columns. The scope may learn from what is left.
    #[inline]
    fn arrange<N: Count>(
        &self,
        _scope: &mut Self::Scope,
        extensions: &mut Vec<Tally<N>>,
        _items: &[ItemId],
    ) {
        commonest_first(extensions);
    }

    /// Whether an itemset with this cover is worth extending.
    fn is_promising(
        &self,
        _scope: Self::Scope,
        _cover: Cover<'_>,
        _scratch: &mut Self::Scratch,
    ) -> bool {
        true
    }

    /// Pushes whatever rows the family earns. Its count is that over all the data.
    fn report(
        &self,
        scope: Self::Scope,
        family: Family<'_>,
        cover: Cover<'_>,
        scratch: &mut Self::Scratch,
        sink: &mut impl Sink,
    ) -> Flow;

    /// Says so when every extension that the search can reach is reported just if it reaches
    /// the floor, so that they can be counted in tables.
    fn settled(&self, scope: Self::Scope) -> Option<Settled>;
}

/// What the rows in a settled scope have in common.
pub(super) struct Settled {
    pub(super) period: Option<Period>,
}

/// With the commonest first, a rare item meets many candidates in few rows and a common item
/// few candidates in many rows, and perfect extensions are found early.
#[inline]
pub(super) fn commonest_first<N: Count>(extensions: &mut [Tally<N>]) {
    extensions.sort_unstable_by_key(|tally| {
        Reverse(u64::from(tally.count.sort_key()) << 32 | u64::from(!tally.column))
    });
}
