//! The way down to the itemset of the required items, from which the search goes on as usual.
//!
//! The branch for a node's last candidate holds every itemset that has that item. So the required
//! items are put last, and no other branch is taken until they have all joined.

use basketry_kernels::Projection;
use basketry_model::{Flow, Sink};

use super::{Criterion, Node, Shared, Worker};

impl<P: Projection, C: Criterion, S: Sink> Worker<P, C, S> {
    /// Reports the itemsets that hold every required item, of which the path still lacks some.
    pub(super) fn take_required(
        &mut self,
        shared: &Shared<'_, P, C, S>,
        node: &Node<P>,
        scope: C::Scope,
    ) -> Flow {
        let required = shared.task.required;
        let last = node.candidates.checked_sub(1);
        let Some(column) = last.filter(|&last| required.contains(&node.items[last])) else {
            return Flow::Continue(());
        };
        let (item, joined) = (node.items[column], node.tally(column));
        let Some(mut scope) = shared.criterion.require(scope, item, joined.count.into()) else {
            return Flow::Continue(());
        };
        self.path.core.push(item);
        let mut child = Node::default();
        if !self.find_columns(shared, node, joined, &mut scope, &mut child) {
            return Flow::Continue(());
        }
        self.path.core.extend(self.path.optional.extract_if(.., |item| required.contains(item)));

        if required.iter().all(|item| self.path.core.contains(item)) {
            self.path.given = self.path.core.len();
            return self.conclude(shared, node, joined, scope, &mut child);
        }
        if child.candidates == 0 {
            return Flow::Continue(());
        }
        child.put_last(required, &node.items);
        self.fill(shared, node, joined, scope, &mut child);
        self.take_required(shared, &child, scope)
    }
}
