//! The sink that lets through the results which pass the filters.

use basketry_model::{AnySink, Family, Flow, Row, Sink};
use basketry_rules::measures::FISHER_P;
use basketry_rules::{Counts, Redundancy};

use super::Filters;
use crate::limits::Limited;
use crate::search::Search;

impl Filters {
    /// Runs `work` with a sink that passes on to `sink` what the filters admit. Rules come with
    /// the `counts` of their subsets. Gives nothing if a trial had to look at too many results.
    pub(crate) fn apply<R>(
        &self,
        search: Search<'_>,
        counts: Option<&dyn Counts>,
        sink: &mut impl Sink,
        work: impl FnOnce(&mut AnySink<'_>) -> R,
    ) -> Option<R> {
        let (filtering, precision) = (search.thresholds.filtering, search.scope.data.precision());
        let filtered = Filtered {
            filters: self,
            redundancy: counts
                .filter(|_| self.non_redundant)
                .map(|it| Redundancy::new(it, precision)),
            greatest_p: filtering.greatest_p,
            sink: sink.fork(),
        };
        let mut limited = Limited::new(filtered, filtering.most_examined);
        let outcome = AnySink::wrap(&mut limited, work);
        let (filtered, examined) = limited.finish();
        sink.merge(filtered.sink);
        examined.map(|_| outcome)
    }
}

struct Filtered<'a, S> {
    filters: &'a Filters,
    redundancy: Option<Redundancy<'a>>,
    greatest_p: Option<f64>,
    sink: S,
}

impl<S> Filtered<'_, S> {
    #[inline]
    fn admits(&mut self, row: &Row<'_>) -> bool {
        let Filters { cuts, schema, .. } = self.filters;
        cuts.iter().all(|cut| cut.admits(row, schema))
            && !self.redundancy.as_mut().is_some_and(|test| test.is_redundant(row))
            && self.greatest_p.is_none_or(|greatest| (FISHER_P.value)(row, schema) <= greatest)
    }
}

impl<S: Sink> Sink for Filtered<'_, S> {
    fn fork(&self) -> Self {
        Self { sink: self.sink.fork(), redundancy: self.redundancy.clone(), ..*self }
    }

    #[inline]
    fn push(&mut self, row: &Row<'_>) -> Flow {
        if self.admits(row) { self.sink.push(row) } else { Flow::Continue(()) }
    }

    /// Only weights make the measures of a family's members differ.
    fn push_family(&mut self, family: &Family<'_>) -> Flow {
        if self.filters.schema.weights.is_some() {
            family.for_each_row(|row| self.push(row))
        } else if self.admits(&Row::itemset(family.core, family.count, family.period)) {
            self.sink.push_family(family)
        } else {
            Flow::Continue(())
        }
    }

    fn merge(&mut self, other: Self) {
        self.sink.merge(other.sink);
    }
}
