//! The start of a search, with the node of the empty itemset, and its end.

use basketry_kernels::{Covers, Kept, Needs, Projection, Tally, Tuning, Witnesses};
use basketry_model::{AnySink, ItemId, Sink, Target};

use super::{Criterion, Node, Shared, Worker, Workers};
use crate::engine::Part;
use crate::{Effort, Stopped, Task};

/// A search that has not begun.
pub(in crate::engine) struct Search<'a> {
    pub(in crate::engine) task: &'a Task<'a>,
    pub(in crate::engine) part: Option<Part<'a>>,
    pub(in crate::engine) tuning: Tuning,
}

impl Search<'_> {
    pub(in crate::engine) fn run<P: Projection, C: Criterion>(
        self,
        criterion: &C,
        sink: &mut AnySink<'_>,
    ) -> Result<Effort, Stopped> {
        let Self { task, part, tuning } = self;
        let witnesses = match task.target {
            Target::Frequent | Target::Generators => Witnesses::None,
            Target::Closed => Witnesses::Closure,
            Target::Maximal => Witnesses::Extension,
        };
        let covers = || Covers::new(task.data, task.data.catalog().ids());
        let shared = Shared::<P, C, _> {
            task,
            criterion,
            workers: Workers::new(sink.fork(), task.progress, part.is_none()),
            tuning,
            needs: Needs { covers: C::NEEDS_COVERS, witnesses },
            covers: (task.target == Target::Generators).then(covers),
        };
        let mut worker = shared.new_worker(sink.fork());
        let mut scope = criterion.widest();
        let root = worker.root(&shared, part, &mut scope);
        if part.is_none() {
            let (items, layout) = (root.items.len(), root.rows.layout());
            tracing::debug!(items, ?layout, isa = tuning.isa.name(), "projected");
        }
        // The workers remember whether the search was stopped, and why.
        let _ = match task.required {
            [] => worker.explore(&shared, &root, scope),
            _ => worker.take_required(&shared, &root, scope),
        };
        // One pass counts the items, and another makes the root.
        let mut effort =
            Effort { passes: 2.0, candidates: task.transactions().distinct_items() as u64 };
        let mut retire = |worker: Worker<P, C, _>| {
            effort.candidates += worker.candidates;
            sink.merge(worker.sink);
        };
        retire(worker);
        shared.workers.finish(retire).map(|()| effort)
    }
}

impl<P: Projection, C: Criterion, S: Sink> Worker<P, C, S> {
    fn root(
        &mut self,
        shared: &Shared<'_, P, C, S>,
        part: Option<Part<'_>>,
        scope: &mut C::Scope,
    ) -> Node<P> {
        let Shared { task, criterion, .. } = shared;
        let mut counts = match part {
            Some(part) => part.counts.iter().map(|&count| count.into()).collect(),
            None => P::count_items(task.data),
        };
        task.excluded.iter().for_each(|item| counts[item.index()] = P::Count::default());
        let items: Vec<ItemId> = (0..counts.len()).map(ItemId::new).collect();
        let candidates = part.map_or(counts.len(), |part| part.candidates);
        let floor = criterion.floor(*scope);
        let tallies = (0..).zip(counts).map(|(column, count)| Tally { column, count });
        let frequent = tallies.filter(|tally: &Tally<P::Count>| tally.count.into() >= floor);
        let (columns, witnesses): (_, Vec<_>) =
            frequent.partition(|tally| (tally.column as usize) < candidates);

        let mut root = Node::<P> { columns, ..Node::default() };
        criterion.arrange(scope, &mut root.columns, &items);
        root.candidates = root.columns.len();
        root.put_last(task.required, &items);
        root.columns.extend(witnesses);
        root.name_columns(&items);
        if C::NEEDS_COVERS || self.counts_in(shared, &root) {
            let kept = Kept { columns: &root.columns, candidates: root.candidates };
            let repeats = part.and_then(|part| part.repeats);
            root.rows = P::new(task.data, repeats, kept, &mut self.counting);
        }
        self.prepare(shared, &mut root, *scope);
        root
    }
}
