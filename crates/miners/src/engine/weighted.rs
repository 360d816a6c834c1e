//! Support times the sum of the items' weights.
//!
//! This is not anti-monotone, since each further item adds its weight. So the search prunes on
//! plain support times the greatest weight that an extension could still reach.

use basketry_kernels::{Count, Cover, Tally};
use basketry_model::{Family, Flow, ItemId, Sink};

use super::criterion::{Criterion, Settled, commonest_first};
use crate::weighing::Weighing;

#[derive(Clone, Copy)]
pub(super) struct Scope {
    length: usize,
    /// The weight of the itemset so far.
    weight: f64,
    /// No itemset that the search reaches from here weighs more.
    heaviest: f64,
}

impl Criterion for Weighing<'_> {
    type Scope = Scope;
    type Scratch = ();

    fn widest(&self) -> Scope {
        Scope { length: 0, weight: 0.0, heaviest: f64::INFINITY }
    }

    #[inline]
    fn narrow(&self, scope: Scope, item: ItemId, _: f64) -> Option<Scope> {
        Some(Scope {
            length: scope.length + 1,
            weight: scope.weight + self.weights.of(&[item]),
            ..scope
        })
    }

    #[inline]
    fn floor(&self, scope: Scope) -> f64 {
        self.least_count(scope.heaviest)
    }

    #[inline]
    fn is_neutral(&self, _: Scope, item: ItemId) -> bool {
        self.weights.of(&[item]) == 0.0
    }

    /// An itemset's count is at most that of its rarest item, so the rarest extension is of use
    /// only if it passes with the weight of all the commoner ones.
    fn arrange<N: Count>(
        &self,
        scope: &mut Scope,
        extensions: &mut Vec<Tally<N>>,
        items: &[ItemId],
    ) {
        commonest_first(extensions);
        loop {
            let before = extensions.len();
            let candidates = extensions.iter().map(|tally| items[tally.column as usize]);
            scope.heaviest = scope.weight + self.heaviest(candidates, scope.length);
            extensions.retain(|tally| tally.count.into() >= self.floor(*scope));
            if extensions.len() == before {
                return;
            }
        }
    }

    #[inline]
    fn report(
        &self,
        scope: Scope,
        family: Family<'_>,
        _: Cover<'_>,
        (): &mut (),
        sink: &mut impl Sink,
    ) -> Flow {
        if family.count >= self.least_count(scope.weight) {
            sink.push_family(&family)
        } else {
            Flow::Continue(())
        }
    }

    fn settled(&self, _: Scope) -> Option<Settled> {
        None
    }
}
