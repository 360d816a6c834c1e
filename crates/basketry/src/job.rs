//! A query bound to its data, and the three ways to take its results.

use basketry_miners::{Effort, Stopped};
use basketry_model::{Counter, Progress, Results, Schema, Sink};
use num_bigint::BigUint;

use crate::algorithm::Method;
use crate::search::{Halt, Scope, Search, TRUSTED_BYTES, Thresholds};
use crate::sort::Order;
use crate::top::Top;
use crate::{Error, MaxResults, Store, Summary, advice, collect, ladder, summary};

/// A query that is ready to run, from [`Query::prepare`](crate::Query::prepare). Its results are
/// complete, or it fails.
#[derive(Debug)]
pub struct Job<'a> {
    pub(crate) scope: Scope<'a>,
    thresholds: Thresholds,
    method: Method,
    support_was_chosen: bool,
    schema: Schema,
    pub(crate) order: Option<Order>,
    top: Option<Top>,
    limit: MaxResults,
    progress: &'a Progress,
}

impl<'a> Job<'a> {
    /// Every result, in the query's order.
    pub fn collect(&self) -> Result<(Results, Summary), Error> {
        let search = self.search();
        let collected = collect::in_order(search, self.top, self.order, &self.schema);
        let (results, effort) = collected.map_err(|halt| explain(search, halt))?;
        let summary = self.summary(results.len().into(), effort);
        Ok((results, summary))
    }

    /// Pushes every result into `sink` as it is found, in no particular order. The `top` results
    /// are known only at the end, and come in order.
    pub fn stream(&self, sink: &mut impl Sink) -> Result<Summary, Error> {
        if self.top.is_some() {
            let (results, summary) = self.collect()?;
            let flow = results.iter().try_for_each(|row| sink.push(&row));
            return if flow.is_break() { Err(Error::Sink) } else { Ok(summary) };
        }
        let search = self.search();
        let pushed = search.source().and_then(|source| source.push_limited(sink));
        let (results, effort) = pushed.map_err(|halt| explain(search, halt))?;
        Ok(self.summary(results.into(), effort))
    }

    /// Counts the results. There is no limit on them, but there is on the itemsets behind rules
    /// and on the candidates of a published algorithm.
    pub fn count(&self) -> Result<Summary, Error> {
        if self.top.is_some() {
            return self.collect().map(|(_, summary)| summary);
        }
        let search = Search { limit: MaxResults::NONE.0, ..self.search() };
        let mut counter = Counter::default();
        let source = search.source();
        let counted =
            source.and_then(|source| source.push_all(&mut counter).map_err(Halt::Stopped));
        let effort = counted.map_err(|halt| explain(search, halt))?;
        Ok(self.summary(counter.total(), effort))
    }

    /// The columns of the results, for a sink that writes them.
    pub fn schema(&self) -> &Schema {
        &self.schema
    }

    pub(crate) fn new(
        scope: Scope<'a>,
        thresholds: Thresholds,
        method: Method,
        schema: Schema,
        order: Option<Order>,
        limit: MaxResults,
        progress: &'a Progress,
    ) -> Self {
        Self {
            scope,
            thresholds,
            method,
            support_was_chosen: false,
            schema,
            order,
            top: None,
            limit,
            progress,
        }
    }

    pub(crate) fn with_top(self, top: Option<Top>) -> Self {
        Self { top, ..self }
    }

    pub(crate) fn with_chosen_support(mut self) -> Result<Self, Error> {
        self.thresholds.support.share = ladder::useful_support(self.search());
        self.support_was_chosen = true;
        if self.progress.is_cancelled() { Err(Error::Cancelled) } else { Ok(self) }
    }

    pub(crate) fn search(&self) -> Search<'_> {
        Search {
            scope: &self.scope,
            thresholds: self.thresholds,
            method: self.method,
            limit: self.limit.0,
            itemset_limit: self.limit.0,
            trusted_bytes: TRUSTED_BYTES,
            progress: self.progress,
        }
    }

    fn summary(&self, results: BigUint, effort: Effort) -> Summary {
        let search = self.search();
        let thresholds = summary::thresholds(search, self.support_was_chosen);
        Summary {
            kind: self.scope.kind,
            transactions: search.total(),
            items: self.schema.catalog.len(),
            thresholds: match self.top {
                Some(top) => format!("{thresholds}, {}", top.words()),
                None => thresholds,
            },
            closest: (results == BigUint::ZERO)
                .then(|| advice::closest(search, &self.schema))
                .flatten(),
            terms: self.scope.terms.clone(),
            results,
            algorithm: self.method.algorithm,
            effort: self.method.is_published().then_some(effort),
            traffic: self.scope.data.store().map(Store::traffic),
        }
    }
}

fn explain(search: Search<'_>, halt: Halt) -> Error {
    match halt {
        Halt::TooMany(kind) => Error::Limit(advice::explosion(search, kind)),
        Halt::TooManyToHold(kind) => Error::Limit(advice::memory(search, kind)),
        Halt::Stopped(Stopped::TooManyCandidates) => Error::Limit(advice::candidates(search)),
        Halt::Stopped(Stopped::TooLittleMemory) => Error::Limit(search.method.lack_of_memory()),
        Halt::Stopped(stopped) => stopped.into(),
    }
}
