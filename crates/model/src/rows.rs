//! One result, and many of them stored by column.

use crate::{Flow, Interval, ItemId, Sink};

/// One result: an itemset or a rule, over all the data or within a period; or an
/// [indirect association](Self::indirect).
///
/// Counts are floats so that fuzzy counts fit; those of ordinary items are whole and exact.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Row<'a> {
    /// The itemset, or the rule's antecedent. Sorted.
    pub left: &'a [ItemId],
    /// The rule's consequent; empty for an itemset. Sorted.
    pub right: &'a [ItemId],
    /// The transactions that hold every item of both sides, within the period if there is one.
    pub count: f64,
    /// For a rule, the counts of its sides within the same period.
    pub sides: Option<SideCounts>,
    /// When the result holds, if time was asked about.
    pub period: Option<Period>,
}

impl<'a> Row<'a> {
    /// The row of an itemset.
    #[inline]
    pub fn itemset(items: &'a [ItemId], count: f64, period: Option<Period>) -> Self {
        Self { left: items, right: &[], count, sides: None, period }
    }

    /// The row of an indirect association. The pair is on the left and the mediator on the right;
    /// the count is the pair's alone, and the two dependences take the place of the sides' counts.
    #[inline]
    pub fn indirect(
        pair: &'a [ItemId; 2],
        mediator: &'a [ItemId],
        count: f64,
        [left, right]: [f64; 2],
    ) -> Self {
        Self {
            left: pair,
            right: mediator,
            count,
            sides: Some(SideCounts { left, right }),
            period: None,
        }
    }

    /// For an indirect association, how far each item of the pair depends on the mediator.
    #[inline]
    pub fn dependences(&self) -> [f64; 2] {
        self.sides.map_or([f64::NAN; 2], |sides| [sides.left, sides.right])
    }
}

/// How many transactions hold each side of a rule.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SideCounts {
    /// The count of the antecedent.
    pub left: f64,
    /// The count of the consequent.
    pub right: f64,
}

/// The interval in which a result holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Period {
    /// Its granules.
    pub interval: Interval,
    /// The number of transactions in it.
    pub transactions: u64,
    /// The result's count over all the data.
    pub overall_count: f64,
}

/// The rows in a full [`Chunk`].
const CHUNK: usize = 1 << 13;

/// Rows of one kind, stored by column. As a [`Sink`] it collects all that it is given.
///
/// They lie in chunks, so that neither growing nor merging copies more than one of those.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rows {
    full: Vec<Chunk>,
    open: Chunk,
}

#[derive(Clone, Debug, Default, PartialEq)]
struct Chunk {
    items: Vec<ItemId>,
    places: Vec<Place>,
    /// Empty for itemsets.
    sides: Vec<SideCounts>,
    /// Empty when time is ignored.
    periods: Vec<Period>,
}

/// Where a row's two sides end in [`Chunk::items`]. Its count is beside that, since sorted rows
/// are read at random.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Place {
    left_end: u32,
    right_end: u32,
    count: f64,
}

impl Rows {
    /// The number of rows.
    pub fn len(&self) -> usize {
        self.full.len() * CHUNK + self.open.places.len()
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// One row.
    #[inline(always)]
    pub fn get(&self, index: usize) -> Row<'_> {
        debug_assert!(index < self.len());
        self.full.get(index / CHUNK).unwrap_or(&self.open).get(index % CHUNK)
    }

    /// Every row. Those that were pushed into one sink are in the order of their arrival.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Row<'_>> {
        (0..self.len()).map(|index| self.get(index))
    }

    /// The memory that `row` takes when it is held.
    #[inline]
    pub fn bytes_for(row: &Row<'_>) -> usize {
        size_of::<Place>()
            + size_of_val(row.left)
            + size_of_val(row.right)
            + row.sides.map_or(0, |sides| size_of_val(&sides))
            + row.period.map_or(0, |period| size_of_val(&period))
    }

    /// The open chunk stays in the cache, and a copy of it has no room to spare.
    #[cold]
    fn close_chunk(&mut self) {
        self.full.push(self.open.clone());
        let Chunk { items, places, sides, periods } = &mut self.open;
        assert!(u32::try_from(items.len()).is_ok(), "the rows are too long for 32-bit places");
        items.clear();
        places.clear();
        sides.clear();
        periods.clear();
    }
}

impl Chunk {
    #[inline(always)]
    fn get(&self, index: usize) -> Row<'_> {
        let Place { left_end, right_end, count } = self.places[index];
        let start = index.checked_sub(1).map_or(0, |before| self.places[before].right_end);
        Row {
            left: &self.items[start as usize..left_end as usize],
            right: &self.items[left_end as usize..right_end as usize],
            count,
            sides: self.sides.get(index).copied(),
            period: self.periods.get(index).copied(),
        }
    }
}

impl Sink for Rows {
    fn fork(&self) -> Self {
        Self::default()
    }

    #[inline]
    fn push(&mut self, row: &Row<'_>) -> Flow {
        let Chunk { items, places, sides, periods } = &mut self.open;
        items.extend_from_slice(row.left);
        let left_end = items.len() as u32;
        if !row.right.is_empty() {
            items.extend_from_slice(row.right);
        }
        places.push(Place { left_end, right_end: items.len() as u32, count: row.count });
        sides.extend(row.sides);
        periods.extend(row.period);
        if places.len() == CHUNK {
            self.close_chunk();
        }
        Flow::Continue(())
    }

    fn merge(&mut self, mut other: Self) {
        self.full.append(&mut other.full);
        if other.open.places.len() > self.open.places.len() {
            std::mem::swap(&mut self.open, &mut other.open);
        }
        let _ = other.iter().try_for_each(|row| self.push(&row));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_come_back_whole_across_chunks_and_merges() {
        let ids = Vec::from_iter((0..8).map(ItemId::new));
        let row = |number: usize| Row {
            right: &ids[5..5 + number % 3],
            sides: Some(SideCounts { left: number as f64, right: 0.5 }),
            ..Row::itemset(&ids[..number % 5], number as f64, None)
        };
        let (mut rows, mut other, total) = (Rows::default(), Rows::default(), 3 * CHUNK + 7);
        for number in 0..total {
            let sink = if number % 2 == 0 { &mut rows } else { &mut other };
            assert!(sink.push(&row(number)).is_continue());
        }
        rows.merge(other);
        let mut found = Vec::from_iter(rows.iter());
        found.sort_by(|a, b| a.count.total_cmp(&b.count));
        assert_eq!(found, Vec::from_iter((0..total).map(row)));
    }
}
