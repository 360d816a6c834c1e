//! The depth-first search.
//!
//! A node is an itemset with the transactions that hold it, in which each column is an item that
//! may still join. The branch for a column adds that item and goes on with the columns before it,
//! so every itemset is reached once. An item that is in all of a branch's transactions is a
//! *perfect extension*: it changes no count, so it leaves the search and rides along as optional.

use std::ops::Range;

use basketry_kernels::{Count, Cover, Needs, Projection, Tally, Tuning};
use basketry_model::{Family, Flow, ItemId, Precision, Sink, SubsetTable};

use super::Criterion;
use super::workers::Workers;
use crate::{Effort, Stopped, Task};

/// A node is worth sharing among threads from this product of its columns and its occurrences.
const WORK_TO_SHARE: u64 = 20_000;

pub(super) fn run<P: Projection, C: Criterion, S: Sink>(
    task: &Task<'_>,
    criterion: &C,
    tuning: Tuning,
    sink: &mut S,
) -> Result<Effort, Stopped> {
    let needs = Needs { covers: C::NEEDS_COVERS };
    let shared = Shared::<P, C, S> {
        task,
        criterion,
        workers: Workers::new(sink.fork(), task.progress),
        tuning,
        needs,
    };
    let mut worker = shared.new_worker(sink.fork());
    let mut scope = criterion.widest();
    let root = worker.root(&shared, &mut scope);
    tracing::debug!(items = root.items.len(), layout = ?root.rows.layout(), isa = tuning.isa.name(), "projected");
    // The workers remember whether the search was stopped, and why.
    let _ = worker.explore(&shared, &root, scope);
    // One pass counts the items, and another makes the root.
    let mut effort =
        Effort { passes: 2.0, candidates: task.transactions().distinct_items() as u64 };
    let mut retire = |worker: Worker<P, C, S>| {
        effort.candidates += worker.candidates;
        sink.merge(worker.sink);
    };
    retire(worker);
    shared.workers.finish(retire).map(|()| effort)
}

/// What all workers have in common.
struct Shared<'a, P: Projection, C: Criterion, S> {
    task: &'a Task<'a>,
    criterion: &'a C,
    workers: Workers<'a, Worker<P, C, S>, S>,
    tuning: Tuning,
    needs: Needs,
}

impl<P: Projection, C: Criterion, S> Shared<'_, P, C, S> {
    fn new_worker(&self, sink: S) -> Worker<P, C, S> {
        let (path, spare_nodes, judging, candidates) = Default::default();
        Worker {
            sink,
            path,
            spare_nodes,
            counting: P::scratch(self.task.data, self.tuning, self.needs),
            judging,
            candidates,
        }
    }
}

/// The ways to extend an itemset.
#[derive(Default)]
struct Node<P: Projection> {
    /// Filled only when something will be counted in it.
    rows: P,
    /// Each column's count, beside the column that it was in the parent.
    columns: Vec<Tally<P::Count>>,
    /// Each column's item.
    items: Vec<ItemId>,
}

impl<P: Projection> Node<P> {
    #[inline]
    fn tally(&self, column: usize) -> Tally<P::Count> {
        Tally { column: column as u32, count: self.columns[column].count }
    }

    #[inline]
    fn name_columns(&mut self, parent_items: &[ItemId]) {
        self.items.clear();
        self.items.extend(self.columns.iter().map(|tally| parent_items[tally.column as usize]));
    }

    fn occurrences(&self, columns: Range<usize>) -> u64 {
        self.columns[columns].iter().map(|tally| tally.count.into() as u64).sum()
    }
}

/// The itemset that a worker stands at.
#[derive(Clone, Default)]
struct Path {
    core: Vec<ItemId>,
    optional: Vec<ItemId>,
}

struct Worker<P: Projection, C: Criterion, S> {
    sink: S,
    path: Path,
    /// Boxed, since a node is large and moves on and off this stack all the time.
    spare_nodes: Vec<Box<Node<P>>>,
    counting: P::Scratch,
    judging: C::Scratch,
    candidates: u64,
}

impl<P: Projection, C: Criterion, S: Sink> Worker<P, C, S> {
    /// The node of the empty itemset.
    fn root(&mut self, shared: &Shared<'_, P, C, S>, scope: &mut C::Scope) -> Node<P> {
        let Shared { task, criterion, .. } = shared;
        let mut counts = P::count_items(task.data);
        task.excluded.iter().for_each(|item| counts[item.index()] = P::Count::default());
        let items: Vec<ItemId> = (0..counts.len()).map(ItemId::new).collect();

        let mut root = Node::default();
        let floor = criterion.floor(*scope);
        root.columns.extend((0..).zip(counts).map(|(column, count)| Tally { column, count }));
        root.columns.retain(|tally: &Tally<P::Count>| tally.count.into() >= floor);
        criterion.arrange(scope, &mut root.columns, &items);
        root.name_columns(&items);
        root.rows = P::new(task.data, &root.columns, &mut self.counting);
        self.prepare(shared, &mut root, *scope);
        shared.workers.begin(root.occurrences(0..root.items.len()));
        root
    }

    /// Reports every extension of the path by some of the node's items.
    fn explore(&mut self, shared: &Shared<'_, P, C, S>, node: &Node<P>, scope: C::Scope) -> Flow {
        let width = node.items.len();
        let counted = if self.counts_in(shared, width) {
            self.count_subsets(shared, node, scope)?
        } else {
            0
        };
        if self.path.core.is_empty() {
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

    /// Whether two of a node's items can both join the path, so that they must be counted.
    #[inline]
    fn counts_in(&self, shared: &Shared<'_, P, C, S>, width: usize) -> bool {
        width >= 2 && self.path.core.len() + 2 <= shared.task.lengths.max()
    }

    /// Does the first few branches in one table if it can, and says how many.
    #[inline]
    fn count_subsets(
        &mut self,
        shared: &Shared<'_, P, C, S>,
        node: &Node<P>,
        scope: C::Scope,
    ) -> std::ops::ControlFlow<(), usize> {
        let floor = shared.criterion.floor(scope);
        let settled = shared.criterion.settled(scope);
        let Some((settled, subsets)) = settled.and_then(|settled| {
            Some((settled, node.rows.count_subsets(node.items.len(), floor, &mut self.counting)?))
        }) else {
            return std::ops::ControlFlow::Continue(0);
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
        std::ops::ControlFlow::Continue(subsets.columns)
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
            if path.core.is_empty() {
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
        child.columns.clear();
        if column > 0 && length < task.lengths.max() {
            self.candidates += column as u64;
            for &tally in node.rows.tally(column, criterion.floor(scope), &mut self.counting) {
                let other = node.items[tally.column as usize];
                match P::Count::PRECISION {
                    Precision::Whole
                        if tally.count == joined.count && criterion.is_neutral(scope, other) =>
                    {
                        self.path.optional.push(other)
                    }
                    // Terms of one attribute overlap, where ordinary values of one never meet.
                    Precision::Fuzzy if task.data.catalog().are_rivals(item, other) => {}
                    _ => child.columns.push(tally),
                }
            }
            if self.counts_in(shared, child.columns.len()) {
                criterion.arrange(&mut scope, &mut child.columns, &node.items);
            }
        }

        let cover = if C::NEEDS_COVERS {
            node.rows.cover(joined, &mut self.counting)
        } else {
            Cover::default()
        };
        let family = self.path.family(task, joined.count.into());
        shared.workers.heed(criterion.report(
            scope,
            family,
            cover,
            &mut self.judging,
            &mut self.sink,
        ))?;

        if !child.columns.is_empty() {
            child.name_columns(&node.items);
            if C::NEEDS_COVERS || self.counts_in(shared, child.items.len()) {
                node.rows.project(joined, &child.columns, &mut self.counting, &mut child.rows);
                self.prepare(shared, &mut child, scope);
            }
            self.explore(shared, &child, scope)?;
        }
        self.spare_nodes.push(child);
        self.path.core.pop();
        self.path.optional.truncate(optional);
        Flow::Continue(())
    }

    /// Readies a new node for its own tallies, if it will have any.
    #[inline]
    fn prepare(&mut self, shared: &Shared<'_, P, C, S>, node: &mut Node<P>, scope: C::Scope) {
        if self.counts_in(shared, node.items.len()) {
            if C::NEEDS_COVERS {
                self.sift(shared, node, scope);
            }
            node.rows.prepare(&mut self.counting);
        }
    }

    /// Drops the columns whose covers show that they lead nowhere, before they meet the others.
    #[inline]
    fn sift(&mut self, shared: &Shared<'_, P, C, S>, node: &mut Node<P>, scope: C::Scope) {
        let width = node.items.len();

        let mut kept = 0;
        for column in 0..width {
            let (item, tally) = (node.items[column], node.tally(column));
            let cover = node.rows.cover(tally, &mut self.counting);
            let narrowed = shared.criterion.narrow(scope, item, tally.count.into());
            if narrowed
                .is_some_and(|scope| shared.criterion.is_promising(scope, cover, &mut self.judging))
            {
                (node.items[kept], node.columns[kept]) = (item, tally);
                kept += 1;
            }
        }
        if kept < width {
            node.items.truncate(kept);
            node.columns.truncate(kept);
            node.rows.retain(width, &node.columns, &self.counting);
        }
    }
}

impl Path {
    #[inline]
    fn family(&self, task: &Task<'_>, count: f64) -> Family<'_> {
        Family {
            core: &self.core,
            optional: &self.optional,
            lengths: task.lengths,
            count,
            period: None,
        }
    }
}
