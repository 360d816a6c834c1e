//! Results as a table: which columns they have, and how a cell is worked out from a row.

use std::ops::Range;
use std::sync::Arc;

use crate::{Axis, Catalog, Offer, OfferPart, Offers, Row, Rows, Weights};

/// Rows in their final order, with all that a writer needs to show them.
#[derive(Clone, Debug)]
pub struct Results {
    schema: Schema,
    rows: Rows,
    order: Vec<u32>,
    offers: Option<Offers>,
}

impl Results {
    /// The rows at the positions in `order`, in that order.
    pub fn new(schema: Schema, rows: Rows, order: Vec<u32>) -> Self {
        Self { schema, rows, order, offers: None }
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
        self.order.len()
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.order.is_empty()
    }

    /// The row at `position`.
    #[inline]
    pub fn get(&self, position: usize) -> Row<'_> {
        self.rows.get(self.order[position] as usize)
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
