//! The depth-first search.
//!
//! A node is an itemset with the transactions that hold it, in which each column is an item that
//! may still join. The branch for a column adds that item and goes on with the columns before it,
//! so every itemset is reached once. An item that is in all of a branch's transactions is a
//! *perfect extension*: it changes no count, so it leaves the search and rides along as optional.
//!
//! The other targets store no results, and change a few steps:
//!
//! - A closed or maximal itemset holds all of its perfect extensions. The columns that the search
//!   has passed stay on as *witnesses*. One that is in all of a branch's transactions ends the
//!   branch, and an itemset is maximal when no column at all survives with it.
//! - A generator holds none of them, and a branch ends at the first itemset that is no generator.

mod required;
mod start;

use std::ops::{ControlFlow, Range};

use basketry_kernels::{Count, Cover, Covers, Needs, Projection, Tally, Tuning, Witnesses};
use basketry_model::{Family, Flow, ItemId, Precision, Sink, SubsetTable, Target};

pub(super) use self::start::Search;
use super::Criterion;
use super::node::{Node, Path};
use super::workers::Workers;
use crate::Task;

/// A node is worth sharing among threads from this product of its columns and its occurrences.
const WORK_TO_SHARE: u64 = 20_000;

/// What all workers have in common.
struct Shared<'a, P: Projection, C: Criterion, S> {
    task: &'a Task<'a>,
    criterion: &'a C,
    workers: Workers<'a, Worker<P, C, S>, S>,
    tuning: Tuning,
    needs: Needs,
    /// Only for generators.
    covers: Option<Covers<'a>>,
}

impl<P: Projection, C: Criterion, S> Shared<'_, P, C, S> {
    fn new_worker(&self, sink: S) -> Worker<P, C, S> {
        let (path, spare_nodes, witnesses, judging, candidates) = Default::default();
        Worker {
            sink,
            path,
            spare_nodes,
            witnesses,
            counting: P::scratch(self.task.data, self.tuning, self.needs),
            judging,
            candidates,
        }
    }

    #[inline]
    fn has_witnesses(&self) -> bool {
        self.needs.witnesses != Witnesses::None
    }

    /// Whether each item lowers the count of the others. The tallies have shown that for the last
    /// two.
    fn is_generator(&self, covers: &Covers<'_>, items: &[ItemId], count: f64) -> bool {
        count < self.task.transactions().len() as f64
            && (0..items.len().saturating_sub(2)).rev().all(|place| covers.can_lack(items, place))
    }
}

struct Worker<P: Projection, C: Criterion, S> {
    sink: S,
    path: Path,
    /// Boxed, since a node is large and moves on and off this stack all the time.
    spare_nodes: Vec<Box<Node<P>>>,
    /// Those of the branch that is being tallied.
    witnesses: Vec<Tally<P::Count>>,
    counting: P::Scratch,
    judging: C::Scratch,
    candidates: u64,
}

impl<P: Projection, C: Criterion, S: Sink> Worker<P, C, S> {
    /// Reports every extension of the path by some of the node's items.
    fn explore(&mut self, shared: &Shared<'_, P, C, S>, node: &Node<P>, scope: C::Scope) -> Flow {
        let width = node.candidates;
        let counted = match shared.task.target {
            _ if width == 0 || !self.counts_in(shared, node) => 0,
            Target::Frequent | Target::Closed => self.count_subsets(shared, node, scope)?,
            Target::Maximal => self.take_run(shared, node, scope)?,
            Target::Generators => 0,
        };
        if self.path.is_at_top() {
            shared.workers.begin(node.occurrences(0..width));
            shared.workers.advance(node.occurrences(0..counted));
            return self.share(shared, node, scope, counted..width);
        }
        let is_large =
            width - counted > 2 && node.occurrences(0..width) * width as u64 >= WORK_TO_SHARE;
        for column in (counted..width).rev() {
            if is_large && shared.workers.could_use_work() {
                return self.share(shared, node, scope, counted..column + 1);
            }
            self.branch(shared, node, scope, column)?;
        }
        Flow::Continue(())
    }

    /// Whether a node's columns must be counted with each other.
    #[inline]
    fn counts_in(&self, shared: &Shared<'_, P, C, S>, node: &Node<P>) -> bool {
        node.columns.len() >= 2 && self.needs_tally(shared, self.path.core.len() + 1)
    }

    /// Whether the supersets of an itemset of this length matter.
    #[inline]
    fn needs_tally(&self, shared: &Shared<'_, P, C, S>, length: usize) -> bool {
        length < shared.task.lengths.max() || shared.has_witnesses()
    }

    /// Does the first few branches in one table if it can, and says how many.
    #[inline]
    fn count_subsets(
        &mut self,
        shared: &Shared<'_, P, C, S>,
        node: &Node<P>,
        scope: C::Scope,
    ) -> ControlFlow<(), usize> {
        let floor = shared.criterion.floor(scope);
        let settled = shared.criterion.settled(scope);
        let Some((settled, subsets)) = settled.and_then(|settled| {
            Some((settled, node.rows.count_subsets(floor, &mut self.counting)?))
        }) else {
            return ControlFlow::Continue(0);
        };
        let base = Family { period: settled.period, ..self.path.family(shared.task, 0.0) };
        let items = &node.items[..subsets.columns];
        self.candidates += (subsets.counts.len() - 1 - items.len()) as u64;
        shared.workers.heed(self.sink.push_table(&SubsetTable {
            base,
            items,
            chosen: subsets.chosen,
            counts: subsets.counts,
        }))?;
        ControlFlow::Continue(subsets.columns)
    }

    /// Does the first few branches at once if their items are frequent all together, and says how
    /// many: none of their subsets can then be maximal.
    #[inline]
    fn take_run(
        &mut self,
        shared: &Shared<'_, P, C, S>,
        node: &Node<P>,
        scope: C::Scope,
    ) -> ControlFlow<(), usize> {
        let Some(run) = node.rows.longest_run(shared.criterion.floor(scope), &mut self.counting)
        else {
            return ControlFlow::Continue(0);
        };
        if run.is_maximal {
            let length = self.path.core.len();
            self.path.core.extend_from_slice(&node.items[..run.columns]);
            shared
                .workers
                .heed(self.sink.push_family(&self.path.family(shared.task, run.count.into())))?;
            self.path.core.truncate(length);
        }
        ControlFlow::Continue(run.columns)
    }

    /// Takes the branches for `columns`, offering halves of them to idle threads.
    fn share(
        &mut self,
        shared: &Shared<'_, P, C, S>,
        node: &Node<P>,
        scope: C::Scope,
        columns: Range<usize>,
    ) -> Flow {
        let path = self.path.clone();
        let recruit = |spare: Result<Self, S>| {
            let mut worker = spare.unwrap_or_else(|sink| shared.new_worker(sink));
            worker.path.clone_from(&path);
            worker
        };
        shared.workers.share(self, columns, &recruit, &|worker, column| {
            worker.branch(shared, node, scope, column)?;
            if path.is_at_top() {
                shared.workers.advance(node.occurrences(column..column + 1));
            }
            Flow::Continue(())
        })
    }

    /// Adds one column's item to the path, reports that, and explores on from there.
    #[inline]
    fn branch(
        &mut self,
        shared: &Shared<'_, P, C, S>,
        node: &Node<P>,
        scope: C::Scope,
        column: usize,
    ) -> Flow {
        let Shared { task, criterion, .. } = shared;
        let (item, joined) = (node.items[column], node.tally(column));
        let (length, optional) = (self.path.core.len() + 1, self.path.optional.len());
        if length > task.lengths.max() || length + optional + column < task.lengths.min() {
            return Flow::Continue(());
        }
        let Some(mut scope) = criterion.narrow(scope, item, joined.count.into()) else {
            return Flow::Continue(());
        };

        self.path.core.push(item);
        let mut child = self.spare_nodes.pop().unwrap_or_default();
        if self.find_columns(shared, node, joined, &mut scope, &mut child) {
            self.conclude(shared, node, joined, scope, &mut child)?;
        }
        self.spare_nodes.push(child);
        self.path.core.truncate(length - 1);
        self.path.optional.truncate(optional);
        Flow::Continue(())
    }

    /// Reports the path, which `joined` has just joined, and explores the extensions in `child`.
    #[inline(always)]
    fn conclude(
        &mut self,
        shared: &Shared<'_, P, C, S>,
        node: &Node<P>,
        joined: Tally<P::Count>,
        scope: C::Scope,
        child: &mut Node<P>,
    ) -> Flow {
        let Shared { task, criterion, .. } = shared;
        if task.target != Target::Maximal || child.columns.is_empty() {
            let cover = if C::NEEDS_COVERS {
                node.rows.cover(joined, &mut self.counting)
            } else {
                Cover::default()
            };
            let family = self.path.family(task, joined.count.into());
            let answer = criterion.report(scope, family, cover, &mut self.judging, &mut self.sink);
            shared.workers.heed(answer)?;
        }
        if child.candidates > 0 && self.path.core.len() < task.lengths.max() {
            self.fill(shared, node, joined, scope, child);
            self.explore(shared, child, scope)?;
        }
        Flow::Continue(())
    }

    /// Gives `child`, whose columns are chosen, their items and any rows that it needs.
    #[inline(always)]
    fn fill(
        &mut self,
        shared: &Shared<'_, P, C, S>,
        node: &Node<P>,
        joined: Tally<P::Count>,
        scope: C::Scope,
        child: &mut Node<P>,
    ) {
        child.name_columns(&node.items);
        if C::NEEDS_COVERS || self.counts_in(shared, child) {
            child.project(node, joined, &mut self.counting);
            self.prepare(shared, child, scope);
        }
    }

    /// Tallies the column that has just joined the path, and gives each survivor its part: in
    /// `child`, or on the path. Says whether the branch can have any result.
    #[inline(always)]
    fn find_columns(
        &mut self,
        shared: &Shared<'_, P, C, S>,
        node: &Node<P>,
        joined: Tally<P::Count>,
        scope: &mut C::Scope,
        child: &mut Node<P>,
    ) -> bool {
        let Shared { task, criterion, .. } = shared;
        let is_wanted = |covers| shared.is_generator(covers, &self.path.core, joined.count.into());
        if !shared.covers.as_ref().is_none_or(is_wanted) {
            return false;
        }
        let column = joined.column as usize;
        let others = if shared.has_witnesses() { node.columns.len() - 1 } else { column };
        child.columns.clear();
        child.candidates = 0;
        if others == 0 || !self.needs_tally(shared, self.path.core.len()) {
            return true;
        }
        self.candidates += others as u64;
        self.witnesses.clear();
        for &tally in node.rows.tally(column, criterion.floor(*scope), &mut self.counting) {
            let (other, before) =
                (node.items[tally.column as usize], node.columns[tally.column as usize]);
            let is_perfect = P::Count::PRECISION == Precision::Whole
                && tally.count == joined.count
                && criterion.is_neutral(*scope, other);
            match task.target {
                _ if tally.column == joined.column => {}
                _ if tally.column > joined.column && is_perfect => return false,
                _ if tally.column > joined.column => self.witnesses.push(tally),
                Target::Frequent if is_perfect => self.path.optional.push(other),
                Target::Generators if is_perfect || tally.count == before.count => {}
                _ if is_perfect => self.path.core.push(other),
                // Terms of one attribute overlap, where ordinary values of one never meet.
                _ if P::Count::PRECISION == Precision::Fuzzy
                    && task.data.catalog().are_rivals(node.items[column], other) => {}
                _ => child.columns.push(tally),
            }
        }
        if self.counts_in(shared, child) {
            criterion.arrange(scope, &mut child.columns, &node.items);
        }
        child.candidates = child.columns.len();
        // A table takes every witness at its word.
        if criterion.settled(*scope).is_some() {
            self.witnesses
                .retain(|tally| criterion.is_neutral(*scope, node.items[tally.column as usize]));
        }
        child.columns.extend_from_slice(&self.witnesses);
        true
    }

    /// Readies a new node for its own tallies, if it will have any. Candidates whose covers show
    /// that they lead nowhere are dropped before they meet the others.
    #[inline]
    fn prepare(&mut self, shared: &Shared<'_, P, C, S>, node: &mut Node<P>, scope: C::Scope) {
        if !self.counts_in(shared, node) {
            return;
        }
        if C::NEEDS_COVERS {
            node.sift(&mut self.counting, |rows, item, tally, counting| {
                let narrowed = shared.criterion.narrow(scope, item, tally.count.into());
                narrowed.is_some_and(|scope| {
                    shared.criterion.is_promising(
                        scope,
                        rows.cover(tally, counting),
                        &mut self.judging,
                    )
                })
            });
        }
        node.rows.prepare(&mut self.counting);
    }
}
