//! The data as the page's scripts read it: JSON, by column.

use std::collections::BTreeMap;

use basketry_model::{
    Attribute, Axis, Column, Field, Granule, ItemId, MeasureKind, Results, Row, Schema,
};
use serde::{Serialize, Serializer};

use crate::Report;
use crate::histories::Histories;

#[derive(Serialize)]
pub(crate) struct Payload<'a> {
    title: Option<&'a str>,
    facts: &'a [[String; 2]],
    order: Option<Order>,
    /// The results, of which the columns may hold only the first.
    found: usize,
    transactions: u64,
    /// The size of the whole catalog.
    items: usize,
    /// The items that the rows have, in order. Elsewhere an item is its place here.
    names: Vec<&'a str>,
    /// The codes behind the names, if they are labels.
    codes: Vec<&'a str>,
    columns: Vec<Named>,
    attributes: Vec<Terms<'a>>,
    axis: Option<TimeAxis>,
    histories: Option<Counts<'a>>,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Order {
    pub(crate) measure: &'static str,
    pub(crate) ascending: bool,
}

#[derive(Serialize)]
struct Named {
    name: &'static str,
    #[serde(flatten)]
    cells: Cells,
}

#[derive(Serialize)]
#[serde(tag = "kind", content = "values", rename_all = "lowercase")]
enum Cells {
    Left(Vec<Vec<u32>>),
    Right(Vec<Vec<u32>>),
    Mediator(Vec<Vec<u32>>),
    Dependences(Vec<[Number; 2]>),
    Start(Vec<u32>),
    End(Vec<u32>),
    Count(Vec<Number>),
    Share(Vec<Number>),
    Score(Vec<Number>),
}

#[derive(Serialize)]
struct Terms<'a> {
    name: &'a str,
    /// Each term's name, its item if a row has it, and its corners.
    terms: Vec<(&'a str, Option<u32>, [Number; 4])>,
}

#[derive(Serialize)]
struct TimeAxis {
    granules: u32,
    unit: String,
    ring: bool,
    /// Where they begin and end, for the granules at the edges of periods and bins.
    labels: BTreeMap<u32, [String; 2]>,
}

#[derive(Serialize)]
struct Counts<'a> {
    width: u32,
    totals: &'a [u32],
    counts: Vec<Vec<Number>>,
    /// Each row's place in `counts`.
    places: Vec<Option<usize>>,
}

impl<'a> Payload<'a> {
    pub(crate) fn new(report: &'a Report, results: &'a Results) -> Self {
        let schema = results.schema();
        let catalog = &*schema.catalog;
        let rows = Vec::from_iter(results.iter().take(Report::MAX_ROWS));

        let mut places = vec![None; catalog.len()];
        for item in rows.iter().flat_map(|row| row.left.iter().chain(row.right)) {
            places[item.index()] = Some(0);
        }
        places.iter_mut().flatten().zip(0..).for_each(|(place, next)| *place = next);
        let used = catalog.ids().filter(|item| places[item.index()].is_some());

        let terms = |attribute: &'a Attribute| {
            let shapes = attribute.items.iter().zip(&attribute.shapes);
            let terms = Vec::from_iter(shapes.map(|(&item, shape)| {
                (catalog.name(item), places[item.index()], shape.corners.map(Number))
            }));
            let is_used = terms.iter().any(|(_, place, _)| place.is_some());
            is_used.then_some(Terms { name: &attribute.name, terms })
        };
        let named = |column: &Column| {
            let cells = Cells::new(column.field, &rows, schema, &places)?;
            Some(Named { name: column.name, cells })
        };
        let histories = report.histories.as_ref();
        Self {
            title: report.title.as_deref(),
            facts: &report.facts,
            order: report.order,
            found: results.len(),
            transactions: schema.transactions,
            items: catalog.len(),
            names: used.clone().map(|item| catalog.name(item)).collect(),
            codes: used.filter_map(|item| catalog.code(item)).collect(),
            columns: schema.columns.iter().filter_map(named).collect(),
            attributes: catalog.attributes().iter().filter_map(terms).collect(),
            axis: schema.axis.map(|axis| TimeAxis::new(&axis, &rows, histories)),
            histories: histories.map(|histories| Counts::new(histories, &rows)),
        }
    }
}

impl Cells {
    /// A page has no place for a basket, so of recommendations it shows the rules.
    fn new(
        field: Field,
        rows: &[Row<'_>],
        schema: &Schema,
        places: &[Option<u32>],
    ) -> Option<Self> {
        let items = |side: &[ItemId]| side.iter().filter_map(|item| places[item.index()]).collect();
        let rows = rows.iter();
        let intervals = rows.clone().filter_map(|row| Some(row.period?.interval));
        Some(match field {
            Field::Offer(_) => return None,
            Field::Left => Self::Left(rows.map(|row| items(row.left)).collect()),
            Field::Right => Self::Right(rows.map(|row| items(row.right)).collect()),
            Field::Mediator => Self::Mediator(rows.map(|row| items(row.right)).collect()),
            Field::Dependences => {
                Self::Dependences(rows.map(|row| row.dependences().map(Number::short)).collect())
            }
            Field::Start => Self::Start(intervals.map(|interval| interval.start.0).collect()),
            Field::End => Self::End(intervals.map(|interval| interval.end.0).collect()),
            Field::Measure(measure) => {
                let values = rows.map(|row| Number::short((measure.value)(row, schema))).collect();
                match measure.kind {
                    MeasureKind::Count => Self::Count(values),
                    MeasureKind::Share => Self::Share(values),
                    MeasureKind::Score => Self::Score(values),
                }
            }
        })
    }
}

impl TimeAxis {
    fn new(axis: &Axis, rows: &[Row<'_>], histories: Option<&Histories>) -> Self {
        let granules = axis.whole().span();
        let width = histories.map_or(granules, |histories| histories.width);
        let bins = (0..granules).step_by(width as usize);
        let bins = bins.map(|start| [start, granules.min(start + width) - 1]);
        let intervals = rows.iter().filter_map(|row| Some(row.period?.interval));
        let mut labels = BTreeMap::new();
        for edge in intervals.map(|it| [it.start.0, it.end.0]).chain(bins).flatten() {
            let granule = Granule(edge);
            labels.entry(edge).or_insert_with(|| [axis.label(granule), axis.end_label(granule)]);
        }
        let unit = axis.ring().map_or(axis.granularity(), |ring| ring.unit()).to_string();
        Self { granules, unit, ring: axis.ring().is_some(), labels }
    }
}

impl<'a> Counts<'a> {
    fn new(histories: &'a Histories, rows: &[Row<'_>]) -> Self {
        let hundredths = |count: &f64| Number((count * 100.0).round() / 100.0);
        let counts = histories.counts.iter().map(|counts| counts.iter().map(hundredths).collect());
        Self {
            width: histories.width,
            totals: &histories.totals,
            counts: counts.collect(),
            places: rows.iter().map(|row| histories.place(row)).collect(),
        }
    }
}

/// JSON has no infinity, so that is spelled as JavaScript's `Number` reads it.
struct Number(f64);

impl Number {
    /// A fraction is cut to seven digits, which halves the page.
    fn short(value: f64) -> Self {
        Self(if value.fract() == 0.0 {
            value
        } else {
            format!("{value:.6e}").parse().unwrap_or(value)
        })
    }
}

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            value if value == f64::from(value as i32) => serializer.serialize_i32(value as i32),
            value if value.is_finite() => serializer.serialize_f64(value),
            f64::INFINITY => serializer.serialize_str("Infinity"),
            f64::NEG_INFINITY => serializer.serialize_str("-Infinity"),
            _ => serializer.serialize_str("NaN"),
        }
    }
}
