//! A sink that keeps the first few rows of an order, in memory for twice as many.

use basketry_model::{Family, Flow, ItemId, Lengths, Row, Rows, Schema, Sink, SubsetTable};

use crate::sort::{Order, identity};

pub(crate) struct Leaders<'a> {
    size: usize,
    order: Order,
    schema: &'a Schema,
    rows: Rows,
    /// Once `size` rows are known: the rank and the position of the last of them.
    bar: Option<(u64, usize)>,
}

impl<'a> Leaders<'a> {
    /// For the first `size` rows, which is 1 or more.
    pub(crate) fn new(size: usize, order: Order, schema: &'a Schema) -> Self {
        Self { size, order, schema, rows: Rows::default(), bar: None }
    }

    /// Those rows, in no particular order.
    pub(crate) fn into_rows(mut self) -> Rows {
        if self.rows.len() > self.size {
            self.cut();
        }
        self.rows
    }

    /// Keeps `row` unless it comes after the bar, and says which.
    #[inline]
    fn offer(&mut self, row: &Row<'_>) -> bool {
        let is_ahead = self.bar.is_none_or(|(bar, position)| {
            let rank = self.order.rank(row, self.schema);
            rank < bar || (rank == bar && identity(row) < identity(&self.rows.get(position)))
        });
        if is_ahead {
            let _ = self.rows.push(row);
            if self.rows.len() / 2 >= self.size {
                self.cut();
            }
        }
        is_ahead
    }

    /// Drops all but the first `size` rows, and raises the bar to the last of those.
    #[cold]
    fn cut(&mut self) {
        let all = std::mem::take(&mut self.rows);
        let ranks = all.iter().map(|row| self.order.rank(&row, self.schema));
        let mut places = Vec::from_iter(ranks.zip(0..));
        let last = self.size - 1;
        places.select_nth_unstable_by(last, |a, b| {
            a.0.cmp(&b.0).then_with(|| identity(&all.get(a.1)).cmp(&identity(&all.get(b.1))))
        });
        for &(_, position) in &places[..=last] {
            let _ = self.rows.push(&all.get(position));
        }
        self.bar = Some((places[last].0, last));
    }

    /// Whether the measure alone rules out a family. Its members have the measures of its core,
    /// since an optional item changes no count and weighs nothing.
    #[inline]
    fn rules_out(&self, family: &Family<'_>) -> bool {
        let core = Row::itemset(family.core, family.count, family.period);
        // A sum of weights can differ in its last bits with the order of the items.
        let slack = if self.schema.weights.is_some() { 1 << 10 } else { 0 };
        self.bar
            .is_some_and(|(bar, _)| self.order.rank(&core, self.schema).saturating_sub(slack) > bar)
    }
}

impl Sink for Leaders<'_> {
    fn fork(&self) -> Self {
        Self::new(self.size, self.order, self.schema)
    }

    #[inline]
    fn push(&mut self, row: &Row<'_>) -> Flow {
        self.offer(row);
        Flow::Continue(())
    }

    /// The members tie, so they are offered in the order of their names until one fails.
    #[inline]
    fn push_family(&mut self, family: &Family<'_>) -> Flow {
        if !self.rules_out(family) {
            let core = family.core.iter().map(|&item| (item, true));
            let mut items =
                Vec::from_iter(core.chain(family.optional.iter().map(|&it| (it, false))));
            items.sort_unstable();
            let mut offer = |member: &[ItemId]| {
                let is_kept = self.offer(&Row::itemset(member, family.count, family.period));
                if is_kept { Flow::Continue(()) } else { Flow::Break(()) }
            };
            let _ = by_name(&mut Vec::new(), &items, family.core.len(), family.lengths, &mut offer);
        }
        Flow::Continue(())
    }

    fn push_table(&mut self, table: &SubsetTable<'_>) -> Flow {
        let greatest = (0..table.items.len()).map(|item| table.counts[1 << item]).max();
        let commonest = Family { count: greatest.unwrap_or(0).into(), ..table.base };
        if self.order.is_commonest_first() && self.rules_out(&commonest) {
            return Flow::Continue(());
        }
        table.for_each_family(|family| self.push_family(family))
    }

    fn merge(&mut self, other: Self) {
        for row in other.rows.iter() {
            self.offer(&row);
        }
    }
}

/// Visits, in the order of their names, the itemsets that begin with `start` and go on with some
/// of the sorted `rest`. Of those items, `owed` are marked as ones that an itemset must have.
fn by_name(
    start: &mut Vec<ItemId>,
    rest: &[(ItemId, bool)],
    owed: usize,
    lengths: Lengths,
    visit: &mut impl FnMut(&[ItemId]) -> Flow,
) -> Flow {
    if start.len() + owed > lengths.max() || start.len() + rest.len() < lengths.min() {
        return Flow::Continue(());
    }
    if owed == 0 && start.len() >= lengths.min() {
        visit(start)?;
    }
    for (place, &(item, is_owed)) in rest.iter().enumerate() {
        start.push(item);
        by_name(start, &rest[place + 1..], owed - usize::from(is_owed), lengths, visit)?;
        start.pop();
        if is_owed {
            break;
        }
    }
    Flow::Continue(())
}
