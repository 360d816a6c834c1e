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

/// Rows of one kind, stored by column. As a [`Sink`] it collects all that it is given.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rows {
    items: Vec<ItemId>,
    places: Vec<Place>,

    /// Empty for itemsets.
    sides: Vec<SideCounts>,
    /// Empty when time is ignored.
    periods: Vec<Period>,
}

/// Where a row's two sides lie, one after the other, in [`Rows::items`]. Its count is beside
/// that, since sorted rows are read at random.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Place {
    start: usize,
    left: u32,
    right: u32,
    count: f64,
}

impl Rows {
    /// The number of rows.
    pub fn len(&self) -> usize {
        self.places.len()
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.places.is_empty()
    }

    /// One row.
    #[inline]
    pub fn get(&self, index: usize) -> Row<'_> {
        let place = self.places[index];
        let (left, rest) = self.items[place.start..].split_at(place.left as usize);
        Row {
            left,
            right: &rest[..place.right as usize],
            count: place.count,
            sides: self.sides.get(index).copied(),
            period: self.periods.get(index).copied(),
        }
    }

    /// Room that is never touched costs nothing, and copying does, so it grows in long strides
    /// until those would be large.
    #[cold]
    fn grow(&mut self) {
        let times = if self.len() < 1 << 19 { 7 } else { 1 };
        self.items.reserve(self.items.len() * times);
        self.places.reserve(self.places.len() * times);
        self.sides.reserve(self.sides.len() * times);
        self.periods.reserve(self.periods.len() * times);
    }

    /// Every row, in the order of arrival.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Row<'_>> {
        (0..self.len()).map(|index| self.get(index))
    }
}

impl Sink for Rows {
    fn fork(&self) -> Self {
        Self::default()
    }

    #[inline]
    fn push(&mut self, row: &Row<'_>) -> Flow {
        if self.places.len() == self.places.capacity() {
            self.grow();
        }
        let (left, right) = (row.left.len() as u32, row.right.len() as u32);
        self.places.push(Place { start: self.items.len(), left, right, count: row.count });
        self.items.extend_from_slice(row.left);
        self.items.extend_from_slice(row.right);

        self.sides.extend(row.sides);
        self.periods.extend(row.period);
        Flow::Continue(())
    }

    fn merge(&mut self, mut other: Self) {
        if other.len() > self.len() {
            std::mem::swap(self, &mut other);
        }
        let shift = self.items.len();
        self.places.extend(
            other.places.iter().map(|&place| Place { start: place.start + shift, ..place }),
        );
        self.items.append(&mut other.items);

        self.sides.append(&mut other.sides);
        self.periods.append(&mut other.periods);
    }
}
