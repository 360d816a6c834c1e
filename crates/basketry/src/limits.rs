//! Sinks that keep a run within bounds: on the number of results, and on the memory they take.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use basketry_model::{Family, Flow, Row, Rows, Sink, SubsetTable};

/// Stops a run when it passes a number of results. A family is weighed before it is expanded, so
/// that 2^60 itemsets are refused at once.
pub(crate) struct Limited<S> {
    sink: S,
    results: Meter,
}

impl<S> Limited<S> {
    pub(crate) fn new(sink: S, limit: u64) -> Self {
        Self { sink, results: Meter::new(limit) }
    }

    /// The inner sink, and the number of results unless it is past the limit.
    pub(crate) fn finish(mut self) -> (S, Option<u64>) {
        (self.sink, self.results.settle())
    }
}

impl<S: Sink> Sink for Limited<S> {
    fn fork(&self) -> Self {
        Self { sink: self.sink.fork(), results: self.results.fork() }
    }

    #[inline]
    fn push(&mut self, row: &Row<'_>) -> Flow {
        self.results.add(1)?;
        self.sink.push(row)
    }

    #[inline]
    fn push_family(&mut self, family: &Family<'_>) -> Flow {
        self.results.add(family.size())?;
        self.sink.push_family(family)
    }

    #[inline]
    fn push_table(&mut self, table: &SubsetTable<'_>) -> Flow {
        self.results.add(table.size())?;
        self.sink.push_table(table)
    }

    fn merge(&mut self, mut other: Self) {
        other.results.settle();
        self.sink.merge(other.sink);
    }
}

/// Collects rows until they pass a number of bytes. It then lets go of them all and takes the
/// rest without looking, so that the run can find out how many there are.
pub(crate) struct Held {
    rows: Option<Rows>,
    bytes: Meter,
    /// Rows that come in bulk use up the bytes this many times as fast.
    bulk: usize,
}

impl Held {
    pub(crate) fn new(bytes: u64) -> Self {
        Self { rows: Some(Rows::default()), bytes: Meter::new(bytes), bulk: 1 }
    }

    /// Lets go sooner of rows that come in bulk, which are counted far sooner than they are held.
    /// The more `occurrences` the data has, the dearer it is to mine it again.
    pub(crate) fn wary_of_bulk(self, occurrences: u64) -> Self {
        Self { bulk: ((1 << 26) / occurrences.max(1)).clamp(1, 64) as usize, ..self }
    }

    /// Every row, unless they did not fit.
    pub(crate) fn into_rows(self) -> Option<Rows> {
        self.rows
    }

    /// Breaks once rows are no longer kept.
    #[inline]
    fn keep(&mut self, row: &Row<'_>, rate: usize) -> Flow {
        if let Some(rows) = &mut self.rows
            && self.bytes.add((Rows::bytes_for(row) * rate) as u64).is_continue()
        {
            return rows.push(row);
        }
        self.rows = None;
        Flow::Break(())
    }
}

impl Sink for Held {
    fn fork(&self) -> Self {
        Self { rows: self.rows.as_ref().map(Rows::fork), bytes: self.bytes.fork(), ..*self }
    }

    #[inline]
    fn push(&mut self, row: &Row<'_>) -> Flow {
        let _ = self.keep(row, 1);
        Flow::Continue(())
    }

    #[inline]
    fn push_family(&mut self, family: &Family<'_>) -> Flow {
        if self.rows.is_some() {
            let rate = family.size().min(self.bulk as u64) as usize;
            let _ = family.for_each_row(|row| self.keep(row, rate));
        }
        Flow::Continue(())
    }

    fn push_table(&mut self, table: &SubsetTable<'_>) -> Flow {
        if self.rows.is_some() {
            let _ = table
                .for_each_family(|family| family.for_each_row(|row| self.keep(row, self.bulk)));
        }
        Flow::Continue(())
    }

    fn merge(&mut self, mut other: Self) {
        match (&mut self.rows, other.rows, other.bytes.settle()) {
            (Some(rows), Some(others), Some(_)) => rows.merge(others),
            _ => self.rows = None,
        }
    }
}

/// A total that workers share. Each adds to it in batches, so that they seldom meet.
struct Meter {
    total: Arc<AtomicU64>,
    limit: u64,
    batch: u64,
    pending: u64,
}

impl Meter {
    fn new(limit: u64) -> Self {
        Self { total: Arc::default(), limit, batch: (limit / 64).min(1 << 14), pending: 0 }
    }

    fn fork(&self) -> Self {
        Self { total: self.total.clone(), pending: 0, ..*self }
    }

    /// Breaks within a batch of the total passing the limit.
    #[inline]
    fn add(&mut self, amount: u64) -> Flow {
        self.pending = self.pending.saturating_add(amount);
        if self.pending > self.batch && self.settle().is_none() {
            return Flow::Break(());
        }
        Flow::Continue(())
    }

    /// Hands in what is pending, and gives the total unless it is past the limit.
    fn settle(&mut self) -> Option<u64> {
        let pending = std::mem::take(&mut self.pending);
        let before = self.total.update(Relaxed, Relaxed, |total| total.saturating_add(pending));
        Some(before.saturating_add(pending)).filter(|&total| total <= self.limit)
    }
}
