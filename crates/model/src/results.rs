//! Results as a table: which columns they have, and how a cell is worked out from a row.

use std::ops::Range;
use std::sync::Arc;

use crate::{Axis, Catalog, ItemId, Offer, OfferPart, Offers, PackedItemsets, Row, Rows, Weights};

/// Rows in their final order, with all that a writer needs to show them.
#[derive(Clone, Debug)]
pub struct Results {
    schema: Schema,
    rows: Ordered,
    offers: Option<Offers>,
}

#[derive(Clone, Debug)]
enum Ordered {
    ByPositions(Rows, Vec<u32>),
    Packed(PackedItemsets),
}

impl Results {
    /// The rows at the positions in `order`, in that order.
    pub fn new(schema: Schema, rows: Rows, order: Vec<u32>) -> Self {
        Self { schema, rows: Ordered::ByPositions(rows, order), offers: None }
    }

    /// The itemsets, in the order that they are in.
    pub fn packed(schema: Schema, itemsets: PackedItemsets) -> Self {
        Self { schema, rows: Ordered::Packed(itemsets), offers: None }
    }

    /// Makes rules recommendations. The offers are in the rows' final order.
    pub fn with_offers(self, offers: Offers) -> Self {
        assert_eq!(offers.items.len(), self.len(), "one offer for each row");
        Self { offers: Some(offers), ..self }
    }

    /// The offers at `positions`, or nothing if the rows are not recommendations.
    pub fn offers(&self, positions: Range<usize>) -> Vec<Offer<'_>> {
        let Some(offers) = &self.offers else { return Vec::new() };
        positions.map(|position| offers.get(position)).collect()
    }

    /// The columns and their context.
    pub fn schema(&self) -> &Schema {
        &self.schema
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        match &self.rows {
            Ordered::ByPositions(_, order) => order.len(),
            Ordered::Packed(itemsets) => itemsets.len(),
        }
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The row at `position`.
    #[inline]
    pub fn get(&self, position: usize) -> Row<'_> {
        match &self.rows {
            Ordered::ByPositions(rows, order) => rows.get(order[position] as usize),
            Ordered::Packed(itemsets) => itemsets.get(position),
        }
    }

    /// The rows at `positions`, whose items may lie in `buffer`. For a few hundred at a time, this
    /// is the quick way to read many.
    pub fn block<'a>(
        &'a self,
        positions: Range<usize>,
        buffer: &'a mut Vec<ItemId>,
    ) -> Vec<Row<'a>> {
        match &self.rows {
            Ordered::Packed(itemsets) => itemsets.unpack(positions, buffer),
            Ordered::ByPositions(rows, order) => {
                // Sorted rows lie all over memory. Tight loops fetch many at once, where their
                // reader would wait for each in turn.
                let block =
                    Vec::from_iter(order[positions].iter().map(|&at| rows.get(at as usize)));
                for row in &block {
                    let last = row.right.last().or(row.left.last());
                    std::hint::black_box((row.left.first().copied(), last.copied()));
                }
                block
            }
        }
    }

    /// Every row, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Row<'_>> {
        (0..self.len()).map(|position| self.get(position))
    }
}

/// What all rows of a result share. It is known before mining, so that rows can be streamed.
#[derive(Clone, Debug)]
pub struct Schema {
    /// The names of the items.
    pub catalog: Arc<Catalog>,
    /// The number of transactions in all the data.
    pub transactions: u64,
    /// The axis that periods lie on, when rows have them.
    pub axis: Option<Axis>,
    /// The items' weights, when they were given.
    pub weights: Option<Weights>,
    /// The columns, from left to right.
    pub columns: Vec<Column>,
}

impl Schema {
    /// The number of transactions that the counts of `row` are out of.
    #[inline]
    pub fn total(&self, row: &Row<'_>) -> f64 {
        row.period.map_or(self.transactions, |period| period.transactions) as f64
    }
}

/// A named column.
#[derive(Clone, Copy, Debug)]
pub struct Column {
    /// Its heading.
    pub name: &'static str,
    /// What it shows.
    pub field: Field,
}

/// The part of a [`Row`] that a column shows.
#[derive(Clone, Copy, Debug)]
pub enum Field {
    /// The items of [`Row::left`].
    Left,
    /// The items of [`Row::right`].
    Right,
    /// The items of [`Row::right`], as the mediator of an indirect association.
    Mediator,
    /// The two numbers of [`Row::dependences`].
    Dependences,
    /// Where the period begins.
    Start,
    /// Where the period ends.
    End,
    /// A part of the row's [`Offer`].
    Offer(OfferPart),
    /// A number.
    Measure(&'static Measure),
}

/// A number that can be worked out from a row.
#[derive(Debug)]
pub struct Measure {
    /// Its name in flags and headings.
    pub name: &'static str,
    /// How to show it.
    pub kind: MeasureKind,
    /// Its value for a row.
    pub value: fn(&Row<'_>, &Schema) -> f64,
}

impl From<&'static Measure> for Column {
    fn from(measure: &'static Measure) -> Self {
        Self { name: measure.name, field: Field::Measure(measure) }
    }
}

/// What sort of number a [`Measure`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MeasureKind {
    /// A number of transactions: written without a decimal point when it is whole.
    Count,
    /// A share of some transactions: a percentage, where people read it.
    Share,
    /// Any other number.
    Score,
}
