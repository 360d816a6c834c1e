//! The sink that turns the itemsets of a prefix's rows into those of the whole data set.

use basketry_model::{AnySink, Family, Flow, ItemId, Lengths, Row, Sink, SubsetTable};

pub(super) struct Prefixed<'a, S> {
    prefix: &'a [ItemId],
    /// The item that each of the engine's ids stands for.
    items: &'a [ItemId],
    buffer: Vec<ItemId>,
    sink: S,
}

impl<'a, S: Sink> Prefixed<'a, S> {
    /// Runs `work` with one of these in front of `sink`.
    pub(super) fn wrap<R>(
        prefix: &'a [ItemId],
        items: &'a [ItemId],
        sink: &mut S,
        work: impl FnOnce(&mut AnySink<'_>) -> R,
    ) -> R {
        let mut prefixed = Self { prefix, items, buffer: Vec::new(), sink: sink.fork() };
        let outcome = AnySink::wrap(&mut prefixed, work);
        sink.merge(prefixed.sink);
        outcome
    }

    /// Gives `push` the family in the data set's terms, and `more` items likewise.
    fn translate(
        &mut self,
        family: &Family<'_>,
        more: &[ItemId],
        push: impl FnOnce(&mut S, Family<'_>, &[ItemId]) -> Flow,
    ) -> Flow {
        let Self { prefix, items, buffer, sink } = self;
        prefix[..].clone_into(buffer);
        let own = [family.core, family.optional, more].into_iter().flatten();
        buffer.extend(own.map(|item| items[item.index()]));
        let (core, rest) = buffer.split_at(prefix.len() + family.core.len());
        let (optional, more) = rest.split_at(family.optional.len());
        let [min, max] = [family.lengths.min(), family.lengths.max()].map(|it| it + prefix.len());
        push(
            sink,
            Family { core, optional, lengths: Lengths::new(Some(min), Some(max)), ..*family },
            more,
        )
    }
}

impl<S: Sink> Sink for Prefixed<'_, S> {
    fn fork(&self) -> Self {
        Self { buffer: Vec::new(), sink: self.sink.fork(), ..*self }
    }

    fn push(&mut self, &Row { left: core, count, period, .. }: &Row<'_>) -> Flow {
        let lengths = Lengths::new(None, Some(core.len()));
        self.push_family(&Family { core, optional: &[], lengths, count, period })
    }

    fn push_family(&mut self, family: &Family<'_>) -> Flow {
        self.translate(family, &[], |sink, family, _| sink.push_family(&family))
    }

    fn push_table(&mut self, table: &SubsetTable<'_>) -> Flow {
        self.translate(&table.base, table.items, |sink, base, items| {
            sink.push_table(&SubsetTable { base, items, ..*table })
        })
    }

    fn merge(&mut self, other: Self) {
        self.sink.merge(other.sink);
    }
}
